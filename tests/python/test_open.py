import csv
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import COMMAND, cloud

import mote

XYZ = """2
Lattice="4 0 0 0 5 0 0 0 6" Properties=species:S:1:pos:R:3:vel:R:3 Time={time}
Zeta 1 2 3 0.5 0 0
H 4 5 {time} 0 0.25 0
"""


@pytest.mark.parametrize("shape", [(5,), (5, 1), (5, 3), (5, 6), (5, 40), (2, 3, 4), (0, 3)])
@pytest.mark.parametrize("dtype", ["f4", ">i8", "c16"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_an_npy_file_comes_back_as_it_was(shape, dtype, order):
    values = np.arange(np.prod(shape)).reshape(shape).astype(dtype, order)
    np.save("velocity.npy", values)
    [frame] = mote.open("velocity.npy")
    assert frame["values"].shape == shape
    assert frame["values"].dtype == values.dtype.newbyteorder("=")
    assert np.array_equal(frame["values"], values)


def test_a_trajectory_has_its_columns_words_times_and_cell():
    Path("forces.xyz").write_text(XYZ.format(time=7) + XYZ.format(time=8))
    frames = mote.open(Path("forces.xyz"))
    assert (len(frames), frames.steps, frames.format) == (2, (0, 1), "xyz")
    last = frames[-1]
    assert last["positions"].tolist() == [[1, 2, 3], [4, 5, 8]]
    assert last["velocities"].tolist() == [[0.5, 0, 0], [0, 0.25, 0]]
    assert last["species"].tolist() == ["Zeta", "H"]
    assert (last.step, last.time) == (1, 8)
    assert last.cell.tolist() == [[0, 0, 0], [4, 0, 0], [0, 5, 0], [0, 0, 6]]
    assert [frame.time for frame in frames[::-1]] == [8, 7]


def test_an_npz_file_has_its_arrays_by_name():
    points = cloud()
    np.savez("a.npz", x=points[:, 0], y=points[:, 1], z=points[:, 2], mass=np.arange(200))
    [frame] = mote.open("a.npz")
    assert sorted(frame) == ["mass", "positions", "x", "y", "z"]
    assert np.array_equal(frame["positions"], points)
    assert np.array_equal(frame["y"], points[:, 1])


@pytest.mark.filterwarnings("error")
def test_a_table_without_positions_is_no_cause_for_a_warning():
    np.save("log.npy", np.ones(4, [("loss", "f4"), ("rate", "f4"), ("norm", "f4")]))
    assert sorted(mote.open("log.npy")[0]) == ["loss", "norm", "rate"]


def test_folders_and_lists_of_files():
    Path("steps").mkdir()
    for step in (5, 10, 200):
        np.save(f"steps/pos_{step}.npy", cloud(seed=step))
    for frames in (mote.open("steps"), mote.open(Path("steps").glob("*.npy"))):
        assert frames.steps == (5, 10, 200)
        assert np.array_equal(frames[1]["positions"], cloud(seed=10))


def test_the_options_for_reading():
    np.arange(14, dtype="f4").tofile("raw.bin")
    [frame] = mote.open("raw.bin", layout="a:f32,b:f32,c:f32", offset=8, position="c,a")
    assert frame["positions"].tolist() == [[4, 2], [7, 5], [10, 8], [13, 11]]
    np.save("wide.npy", cloud().T)
    assert np.array_equal(mote.open("wide.npy", transpose=True)[0]["positions"], cloud())


def test_a_saved_scene():
    subprocess.run(
        [COMMAND, "--headless", "-n", "100", "--steps", "3", "--save", "run"], check=True
    )
    frame = mote.open("run")[-1]
    assert (frame.step, len(frame["positions"])) == (3, 100)


def test_a_frame_that_is_cut_short_gives_a_warning():
    Path("cut.xyz").write_text(XYZ.format(time=7) + XYZ.format(time=8)[:-20])
    with pytest.warns(UserWarning, match="cut short"):
        assert len(mote.open("cut.xyz")) == 1


def test_mistakes():
    np.save("a.npy", cloud())
    Path("cut.npy").write_bytes(Path("a.npy").read_bytes()[:-5])
    with pytest.raises(FileNotFoundError):
        mote.open("missing.npy")
    with pytest.raises(ValueError, match=r"cut\.npy"):
        mote.open("cut.npy")[0]
    with pytest.raises(ValueError, match="need a layout"):
        mote.open("a.npy", offset=4)
    with pytest.raises(IndexError, match="no frame 1"):
        mote.open("a.npy")[1]
    with pytest.raises(TypeError, match="choose a frame"):
        mote.open("a.npy")["positions"]
    with pytest.raises(KeyError, match="values, positions"):
        mote.open("a.npy")[0]["mass"]


def test_many_may_be_open_and_be_pickled():
    for number in range(40):
        np.save(f"{number}.npy", [number])
    opened = pickle.loads(pickle.dumps([mote.open(f"{number}.npy") for number in range(40)]))
    assert [frames[0]["values"][0] for frames in opened] == list(range(40))


@pytest.mark.filterwarnings("ignore:mote")
def test_the_public_files_agree_with_their_manifest(root):
    folder = root.parent / "shared" / "formats"
    if not folder.exists():
        pytest.skip(f"there is no {folder}")
    compared = 0
    with (folder / "MANIFEST.tsv").open() as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            if not row["file"].startswith(("gsd", "lammps", "vt", "xyz", "tipsy", "openpmd")):
                continue
            frames = mote.open(folder / row["file"])
            points = frames[0]["positions"]
            assert (len(frames), len(points)) == (int(row["frames"]), int(row["first frame count"]))
            for found, key in ((points.min(0), "min x y z"), (points.max(0), "max x y z")):
                assert found == pytest.approx(np.array(row[key].split(), float), 1e-5, 1e-9), row
            compared += 1
    assert compared > 20


def test_a_file_that_is_rewritten_after_it_was_opened_is_read_as_it_is_now():
    np.save("a.npy", np.arange(12.0).reshape(4, 3))
    Path("a.xyz").write_text(XYZ.format(time=7) + XYZ.format(time=8))
    array, trajectory = mote.open("a.npy"), mote.open("a.xyz")
    np.save("a.npy", np.arange(50).reshape(25, 2))
    Path("a.xyz").write_text(XYZ.format(time=7.125) + XYZ.format(time=8.125))
    assert np.array_equal(array[0]["values"], np.arange(50).reshape(25, 2))
    assert trajectory[1]["positions"][1, 2] == 8.125


@pytest.mark.parametrize("key", ["vel", "velocity", "Velocities"])
def test_velocities_may_be_an_array_of_their_own(key):
    np.savez("a.npz", pos=cloud(), **{key: cloud(seed=1)})
    assert np.array_equal(mote.open("a.npz")[0]["velocities"], cloud(seed=1))
