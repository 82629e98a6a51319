"""Functions with jit_compile=True."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla as xla_ops
from tensorflow.compiler.xla import xla_data_pb2
from tensorflow.tfconda import compiled_step
from xla_support import HAS_GPU, compiled, pytestmark, python, strict  # noqa: F401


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
    @tf.function(jit_compile=True)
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


def test_a_loop_that_falls_back_may_count_in_int32_and_use_the_cpu():
    code = """
        @tf.function(jit_compile=True)
        def digits(x):
            return tf.map_fn(lambda i: tf.cond(i > 0, lambda: tf.strings.length(tf.as_string(i)), lambda: i), x)
        print(digits(tf.constant([5, -7, 500])).numpy().tolist())
    """
    assert python(code, TFCONDA_XLA_FALLBACK="1").stdout == "[1, -7, 3]\n"


def test_a_failure_that_passes_is_not_kept():
    code = """
        import ctypes, pytest, resource
        from tensorflow.tfconda import xla
        ctypes.CDLL(str(xla.BRIDGE))
        double = tf.function(lambda x: 2 * x, jit_compile=True).get_concrete_function(tf.ones([]))
        # With no file to spare, the plugin cannot be loaded.
        one, limits = tf.ones([]) + 0, resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
        for _ in range(3):
            with pytest.raises(tf.errors.OpError, match="Too many open files"): double(one)
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        assert double(one) == 2
    """
    python(code, CUDA_VISIBLE_DEVICES="")


def test_what_is_dropped_is_as_documented():
    def checked(x):
        tf.debugging.assert_positive(x)
        return tf.debugging.check_numerics(1 / x, "")

    assert compiled(checked)(tf.zeros([])) == np.inf
    result = python("for _ in range(2): tf.config.optimizer.set_jit(True)")
    assert result.stderr.count("set_jit(True) does nothing") == 1


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_the_cpu_plugin_keeps_to_the_intra_op_threads():
    code = """
        import collections, pathlib
        tf.config.set_visible_devices([], "GPU")
        tf.config.threading.set_intra_op_parallelism_threads(1)
        assert tf.function(lambda x: x @ x, jit_compile=True)(tf.ones([256, 256]))[0, 0] == 256
        names = collections.Counter(path.read_text() for path in pathlib.Path("/proc/self/task").glob("*/comm"))
        print([count for name, count in names.items() if "XLAEigen" in name])
    """
    assert python(code).stdout == "[1]\n"


def test_a_compiled_step_runs_under_a_strategy():
    code = """
        kind = "GPU" if tf.config.list_physical_devices("GPU") else "CPU"
        half = tf.config.LogicalDeviceConfiguration(512 if kind == "GPU" else None)
        tf.config.set_logical_device_configuration(tf.config.list_physical_devices(kind)[0], [half, half])
        strategy = tf.distribute.MirroredStrategy([kind + ":0", kind + ":1"], tf.distribute.ReductionToOneDevice())
        with strategy.scope():
            weight = tf.Variable([0.0, 0.0])
        @tf.function(jit_compile=True)
        def gradient(x):
            with tf.GradientTape() as tape:
                loss = tf.reduce_sum((weight - x) ** 2)
            return tape.gradient(loss, weight)
        @tf.function
        def step(targets):
            # Without the lambda, upstream puts all replicas on CPUs into one compiled function.
            gradients = strategy.run(lambda x: gradient(x), [targets])
            weight.assign_sub(strategy.reduce("MEAN", gradients, None) / 4)
        targets = strategy.experimental_distribute_values_from_function(
            lambda replica: tf.constant([[2.0, 0.0], [6.0, 8.0]][replica.replica_id_in_sync_group])
        )
        for _ in range(2): step(targets)
        np.testing.assert_allclose(weight.values, [[3, 3]] * 2)
    """
    python(code)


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


@pytest.mark.parametrize("depth", [2, 100])
@pytest.mark.parametrize(
    ("given", "dtype"),
    [
        ("int8", "int32"),
        ("int8", "float32"),
        ("int8", "bfloat16"),
        ("uint8", "int32"),
        ("uint8", "float16"),
        ("int16", "float32"),
        ("float32", "int32"),
        ("float32", "complex64"),
    ],
)
@pytest.mark.parametrize("op", ["matmul", "dot_general"])
def test_a_compiled_product_converts_its_matrices_to_its_own_type_first(op, given, dtype, depth):
    numbers = xla_data_pb2.DotDimensionNumbers(
        lhs_batch_dimensions=[0],
        rhs_batch_dimensions=[0],
        lhs_contracting_dimensions=[2],
        rhs_contracting_dimensions=[1],
    )

    @compiled
    def product(a, b):
        if op == "matmul":
            return tf.matmul(a, b, output_type=dtype)
        return xla_ops.dot_general(a, b, numbers, preferred_element_type=dtype)

    random = np.random.default_rng(0)
    a, b = (random.integers(0, 3, shape).astype(given) for shape in [(2, 2, depth), (2, depth, 3)])
    b *= 1 if given == "uint8" else -1
    np.testing.assert_array_equal(tf.cast(product(a, b), tf.int32), a.astype(np.int32) @ b)
    # The plugin picks its kernel by timing, so one right result proves little.
    [types] = re.findall(r"(\w+)\[\S+ dot\((\w+)\[\S+ \S+, (\w+)\[", product.experimental_get_compiler_ir(a, b)("hlo"))
    assert len(set(types)) == 1
