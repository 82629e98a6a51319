"""Rows from boolean_mask, which XLA pads, through the ops that may take them in a compiled function."""

import inspect

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla as xla_ops
from xla_support import HAS_GPU, compiled, pytestmark, strict  # noqa: F401

RANDOM = np.random.default_rng(0)
VALUES = RANDOM.uniform(0.2, 1.8, (6, 4)).astype("f4")
WEIGHTS = RANDOM.standard_normal((4, 3), "f4")
KERNEL = RANDOM.standard_normal((2, 2, 1, 2), "f4")
MASKS = np.array([[0, 1, 0, 1, 1, 0], [0, 0, 0, 0, 1, 0], [1, 1, 1, 1, 1, 1], [0, 0, 0, 0, 0, 0]], bool)
raw = tf.raw_ops


def each(names, call):
    return lambda x: [call(getattr(raw, name), x) for name in names.split()]


def both_ways(function):
    """Apply the function with the dynamic dimension first, and then last."""
    return lambda x: [function(x), function(tf.transpose(x))]


def along_both_axes(function):
    return lambda x: [function(x, 0), function(x, 1)]


def labels(x):
    return tf.cast(x[:, 0] * 2, tf.int32)


def images(x):
    return tf.reshape(x, [-1, 2, 2, 1])


def loop(x):
    return tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, y - tf.reduce_mean(y) / 2), (0, x))[1]


WITH_GRADIENTS = {
    "unary": each(
        "Abs Atan Cos Elu Erf Exp Expm1 Inv LeakyRelu Log Log1p Neg Reciprocal Relu Relu6 Rsqrt Selu Sigmoid Sin "
        "Softplus Sqrt Square Tanh StopGradient",
        lambda op, x: call_with(op, x),
    ),
    "binary": each(
        "AddV2 Atan2 Div DivNoNan Maximum Minimum Mul MulNoNan Pow RealDiv SquaredDifference Sub Xlogy Xlog1py Xdivy",
        lambda op, x: call_with(op, VALUES[0] + 0.1, x) + call_with(op, x, x[:, :1] + 0.05),
    ),
    "squared error": lambda x: tf.reduce_mean((x - 1) ** 2),
    "one against many": lambda x: x - tf.boolean_mask(x, tf.range(tf.shape(x)[0]) == 0),
    "one against many, twice": lambda x: x * tf.boolean_mask(x[:, :1], tf.range(tf.shape(x)[0]) == 0),
    "pairs": lambda x: tf.reduce_sum((x[:, None] - x[None]) ** 2, -1),
    "where": lambda x: [tf.where(x > 1, x, 0.5), tf.where(x[:, :1] > 1, 2.0, x), tf.clip_by_value(x, 0.5, 1.5)],
    "select": lambda x: [raw.Select(condition=x[:, 0] > 1, x=x, y=-x), raw.Select(condition=x > 1, x=x, y=-x)],
    "add_n": lambda x: tf.add_n([x, x * x]),
    "sums": lambda x: [f(x, axis) for f in (tf.reduce_sum, tf.reduce_mean) for axis in (0, 1, None)],
    "extremes": lambda x: [tf.reduce_max(-x, 0, keepdims=True), tf.reduce_min(x, 1), tf.nn.l2_loss(x)],
    "softmax": both_ways(lambda x: [tf.nn.softmax(x), tf.nn.log_softmax(x)]),
    "dense": lambda x: tf.nn.bias_add(x @ WEIGHTS, WEIGHTS[0]),
    "products": both_ways(lambda x: [tf.matmul(x, x, transpose_b=True), tf.matmul(x[None], x[None], transpose_a=True)]),
    "einsum": both_ways(lambda x: [tf.einsum("ij,kj->ik", x, x), tf.einsum("ij,ij->i", x, x)]),
    "band_part": both_ways(lambda x: tf.linalg.band_part(x, 1, 0)),
    "cross entropy": lambda x: [
        tf.nn.sparse_softmax_cross_entropy_with_logits(labels(x), x),
        tf.nn.softmax_cross_entropy_with_logits(tf.one_hot(labels(x), 4), x),
        tf.nn.sigmoid_cross_entropy_with_logits(tf.cast(x > 1, tf.float32), x),
    ],
    "reshape": lambda x: [tf.reshape(x, [-1, 2]), tf.reshape(tf.transpose(x), [-1]), tf.squeeze(x[:, :1], 1)],
    "column": lambda x: [x[:, 1], x[:, 1:3], x[:, ::-1]],
    "first row": lambda x: x[0],
    "concat of columns": lambda x: tf.concat([x, 2 * x], 1),
    "stack": along_both_axes(lambda x, axis: tf.stack([x, 2 * x], axis)),
    "unstack": lambda x: tf.unstack(x, axis=1),
    "split": lambda x: [tf.split(x, 2, 1), tf.split(x, [1, 3], 1)],
    "segments": lambda x: tf.math.unsorted_segment_sum(x, labels(x), 4),
    "scatter": lambda x: [
        tf.scatter_nd(labels(x)[:, None], x, [4, 4]),
        tf.tensor_scatter_nd_add(tf.ones([4, 4]), labels(x)[:, None], x),
    ],
    "branch": lambda x: tf.cond(tf.reduce_sum(x) > 8, lambda: x * tf.reduce_mean(x), lambda: x + 1),
    "convolution": lambda x: tf.nn.max_pool2d(tf.nn.conv2d(images(x), KERNEL, 1, "SAME"), 2, 1, "SAME"),
    "resize": lambda x: tf.image.resize(images(x), [3, 5]),
}

VALUES_ALONE = {
    "steps": each(
        "Ceil Floor IsFinite IsInf IsNan Lgamma OnesLike Round Sign ZerosLike Snapshot PreventGradient Size Rank "
        "FakeQuantWithMinMaxArgs",
        lambda op, x: call_with(op, x),
    ),
    "comparisons": each(
        "Equal NotEqual Greater GreaterEqual Less LessEqual FloorDiv FloorMod", lambda op, x: call_with(op, 1.0, x)
    ),
    "logic": lambda x: [~(x > 1) & (x > 0.5) | (x > 1.5), tf.reduce_all(x > 0.3, 0), tf.reduce_any(~(x < 1.7), 0)],
    "bits": each("BitwiseAnd BitwiseOr BitwiseXor", lambda op, x: call_with(op, 3, labels(x))),
    "complex": lambda x: [f(tf.complex(x, 2 * x)) for f in (tf.math.real, tf.math.imag, tf.abs)],
    "checks": lambda x: [tf.debugging.check_numerics(x, ""), tf.ensure_shape(x, [None, 4]), tf.identity_n([x])],
    "precision": lambda x: tf.cast(x, tf.half) if tf.executing_eagerly() else xla_ops.reduce_precision(x, 5, 10),
    "product": along_both_axes(tf.reduce_prod),
    "argmax": along_both_axes(lambda x, axis: [tf.argmax(-x, axis), tf.argmin(x, axis)]),
    "bias gradient": both_ways(lambda x: raw.BiasAddGrad(out_backprop=x)),
    "einsum of one": both_ways(lambda x: [tf.einsum("ij->j", x), tf.einsum("ij->ji", x)]),
    "concat of rows": lambda x: tf.concat([x, VALUES, 2 * x], 0),
    "reverse": along_both_axes(lambda x, axis: tf.reverse(x, [axis])),
    "sizes": lambda x: [tf.fill(tf.shape(x), 2.0), tf.range(tf.shape(x)[0]), tf.tile(VALUES[:1], [tf.shape(x)[0], 1])],
    "slice": lambda x: [tf.slice(x, [0, 1], [-1, 2]), tf.slice(x, [1, 0], [-1, -1])],
    "pad": lambda x: tf.pad(x, [[1, 2], [0, 1]]),
    "tile": lambda x: [tf.tile(x, [1, 2]), tf.tile(x, [2, 1])],
    "broadcast": lambda x: tf.broadcast_to(x[:, :1], tf.shape(x)),
    "one_hot": lambda x: [tf.one_hot(labels(x), 4), tf.one_hot(labels(x), 4, axis=0)],
    "gather": lambda x: [tf.gather(VALUES, labels(x)), tf.gather(x, [2, 0], axis=1), tf.gather(x, 0 * labels(x))],
    "batched gather": lambda x: tf.gather(x, labels(x), batch_dims=1),
    "gather_nd": lambda x: [tf.gather_nd(VALUES, labels(x)[:, None]), tf.gather_nd(x, [[0, 1]])],
    "update": lambda x: tf.tensor_scatter_nd_update(tf.ones([6, 4]), tf.range(tf.shape(x)[0])[:, None], x),
    "top_k": lambda x: list(tf.math.top_k(x, 2)),
    "second mask": lambda x: tf.boolean_mask(x, x[:, 0] < 1),
    "loop": loop,
    "pool": lambda x: [tf.nn.avg_pool2d(images(x), 2, 1, "SAME"), tf.image.resize(images(x), [3, 5], "nearest")],
    "shuffle": both_ways(lambda x: tf.reduce_sum(tf.random.shuffle(x), 0)),
}

# These give the ordinary executor's result by running there.
REFUSED = {
    "roll": lambda x: tf.roll(x, 1, 0),
    "diagonal": lambda x: tf.linalg.diag_part(x),
    "sorting": lambda x: tf.sort(x, 0),
    "cumsum": lambda x: tf.cumsum(x),
    "leading slice": lambda x: tf.slice(x, [0, 0], [2, 3]),
    "last row": lambda x: x[-1],
    "unique": lambda x: list(tf.unique(labels(x))),
    "range": lambda x: tf.range(tf.shape(x)[0], 7),
    "tile": lambda x: tf.tile(VALUES, [tf.shape(x)[0], 1]),
    "gradient of concat": lambda x: tf.concat([x, 2 * x], 0),
    "no columns": lambda x: x @ WEIGHTS[:, :0],
    "one against all": lambda x: VALUES - x[:1],
}


def call_with(op, *inputs):
    """Call a raw op, which takes keywords alone."""
    names = inspect.signature(op).parameters
    return op(**dict(zip(names, inputs, strict=False)))


def digest(tensor):
    """Return a sum that changes with any element or its place. A compiled function returns only fixed shapes."""
    flat = tf.reshape(tf.cast(tensor, tf.float32), [-1])
    return tf.reduce_sum(flat * (2 + tf.sin(tf.cast(tf.range(tf.size(flat)), tf.float32))))


def compare(function, with_gradient=False):
    def summary(x, mask):
        with tf.GradientTape() as tape:
            tape.watch(x)
            results = tf.nest.flatten(function(tf.boolean_mask(x, mask)))
            digests = tf.stack([digest(result) for result in results])
        gradient = [tf.convert_to_tensor(tape.gradient(digests, x))] if with_gradient else []
        return [digests, *gradient, *(tf.shape(result) for result in results)]

    run = compiled(summary)
    for mask in MASKS:
        # What the mask drops must not count at all.
        x = tf.constant(np.where(mask[:, None], VALUES, np.nan))
        try:
            expected = summary(x, mask)
        except tf.errors.InvalidArgumentError:
            assert mask.sum() < 2
            continue
        for ours, theirs in zip(run(x, mask), expected, strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=2e-4, atol=2e-4, err_msg=f"with the mask {mask}")


@pytest.fixture
def may_fall_back(name, monkeypatch, strict):  # noqa: F811
    """Allow the ordinary executor for the cases that the GPU's plugin fails to compile."""
    if HAS_GPU and name in ("binary", "convolution", "cross entropy", "einsum", "einsum of one", "gather", "steps"):
        monkeypatch.setenv("TFCONDA_XLA_FALLBACK", "1")


@pytest.mark.usefixtures("may_fall_back")
@pytest.mark.parametrize("name", WITH_GRADIENTS)
def test_masked_rows_give_the_eager_values_and_gradients(name):
    compare(WITH_GRADIENTS[name], with_gradient=True)


@pytest.mark.usefixtures("may_fall_back")
@pytest.mark.parametrize("name", VALUES_ALONE)
def test_masked_rows_give_the_eager_values(name):
    compare(VALUES_ALONE[name])


@pytest.mark.parametrize("name", REFUSED)
def test_an_op_that_would_compute_with_the_padding_is_not_compiled(name, monkeypatch):
    with pytest.raises(tf.errors.UnimplementedError, match="depends on values"):
        compare(REFUSED[name], with_gradient="gradient" in name)
    monkeypatch.setenv("TFCONDA_XLA_FALLBACK", "1")
    compare(REFUSED[name], with_gradient="gradient" in name)


def test_a_batch_of_one_may_be_masked_away(monkeypatch):
    monkeypatch.setenv("TFCONDA_XLA_FALLBACK", "1")
    total = compiled(lambda x, mask: tf.reduce_sum(tf.boolean_mask(x, mask)[:, None] + tf.ones([3, 1])))
    assert [float(total(tf.ones([1, 2]), tf.constant([kept]))) for kept in (True, False)] == [12, 0]


def test_a_sparse_gradient_with_repeated_rows_updates_its_variable():
    def step(table, ids):
        unique, places = tf.unique(ids)
        rows = tf.math.unsorted_segment_sum(tf.gather(table, ids), places, tf.size(unique))
        table.scatter_add(tf.IndexedSlices(rows + tf.gather(table, unique), unique))
        table.scatter_sub(tf.IndexedSlices(rows / 4, unique))
        table.scatter_update(tf.IndexedSlices(rows * 3, unique + 1))

    tables, ids = [tf.Variable(VALUES) for _ in range(2)], tf.constant([4, 1, 4, 4, 0])
    step(tables[0], ids)
    compiled(step)(tables[1], ids)
    np.testing.assert_allclose(*tables, rtol=1e-6)


def test_a_slice_with_computed_bounds_ends_with_the_tensor():
    def slices(x):
        def sums(i):
            parts = x[:i], x[i:], x[i : i + 2]
            return tf.stack([100 * tf.cast(tf.size(part), "float32") + tf.reduce_sum(part) for part in parts])

        return tf.map_fn(sums, tf.range(-7, 8), fn_output_signature="float32")

    x = tf.constant([1.0, 2.0, 4.0])
    np.testing.assert_array_equal(compiled(slices)(x), slices(x))
