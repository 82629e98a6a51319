"""Programs with training loops of their own, and no XLA."""

import functools
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf
from keras import layers

from benchmarks.everyday.keras_programs import Rounds, random, whole_calls


def _descent(loss: Callable[[], Any], variables: list[Any], steps: int, is_eager: bool = False) -> Rounds:
    optimizer = keras.optimizers.Adam(1e-3)

    def step() -> Any:
        with tf.GradientTape() as tape:
            value = loss()
        optimizer.apply_gradients(zip(tape.gradient(value, variables), variables, strict=True))
        return value

    run = step if is_eager else tf.function(step)
    return whole_calls(lambda: [run() for _ in range(steps)][-1].numpy(), steps)


def derivatives() -> Rounds:
    """Fit a network to Burgers' equation."""
    network = keras.Sequential([keras.Input((2,)), *(layers.Dense(64, "tanh") for _ in range(4)), layers.Dense(1)])
    x, t = tf.constant(random.random((2, 4096, 1), "float32"))

    def loss() -> Any:
        with tf.GradientTape() as outer:
            outer.watch(x)
            with tf.GradientTape() as inner:
                inner.watch([x, t])
                u = network(tf.concat([x, t], 1))
            u_x, u_t = inner.gradient(u, [x, t])
        return tf.reduce_mean((u_t + u * u_x - 0.01 * outer.gradient(u_x, x)) ** 2)

    return _descent(loss, network.trainable_variables, 200)


def gaussian_process() -> Rounds:
    """Maximize the marginal likelihood."""
    count = 3000
    points, values = tf.constant(random.random((count, 4))), tf.constant(random.standard_normal((count, 1)))
    logarithms = [tf.Variable(0.0, dtype="float64") for _ in range(3)]

    def loss() -> Any:
        length, variance, noise = map(tf.exp, logarithms)
        scaled = points / length
        squares = tf.reduce_sum(scaled**2, 1, keepdims=True)
        distances = squares + tf.transpose(squares) - 2 * tf.matmul(scaled, scaled, transpose_b=True)
        factor = tf.linalg.cholesky(variance * tf.exp(-distances / 2) + noise * tf.eye(count, dtype="float64"))
        misfit = tf.reduce_sum(tf.linalg.triangular_solve(factor, values) ** 2)
        return misfit / 2 + tf.reduce_sum(tf.math.log(tf.linalg.diag_part(factor)))

    return _descent(loss, logarithms, 50)


def eager() -> Rounds:
    stack = [keras.Input((32, 32, 3))]
    for width in (32, 64, 128):
        stack += [
            layers.Conv2D(width, 3, padding="same"),
            layers.BatchNormalization(),
            layers.ReLU(),
            layers.MaxPool2D(),
        ]
    network = keras.Sequential([*stack, layers.Flatten(), layers.Dense(10)])
    images, labels = random.random((64, 32, 32, 3), "float32"), random.integers(0, 10, 64)
    loss = functools.partial(keras.losses.SparseCategoricalCrossentropy(from_logits=True), labels)
    return _descent(lambda: loss(network(images, training=True)), network.trainable_variables, 20, is_eager=True)
