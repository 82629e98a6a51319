"""cuDNN's kernel for small recurrent layers, and masked rows that are run whole, give the plain loop's results."""

import keras
import numpy as np
import pytest
import tensorflow as tf

pytestmark = [
    pytest.mark.skipif(not tf.config.list_physical_devices("GPU"), reason="needs a GPU"),
    pytest.mark.skipif(keras.__version__ < "3", reason="needs Keras 3"),
]


@pytest.fixture(autouse=True)
def without_tf32():
    tf.config.experimental.enable_tensor_float_32_execution(False)
    yield
    tf.config.experimental.enable_tensor_float_32_execution(True)


def results(layer, x, states, mask, traced):
    """Returns the outputs, the last states, and the gradients of a sum over all of them."""

    def step(x, states):
        with tf.GradientTape() as tape:
            tape.watch([x, states])
            outputs = [tf.cast(each, "float32") for each in layer(x, initial_state=states, mask=mask)]
            loss = sum(tf.reduce_sum(tf.sin(each + 1)) for each in outputs)
        return outputs + tape.gradient(loss, [x, *states, *(weight.value for weight in layer.weights)])

    return (tf.function(step, autograph=False) if traced else step)(x, states)


@pytest.mark.parametrize("kind", ["LSTM", "GRU"])
@pytest.mark.parametrize("is_masked", [False, True])
@pytest.mark.parametrize(
    ("rows", "units", "options"),
    [
        (1, 1, {}),
        (5, 7, {"go_backwards": True}),
        (33, 64, {"dtype": "mixed_float16"}),
        (3, 33, {"dtype": "mixed_bfloat16"}),
        (3, 8, {"dtype": "float64"}),
        (1024, 128, {}),
        (1025, 16, {}),
        (4, 129, {}),
    ],
)
def test_cudnn_gives_the_loops_results(kind, is_masked, rows, units, options):
    random = np.random.default_rng(0)
    settings = {"return_sequences": True, "return_state": True, "zero_output_for_mask": True} | options
    fast, loop = (getattr(keras.layers, kind)(units, use_cudnn=choice, **settings) for choice in (True, False))
    for layer in (fast, loop):
        layer.build((None, 6, 3))
    loop.set_weights(fast.get_weights())
    x = tf.cast(random.normal(size=(rows, 6, 3)), fast.compute_dtype)
    states = [tf.cast(random.normal(size=(rows, units)), fast.compute_dtype) for _ in range(1 + (kind == "LSTM"))]
    mask = tf.sequence_mask(random.integers(1, 7, rows), 6) if is_masked else None
    # What stands in the padding must reach no result.
    spoiled = tf.where(mask[..., None], x, np.nan) if is_masked and units <= 128 and x.dtype != "float64" else x
    tolerance = {"float16": 2e-2, "bfloat16": 8e-2}.get(fast.compute_dtype, 1e-4)
    expected = [np.asarray(each, "f8") for each in results(loop, x, states, mask, traced=False)]
    for traced in (False, True):
        for actual, wanted in zip(results(fast, spoiled, states, mask, traced), expected, strict=True):
            np.testing.assert_allclose(np.asarray(actual, "f8"), wanted, atol=tolerance * max(1, abs(wanted).max()))
