"""Compiled projective transforms, and Keras's layers that use them, against the ordinary kernels."""

import itertools

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from xla_support import compiled, pytestmark, strict  # noqa: F401

MODES = ["CONSTANT", "NEAREST", "REFLECT", "WRAP"]
# A shift by whole pixels, a flip, a perspective with a pole, and a turn that reaches far outside.
TRANSFORMS = [
    [1, 0, 2, 0, 1, -9, 0, 0],
    [-1, 0, 4, 0, 1, 0, 0, 0],
    [1.03, 0.11, 0.27, 0.07, 0.93, 0.19, -0.25, 0],
    [2.713, 3.119, -17.37, -3.307, 2.531, 9.171, 0.0013, 0.0007],
]


@pytest.mark.parametrize("dtype", ["float32", "float16", "uint8"])
@pytest.mark.parametrize(("shape", "count"), [((4, 6, 5, 2), 4), ((3, 1, 4, 1), 1), ((0, 2, 2, 1), 1)])
def test_each_mode_gives_the_eager_pixels(shape, count, dtype):
    def transformed(images, transforms):
        return [
            tf.raw_ops.ImageProjectiveTransformV3(
                images=images,
                transforms=transforms,
                output_shape=[7, 8],
                fill_value=3,
                interpolation=kind,
                fill_mode=mode,
            )
            for kind, mode in itertools.product(["NEAREST", "BILINEAR"], MODES)
        ]

    images = tf.constant(np.random.default_rng(0).uniform(0, 100, shape).astype(dtype))
    inputs = images, tf.constant(TRANSFORMS[-count:], "float32")
    tolerance = {"float32": 2e-3, "float16": 0.07, "uint8": 1}[dtype]
    for ours, eager in zip(compiled(transformed)(*inputs), transformed(*inputs), strict=True):
        assert (ours.dtype, ours.shape) == (eager.dtype, eager.shape)
        np.testing.assert_allclose(np.array(ours, float), np.array(eager, float), atol=tolerance)


def augmented(*more, shape=(9, 11, 3)):
    keras.utils.set_random_seed(0)
    changes = [layers.RandomFlip(), layers.RandomRotation(0.2), layers.RandomZoom(0.2), layers.RandomShear(0.2, 0.1)]
    changes += [layers.RandomTranslation(0.1, 0.1), layers.RandomContrast(0.3), layers.RandomBrightness(0.001)]
    head = [layers.Conv2D(5, 3), layers.SpatialDropout2D(0.3), layers.Dropout(0.3), layers.GlobalAveragePooling2D()]
    return keras.Sequential([keras.Input(shape), *changes, *more, *head])


@pytest.fixture
def augmentation():
    return pytest.importorskip("keras.src.utils.tf_augmentation", reason="needs the channel's newest Keras")


def test_a_compiled_model_trains_on_the_same_random_images(augmentation):
    random, states = np.random.default_rng(0), []
    x, y = random.random((7, 9, 11, 3)), random.random((7, 5))
    for jit_compile in (True, False):
        model = augmented()
        model.compile(keras.optimizers.SGD(0.1), "mse", jit_compile=jit_compile)
        assert model.jit_compile == jit_compile
        states.append([model.fit(x, y, 7, 3, verbose=0).history["loss"], *model.get_weights()])
    for ours, ordinary in zip(*states, strict=True):
        np.testing.assert_allclose(ours, ordinary, atol=2e-5)


def test_a_model_that_could_draw_other_numbers_is_not_compiled(augmentation):
    own = type("Own", (layers.Identity,), {"__module__": __name__})
    assert augmentation.can_compile(augmented())
    assert not augmentation.can_compile(augmented(shape=(None, None, 3)))
    for layer in (layers.GaussianNoise(1), layers.Lambda(abs), layers.RandomCrop(4, 4), own()):
        assert not augmentation.can_compile(augmented(layer))
