"""Helpers that need no fixture."""

import sysconfig
import time
from pathlib import Path

import numpy as np

import mote

COMMAND = Path(sysconfig.get_path("scripts")) / "mote"
SMALL = (96, 64)


def cloud(count=200, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, (count, 3)).astype(np.float32)


def recorded(name, step=0):
    """Returns what was saved for a name."""
    mote.flush()
    frames = mote.open(mote.recording_folder())
    return frames[frames.steps.index(step)][name]


def picture_of(points, **options):
    with mote.show(points, window=False, size=SMALL, **options) as view:
        return view.picture()


def wait_until(test, seconds=60):
    end = time.monotonic() + seconds
    while not (result := test()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.02)
    return result


def children_of(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True
