"""Tests the installed package as a whole, and runs the examples of its manual."""

import importlib.metadata
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import COMMAND, cloud

import mote


@pytest.fixture
def example(root):
    pytest.importorskip("torch")
    return re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)


def test_the_simulation_of_the_manual(example, run):
    # Without a display, the last line would wait for someone to visit the view's web page.
    script = example[0].replace("view.wait()", "")
    assert run(script + "print(view.picture((64, 64)).std() > 5)") == "True\n"


def test_the_forward_hooks_of_the_manual(example, run):
    assert run(example[1]) == "layer 3 goes bad at step 0, at (0, 5)\n"


def test_the_figure_of_the_manual(example, run):
    run(example[2])
    assert Path("figure.png").stat().st_size > 100_000


def test_it_is_typed_and_needs_only_numpy():
    assert Path(mote.__file__).with_name("py.typed").exists()
    required = [each for each in importlib.metadata.requires("mote-viewer") if "extra" not in each]
    assert [re.split("[<>=]", each)[0] for each in required] == ["numpy"]


@pytest.mark.parametrize("release", ["0.2"])
def test_a_program_for_a_release_still_runs(release, root, run):
    shutil.copytree(root / "tests/compatibility" / release, ".", dirs_exist_ok=True)
    run(Path("python_client.py").read_text())


def test_the_command_runs_the_demo():
    assert (
        subprocess.check_output([COMMAND, "--version"], text=True) == f"mote {mote.__version__}\n"
    )
    subprocess.run([COMMAND, "--headless", "-n", "1000", "--screenshot", "a.png"], check=True)
    assert Path("a.png").stat().st_size > 5000
    assert subprocess.run([COMMAND, "info", "missing"], check=False).returncode == 2


def test_the_command_ends_quietly_at_a_closed_pipe():
    np.save("a.npy", cloud(100_000))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "dump", "a.npy", "--csv"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGPIPE


def test_host_arrays_load_neither_cuda_nor_opengl(run):
    output = run(
        """
        import os, re
        def loaded(pid):
            maps = open(f"/proc/{pid}/maps").read()
            return sorted(set(re.findall("lib(?:cuda|GL|EGL|mote)", maps)))
        print(loaded("self"))
        mote.watch("a", np.eye(3))
        mote.flush()
        mote.open("run")[0]
        [reader] = open(f"/proc/self/task/{os.getpid()}/children").read().split()
        mote.show(np.eye(3)).picture((8, 8))
        print(loaded("self"), loaded(reader))
        """
    )
    assert output.splitlines() == ["[]", "['libmote'] []"]
