"""Every elementwise GPU kernel, in every type, against the CPU's.

TensorFlow's own builds take these kernels from MLIR, so nobody else runs the Eigen ones that we compile.
"""

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.framework import kernels, op_def_registry

OP_NAMES = """
    Abs Acos Acosh Add AddV2 Angle Asin Asinh Atan Atan2 Atanh BesselI0 BesselI0e BesselI1 BesselI1e BesselJ0
    BesselJ1 BesselK0 BesselK0e BesselK1 BesselK1e BesselY0 BesselY1 BitwiseAnd BitwiseOr BitwiseXor Ceil ComplexAbs
    Conj Cos Cosh Dawsn Digamma Div DivNoNan Elu Equal Erf Erfc Erfinv Exp Expint Expm1 Floor FloorDiv FloorMod
    FresnelCos FresnelSin Greater GreaterEqual Igamma Igammac Imag Inv Invert IsFinite IsInf IsNan LeftShift Less
    LessEqual Lgamma Log Log1p Maximum Minimum Mul MulNoNan Ndtri Neg NextAfter NotEqual OnesLike Polygamma Pow Real
    RealDiv Reciprocal ReciprocalGrad Relu Relu6 RightShift Rint Round Rsqrt RsqrtGrad Selu Sigmoid SigmoidGrad Sign
    Sin Sinh Softplus Softsign Spence Sqrt SqrtGrad Square SquaredDifference Sub Tan Tanh TanhGrad TruncateDiv Xdivy
    Xlog1py Xlogy ZerosLike Zeta
"""
TOLERANCES = {"bfloat16": 3e-2, "float16": 4e-3, "float32": 1e-4, "float64": 1e-9}


def types(op, device):
    return {
        tf.as_dtype(number).name
        for kernel in kernels.get_registered_kernels_for_op(op).kernel
        for rule in kernel.constraint
        for number in rule.allowed_values.list.type
        if kernel.device_type == device and rule.name == "T"
    }


def numbers(rng, shape, dtype, positive=False):
    """Never zero, by which integers cannot be divided."""
    if dtype.is_complex:
        return tf.complex(*(numbers(rng, shape, dtype.real_dtype) for _ in "ri"))
    sizes = rng.uniform(0.1, 3, shape) if dtype.is_floating else rng.integers(1, 7, shape)
    return tf.cast(sizes if positive or dtype.is_unsigned else sizes * rng.choice([-1, 1], shape), dtype)


def arguments(rng, op, dtype):
    """Inputs of one shape and, where the op broadcasts, each other form that has a kernel of its own."""
    names = [argument.name for argument in op_def_registry.get(op).input_arg]
    broadcasts = len(names) == 2 and not op.endswith("Grad")
    forms = [[(37, 9), (37, 9)], *([[(), (37,)], [(37,), ()], [(37, 1), (1, 9)]] if broadcasts else [])]
    for shapes in forms:
        inputs = [numbers(rng, shape, dtype, op in ("Pow", "Polygamma", "Zeta")) for shape in shapes]
        if op == "Polygamma":
            inputs[0] = tf.math.ceil(inputs[0])
        yield dict(zip(names, inputs))


@pytest.mark.skipif(not tf.config.list_physical_devices("GPU"), reason="needs a GPU")
@pytest.mark.parametrize("op", OP_NAMES.split())
def test_the_gpu_agrees_with_the_cpu(op):
    shared = sorted(types(op, "GPU") & types(op, "CPU") - {"variant", "bool"})
    assert shared
    rng = np.random.default_rng(0)
    for dtype in map(tf.as_dtype, shared):
        options = {"Tout": dtype.real_dtype} if op in ("Angle", "ComplexAbs", "Imag", "Real") else {}
        with tf.device("CPU"):
            cases = [(inputs, getattr(tf.raw_ops, op)(**inputs, **options)) for inputs in arguments(rng, op, dtype)]
        for inputs, expected in cases:
            with tf.device("GPU"):
                actual = getattr(tf.raw_ops, op)(**inputs, **options)
            tolerance = TOLERANCES.get(dtype.real_dtype.name, 0)
            pair = (result.numpy().astype(complex) for result in (actual, expected))
            np.testing.assert_allclose(*pair, rtol=tolerance, atol=tolerance, err_msg=dtype.name)


@pytest.mark.parametrize(
    ("op", "dtype"),
    [("Abs", "int8"), ("FloorMod", "float32"), ("Relu", "uint64"), ("SelectV2", "uint8"), ("Sin", "complex64")],
)
def test_the_gpu_has_kernels_that_mlir_would_make(op, dtype):
    assert dtype in types(op, "GPU")
