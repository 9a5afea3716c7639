"""Uses every name of the Python package. It runs in a copy of its folder, without a display."""

import inspect
from pathlib import Path

import numpy as np

import mote


def check_watching():
    points = np.zeros((4, 3), np.float32)
    options = {"condition": "x > 1", "blocking": True, "keep_all": True, "stream": None}
    assert mote.watch("points", points, step=7, then="continue", **options) is None
    points[2, 0] = 5
    finding = mote.watch(name="points", array=points, step=8, **options)
    assert isinstance(finding, mote.Finding)
    assert (finding.name, finding.step, finding.index, finding.at) == ("points", 8, 2, (2,))
    assert finding.count == 1
    assert "points" in finding.message
    for then in ("pause", "trap"):
        mote.watch(then, points, then=then)
    raised = None
    try:
        mote.watch("heat", np.array([1, np.nan]), then="raise")
    except mote.FindingError as error:
        raised = error
    assert isinstance(raised, RuntimeError)
    assert (raised.name, raised.step, raised.index, raised.at) == ("heat", 0, 1, (1,))
    assert mote.flush() == [finding, raised.finding]
    assert (mote.recording_folder() / "manifest.json").exists()


def check_reading():
    frames = mote.open("melt.lammpstrj", position="x,y,z")
    assert isinstance(frames, mote.Frames)
    assert (len(frames), frames.steps, frames.format) == (2, (0, 50), "lammps")
    assert frames[1:].steps == (50,)
    frame = frames[-1]
    assert isinstance(frame, mote.Frame)
    assert (frame.step, frame.time) == (50, 0.25)
    assert frame.cell.tolist() == [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4]]
    assert frame["positions"][0].tolist() == [3, 1, 2.5]
    assert frame["velocities"][0].tolist() == [0, 3, 4]
    assert frame["id"].tolist() == [3, 1, 2]

    recorded = mote.open(Path("recordings/bad"))[1]
    assert recorded["positions"].shape == (3, 3)
    assert recorded["wave"].tolist() == [1 + 2j, 3 - 1j]
    assert mote.open("heat.npy", time_axis=0, transpose=False)[1]["values"].shape == (4, 20)
    np.arange(9, dtype="f4").tofile("rows.bin")
    rows = mote.open(["rows.bin"], layout="v:f32", offset=4, shape=(2, 3), pitch=16)
    assert rows[0]["v"].tolist() == [[1, 2, 3], [5, 6, 7]]


def check_showing():
    points = np.random.default_rng(1).uniform(0, 1, (50, 3))
    looks = {"radius": 0.05, "arrows": points, "fields": {"heat": points[:, 0]}, "stream": None}
    with mote.show(
        points, name="gas", colour="heat", window=False, size=(64, 48), ortho=True, **looks
    ) as view:
        assert isinstance(view, mote.View)
        view.show(points=points + 1, name="wall", color="#808080", **looks)
        view.update(points=points, name="gas", colour=points[:, 1], **looks)
        view.update(color="red")
        view.set(name="wall", where="x > 1.5", range=(0, None), scale="linear", visible=True)
        view.set(camera=(30, 20), ortho=False, up="y", bounds=((0, 0, 0), (2, 2, 2)), clip="z=0:2")
        view.set(background="white", legend=True, axes=True, style="points", palette="ice")
        view.fit()
        assert view.picture().shape == (48, 64, 3)
        assert view.picture(size=(32, 16), smooth=True).dtype == np.uint8
        view.save(path="figure.png", size=(32, 16))
        with view.video(path="frame-%04d.png", size=(32, 16), fps=10) as video:
            assert isinstance(video, mote.Video)
            video.add_frame()
            video.close()
        assert (view.is_open, view.source, view.url) == (True, "host", None)
        view.wait()
        view.close()
    assert not view.is_open
    assert Path("figure.png").exists()
    assert len(list(Path().glob("frame-*.png"))) == 1
    mote.View(window=False, size=(64, 48)).close()


def check_demos():
    """These wait for a user, so only their signatures are tried."""
    inspect.signature(mote.demo).bind(scene="water", count="1k", preset="waves", size=(64, 48))
    inspect.signature(mote.lesson).bind(number=1, size=(64, 48))
    assert callable(mote.Demo.close)
    assert isinstance(mote.Demo.is_open, property)


assert isinstance(mote.__version__, str)
check_watching()
check_reading()
check_showing()
check_demos()
