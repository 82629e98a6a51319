"""The installed package, on any machine."""

import importlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.tfconda import training, xla


def python(code):
    # TensorFlow's own variables add messages, or hide them.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    return subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True, text=True, check=True)


def test_start_is_free_of_errors_and_warnings():
    result = python("import tensorflow as tf; print(int(tf.add(10, 32)))")
    assert result.stdout == "42\n"
    # The notice about the CPU's instructions has a second line.
    information = re.compile(": I tensorflow/|^To enable the following instructions")
    assert [line for line in result.stderr.splitlines() if not information.search(line)] == []


def test_build_info_names_the_variant():
    variant = json.loads(Path(sys.prefix, "share/tfconda/tensorflow-gpu/record.json").read_text())["variant"]
    assert tf.test.is_built_with_cuda()
    assert tf.sysconfig.get_build_info()["cuda_version"] == variant["cuda_compiler_version"]
    assert variant["python"] == "{}.{}".format(*sys.version_info)


def test_results_agree_with_numpy():
    x = np.random.default_rng(0).standard_normal((70, 90), dtype=np.float32)
    with tf.device("CPU"):
        np.testing.assert_allclose(tf.matmul(x, x.T), x @ x.T, atol=1e-3)
        np.testing.assert_allclose(tf.signal.rfft(x), np.fft.rfft(x), atol=1e-3)
        np.testing.assert_allclose(tf.linalg.svd(x, compute_uv=False), np.linalg.svd(x)[1], atol=1e-3)
        np.testing.assert_array_equal(tf.sort(x), np.sort(x))


def has_tensor_float_32():
    gpus = map(tf.config.experimental.get_device_details, tf.config.list_physical_devices("GPU")[:1])
    return any(gpu["compute_capability"] >= (8, 0) for gpu in gpus)


@pytest.mark.skipif(not has_tensor_float_32(), reason="needs an Ampere GPU or later")
@pytest.mark.parametrize(("allowed", "expected"), [(False, 1024.25), (True, 1024)])
def test_matmul_uses_tensor_cores_when_allowed(allowed, expected):
    tf.config.experimental.enable_tensor_float_32_execution(allowed)
    # TF32 has too few bits for the small part.
    assert float((tf.fill((1024, 1024), 1 + 2**-12) @ tf.ones((1024, 1024)))[0, 0]) == expected


@pytest.mark.parametrize("shape", [(1, 1, 1, 1, 1), (3, 5, 7, 3, 5), (8, 14, 14, 256, 64)])
def test_pointwise_convolution_is_a_matrix_product(shape):
    tf.config.experimental.enable_tensor_float_32_execution(True)
    # Small integers, which TF32 holds exactly.
    images, filters = (np.random.default_rng(0).integers(1, 9, size).astype("f4") for size in (shape[:4], shape[3:]))
    np.testing.assert_array_equal(tf.nn.conv2d(images, filters[None, None], 1, "VALID"), images @ filters)


def test_keras_trains_saves_and_loads():
    training.train_save_and_load("float32", "GPU:0" if tf.config.list_physical_devices("GPU") else "CPU:0")


@pytest.mark.skipif(xla.IS_INSTALLED, reason="for a variant without XLA")
def test_without_xla_jit_compile_runs_with_one_notice():
    result = python(
        "import tensorflow as tf\nfor n in (1, 2): print(int(tf.function(lambda x: x * 2, jit_compile=True)(n)))"
    )
    assert result.stdout.split() == ["2", "4"]
    assert result.stderr.count("no XLA") == 1
    with pytest.raises(NotImplementedError, match=r"needs XLA.* instead"):
        doubling().experimental_get_compiler_ir(tf.ones(1))()


def test_an_error_in_a_function_shows_where_its_op_was_made():
    @tf.function
    def pick(index):
        return tf.gather([1.0], index)

    with tf.device("CPU"), pytest.raises(tf.errors.InvalidArgumentError, match=r"(?s)in pick.*is not in \[0, 1\)"):
        pick(tf.constant([5]))


def test_no_binding_returns_a_type_that_python_cannot_take():
    site = Path(tf.__file__).parents[1]
    names = [".".join(path.relative_to(site).with_suffix("").parts) for path in site.glob("tensorflow/*/**/*.so")]
    members = [member for name in names for member in vars(importlib.import_module(name)).values()]
    members += [method for member in members if isinstance(member, type) for method in vars(member).values()]
    results = [result for member in members for result in re.findall(r"\) -> (.*)", str(member.__doc__))]
    assert len(results) > 500
    assert [result for result in results if re.match("absl::|tsl::Status|google::", result)] == []


def test_approximate_search_is_exact_along_any_dimension():
    values, indices = tf.math.approx_min_k([[3.0, 1.0], [2.0, 5.0], [4.0, 0.0]], 2, reduction_dimension=0)
    assert (values.numpy().tolist(), indices.numpy().tolist()) == ([[2, 0], [3, 1]], [[1, 2], [0, 0]])


def test_an_op_of_a_removed_part_names_it():
    with pytest.raises(tf.errors.NotFoundError, match=r"needs TPU.* instead"):
        tf.raw_ops.TPUOrdinalSelector()


def doubling():
    return tf.function(lambda x: x * 2, input_signature=[tf.TensorSpec([1])], jit_compile=True)


@pytest.mark.parametrize(
    ("part", "use"),
    [
        ("XLA", lambda: tf.xla.experimental.compile(lambda x: x * 2, [tf.ones(1)])),
        ("MLIR", lambda: tf.mlir.experimental.convert_function(doubling().get_concrete_function())),
        ("DTensor", lambda: tf.experimental.dtensor.create_mesh([("batch", 1)], device_type="CPU")),
        ("TensorFlow Lite", lambda: tf.compat.v1.lite.TFLiteConverter(None, [], [], [("x", [1])], ["y"]).convert()),
        ("TensorRT", lambda: tf.experimental.tensorrt.Converter(input_saved_model_dir=".")),
        ("TPU", lambda: tf.tpu.experimental.initialize_tpu_system()),
        ("TPU", lambda: tf.distribute.TPUStrategy()),
    ],
)
def test_a_removed_part_is_named_with_what_to_use(part, use):
    with pytest.raises(NotImplementedError, match=f"needs {part}.* instead"):
        use()


def test_a_cpu_below_the_level_is_refused_before_any_library_loads(tmp_path):
    (tmp_path / "cpuinfo").write_text("processor : 0\nflags : sse2 avx\n")
    code = f"""
import pathlib, sys
real = pathlib.Path.open
pathlib.Path.open = lambda path, *rest, **options: real(
    pathlib.Path({str(tmp_path / "cpuinfo")!r}) if str(path) == "/proc/cpuinfo" else path, *rest, **options
)
try:
    import tensorflow
except ImportError as error:
    print(error, "libtensorflow" in pathlib.Path("/proc/self/maps").read_text())
"""
    level = tf.sysconfig.get_build_info()["cpu_level"]
    if level == "x86-64":
        pytest.skip("every CPU has this level")
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert f"built for {level}, and this CPU lacks" in said
    assert said.endswith("False\n")
