"""Computing a 16-bit op in float32 takes away none of its combinations of types."""

import itertools

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.framework import kernels


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("integers", [tf.int8, tf.uint8])
def test_a_product_of_bfloat16_and_8_bit_integers(integers, order):
    factors = [tf.ones((2, 1024), tf.bfloat16) / 2, tf.ones((2, 1024), integers) * 3][::order]
    product = tf.matmul(*factors, transpose_b=True, output_type=tf.bfloat16)
    assert product.dtype == tf.bfloat16
    np.testing.assert_array_equal(tf.cast(product, tf.float32), np.full((2, 2), 1536))


def test_each_16_bit_kernel_that_is_computed_in_float32_has_a_float32_kernel():
    registered = kernels.get_all_registered_kernels().kernel
    widened = {(each.op, each.device_type) for each in registered if each.label == "in_float32"}
    signatures = {
        (
            each.op,
            each.device_type,
            frozenset(zip([constraint.name for constraint in each.constraint], types, strict=True)),
        )
        for each in registered
        if (each.op, each.device_type) in widened and not each.label
        for types in itertools.product(*(constraint.allowed_values.list.type for constraint in each.constraint))
    }
    narrow = (tf.float16.as_datatype_enum, tf.bfloat16.as_datatype_enum)
    checked = [each for each in signatures if any(dtype in narrow for _, dtype in each[2])]
    assert len(checked) > len(widened)
    for op, device, types in checked:
        float32 = {
            name: tf.float32.as_datatype_enum for name, dtype in types if dtype in narrow or name in ("Ta", "Tb")
        }
        assert (op, device, frozenset((dict(types) | float32).items())) in signatures
