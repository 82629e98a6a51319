"""`tfconda wheel`, into a virtual environment that has none of conda's libraries."""

import os
import subprocess
import sys

import pytest

from tfconda import suite
from tfconda.build_strings import read_label

pytestmark = pytest.mark.slow
LOADED = """
import ctypes, os
ctypes.CDLL("libstdc++.so.6", os.RTLD_GLOBAL)  # as PyTorch does
import tensorflow as tf
from tensorflow.tfconda import xla
assert tf.function(lambda x: x * 2, jit_compile=True)(tf.constant(21)) == 42
assert tf.io.decode_png(tf.io.encode_png([[[7]]] * tf.ones((), tf.uint8))) == 7
print(xla.IS_INSTALLED, *{line.split()[-1] for line in open("/proc/self/maps") if "/libtensorflow" in line})
"""


def test_the_wheel_installs_and_runs_with_and_without_xla(ours, tmp_path):
    label = read_label(ours.package("tensorflow-gpu")["build"])
    options = ["--python", label.python, "--capability", str(label.capabilities[0]), "--output", tmp_path]
    subprocess.run([sys.executable, "-m", "tfconda", "wheel", *options], cwd=suite.ROOT / "scripts", check=True)
    [wheel] = tmp_path.glob("tensorflow-2.14.1+cuda*-manylinux_2_28_x86_64.whl")
    subprocess.run([ours.prefix / "bin/python", "-m", "venv", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    for extra in ("", "[xla]"):
        subprocess.run([python, "-m", "pip", "install", "--no-compile", f"{wheel}{extra}"], check=True)
        subprocess.run([python, "-m", "pip", "check"], check=True)
        has_xla, *libraries = subprocess.check_output([python, "-c", LOADED], text=True).split()
        assert has_xla == str(bool(extra))
        assert libraries and all(path.startswith(str(tmp_path / "venv")) for path in libraries)
    # pip's NumPy, protobuf and others are often newer than conda-forge's.
    subprocess.run([python, "-m", "pip", "install", "--no-compile", "pytest", "scipy"], check=True)
    options = ["-c", os.devnull, "-p", "no:cacheprovider", "-k", "not build_info_names"]  # that reads conda's record
    subprocess.run([python, "-m", "pytest", *options, suite.TENSORFLOW / "tests/python"], cwd=tmp_path, check=True)
    save = "import tensorflow as tf; tf.saved_model.save(tf.Module(), 'model')"
    subprocess.run([python, "-c", save], cwd=tmp_path, check=True)
    show = [python.with_name("saved_model_cli"), "show", "--dir", tmp_path / "model"]
    assert b"'serve'" in subprocess.check_output(show)
