"""TensorFlow Lite works once upstream's LiteRT is installed by the line that our own error gives."""

import shlex
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
CONVERT = "import tensorflow as tf; f = tf.function(tf.abs).get_concrete_function(tf.ones(1)); "
CONVERT += "tf.lite.TFLiteConverter.from_concrete_functions([f]).convert()"


def test_models_convert_and_run(ours_with_test_tools, tmp_path):
    subprocess.run(
        [ours_with_test_tools.prefix / "bin/python", "-m", "venv", "--system-site-packages", tmp_path], check=True
    )
    python = tmp_path / "bin/python"
    refusal = subprocess.run([python, "-c", CONVERT], capture_output=True, text=True).stderr
    subprocess.run([python, "-m", *shlex.split(refusal.rpartition("Run: ")[2])], check=True)
    cases = Path(__file__).with_name("programs") / "lite_cases.py"
    subprocess.run(
        [python, "-m", "pytest", "-c", "/dev/null", "--noconftest", "-p", "no:cacheprovider", cases], check=True
    )
