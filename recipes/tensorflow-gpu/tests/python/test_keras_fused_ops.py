"""The channel's Keras 3 takes TensorFlow's fused ops, and trains as it does without them."""

import keras
import numpy as np
import pytest
import tensorflow as tf

fused_ops = pytest.importorskip("keras.src.utils.tf_fused_ops", reason="needs the channel's Keras 3")
FUSED = {"FusedBatchNormV3", "ResourceApplyAdam"}


def trained(shape, optimizer="adam", dtype="float32", jit_compile=False, **options):
    """The weights after three steps, and the ops that took them."""
    keras.utils.set_random_seed(0)
    layer = keras.layers.BatchNormalization(momentum=0.5, dtype=dtype, **options)
    model = keras.Sequential([keras.Input(shape[1:]), layer, keras.layers.Dense(2)])
    model.compile(optimizer, "mse")
    model.optimizer.build(model.trainable_variables)
    rng = np.random.default_rng(0)
    batch = tuple(tf.constant(rng.normal(1, 2, (*shape[:-1], width)), "float32") for width in (shape[-1], 2))
    step = tf.function(model.train_step, jit_compile=jit_compile)
    for _ in range(3):
        step(batch)
    ops = {op.type for op in step.get_concrete_function(batch).graph.get_operations()}
    return model.get_weights(), ops & FUSED


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((4, 3, 3, 8), {}),
        ((1, 1, 1, 8), {"center": False, "scale": False}),
        ((6, 5), {"optimizer": "adamw"}),
        ((2, 2, 3, 2, 5), {"dtype": "mixed_float16"}),
        ((4, 3, 8), {"dtype": "mixed_bfloat16"}),
    ],
)
def test_the_weights_are_those_of_separate_ops(shape, options, monkeypatch):
    fused, ops = trained(shape, **options)
    assert ops == FUSED
    monkeypatch.setattr(fused_ops, "_runs_op_by_op", lambda: False)
    separate, ops = trained(shape, **options)
    assert not ops
    for actual, expected in zip(fused, separate):
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)


def test_what_the_ops_cannot_do_is_left_to_keras():
    assert not trained((4, 3, 8), keras.optimizers.Adam(amsgrad=True), axis=1)[1]
    assert not trained((4, 3, 8), jit_compile=True)[1]
