"""Every kind of array is recorded with its own values, or is refused by name."""

import array
import ctypes
import gc
import sys

import numpy as np
import pytest
from support import cloud, picture_of, recorded, wait_until

import mote

BLOCK = np.arange(4 * 20 * 3, dtype=np.float32).reshape(4, 20, 3)
VIEWS = {
    "packed": BLOCK,
    "sliced": BLOCK[1:, ::3],
    "reversed": BLOCK[::-1, ::-1, ::-1],
    "transposed": BLOCK.T,
    "columns apart": np.ascontiguousarray(BLOCK[0].T).T,
    "every other column": BLOCK[0, :, ::2],
    "one column": BLOCK[0, :, 1],
    "long rows": BLOCK.reshape(4, 60),
    "nine columns": BLOCK.reshape(-1)[:90].reshape(10, 9),
    "broadcast rows": np.broadcast_to(BLOCK[0, 1], (7, 3)),
    "broadcast columns": np.broadcast_to(BLOCK[0, :, :1], (20, 3)),
    "one row apart": BLOCK[0, :3, :1].T,
    "no rows": BLOCK[0, :0],
    "eight axes": np.arange(256.0).reshape((2,) * 8).T,
}


class OnlyDlpack:
    def __init__(self, values):
        self.values = values

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.values.__dlpack_device__()


class OldDlpack(OnlyDlpack):
    def __dlpack__(self, stream=None):
        return self.values.__dlpack__()


class OnlyCudaInterface:
    """The interface may point to any memory that a kernel reads, so host memory serves here."""

    def __init__(self, values, **changes):
        self.values = values
        self.__cuda_array_interface__ = {**values.__array_interface__, **changes}


PROTOCOLS = {
    "numpy": lambda values: values,
    "dlpack": OnlyDlpack,
    "old dlpack": OldDlpack,
    "cuda interface": OnlyCudaInterface,
    "buffer": memoryview,
}


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("view", VIEWS)
def test_strides_are_followed(name, view, protocol):
    values = VIEWS[view]
    if "dlpack" in protocol and not values.flags.writeable:  # NumPy would not export it
        values = np.ndarray(values.shape, values.dtype, BLOCK, 12, values.strides)
    mote.watch(name, PROTOCOLS[protocol](values))
    assert recorded(name).shape == values.shape
    assert np.array_equal(recorded(name), values)


@pytest.mark.parametrize("protocol", ["numpy", "dlpack"])
@pytest.mark.parametrize("code", "bBhHiIlLefdFD")
def test_types_are_kept(name, code, protocol):
    values = (np.arange(40) * (1 + 2j if code in "FD" else 3)).astype(code).reshape(20, 2)
    mote.watch(name, PROTOCOLS[protocol](values))
    assert recorded(name).dtype == values.dtype
    assert np.array_equal(recorded(name), values)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (np.array([True, False]), [1, 0]),
        (np.array([1.5, -2], ">f8"), [1.5, -2]),
        (np.float32(2.5), [2.5]),
        (7, [7]),
        ([[1, 2], [3, 4]], [[1, 2], [3, 4]]),
        (b"ab", [97, 98]),
        (array.array("d", [0.25]), [0.25]),
        ((ctypes.c_int16 * 2)(5, -6), [5, -6]),
    ],
)
def test_other_things_with_numbers(name, source, expected):
    mote.watch(name, source)
    assert recorded(name).tolist() == expected


def test_further_axes_are_joined(name):
    values = np.arange(1024.0).reshape((2,) * 10).T
    mote.watch(name, values)
    assert np.array_equal(recorded(name).reshape(values.shape), values)


def test_structures_keep_their_fields(name):
    fields = [("id", "u1"), ("position", "f8", 3), ("pad", "f4"), ("a,b", "c8")]
    bodies = np.zeros(5, np.dtype(fields, align=True))
    bodies["id"], bodies["position"], bodies["a,b"] = range(5), cloud(5), 1j
    bodies["pad"][3] = np.nan
    assert mote.watch(name, bodies).index == 3
    assert np.array_equal(recorded(name)["position"], bodies["position"])
    assert recorded(name)["id"].tolist() == [0, 1, 2, 3, 4]
    assert recorded(name)["a_b"].tolist() == [1j] * 5


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (np.zeros(3, np.longdouble), "float128"),
        (np.zeros(3, "datetime64[s]"), "datetime64"),
        (np.array(["a"]), "str"),
        (np.array([None]), "object"),
        (np.zeros(3, "V2"), "void16"),
        (np.ma.array([1.0, np.nan], mask=[0, 1]), "masked"),
        (OnlyCudaInterface(BLOCK, mask=BLOCK), "mask"),
        (OnlyCudaInterface(BLOCK, typestr=">f4"), "other order"),
        ("text", "str"),
        ({"x": 1}, "dict"),
        (None, "NoneType"),
    ],
)
def test_the_rest_is_refused_by_name(name, source, words):
    with pytest.raises(TypeError, match=words):
        mote.watch(name, source)


def test_another_device_is_refused(name):
    source = OnlyDlpack(BLOCK)
    source.__dlpack_device__ = lambda: (10, 0)
    with pytest.raises(TypeError, match="device type 10"):
        mote.watch(name, source)


def test_a_pointer_to_nowhere_is_an_error(name):
    nowhere = OnlyCudaInterface(BLOCK[0], data=(4096, False))
    with pytest.raises(RuntimeError, match="neither to host memory"):
        mote.watch(name, nowhere)
    with pytest.raises(ValueError, match="neither to host memory"):
        mote.show(nowhere)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_reference_is_kept(name, protocol):
    values = cloud()
    before = sys.getrefcount(values)
    mote.watch(name, PROTOCOLS[protocol](values))
    gc.collect()
    assert sys.getrefcount(values) == before


def test_an_array_with_a_stream_is_let_go_after_its_read(name):
    values = cloud()
    before = sys.getrefcount(values)
    for _ in range(20):
        mote.watch(name, OnlyCudaInterface(values, stream=1), keep_all=True)
    wait_until(lambda: sys.getrefcount(values) == before)
    assert np.array_equal(recorded(name, 19), values)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_show_follows_strides_too(protocol):
    apart = np.ascontiguousarray(cloud().T).T
    assert np.array_equal(picture_of(PROTOCOLS[protocol](apart)), picture_of(cloud()))


class TestTorch:
    @pytest.fixture
    def torch(self):
        return pytest.importorskip("torch")

    def test_a_tensor_may_require_gradients(self, name, torch):
        weights = torch.arange(12.0).reshape(3, 4).requires_grad_()
        mote.watch(name, (2 * weights).T)
        assert np.array_equal(recorded(name), 2 * weights.detach().numpy().T)

    def test_bfloat16(self, name, torch):
        values = torch.tensor([1.5, -3e20, float("nan")], dtype=torch.bfloat16)
        assert mote.watch(name, values).index == 2
        assert np.array_equal(recorded(name), values.float().numpy(), equal_nan=True)

    def test_lazy_conjugates_and_negations_are_applied(self, name, torch):
        conjugates = torch.tensor([1 + 2j, 3 - 4j]).conj()
        mote.watch(name, conjugates)
        mote.watch(name + "imag", conjugates.imag)
        assert recorded(name).tolist() == [1 - 2j, 3 + 4j]
        assert recorded(name + "imag").tolist() == [-2, 4]

    def test_tensors_without_plain_memory_are_refused(self, name, torch):
        with pytest.raises(TypeError, match="sparse"):
            mote.watch(name, torch.eye(3).to_sparse())
        with pytest.raises(TypeError, match="meta"):
            mote.watch(name, torch.empty(3, device="meta"))

    def test_float8_is_refused(self, name, torch):
        if not hasattr(torch, "float8_e5m2"):
            pytest.skip("this PyTorch has no float8")
        with pytest.raises(TypeError, match="float8_e5m2"):
            mote.watch(name, torch.ones(3).to(torch.float8_e5m2))


def test_jax(run):
    pytest.importorskip("jax")
    output = run(
        """
        import jax.numpy as jnp
        values = jnp.arange(6.0).reshape(3, 2).at[2, 1].set(jnp.inf).astype(jnp.bfloat16)
        print(mote.watch("a", values, blocking=True).at)
        try:
            mote.watch("b", values.astype(jnp.float8_e5m2))
        except TypeError as error:
            print("float8" in str(error))
        mote.flush()
        print(mote.open(mote.recording_folder())[0]["a"].tolist())
        """
    )
    assert output.splitlines() == ["(2,)", "True", "[[0.0, 1.0], [2.0, 3.0], [4.0, inf]]"]
