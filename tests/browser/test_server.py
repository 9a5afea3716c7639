"""Tests the web server's guards and limits, with clients that are not browsers."""

import contextlib
import http.client
import json
import socket
import subprocess
import time
from pathlib import Path

import pytest
from serving import COMMAND, header_of, wait_until
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

SIZE = {"type": "size", "width": 200, "height": 100, "density": 1}


@pytest.fixture
def server(serve):
    return serve("-n", "500", "--serve", "0", "--size", "200x100")


def open_tab(server, token=None, **options):
    address = f"ws://127.0.0.1:{server.port}/?token={server.token if token is None else token}"
    return connect(address, proxy=None, max_size=None, max_queue=None, **options)


def next_header(tab):
    header = header_of(tab.recv(timeout=30))
    tab.send(json.dumps({"type": "shown", "number": header["number"]}))
    return header


def is_answered(tab):
    """Waits for a frame that is drawn from now on."""
    mark = time.monotonic_ns() % 2**31
    tab.send(json.dumps(SIZE))
    tab.send(json.dumps({"type": "mark", "number": mark}))
    return wait_until(lambda: next_header(tab).get("mark") == mark)


def reason_for_closing(tab):
    try:
        while True:
            tab.recv(timeout=30)
    except ConnectionClosed as closed:
        return closed.rcvd.reason if closed.rcvd else ""


def get(server, path, **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def listening_addresses(port):
    rows = [
        row.split()
        for table in (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
        if table.exists()
        for row in table.read_text().splitlines()
    ]
    return [row[1][:-5] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"]


def test_it_listens_on_loopback_and_says_how_to_reach_it(server):
    assert listening_addresses(server.port) == ["0100007F"]
    assert f"ssh -L {server.port}:127.0.0.1:{server.port} " in server.messages
    assert server.token not in Path(f"/proc/{server.process.pid}/cmdline").read_text()


def test_another_address_comes_with_a_warning(serve):
    server = serve("-n", "500", "--serve", "0", "--listen", "0.0.0.0")
    assert listening_addresses(server.port) == ["00000000"]
    assert "warning" in server.messages
    assert get(server, "/")[0] == 403


def test_a_port_that_is_taken_is_an_error_unless_mote_chose_it(serve):
    first, second = serve("--serve", "flow", "-n", "500"), serve("-n", "500", "--serve")
    assert first.port != second.port
    assert first.token != second.token
    third = subprocess.run(
        [COMMAND, "--serve", str(first.port)], capture_output=True, text=True, timeout=60
    )
    assert third.returncode == 3
    assert f"cannot listen on port {first.port}" in third.stderr


def test_only_the_page_is_served_and_only_with_the_token(server):
    Path("secret.txt").write_text("private words")
    query = f"?token={server.token}"
    status, page = get(server, "/" + query, Cookie="jupyter=" + "x" * 9000)
    assert status == 200
    assert "class MoteView" in page
    for path in ("/secret.txt", "/view.js", "/../secret.txt", f"/{Path.cwd()}/secret.txt"):
        assert get(server, path + query)[0] == 404
    assert get(server, "/" + query, Origin="http://elsewhere.invalid")[0] == 403

    almost = server.token[:-1] + ("0" if server.token[-1] != "0" else "1")
    for token in ("", almost, server.token[:-1], server.token + "0", "0" * 999):
        assert get(server, f"/?token={token}")[0] == 403
        with pytest.raises(InvalidStatus, match="403"):
            open_tab(server, token)
    for origin in ("null", "http://127.0.0.1", f"http://127.0.0.1:{server.port}.invalid"):
        with pytest.raises(InvalidStatus, match="403"):
            open_tab(server, origin=origin)


def test_a_bad_message_closes_only_its_own_connection(server):
    cases = {
        "{": "not a JSON object",
        b"\xff\x00": "not a JSON object",
        "[" * 60_000: "nested",
        json.dumps({"type": "paste", "text": "x" * 70_000}): "65536 bytes",
        json.dumps({**SIZE, "width": 4097}): "64 to 4096",
        json.dumps({"type": "button", "button": 3}): "0 to 2",
    }
    with open_tab(server) as good:
        for message, words in cases.items():
            with open_tab(server) as bad:
                bad.send(message)
                assert words in reason_for_closing(bad)
        with open_tab(server) as bad:
            bad.send(["x" * 1000] * 70)  # one message, in pieces
            assert "65536 bytes" in reason_for_closing(bad)
        with open_tab(server) as bad:
            with contextlib.suppress(ConnectionClosed):
                for _ in range(100_000):
                    bad.send('{"type": "shown", "number": 0}')
            assert "1000 come in a second" in reason_for_closing(bad)
        assert is_answered(good)


def test_a_watcher_that_sends_input_is_closed(server):
    with open_tab(server) as tab, open_tab(server, next_header(tab)["watch_token"]) as watcher:
        assert "watch_token" not in next_header(watcher)
        watcher.send(json.dumps({"type": "key", "key": "Q", "down": True}))
        assert "only watch" in reason_for_closing(watcher)
        assert is_answered(tab)


def test_watchers_are_limited_and_cannot_crowd_out_the_user(server):
    with contextlib.ExitStack() as stack:
        token = next_header(stack.enter_context(open_tab(server)))["watch_token"]
        for _ in range(16):
            next_header(stack.enter_context(open_tab(server, token)))
        assert "16 are watching" in reason_for_closing(stack.enter_context(open_tab(server, token)))
        tabs = [stack.enter_context(open_tab(server)) for _ in range(8)]
        assert "8 are in control" in reason_for_closing(tabs[-1])
        assert is_answered(tabs[0])


def test_a_tab_that_confirms_nothing_gets_no_backlog(server):
    with open_tab(server) as stalled, open_tab(server) as good:
        stalled.send(json.dumps(SIZE))
        for _ in range(20):
            assert is_answered(good)
        updates = []
        with contextlib.suppress(TimeoutError):
            while len(updates) < 20:
                updates.append(stalled.recv(timeout=0.5))
        assert 0 < len(updates) <= 4


def test_silent_and_garbled_connections_are_closed_and_hold_nobody_up(server):
    with contextlib.ExitStack() as stack:
        address = ("127.0.0.1", server.port)
        others = [stack.enter_context(socket.create_connection(address, 30)) for _ in range(40)]
        others[0].sendall(b"GET /?token=")
        others[1].sendall(bytes(range(256)))
        assert is_answered(stack.enter_context(open_tab(server)))
        for other in others:
            with contextlib.suppress(ConnectionResetError):
                assert b"200" not in other.makefile("rb").read()[:15]


def test_a_restart_keeps_the_token(serve, monkeypatch):
    monkeypatch.setenv("MOTE_INHERITED_TOKENS", "a" * 32 + "b" * 32)
    server = serve("-n", "500", "--serve=0", "--listen=127.0.0.1")
    with open_tab(server, "a" * 32) as tab:
        assert next_header(tab)["watch_token"] == "b" * 32
