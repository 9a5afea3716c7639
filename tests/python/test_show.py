import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import SMALL, children_of, cloud, has_ended, picture_of, wait_until

import mote

FLAT = {"camera": "z", "ortho": True, "bounds": ((-2, -2, -1), (2, 2, 1)), "background": "black"}
PAIR = np.array([[-1.0, 0, 0], [1, 0, 0]])


@pytest.fixture
def view():
    with mote.show(cloud(), size=SMALL) as opened:
        yield opened


def pixels_of(picture, channel):
    """Returns the columns of the pixels in which one of red, green and blue stands out."""
    others = np.delete(picture, channel, axis=2).max(axis=2).astype(int)
    return np.nonzero(picture[..., channel] > others + 60)[1]


def test_a_picture_is_an_array_of_that_size(view):
    picture = view.picture(size=(50, 30))
    assert (picture.shape, picture.dtype) == ((30, 50, 3), np.uint8)
    assert picture.std() > 10
    assert view.picture().shape == (64, 96, 3)
    assert view.source == "host"


def test_points_are_where_they_belong():
    picture = picture_of([[1, 1, 0]], colour="red", radius=0.3, **FLAT)
    rows, columns = np.nonzero(picture[..., 0] > 60)
    assert rows.max() < 32
    assert columns.min() > 48


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "u1"])
def test_colours_for_each_point(dtype):
    colours = np.array([[1, 0, 0], [0, 0, 1]], dtype) * (255 if dtype == "u1" else 1)
    picture = picture_of(PAIR, color=colours, radius=0.5, **FLAT)
    assert pixels_of(picture, 0).max() < 48 < pixels_of(picture, 2).min()


def test_the_ways_to_give_one_colour_agree():
    first, *others = (picture_of(PAIR, colour=each) for each in ("blue", "#0000ff", (0, 0, 1)))
    assert all(np.array_equal(first, other) for other in others)
    assert pixels_of(first, 2).size > 0


def test_values_are_coloured_as_an_expression_is():
    points = cloud()
    by_array = picture_of(points, colour=points[:, 0])
    assert np.array_equal(by_array, picture_of(points, colour="x"))
    assert np.array_equal(by_array, picture_of(points, colour="red", fields={"red": points[:, :1]}))
    assert not np.array_equal(by_array, picture_of(points, colour="y"))


def test_radii():
    columns = pixels_of(picture_of(PAIR, colour="red", radius=[0.3, 0.9], **FLAT), 0)
    assert 6 < np.sum(columns > 48) / np.sum(columns < 48) < 13


def test_arrows_come_and_go(view):
    plain = view.picture((300, 200))
    view.update(arrows=cloud(seed=1))
    with_arrows = view.picture((300, 200))
    view.update(arrows="flow", fields={"flow": cloud(seed=1)})
    assert np.array_equal(view.picture((300, 200)), with_arrows)
    view.update(arrows="")
    assert np.array_equal(view.picture((300, 200)), plain)
    assert not np.array_equal(plain, with_arrows)


def test_several_sets():
    with mote.show(PAIR[:1], name="left", colour="red", radius=0.5, size=SMALL) as view:
        view.show(PAIR[1:], name="right", colour="blue", radius=0.5)
        view.set(**FLAT)
        picture = view.picture()
        assert pixels_of(picture, 0).max() < 48 < pixels_of(picture, 2).min()
        view.update(PAIR[1:] + 0.5)
        view.update(PAIR[:1], name="right")
        picture = view.picture()
        assert pixels_of(picture, 2).max() < 48 < pixels_of(picture, 0).min()
        view.set(name="right", visible=False)
        assert pixels_of(view.picture(), 2).size == 0
        with pytest.raises(KeyError, match="left, right"):
            view.update(PAIR, name="middle")


def test_the_view_is_fitted_to_the_first_values_however_soon_others_follow(view):
    view.update(cloud() / 3)
    at_once = view.picture()
    with mote.show(cloud(), size=SMALL) as other:
        other.picture()
        other.update(cloud() / 3)
        assert np.array_equal(other.picture(), at_once)
    view.fit()
    assert np.array_equal(view.picture(), picture_of(cloud() / 3))
    assert not np.array_equal(view.picture(), at_once)


def test_the_array_may_change_as_soon_as_the_call_returns(view):
    expected = view.picture()
    for seed in (3, 2, 1, 0):
        points = cloud(seed=seed)
        view.update(points)
        points[:] = np.nan
    assert np.array_equal(view.picture(), expected)


def test_the_count_and_the_type_may_change(view):
    expected = view.picture()
    for points in (cloud(5000), cloud(0), cloud(3)[:, :2], cloud(7).astype("i2"), cloud()):
        view.update(points)
        picture = view.picture()
    assert np.array_equal(picture, expected)


def test_a_view_may_begin_without_points():
    with mote.show(cloud(0), size=SMALL) as view:
        view.update(cloud())
        assert view.picture().std() > 10


def test_what_is_left_out_stays():
    with mote.show(cloud(), colour=cloud()[:, 0], size=SMALL) as view:
        before = view.picture()
        view.update(cloud())
        assert np.array_equal(view.picture(), before)
        with pytest.raises(ValueError, match="200 to 10, so give colour again"):
            view.update(cloud(10))


@pytest.mark.parametrize(
    "option",
    [
        {"camera": (40, 60)},
        {"ortho": True},
        {"up": "y"},
        {"where": "x > 0"},
        {"clip": "z=0:1"},
        {"range": (None, 0)},
        {"scale": "diverging"},
        {"palette": "ice"},
        {"style": "glow"},
        {"legend": True},
        {"axes": True},
    ],
    ids=str,
)
def test_each_option_changes_the_picture(view, option):
    view.update(colour="x")
    before = view.picture((320, 200))
    view.set(**option)
    assert not np.array_equal(view.picture((320, 200)), before)


def test_the_camera_stays_when_something_else_is_set(view):
    view.set(camera=(40, 60), ortho=True, where="x > 0", clip="y=0:1")
    view.set(bounds=((-3, -3, -3), (3, 3, 3)), where="", clip="")
    expected = picture_of(cloud(), camera=(40, 60), ortho=True, bounds=((-3, -3, -3), (3, 3, 3)))
    assert np.array_equal(view.picture(), expected)


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda view: view.update(cloud().T), ValueError, r"\(N, 3\).*\(3, 200\)"),
        (lambda view: view.update(cloud().astype("c8")), TypeError, "plain numbers"),
        (lambda view: view.update(colour=np.ones(3)), ValueError, "3 rows.*200 points"),
        (lambda view: view.update(colour=np.ones((200, 3), int)), TypeError, "uint8"),
        (lambda view: view.update(colour="heat"), ValueError, "heat.*x, y, z"),
        (lambda view: view.update(colour=(255, 0, 0)), ValueError, "from 0 to 1"),
        (lambda view: view.update(colour="x", color="y"), TypeError, "only one"),
        (lambda view: view.update(radius=0), ValueError, "above zero"),
        (lambda view: view.update(fields={"x": np.ones(200)}), ValueError, "cannot be called"),
        (lambda view: view.show(cloud(), name="a/b"), ValueError, "a/b"),
        (lambda view: view.set(camera="w"), ValueError, "the choices are x, y, z"),
        (lambda view: view.set(background="white", palette="jet"), ValueError, "moss"),
        (lambda view: view.set(range=(2, 1)), ValueError, "lower"),
        (lambda view: view.picture((0, 5)), ValueError, "size"),
        (lambda view: view.picture((10**6, 10**6)), ValueError, "1000000"),
        (lambda view: view.save("picture.jpg"), ValueError, r"\.png"),
        (lambda view: view.save("no/such/folder.png"), ValueError, "no/such"),
    ],
)
def test_a_mistake_raises_and_changes_nothing(view, mistake, error, words):
    before = view.picture()
    with pytest.raises(error, match=words):
        mistake(view)
    assert np.array_equal(view.picture(), before)


def test_a_show_that_fails_leaves_no_process():
    before = children_of(os.getpid())
    with pytest.raises(ValueError, match="mass"):
        mote.show(cloud(), colour="mass")
    with pytest.raises(TypeError, match="camrea"):
        mote.show(cloud(), camrea="x")
    with pytest.raises(RuntimeError, match="no display"):
        mote.show(cloud(), window=True)
    assert set(children_of(os.getpid())) <= set(before)


def test_a_closed_view_says_so(view):
    view.close()
    view.close()
    assert not view.is_open
    with pytest.raises(RuntimeError, match="closed"):
        view.update(cloud())


def test_a_viewer_that_is_killed_gives_an_error():
    before = set(children_of(os.getpid()))
    with mote.show(cloud()) as view:
        [viewer] = set(children_of(os.getpid())) - before
        os.kill(int(viewer), signal.SIGKILL)
        with pytest.raises(RuntimeError, match="signal 9"):
            view.picture()


def test_a_stopped_viewer_holds_nothing_up():
    before = set(children_of(os.getpid()))
    with mote.show(cloud(), size=SMALL) as view:
        expected = view.picture()
        [viewer] = set(children_of(os.getpid())) - before
        os.kill(int(viewer), signal.SIGSTOP)
        for seed in range(1000, -1, -1):
            view.update(cloud(seed=seed))
        os.kill(int(viewer), signal.SIGCONT)
        assert np.array_equal(view.picture(), expected)


def test_saving_follows_the_working_folder_and_takes_any_name(view):
    os.mkdir("later")
    os.chdir("later")
    view.save(b"%d {} \xff.png", (40, 20))
    header = Path(os.fsdecode(b"%d {} \xff.png")).read_bytes()[:24]
    assert header[1:4] == b"PNG"
    assert (header[19], header[23]) == (40, 20)


def test_a_video_of_pictures(view):
    with view.video("frames/%02d.png") as video:
        for seed in (0, 1, 0):
            view.update(cloud(seed=seed))
            video.add_frame()
        with pytest.raises(ValueError, match="already"):
            view.video("other/%d.png")
    first, second, third = (path.read_bytes() for path in sorted(Path("frames").iterdir()))
    assert first == third != second
    with pytest.raises(RuntimeError, match="closed"):
        video.add_frame()


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")
def test_a_video_is_saved_when_the_script_ends(run):
    run(
        """
        video = mote.show(np.eye(3)).video("run.mp4", (64, 48), fps=10)
        for _ in range(7):
            video.add_frame()
        """
    )
    entries = ["-show_entries", "stream=width,r_frame_rate,nb_frames", "-of", "csv=p=0"]
    assert subprocess.check_output(["ffprobe", "-v", "0", *entries, "run.mp4"]) == b"64,10/1,7\n"


@pytest.mark.parametrize("ending", ["pass", "raise SystemExit(1)", "os.kill(os.getpid(), 9)"])
def test_no_process_outlives_the_script(start, ending):
    process = start(
        f"""
        import os, time
        np.save("a.npy", np.eye(3))
        view = mote.show(mote.open("a.npy")[0]["values"])
        view.picture((8, 8))
        if (child := os.fork()) == 0:
            time.sleep(100)
        print(child)
        input()
        {ending}
        """
    )
    child = process.stdout.readline().strip()
    helpers = set(children_of(process.pid)) - {child}
    try:
        assert len(helpers) == 2
        print(file=process.stdin, flush=True)
        wait_until(lambda: all(map(has_ended, helpers)), 30)
    finally:
        os.kill(int(child), signal.SIGKILL)


def test_python_still_ends_after_ctrl_c_while_it_asks_whether_a_view_is_open(run):
    output = run(
        """
        import signal
        view = mote.show(np.eye(3), window=False)

        # Interrupts only the package's code: between the rounds, nothing would catch it.
        def interrupt(number, frame):
            if asking and frame.f_code.co_name != "<module>":
                raise KeyboardInterrupt

        asking = True
        signal.signal(signal.SIGALRM, interrupt)
        for _ in range(500):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.001)
                while view.is_open and signal.getitimer(signal.ITIMER_REAL)[0] > 0:
                    pass
            except KeyboardInterrupt:
                pass
        asking = False
        view.close()
        print(view.is_open)
        """
    )
    assert output == "False\n"


def test_a_view_works_after_ctrl_c_at_any_moment(run):
    output = run(
        """
        import random, signal
        points = np.random.default_rng(0).normal(size=(500, 3))
        view = mote.show(points, size=(400, 300))
        expected = view.picture()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for _ in range(30):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(0.001, 0.05))
                while signal.getitimer(signal.ITIMER_REAL)[0] > 0:
                    view.update(points * 2)
                    view.picture()
            except KeyboardInterrupt:
                pass
        view.update(points)
        print(np.array_equal(view.picture(), expected))
        """
    )
    assert output == "True\n"


def test_many_updates_take_no_more_memory_or_descriptors():
    before = set(children_of(os.getpid()))
    with mote.show(cloud(), size=(16, 16)) as view:
        [viewer] = set(children_of(os.getpid())) - before

        def use_after(updates):
            for update in range(updates):
                points = cloud(50 + update % 300)
                view.update(points, colour=points[:, 0])
                if update % 40 == 0:
                    view.picture()
            folders = [Path("/proc/self"), Path("/proc", viewer)]
            pages = sum(int((each / "statm").read_text().split()[1]) for each in folders)
            return pages, sum(len(list((each / "fd").iterdir())) for each in folders)

        pages, descriptors = use_after(3000)
        later_pages, later_descriptors = use_after(12_000)
    assert later_pages - pages < 1000
    assert later_descriptors - descriptors < 4


@pytest.mark.parametrize(
    ("look", "values"),
    [("colour", cloud()[:, 0]), ("colour", np.arange(200) % 4), ("arrows", cloud(seed=1))],
)
def test_ranges_widen_for_a_run_that_starts_at_rest(look, values):
    with mote.show(cloud(), size=SMALL, legend=True, **{look: 0 * values}) as view:
        for share in (0.001, 0.5, 1):
            view.update(**{look: (share * values).astype(values.dtype)})
            last = view.picture()
    assert np.array_equal(last, picture_of(cloud(), legend=True, **{look: values}))


def test_a_range_that_was_given_stays():
    values = cloud()[:, 0]
    with mote.show(cloud(), colour=values, range=(0, 1), size=SMALL) as view:
        view.update(colour=5 * values)
        assert np.array_equal(view.picture(), picture_of(cloud(), colour=5 * values, range=(0, 1)))
        view.set(range="")
        assert np.array_equal(view.picture(), picture_of(cloud(), colour=5 * values))


@pytest.mark.parametrize("kind", [list, np.array, lambda words: np.array(words, object)])
def test_strings_are_categories(kind):
    words = kind(["O", "H"] * 100)
    assert np.array_equal(
        picture_of(cloud(), colour=words), picture_of(cloud(), colour=[1, 0] * 100)
    )
    only_oxygen = picture_of(cloud(), fields={"species": words}, where='species == "O"')
    assert np.array_equal(
        only_oxygen, picture_of(cloud(), fields={"n": [1, 0] * 100}, where="n == 1")
    )


def test_a_string_keeps_its_colour_when_others_come():
    with mote.show(PAIR, colour=["O", "O"], radius=0.5, size=SMALL) as view:
        view.update(colour=["O", "H"])
        assert np.array_equal(view.picture(), picture_of(PAIR, colour=[0, 1], radius=0.5))
        with pytest.raises(ValueError, match="256 different"):
            view.show(cloud(300), colour=[str(i) for i in range(300)])


def test_a_field_may_be_called_radius():
    radii = np.abs(cloud()[:, 0]) / 8
    doubled = picture_of(cloud(), fields={"radius": radii}, radius="2 * radius")
    assert np.array_equal(doubled, picture_of(cloud(), radius=2 * radii))


def test_floats_up_to_255_are_not_taken_for_colours():
    with pytest.raises(ValueError, match=r"from 0 to 1, and they reach 255"):
        picture_of(PAIR, colour=[[255.0, 40, 9], [9, 40, 255]])


def test_colours_by_name_and_as_tuples():
    by_name = picture_of(PAIR, colour="Orange", background="blue")
    assert np.array_equal(by_name, picture_of(PAIR, colour="#ffa500", background=(0, 0, 1)))


def test_the_rasteriser_draws_where_opengl_would_be_slow():
    # With data on the host, that is so for any count, unless OpenGL and CUDA share a card.
    with mote.show(np.zeros((8_000_001, 2), "f2"), window=False) as view:
        assert view._ask("report", {})["renderer"] == "splat"


def test_a_picture_is_upright_and_repeats_at_an_odd_size():
    with mote.show([[0, 1], [0, 0]], colour=[[1.0, 0, 0], [0, 0, 1]], window=False) as view:
        picture = view.picture((61, 47)).astype(int)
        redness = (picture[..., 0] - picture[..., 2]).sum(axis=1)
        assert redness.argmax() < 23 < redness.argmin()
        assert np.array_equal(view.picture((61, 47)), picture)
