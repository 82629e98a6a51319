"""Stands in for tf.estimator, tf.compat.v1.layers and tf.compat.v1.nn.rnn_cell, which are built on Keras 2."""

from typing import NoReturn


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f'`{name}` needs Keras 2, and this environment has another. Run: conda install "keras=2"')
