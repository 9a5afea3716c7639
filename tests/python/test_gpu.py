"""Tests with arrays on a GPU. Each skips where its library finds none."""

import numpy as np
import pytest
from support import SMALL, cloud, picture_of, recorded

import mote

# About a fifth of a second.
SLOW_CYCLES = 400_000_000
LIBRARIES = ["torch", "cupy", "jax", "numba.cuda"]


@pytest.fixture
def torch(gpu_library):
    return gpu_library("torch")


def upload(library, values):
    if library.__name__ == "torch":
        return library.from_numpy(values).cuda()
    function = {"cupy": "asarray", "jax": "device_put", "numba.cuda": "to_device"}
    return getattr(library, function[library.__name__])(values)


@pytest.mark.parametrize("module", LIBRARIES)
@pytest.mark.parametrize("dtype", ["?", "i2", "u1", "f2", "f4", "c8"])
def test_each_library_is_recorded(gpu_library, name, module, dtype):
    values = np.arange(60).reshape(20, 3).astype(dtype)
    on_gpu = upload(gpu_library(module), values)
    mote.watch(name, on_gpu[2::3, ::2], keep_all=True)
    mote.watch(name, on_gpu, keep_all=True)
    assert np.array_equal(recorded(name, 0), values[2::3, ::2])
    assert np.array_equal(recorded(name, 1), values)


@pytest.mark.parametrize("module", LIBRARIES)
def test_each_library_is_drawn_from_the_gpu(gpu_library, module):
    library = gpu_library(module)
    points, colours = cloud(), np.abs(cloud(seed=1))
    arrays = {"colour": colours, "radius": colours[:, 0] / 5, "arrows": cloud(seed=2)}
    on_gpu = {key: upload(library, values) for key, values in arrays.items()}
    with mote.show(upload(library, points), size=SMALL, **on_gpu) as view:
        assert view.source == "gpu"
        assert np.array_equal(view.picture(), picture_of(points, **arrays))


def test_torch_views_and_types(torch, name):
    columns = torch.arange(60.0, device="cuda").reshape(3, 20).requires_grad_()
    views = [columns.T, columns.T.bfloat16(), columns[0, :, None].expand(20, 3)]
    for step, view in enumerate(views):
        mote.watch(name, view, keep_all=True)
        assert np.array_equal(recorded(name, step), view.detach().float().cpu().numpy())


@pytest.mark.parametrize("is_side_stream", [False, True])
@pytest.mark.parametrize("is_allocated_there", [False, True])
def test_torch_order_with_slow_kernels(torch, name, is_side_stream, is_allocated_there):
    stream = torch.cuda.Stream() if is_side_stream else torch.cuda.default_stream()
    elsewhere = stream if is_allocated_there else torch.cuda.Stream()
    for step in range(6):
        with torch.cuda.stream(elsewhere):
            values = torch.full((1 << 20,), torch.nan, device="cuda")
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(SLOW_CYCLES)
            values.fill_(step)
            mote.watch(name, values, then="raise", keep_all=True)
            values.fill_(torch.nan)
    assert all((recorded(name, step) == step).all() for step in range(6))


def test_torch_does_not_reuse_the_memory_before_the_read(torch, name):
    allocating, working = torch.cuda.Stream(), torch.cuda.Stream()
    for step in range(6):
        with torch.cuda.stream(allocating):
            values = torch.full((1 << 20,), float(step), device="cuda")
        torch.cuda.synchronize()
        with torch.cuda.stream(working):
            torch.cuda._sleep(SLOW_CYCLES)
            mote.watch(name, values, then="raise", keep_all=True)
        del values
        with torch.cuda.stream(allocating):
            torch.full((1 << 20,), torch.nan, device="cuda")
    assert all((recorded(name, step) == step).all() for step in range(6))


def test_cupy_order_with_slow_kernels_and_reused_memory(gpu_library, name):
    cupy = gpu_library("cupy")
    code = """extern "C" __global__ void spin(long long cycles) {
        for (long long start = clock64(); clock64() - start < cycles;) {} }"""
    spin = cupy.RawKernel(code, "spin")
    allocating, working = cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream(non_blocking=True)
    for step in range(6):
        with allocating:
            values = cupy.full(1 << 20, step, "f4")
        allocating.synchronize()
        with working:
            spin((1,), (1,), (np.int64(SLOW_CYCLES),))
            mote.watch(name, values, then="raise", keep_all=True)
        del values
        with allocating:
            cupy.full(1 << 20, np.nan, "f4")
    assert all((recorded(name, step) == step).all() for step in range(6))


def test_jax_may_donate_the_array_at_once(gpu_library, name):
    jax = gpu_library("jax")
    advance = jax.jit(lambda x: jax.lax.fori_loop(0, 2000, lambda _, y: y + 1, x), donate_argnums=0)
    values = jax.numpy.zeros(1 << 20)
    for _ in range(4):
        values = advance(values)
        mote.watch(name, values, keep_all=True)
    assert all((recorded(name, step) == 2000 * (step + 1)).all() for step in range(4))


@pytest.fixture
def set_slowly(gpu_library, monkeypatch):
    """A Numba kernel that waits for a fifth of a second, and then fills an array."""
    # Numba's CUDA compiler looks this function up, and NumPy 2.5 has dropped it.
    monkeypatch.setattr(np, "row_stack", lambda rows: np.vstack(rows), raising=False)
    cuda = gpu_library("numba.cuda")

    @cuda.jit
    def kernel(values, value):
        for _ in range(200):
            cuda.nanosleep(1_000_000)
        values[cuda.grid(1)] = value

    return kernel


def test_numba_order_in_a_given_stream(gpu_library, set_slowly, name):
    cuda = gpu_library("numba.cuda")
    # Numba's own streams wait for the default one, which would hide a read in the wrong stream.
    unordered = gpu_library("cupy").cuda.Stream(non_blocking=True)
    stream = cuda.external_stream(unordered.ptr)
    values = cuda.to_device(np.full(32, np.nan))
    for step in range(4):
        set_slowly[1, 32, stream](values, step)
        mote.watch(name, values, stream=stream, then="raise", keep_all=True)
    assert all((recorded(name, step) == step).all() for step in range(4))


@pytest.mark.parametrize("allocator", ["managed_array", "mapped_array"])
def test_numba_arrays_that_the_host_can_read_are_read_after_their_kernel(
    gpu_library, set_slowly, name, allocator
):
    cuda = gpu_library("numba.cuda")
    values = getattr(cuda, allocator)(32)
    values[:] = np.nan
    set_slowly[1, 32](values, 5)
    mote.watch(name, values, then="raise")
    assert (recorded(name) == 5).all()


def test_a_broadcast_numba_array(gpu_library, name):
    values = np.broadcast_to(np.arange(3.0), (20, 3))
    mote.watch(name, gpu_library("numba.cuda").to_device(values))
    assert np.array_equal(recorded(name), values)


def test_calls_do_not_wait_for_the_gpu(torch, name):
    points = torch.from_numpy(cloud()).cuda()
    with mote.show(points, size=SMALL) as view:
        expected = view.picture()
        for _ in range(3):  # the first calls allocate
            mote.watch(name, points)
            view.update(points * 2)
            view.picture()
        mote.flush()
        later = points.clone()
        later.zero_()
        with torch.cuda.stream(stream := torch.cuda.Stream()):
            torch.cuda.synchronize()
            torch.cuda._sleep(10 * SLOW_CYCLES)
            later.copy_(points)
            mote.watch(name, later)
            view.update(later)
            later.zero_()
        assert not stream.query()
        assert np.array_equal(view.picture(), expected)


def test_the_earliest_finding_is_the_one_that_raises(torch, name):
    good, bad = torch.ones(9, device="cuda"), torch.full((9,), torch.nan, device="cuda")

    def run_ahead():
        for step in range(8):
            if step == 4:
                torch.cuda._sleep(SLOW_CYCLES)
            for layer in range(3):
                is_bad = (step, layer) >= (4, 1)
                mote.watch(f"{name} {layer}", bad if is_bad else good, then="raise")
        mote.flush()

    with pytest.raises(mote.FindingError) as raised:
        run_ahead()
    assert (raised.value.name, raised.value.step) == (f"{name} 1", 4)


def test_pinned_memory_is_read_after_its_copy(torch, name):
    pinned = torch.full((99,), torch.nan).pin_memory()
    ones = torch.ones(99, device="cuda")
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(SLOW_CYCLES)
        pinned.copy_(ones, non_blocking=True)
        mote.watch(name, pinned, then="raise")
    pinned.zero_()
    assert (recorded(name) == 1).all()


@pytest.mark.usefixtures("torch")
def test_a_process_can_still_fork_and_start_cuda(run):
    output = run(
        """
        import os, torch
        mote.watch("a", torch.ones(3))
        mote.show(torch.eye(3)).picture((8, 8))
        if os.fork() == 0:
            print(int(torch.ones(3, device="cuda").sum()))
            os._exit(0)
        os.wait()
        """
    )
    assert output == "3\n"
