"""Python's integers and tf.experimental.numpy give the same results with NumPy 1 and 2."""

import subprocess
import sys

import numpy as np
import pytest
import tensorflow as tf

tnp = tf.experimental.numpy
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore:NumPy will stop allowing")
FLOATS = np.array([0.0, -0.0, 1, -2.5, 1e200, 1e-200, np.inf, -np.inf, np.nan])
INTEGERS = np.array([0, 1, -7, 100_000, 100_001], np.int32)
COMPLEX = np.array([0, 1j, -1 + 2j, complex(1, np.inf)])


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda: tf.constant([5]) & 0xFFFFFFFF, [5]),
        (lambda: tf.constant(255, tf.int8), -1),
        (lambda: tf.constant([[-1, 2**32 + 3]], tf.uint32), [[2**32 - 1, 3]]),
        (lambda: tf.constant([3], tf.uint8) * -1, [253]),
    ],
)
def test_an_integer_wraps_around_in_a_function_as_it_does_eagerly(function, expected):
    assert tf.function(function, autograph=False)().numpy().tolist() == function().numpy().tolist() == expected


@pytest.mark.parametrize(
    ("function", "dtype", "number", "expected"),
    [
        (tnp.add, "uint8", 300, np.uint16([301])),
        (tnp.add, "int8", 300, np.int16([301])),
        (tnp.add, "uint8", 3, np.uint8([4])),
        (tnp.add, "uint8", [-3], np.int16([-2])),
        (tnp.multiply, "int32", 2**40, np.int64([2**40])),
        (tnp.greater, "uint8", -1, np.array([True])),
        (tnp.equal, "uint8", 257, np.array([False])),
        (tnp.less, "int64", 2**63, np.array([True])),
        (lambda x, n: tnp.clip(x, -n, n), "uint8", 256, np.int16([1])),
    ],
)
def test_an_integer_that_does_not_fit_widens_the_type(function, dtype, number, expected):
    np.testing.assert_array_equal(function(tnp.ones(1, dtype), number).numpy(), expected, strict=True)


def test_operators_widen_too():
    program = (
        "import tensorflow as tf; tnp = tf.experimental.numpy; tnp.experimental_enable_numpy_behavior();"
        "x = tnp.ones((), 'uint8'); print(int(x + 300), bool(x > -1))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["301", "True"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *[(name, FLOATS) for name in ("angle", "isinf", "isneginf", "isposinf", "signbit")],
        *[(name, INTEGERS) for name in ("isinf", "isneginf", "isposinf")],
        *[(name, COMPLEX) for name in ("isinf", "logical_not")],
    ],
)
def test_a_function_of_one_array_is_numpys(name, values):
    np.testing.assert_array_equal(getattr(tnp, name)(values).numpy(), getattr(np, name)(values), strict=True)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *[(name, FLOATS) for name in ("heaviside", "hypot", "isclose", "logaddexp", "logaddexp2")],
        *[(name, INTEGERS) for name in ("float_power", "hypot", "isclose", "logaddexp")],
        *[(name, COMPLEX) for name in ("logical_and", "logical_or", "logical_xor")],
        ("isclose", COMPLEX[:-1]),
    ],
)
def test_a_function_of_two_arrays_is_numpys(name, values):
    np.testing.assert_allclose(getattr(tnp, name)(values[:, None], values), getattr(np, name)(values[:, None], values))


def test_the_sign_of_a_complex_number_is_that_of_numpy_1():
    assert tnp.sign(np.array([-2j, 3 - 1j, 0])).numpy().tolist() == [-1, 1, 0]


def test_crossed_limits_clip_to_the_upper_one():
    assert tnp.clip([0, 9], 5, 2).numpy().tolist() == [2, 2]


def test_an_axis_out_of_range_is_refused():
    with pytest.raises(ValueError, match="out of bounds"):
        tnp.moveaxis(tnp.ones((2, 3)), 0, -100)


@pytest.mark.parametrize(("value", "text"), [(1.5, "1.5"), (True, "True"), ("a", "b'a'"), ([1.5], "array([1.5]")])
def test_a_value_is_printed_as_with_numpy_1(value, text):
    assert f"numpy={text}" in repr(tf.constant(value))
    assert f"numpy={text}" in repr(tf.Variable(value))


def test_gather_nd_takes_its_batch_dimensions_from_a_tensor_of_one_element():
    assert tf.gather_nd([[1, 2], [3, 4]], [[1], [0]], batch_dims=tf.constant([1])).numpy().tolist() == [2, 3]
