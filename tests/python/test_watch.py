import json
import pickle
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from support import COMMAND, cloud, recorded

import mote


def spoiled(shape, at):
    values = np.ones(shape)
    values[at] = np.nan
    return values


def test_a_finding_is_returned_once(name):
    assert mote.watch(name, cloud()) is None
    found = mote.watch(name, spoiled((200, 3), ([17, 40], 2)))
    assert (found.name, found.step, found.index, found.at, found.count) == (name, 1, 17, (17,), 2)
    assert mote.watch(name, spoiled((200, 3), 0)) is None
    assert found in mote.flush()


def test_a_finding_can_raise(name):
    mote.watch(name, np.ones((4, 5, 20)), step=70)
    with pytest.raises(mote.FindingError, match=f"'{name}' at step 71") as raised:
        mote.watch(name, spoiled((4, 5, 20), (2, 3, 4)), step=71, then="raise")
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.name, error.step, error.index, error.at) == (name, 71, 264, (2, 3, 4))
    assert np.isnan(recorded(name, 71)[2, 3, 4])
    assert recorded(name, 70).sum() == 400


def test_conditions(name):
    assert mote.watch(name, np.eye(3), condition="z > 0.5").index == 2
    assert mote.watch(name + "wide", np.eye(9), condition="`7` > 0.5").index == 7
    assert mote.watch(name + "off", spoiled(3, 1), condition="") is None


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"condition": "mass > 1"}, ValueError, "mass.*x, y, z"),
        ({"condition": "x >"}, ValueError, "x >"),
        ({"condition": "x > 1\0"}, ValueError, "zero byte"),
        ({"condition": 1}, TypeError, "string"),
        ({"then": "stop"}, ValueError, "continue, raise"),
        ({"step": -1}, ValueError, "from 0"),
        ({"step": 1.5}, TypeError, "integer"),
        ({"stream": "default"}, TypeError, "CUDA stream"),
    ],
)
def test_a_mistake_raises_and_costs_nothing(name, options, error, words):
    with pytest.raises(error, match=words):
        mote.watch(name, cloud(), **options)
    assert mote.watch(name, spoiled(3, 1)).step == 0


def test_the_name_comes_first():
    with pytest.raises(TypeError, match="name comes first"):
        mote.watch(cloud(), "points")


def test_threads_may_call_at_once(name):
    def work(own):
        for step in range(200):
            mote.watch(own, spoiled(50, 7) if step == 150 else np.ones(50))

    names = [f"{name}.{i}" for i in range(3)]
    threads = [threading.Thread(target=work, args=[own]) for own in names]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    found = sorted(
        (each.name, each.step, each.index) for each in mote.flush() if each.name in names
    )
    assert found == [(own, 150, 7) for own in names]


def test_the_command_finds_the_same(run):
    run("for step in range(5): mote.watch('a', np.log(np.arange(9.0) - (step == 3) + 1))")
    result = subprocess.run([COMMAND, "find", "run", "--json"], capture_output=True, check=False)
    report = json.loads(result.stdout)
    assert (result.returncode, report["step"], report["index"]) == (1, 3, 0)


def test_the_environment_can_switch_it_off(run):
    code = "print(mote.watch('a', [np.nan], then='raise'), mote.flush(), mote.recording_folder())"
    assert run(code, MOTE_WATCH="off") == "None [] None\n"
    assert not Path("run").exists()


def test_the_environment_can_ask_for_an_exception(start):
    process = start("mote.watch('a', [np.nan])", MOTE_WATCH_THEN="throw")
    assert "FindingError: NaN or infinity in 'a' at step 0" in process.communicate()[1]
    assert process.returncode == 1


def test_too_many_names_raise(start):
    process = start("for i in range(300): mote.watch(str(i), [1])", MOTE_WATCH_EVERY="0")
    assert "RuntimeError: '256' and any further names" in process.communicate()[1]


@pytest.mark.parametrize("variable", ["MOTE_WATCH_PAUSE=1", "MOTE_WATCH_THEN=pause"])
def test_ctrl_c_ends_a_pause(start, variable):
    code = """
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            for step in range(5):
                mote.watch("a", [np.nan if step == 2 else 1.0])
            print("it did not pause")
        except KeyboardInterrupt:
            print("interrupted at", step)
        """
    process = start(code, **dict([variable.split("=")]))
    assert any("waits until a viewer" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    assert process.stdout.read() == f"interrupted at {0 if 'PAUSE' in variable else 2}\n"
    assert process.wait(30) == 0


def test_a_viewer_attaches_and_no_call_is_lost_or_doubled(start):
    code = """
        for step in range(50):
            mote.watch("positions", np.full((10, 3), step, "f4"), keep_all=True)
        """
    process = start(code, MOTE_WATCH_PAUSE="1")
    assert any("waits until a viewer" in line for line in process.stderr)
    report = json.loads(subprocess.check_output([COMMAND, "view", "run", "--headless", "--json"]))
    assert (report["source"], report["step"], report["sets"][0]["count"]) == ("host", 0, 10)
    assert process.wait(60) == 0
    assert [frame["positions"][0, 0] for frame in mote.open("run")] == list(range(50))


def test_forked_workers_are_safe(run):
    pytest.importorskip("torch")
    output = run(
        """
        import torch
        np.save("stack.npy", np.arange(8 * 5 * 3.0).reshape(8, 5, 3))
        frames = mote.open("stack.npy", time_axis=0)
        view = mote.show(frames[0]["values"])
        before = view.picture((64, 64))
        mote.watch("in the parent", [1.0])

        class Data(torch.utils.data.Dataset):
            def __len__(self):
                return len(frames)

            def __getitem__(self, i):
                assert mote.watch("in a worker", [np.nan], then="raise") is None
                return frames[i]["values"][0, 0]

        loader = torch.utils.data.DataLoader(Data(), num_workers=2, multiprocessing_context="fork")
        print([int(batch) for batch in loader])
        found = mote.watch("in the parent", [np.nan])
        print(np.array_equal(view.picture((64, 64)), before), found.step)
        """
    )
    assert output.splitlines() == [str(list(range(0, 120, 15))), "True 1"]


def test_a_single_number_is_found_at_the_empty_index(name):
    assert mote.watch(name, np.array(np.inf)).at == ()
