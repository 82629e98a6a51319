"""Chooses how many processes run these tests."""

import os

import pytest


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Return 0 beside a GPU, since some tests fill its memory."""
    import tensorflow as tf

    return 0 if tf.config.list_physical_devices("GPU") else min(4, len(os.sched_getaffinity(0)))
