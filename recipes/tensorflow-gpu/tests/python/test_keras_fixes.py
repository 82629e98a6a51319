"""The right results for faults of upstream's Keras 3 on TensorFlow, which the channel's Keras mends."""

import contextlib

import keras
import numpy as np
import pytest
import tensorflow as tf

pytest.importorskip("keras.src.utils.tf_fused_adam", reason="needs the channel's Keras 3")


def orders(seed, strategy=None):
    """Return the order of the rows in each epoch of two calls of `fit`."""

    class Recorder(keras.Model):
        def call(self, x):
            return x

        def train_step(self, data):
            tf.numpy_function(lambda rows: seen.append(tuple(rows)), [data[0]], [])
            return {}

    seen = []
    keras.utils.set_random_seed(seed)
    with strategy.scope() if strategy else contextlib.nullcontext():
        model = Recorder()
        model.compile(jit_compile=False)
    for _ in range(2):
        model.fit(np.arange(30), np.arange(30), epochs=3, verbose=0)
    return seen


@pytest.mark.parametrize("has_strategy", [False, True])
def test_each_epoch_has_its_own_order_which_the_seed_decides(has_strategy):
    strategy = tf.distribute.OneDeviceStrategy("CPU") if has_strategy else None
    first = orders(0, strategy)
    assert [sorted(order) for order in first] == [list(range(30))] * 6
    assert orders(0, strategy) == first
    assert len({*first, *orders(1, strategy)}) == 12


@pytest.mark.skipif(not hasattr(keras.optimizers, "ScheduleFreeAdamW"), reason="needs a later Keras")
@pytest.mark.parametrize("jit_compile", [False, True])
def test_the_schedule_free_optimizer_starts_from_the_weights_in_a_function(jit_compile):
    def weights(wrap):
        variable, optimizer = keras.Variable([3.0, -2.0]), keras.optimizers.ScheduleFreeAdamW(0.01)
        step = wrap(lambda: optimizer.apply([variable * 2], [variable]))
        for _ in range(3):
            step()
        return variable.numpy()

    eager = weights(lambda step: step)
    np.testing.assert_allclose(eager, [3, -2], atol=0.1)
    np.testing.assert_allclose(weights(tf.function(jit_compile=jit_compile, autograph=False)), eager, rtol=1e-5)
