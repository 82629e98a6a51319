"""jit_compile=True, on the GPU if there is one. A function that is not compiled fails, unless a test allows that."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla as xla_ops
from tensorflow.tfconda import compiled_step, xla

pytestmark = pytest.mark.skipif(not xla.IS_INSTALLED, reason="this variant has no XLA")
HAS_GPU = bool(tf.config.list_physical_devices("GPU"))
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
compiled = tf.function(jit_compile=True)


@pytest.fixture(autouse=True)
def strict(monkeypatch):
    monkeypatch.setenv("TFCONDA_XLA_FALLBACK", "0")
    tf.config.experimental.enable_tensor_float_32_execution(False)


def python(code, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    program = "import numpy as np, tensorflow as tf\n" + textwrap.dedent(code)
    result = subprocess.run([sys.executable, "-c", program], env=inherited | variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def test_a_training_step_agrees_with_the_ordinary_executor():
    compiled_step.check("GPU:0" if HAS_GPU else "CPU:0")


def test_the_import_loads_no_plugin():
    code = """
        def loaded(): return [name in open('/proc/self/maps').read() for name in ('libtensorflow_xla', '/xla_c')]
        tf.function(tf.square)(2.0)
        assert loaded() == [False, False]
        tf.function(tf.square, jit_compile=True)(tf.ones(2))
        assert loaded() == [True, True]
    """
    assert " W " not in python(code).stderr


def test_a_gradient_goes_through_a_compiled_function():
    x, weight = tf.constant([1.0, 2.0]), tf.Variable([3.0, 4.0])
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = compiled(lambda x: tf.reduce_sum(weight * x**2))(x)
    np.testing.assert_allclose(tape.gradient(y, [x, weight]), [[6, 16], [1, 4]])


def test_an_update_in_place_leaves_earlier_reads_alone():
    variable = tf.Variable(tf.zeros(1000))
    add = compiled(lambda: variable.assign_add(tf.ones(1000)))
    reads = []
    for step in range(6):
        add()
        if step % 2:
            reads.append(variable.read_value())
    variable.scatter_nd_add([[0]], [10.0])
    add()
    assert [float(read[0]) for read in reads] == [2, 4, 6]
    assert variable[:2].numpy().tolist() == [17, 7]


def test_updates_from_several_threads_all_count():
    variable = tf.Variable(tf.zeros(100))
    add = compiled(lambda: variable.assign_add(tf.ones(100)))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: add(), range(200)))
    assert set(variable.numpy()) == {200}


def test_compiled_and_ordinary_ops_keep_their_order():
    shift = tf.constant(np.roll(np.eye(512, dtype="f4"), 1, axis=1))
    x = start = tf.reshape(tf.range(512.0 * 512), (512, 512))
    step = compiled(lambda x: x @ shift + 1)
    for _ in range(256):
        x = step(x) @ shift - 1
    np.testing.assert_array_equal(x, start)


def test_control_flow_depends_on_values():
    @compiled
    def collatz_steps(n):
        steps = 0
        while n > 1:
            n = n // 2 if n % 2 == 0 else 3 * n + 1
            steps += 1
        return steps

    assert [int(collatz_steps(tf.constant(n))) for n in (1, 6, 27)] == [0, 8, 111]


def test_a_value_that_shapes_depend_on_is_part_of_the_signature():
    fill = compiled(lambda count, x: tf.fill([count], x))
    assert [fill(tf.constant(n), tf.constant(7.0)).numpy().tolist() for n in (1, 0, 2)] == [[7], [], [7, 7]]


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int32", "int64", "bfloat16", "half", "complex128"])
def test_slices_and_empty_tensors_of_each_type_pass_through(dtype):
    whole = tf.cast(tf.range(9) % 2, dtype)
    reverse = compiled(lambda x: tf.reverse(x, [0]))
    for part in (whole, whole[1:5], whole[:0]):
        np.testing.assert_array_equal(reverse(part), part.numpy()[::-1])


def test_random_ops_differ_between_calls_and_obey_the_seed():
    code = """
        tf.random.set_seed({})
        draw = tf.function(lambda: tf.random.normal([10000]), jit_compile=True)
        first, second = draw().numpy(), draw().numpy()
        assert abs(np.corrcoef(first, second)[0, 1]) < 0.05 and abs(first.std() - 1) < 0.05
        print(first[:4])
    """
    first, again, other = (python(code.format(seed)).stdout for seed in (1, 1, 2))
    assert first == again != other


def test_a_saved_model_keeps_the_flag(tmp_path):
    module = tf.Module()
    module.scale = tf.Variable(3.0)
    # Only XLA has a kernel for this op.
    split = lambda x: tf.raw_ops.XlaSplitND(input=x * module.scale, N=2, num_splits=[2])[1]  # noqa: E731
    module.half = tf.function(split, [tf.TensorSpec([2])], jit_compile=True)
    tf.saved_model.save(module, tmp_path)
    assert tf.saved_model.load(tmp_path).half([1.0, 2.0]).numpy().tolist() == [6]


def test_the_compiler_ir_is_given_before_and_after_optimization():
    ir = compiled(lambda x: tf.tanh(x) * 2 + x).experimental_get_compiler_ir(tf.ones(100))
    assert "tanh(f32[100]" in ir("hlo")
    assert "fusion" not in ir("hlo")
    assert "fusion" in ir("optimized_hlo")


def test_xlas_own_ops_run_eagerly_and_among_constants():
    def use():
        return xla_ops.pad(xla_ops.sort(tf.constant([3.0, 1.0, 2.0])), 0.0, [1], [0], [1])

    for run in (use, tf.function(use), compiled(use)):
        assert run().numpy().tolist() == [0, 1, 0, 2, 0, 3]


def test_what_cannot_be_compiled_runs_once_with_one_notice():
    code = """
        count = tf.Variable(0.0)
        @tf.function(jit_compile=True)
        def step(x):
            count.assign_add(1)
            return tf.strings.length(tf.as_string(x))
        print([int(step(tf.constant(x))) for x in (5, 50, 500.0)], float(count))
    """
    result = python(code, TFCONDA_XLA_FALLBACK="1")
    assert result.stdout == "[1, 2, 10] 3.0\n"
    assert result.stderr.count("step runs without XLA") == 1
    assert "AsString" in result.stderr


def test_a_compiled_step_runs_under_a_strategy():
    code = """
        kind = "GPU" if tf.config.list_physical_devices("GPU") else "CPU"
        half = tf.config.LogicalDeviceConfiguration(512 if kind == "GPU" else None)
        tf.config.set_logical_device_configuration(tf.config.list_physical_devices(kind)[0], [half, half])
        strategy = tf.distribute.MirroredStrategy([kind + ":0", kind + ":1"], tf.distribute.ReductionToOneDevice())
        with strategy.scope():
            model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(1)])
            model.compile(tf.keras.optimizers.SGD(0.2), "mse", jit_compile=False)
        x = np.random.default_rng(0).standard_normal((64, 2), "f4")
        model.fit(x, x @ [[2.0], [-1.0]], epochs=10, verbose=0)
        apply = tf.function(model.call, jit_compile=True)
        results = tf.function(lambda: strategy.run(apply, [tf.eye(2)]))().values
        np.testing.assert_allclose(results, [[[2], [-1]]] * 2, atol=0.01)
    """
    python(code, TFCONDA_XLA_FALLBACK="1")


def embedding_model():
    layers = tf.keras.layers
    tokens = tf.keras.Input([6], dtype="int32")
    # Keras 2 passes a sparse gradient through Unique, whose dynamic shape the plugin refuses.
    x = layers.Embedding(20, 8, trainable=hasattr(tf.keras, "ops"))(tokens)
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 4)(x, x))
    return tf.keras.Model(tokens, layers.Dense(20)(layers.GlobalAveragePooling1D()(x)))


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "rmsprop"])
def test_keras_fits_and_predicts_as_without_xla(optimizer):
    tokens = np.random.default_rng(0).integers(0, 20, (32, 6), "int32")
    weights, results = embedding_model().get_weights(), []
    for jit_compile in (True, False):
        model = embedding_model()
        model.set_weights(weights)
        loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile(optimizer, loss, jit_compile=jit_compile)
        history = model.fit(tokens, tokens[:, 0], batch_size=16, epochs=3, shuffle=False, verbose=0).history
        results.append(np.append(model.predict(tokens, verbose=0), history["loss"]))
    np.testing.assert_allclose(*results, atol=1e-3)


@needs_gpu
def test_tensor_float_32_can_be_turned_off_and_on():
    multiply, results = compiled(tf.matmul), []
    for allowed in (False, True, False):
        tf.config.experimental.enable_tensor_float_32_execution(allowed)
        results.append(float(multiply(tf.fill((1024, 1024), 1 + 2**-12), tf.ones((1024, 1024)))[0, 0]))
    capability = tf.config.experimental.get_device_details(tf.config.list_physical_devices("GPU")[0])
    assert results == [1024.25, 1024 if capability["compute_capability"] >= (8, 0) else 1024.25, 1024.25]


@needs_gpu
def test_op_determinism_holds():
    code = """
        tf.config.experimental.enable_op_determinism()
        add = tf.function(lambda x, ids: tf.math.unsorted_segment_sum(x, ids, 8), jit_compile=True)
        x, ids = tf.random.normal([100000], seed=1), tf.range(100000) % 8
        assert len({add(x, ids).numpy().tobytes() for _ in range(10)}) == 1
    """
    python(code)


@needs_gpu
def test_both_runtimes_keep_within_one_memory_limit():
    code = """
        [gpu, *_] = tf.config.list_physical_devices("GPU")
        tf.config.set_logical_device_configuration(gpu, [tf.config.LogicalDeviceConfiguration(1024)])
        size = 600 * 2**18
        ordinary, compiled = (tf.function(lambda x: tf.fill([size], x), jit_compile=each) for each in (False, True))
        one = tf.ones([])
        for first, second in ((ordinary, compiled), (compiled, ordinary)):
            held = first(one)
            assert tf.config.experimental.get_memory_info("GPU:0")["current"] >= 4 * size
            try:
                second(one)
            except tf.errors.ResourceExhaustedError:
                del held
                assert float(second(one)[-1]) == 1
            else:
                raise AssertionError("1200 MiB fitted")
    """
    python(code)


@needs_gpu
def test_a_long_run_holds_no_more_memory():
    variable = tf.Variable(tf.zeros(2**20))
    step = compiled(lambda x: variable.assign_add(x) * 2)
    in_use = []
    for _ in range(2):
        for _ in range(500):
            step(tf.ones(2**20))
        tf.test.experimental.sync_devices()
        in_use.append(tf.config.experimental.get_memory_info("GPU:0")["current"])
    assert in_use[1] <= in_use[0]
    assert float(variable[0]) == 1000
