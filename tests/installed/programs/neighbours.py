"""neighbours.py first|last: imports TensorFlow first or last among seven libraries. Each gives 6, through C++."""

import importlib
import sys
import tempfile

import numpy as np

NUMBERS = np.float32([1, 2, 3])


def with_tensorflow(tf):
    tf.data.experimental.service.DispatchServer()
    module = tf.Module()
    module.total = tf.function(lambda x: tf.nn.conv1d(x[None, :, None], tf.ones((3, 1, 1)), 1, "VALID")[0, 0, 0])
    module.total(NUMBERS)
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder)
        assert tf.strings.regex_full_match(folder, "/.*")
        return tf.saved_model.load(folder).total(NUMBERS)


def with_pyarrow(pyarrow):
    compute, flight = map(importlib.import_module, ["pyarrow.compute", "pyarrow.flight"])
    with flight.FlightServerBase("grpc://127.0.0.1:0"):
        digits = compute.replace_substring_regex(pyarrow.array(["a1", "b2", "c3"]), "[a-z]", "")
    return compute.sum(digits.cast("int32")).as_py()


def with_torch(torch):
    return torch.nn.functional.conv1d(torch.tensor(NUMBERS)[None, None], torch.ones(1, 1, 3)).item()


def relu_model(onnx):
    make, floats = onnx.helper, onnx.TensorProto.FLOAT
    x, y = (make.make_tensor_value_info(name, floats, [1, 3]) for name in "xy")
    model = make.make_model(make.make_graph([make.make_node("Relu", ["x"], ["y"])], "graph", [x], [y]))
    onnx.checker.check_model(model, full_check=True)
    return model


def with_onnx(onnx):
    model = onnx.shape_inference.infer_shapes(relu_model(onnx))
    return importlib.import_module("onnx.reference").ReferenceEvaluator(model).run(None, {"x": NUMBERS[None]})[0].sum()


def with_opencv(cv2):
    return cv2.imdecode(cv2.imencode(".png", np.uint8([NUMBERS]))[1], cv2.IMREAD_GRAYSCALE).sum()


USES = {
    "tensorflow": with_tensorflow,
    "pyarrow": with_pyarrow,
    "torch": with_torch,
    "cv2": with_opencv,
    "onnx": with_onnx,
    "jax": lambda jax: jax.jit(jax.numpy.sum)(NUMBERS),
    "scipy.linalg": lambda linalg: round(linalg.det(np.diag(NUMBERS))),
    "pandas": lambda pandas: pandas.Series(NUMBERS).sum(),
}
names = list(USES)[:: 1 if sys.argv[1] == "first" else -1]
for name, module in [(name, importlib.import_module(name)) for name in names]:
    print(int(USES[name](module)))
