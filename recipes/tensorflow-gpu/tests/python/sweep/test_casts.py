"""Every cast between the GPU's numeric types, against NumPy."""

import numpy as np
import pytest
import tensorflow as tf
from numerics import agree, faults, run, values, widened

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TYPES = [
    "bool",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "bfloat16",
    "float16",
    "float32",
    "float64",
    "complex64",
    "complex128",
]


@pytest.mark.parametrize("source", TYPES)
def test_a_cast_agrees_with_numpy(source):
    source, found = tf.as_dtype(source), []
    for target in map(tf.as_dtype, TYPES):
        numbers = values(source)
        # As documented, a complex number gives its real part.
        wide = widened(numbers) if target.is_complex else widened(numbers).real
        if target.is_integer and wide.dtype.kind == "f":
            # C leaves the others undefined.
            fits = (wide >= target.min) & (wide < target.max)
            numbers, wide = numbers[fits], wide[fits]
        if wide.dtype.kind != "f" and target.is_floating:
            wide = wide.astype(np.float64)
        whole = run("Cast", x=np.tile(numbers, 4), DstT=target)[: len(numbers)]
        alone = np.array([run("Cast", x=np.asarray(number), DstT=target) for number in numbers])
        for actual in (whole, alone):
            # Narrow floats are made through float32, and so may be rounded twice.
            right = agree(actual, wide, exact=target.size > 2)
            found += faults(f"to {target.name}", right, actual, wide, numbers)
    assert not found, "\n".join(found)
