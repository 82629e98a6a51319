"""Converts models for LiteRT, and holds their results against TensorFlow's. test_lite.py runs this with pytest."""

import functools

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from tensorflow.lite.python.convert_phase import ConverterError
from tensorflow.lite.python.litert import packages

Converter, OpsSet = tf.lite.TFLiteConverter, tf.lite.OpsSet
tf.config.experimental.enable_tensor_float_32_execution(False)


@functools.cache
def model_of(kind):
    keras.utils.set_random_seed(0)
    if kind == "convnet":
        x = inputs = keras.Input((12, 12, 3))
        x = layers.MaxPool2D()(layers.ReLU()(layers.BatchNormalization()(layers.Conv2D(32, 3, padding="same")(x))))
        x = layers.AvgPool2D(2)(layers.Conv2D(32, 3, activation="relu6")(layers.DepthwiseConv2D(3, padding="same")(x)))
        x = layers.Dense(32, "softmax")(layers.Dropout(0.5)(layers.Flatten()(x)))
    elif kind == "attention":
        x = inputs = keras.Input((6, 32))
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 16)(4 * x, 4 * x, use_causal_mask=True))
        x = layers.Dense(8)(layers.GlobalAveragePooling1D()(layers.Dense(64, "gelu")(x)))
    elif kind == "lstm":
        inputs = keras.Input((5, 16))
        x = layers.Dense(8)(layers.LSTM(32)(layers.LSTM(32, return_sequences=True)(inputs)))
    else:
        inputs = keras.Input((4,), dtype="int32")
        x = layers.Bidirectional(layers.GRU(4))(layers.Embedding(5, 8, mask_zero=True)(inputs))
    return keras.Model(inputs, x)


def examples(model, count):
    shape, random = (count, *model.input_shape[1:]), np.random.default_rng(0)
    return (
        random.uniform(-1, 1, shape).astype("f4")
        if model.inputs[0].dtype == "float32"
        else random.integers(0, 5, shape, "i4")
    )


def run(content, x):
    """Run the model on one example at a time, as most programs do."""
    interpreter = tf.lite.Interpreter(model_content=content)
    interpreter.allocate_tensors()
    [source], [result], outputs = interpreter.get_input_details(), interpreter.get_output_details(), []
    for example in x[:, None]:
        if (scale := source["quantization"][0]) != 0:
            limits = np.iinfo(source["dtype"])
            example = np.clip(np.round(example / scale + source["quantization"][1]), limits.min, limits.max)
        interpreter.set_tensor(source["index"], example.astype(source["dtype"]))
        interpreter.invoke()
        outputs.append(interpreter.get_tensor(result["index"])[0])
    scale, zero = result["quantization"]
    return (np.array(outputs, float) - zero) * (scale or 1)


def assert_close(content, model, share):
    x = examples(model, 8)
    expected = np.array(model(x))
    np.testing.assert_allclose(run(content, x), expected, atol=share * np.abs(expected).max())


def weight_types(content):
    model = packages.parsed(content)
    large = [tensor for tensor in model.subgraphs[0].tensors if np.size(model.buffers[tensor.buffer].data) >= 1024]
    return {packages.module("ai_edge_litert.tools.flatbuffer_utils").type_to_name(tensor.type) for tensor in large}


def calibrated(model, ends, op_set=OpsSet.TFLITE_BUILTINS_INT8):
    converter = Converter.from_keras_model(model)
    converter.optimizations, converter.target_spec.supported_ops = [tf.lite.Optimize.DEFAULT], [op_set]
    converter.representative_dataset = lambda: ([example] for example in examples(model, 32)[:, None])
    converter.inference_input_type = converter.inference_output_type = ends
    return converter.convert()


KINDS = ["convnet", "attention", "lstm"]


@pytest.mark.parametrize("kind", [*KINDS, "masked"])
def test_float(kind):
    model = model_of(kind)
    content = Converter.from_keras_model(model).convert()
    assert_close(content, model, 1e-5)
    runner, x = tf.lite.Interpreter(model_content=content).get_signature_runner(), examples(model, 5)
    [name] = runner.get_input_details()
    np.testing.assert_allclose(runner(**{name: x})["output_0"], model(x), atol=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_dynamic_range(kind):
    converter = Converter.from_keras_model(model_of(kind))
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    content = converter.convert()
    assert "INT8" in weight_types(content)
    assert_close(content, model_of(kind), 0.03)


@pytest.mark.parametrize("kind", KINDS)
def test_full_integer(kind):
    content = calibrated(model_of(kind), tf.int8)
    assert np.float32 not in {each["dtype"] for each in tf.lite.Interpreter(model_content=content).get_tensor_details()}
    assert_close(content, model_of(kind), 0.08)


@pytest.mark.parametrize("ends", ["uint8", "float32", "int16"])
def test_other_types_of_input_and_output(ends):
    wide = OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
    content = calibrated(
        model_of("convnet"), tf.as_dtype(ends), wide if ends == "int16" else OpsSet.TFLITE_BUILTINS_INT8
    )
    interpreter = tf.lite.Interpreter(model_content=content)
    assert {each["dtype"] for each in interpreter.get_input_details() + interpreter.get_output_details()} == {
        np.dtype(ends).type
    }
    assert_close(content, model_of("convnet"), 0.12)


def test_float16_weights():
    converter = Converter.from_keras_model(model_of("convnet"))
    converter.optimizations, converter.target_spec.supported_types = [tf.lite.Optimize.DEFAULT], [tf.float16]
    content = converter.convert()
    assert weight_types(content) == {"FLOAT16"}
    assert_close(content, model_of("convnet"), 2e-3)


@pytest.mark.parametrize("kind", ["convnet", "lstm"])
def test_keras_exports(kind, tmp_path):
    model_of(kind).export(tmp_path / "model.tflite", format="litert")
    assert_close((tmp_path / "model.tflite").read_bytes(), model_of(kind), 1e-5)


def test_a_saved_model_of_keras(tmp_path):
    model_of("attention").export(tmp_path)
    assert_close(Converter.from_saved_model(tmp_path).convert(), model_of("attention"), 1e-5)


class Pair(tf.Module):
    def __init__(self):
        self.weights = tf.Variable([1.0, 2.0])

    @tf.function(input_signature=[tf.TensorSpec([None, 2]), tf.TensorSpec([])])
    def scale(self, x, by):
        return {"scaled": x * self.weights * by, "count": tf.shape(x)[0] * tf.cast(x, "int32"), "best": tf.argmax(x, 1)}

    @tf.function(input_signature=[tf.TensorSpec([])])
    def fold(self, x):
        return tf.cond(x > 0, lambda: x * self.weights, lambda: -self.weights)


@pytest.mark.parametrize("source", ["functions", "saved model"])
def test_several_signatures_keep_their_names(source, tmp_path, caplog):
    pair = Pair()
    functions = {"scale": pair.scale.get_concrete_function(), "fold": pair.fold.get_concrete_function()}
    tf.saved_model.save(pair, tmp_path, functions)
    by_function = Converter.from_concrete_functions(list(functions.values()), pair)
    content = (by_function if source == "functions" else Converter.from_saved_model(tmp_path)).convert()
    # The number of rows has become a constant.
    assert "fixed batch size" in caplog.text
    interpreter, x = tf.lite.Interpreter(model_content=content), np.array([[3, 4]], "f4")
    results = interpreter.get_signature_runner("scale")(x=x, by=np.array(5, "f4"))
    np.testing.assert_equal(results, {name: each.numpy() for name, each in pair.scale(x, 5.0).items()})
    for number in np.array([3, -3], "f4"):
        np.testing.assert_equal(
            interpreter.get_signature_runner("fold")(x=np.array(number))["output_0"], pair.fold(number).numpy()
        )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("experimental_new_converter", False),
        ("post_training_quantize", True),
        ("optimizations", [tf.lite.Optimize.EXPERIMENTAL_SPARSITY]),
        ("target_spec", tf.lite.TargetSpec([OpsSet.SELECT_TF_OPS])),
        ("target_spec", tf.lite.TargetSpec([OpsSet.TFLITE_BUILTINS_INT8])),
        ("target_spec", tf.lite.TargetSpec(supported_types=[tf.bfloat16])),
        ("target_spec", tf.lite.TargetSpec(experimental_supported_backends=["GPU"])),
        ("inference_input_type", tf.int8),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_an_error(name, value):
    converter = Converter.from_keras_model(model_of("convnet"))
    setattr(converter, name, value)
    with pytest.raises(ValueError, match=r"Cannot honour|needs a representative_dataset|must be among"):
        converter.convert()


@pytest.mark.parametrize("function", [tf.nn.gelu, lambda x: 3 * x * (1 + tf.math.erf(x / -5))])
def test_gelu_in_any_form_is_one_op(function):
    concrete = tf.function(function, autograph=False).get_concrete_function(tf.TensorSpec([1, 9]))
    content, x = Converter.from_concrete_functions([concrete]).convert(), np.linspace(-4, 4, 9, dtype="f4")[None]
    model = packages.parsed(content)
    assert {packages.op_name(model, op) for op in model.subgraphs[0].operators} - {"MUL"} == {"GELU"}
    np.testing.assert_allclose(run(content, x), function(x), rtol=1e-5, atol=1e-5)


STATE = tf.Variable(0.0)


@pytest.mark.parametrize(
    ("function", "shape", "cause"),
    [
        (lambda x: STATE.assign_add(x[0]), [2], "an update of a variable"),
        (lambda x: tf.while_loop(lambda x: x[0] < 9, lambda x: [x * 2], [x]), [2], "depends on values"),
        (lambda x: x + 1, [1, None], "Fix each size"),
        (lambda x: tf.strings.length(tf.as_string(x)), [2], "string|String"),
        (lambda x: tf.linalg.cholesky(x), [2, 2], "(?i)cholesky"),
    ],
)
def test_what_litert_cannot_compute_is_named(function, shape, cause):
    concrete = tf.function(function, autograph=False).get_concrete_function(tf.TensorSpec(shape))
    with pytest.raises(ConverterError, match=cause):
        Converter.from_concrete_functions([concrete]).convert()
