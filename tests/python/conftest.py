"""What the tests of the Python package share. They test whichever mote is installed."""

import importlib
import itertools
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
_names = itertools.count()


@pytest.fixture(scope="session", autouse=True)
def own_recording(tmp_path_factory):
    os.environ["MOTE_WATCH_DIR"] = str(tmp_path_factory.mktemp("recording"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def name():
    """A name that this process has not watched before."""
    return f"array{next(_names)}"


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def start(tmp_path):
    """Starts a script, which has imported mote and NumPy and records in the folder `run`."""
    processes = []

    def start_script(code, **environment):
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", "import mote, numpy as np\n" + textwrap.dedent(code)],
            env={**os.environ, "MOTE_WATCH_DIR": str(tmp_path / "run"), **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        return process

    yield start_script
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def run(start):
    """Runs such a script to its end, and returns what it printed."""

    def run_script(code, **environment):
        process = start(code, **environment)
        output, messages = process.communicate(timeout=200)
        assert process.returncode == 0, messages
        return output

    return run_script


@pytest.fixture
def gpu_library():
    """Imports a library that can use a GPU here. MOTE_REQUIRE_GPU=1 makes a skip a failure."""
    has_gpu = {
        "torch": lambda torch: torch.cuda.is_available(),
        "cupy": lambda cupy: cupy.cuda.is_available(),
        "jax": lambda jax: jax.default_backend() == "gpu",
        "numba.cuda": lambda cuda: cuda.is_available(),
    }

    def load(module):
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        give_up = pytest.fail if os.environ.get("MOTE_REQUIRE_GPU") == "1" else pytest.skip
        try:
            library = importlib.import_module(module)
        except ImportError:
            give_up(f"{module} is not installed")
        if not has_gpu[module](library):
            give_up(f"{module} finds no GPU")
        return library

    return load
