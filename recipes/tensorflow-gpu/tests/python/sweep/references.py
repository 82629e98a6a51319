"""What each element-wise op computes, in NumPy and SciPy."""

import numpy as np
from scipy import special

_SELU_SCALE, _SELU_ALPHA = 1.0507009873554805, 1.6732632423543772


def _integers(x):
    return x.dtype.kind in "iu"


def _truncated_quotient(x, y):
    return (x - np.fmod(x, y)) // y


def _shift(x, y):
    return np.clip(y, 0, 8 * x.itemsize - 1)


def _igamma_by_a(a, x):
    step = 1e-5 * a
    return (special.gammainc(a + step, x) - special.gammainc(a - step, x)) / (2 * step)


def _fresnel(x):
    """SciPy's is NaN where the square of x overflows."""
    return special.fresnel(np.where(abs(x) > 1e100, x * np.inf, x))


def _log1p(x):
    """An older SciPy's ignores on which side of the branch cut -0j lies."""
    result = special.log1p(x)
    return np.where(np.signbit(result.imag) == np.signbit(x.imag), result, result.conj())


def _unless_zero(x, result):
    return np.where(x == 0, 0, result)


REFERENCES = {
    "Abs": np.abs,
    "Acos": np.arccos,
    "Acosh": np.arccosh,
    "Add": np.add,
    "AddV2": np.add,
    "Angle": np.angle,
    "Asin": np.arcsin,
    "Asinh": np.arcsinh,
    "Atan": np.arctan,
    "Atan2": np.arctan2,
    "Atanh": np.arctanh,
    "BesselI0": special.i0,
    "BesselI0e": special.i0e,
    "BesselI1": special.i1,
    "BesselI1e": special.i1e,
    "BesselJ0": special.j0,
    "BesselJ1": special.j1,
    "BesselK0": special.k0,
    "BesselK0e": special.k0e,
    "BesselK1": special.k1,
    "BesselK1e": special.k1e,
    "BesselY0": special.y0,
    "BesselY1": special.y1,
    "Betainc": lambda a, b, x: np.where(x > 0.999, 1 - special.betainc(b, a, 1 - x), special.betainc(a, b, x)),
    "BitwiseAnd": np.bitwise_and,
    "BitwiseOr": np.bitwise_or,
    "BitwiseXor": np.bitwise_xor,
    "Ceil": np.ceil,
    "ClipByValue": np.clip,
    "Complex": np.vectorize(complex),
    "ComplexAbs": np.abs,
    "Conj": np.conj,
    "Cos": np.cos,
    "Cosh": np.cosh,
    "Dawsn": special.dawsn,
    "Digamma": special.digamma,
    "Div": lambda x, y: _truncated_quotient(x, y) if _integers(x) else x / y,
    "DivNoNan": lambda x, y: _unless_zero(y, x / y),
    "Elu": lambda x: np.where(x < 0, np.expm1(x), x),
    "EluGrad": lambda dy, y: np.where(y < 0, dy * (y + 1), dy),
    "Equal": np.equal,
    "Erf": special.erf,
    "Erfc": special.erfc,
    "Erfinv": special.erfinv,
    "Exp": np.exp,
    "Expint": lambda x: np.select([x < 0, x == np.inf], [np.nan, np.inf], special.expi(x)),
    "Expm1": np.expm1,
    "Floor": np.floor,
    "FloorDiv": np.floor_divide,
    "FloorMod": np.mod,
    "FresnelCos": lambda x: _fresnel(x)[1],
    "FresnelSin": lambda x: _fresnel(x)[0],
    "Greater": np.greater,
    "GreaterEqual": np.greater_equal,
    "Igamma": special.gammainc,
    "IgammaGradA": _igamma_by_a,
    "Igammac": special.gammaincc,
    "Imag": np.imag,
    "Inv": lambda x: _truncated_quotient(np.ones_like(x), x) if _integers(x) else 1 / x,
    "Invert": np.invert,
    "IsFinite": np.isfinite,
    "IsInf": np.isinf,
    "IsNan": np.isnan,
    "LeakyRelu": lambda x: np.where(x > 0, x, x * float(np.float32(0.2))),
    "LeakyReluGrad": lambda dy, x: np.where(x > 0, dy, dy * float(np.float32(0.2))),
    "LeftShift": lambda x, y: x << _shift(x, y),
    "Less": np.less,
    "LessEqual": np.less_equal,
    "Lgamma": lambda x: np.where(np.isinf(x), np.inf, special.gammaln(x)),
    "Log": np.log,
    "Log1p": _log1p,
    "LogicalAnd": np.logical_and,
    "LogicalNot": np.logical_not,
    "LogicalOr": np.logical_or,
    "Maximum": np.maximum,
    "Minimum": np.minimum,
    "Mod": np.fmod,
    "Mul": np.multiply,
    "MulNoNan": lambda x, y: _unless_zero(y, x * y),
    "Ndtri": special.ndtri,
    "Neg": np.negative,
    "NextAfter": np.nextafter,
    "NotEqual": np.not_equal,
    "OnesLike": np.ones_like,
    "Polygamma": special.polygamma,
    "Pow": lambda x, y: np.power(x, np.maximum(y, 0) if _integers(y) else y),
    "RandomGammaGrad": lambda a, x: -_igamma_by_a(a, x) / np.exp(special.xlogy(a - 1, x) - x - special.gammaln(a)),
    "Real": np.real,
    "RealDiv": lambda x, y: x / y,
    "Reciprocal": lambda x: _truncated_quotient(np.ones_like(x), x) if _integers(x) else 1 / x,
    "ReciprocalGrad": lambda y, dy: -dy * np.conj(y * y),
    "Relu": lambda x: np.maximum(x, 0),
    "Relu6": lambda x: np.clip(x, 0, 6),
    "Relu6Grad": lambda dy, x: dy * ((x > 0) & (x < 6)),
    "ReluGrad": lambda dy, x: dy * (x > 0),
    "RightShift": lambda x, y: x >> _shift(x, y),
    "Rint": np.rint,
    "Round": lambda x: x if _integers(x) else np.rint(x),
    "Rsqrt": lambda x: 1 / np.sqrt(x),
    "RsqrtGrad": lambda y, dy: -0.5 * dy * np.conj(y**3),
    "Selu": lambda x: _SELU_SCALE * np.where(x < 0, _SELU_ALPHA * np.expm1(x), x),
    "SeluGrad": lambda dy, y: dy * np.where(y < 0, y + _SELU_SCALE * _SELU_ALPHA, _SELU_SCALE),
    "Sigmoid": lambda x: np.where(x.real < 0, np.exp(x) / (1 + np.exp(x)), 1 / (1 + np.exp(-x))),
    "SigmoidGrad": lambda y, dy: dy * y * (1 - y),
    "Sign": lambda x: _unless_zero(x, x / abs(x)) if x.dtype.kind == "c" else np.sign(x),
    "Sin": np.sin,
    "Sinh": np.sinh,
    "Softplus": lambda x: np.logaddexp(x, 0),
    "SoftplusGrad": lambda dy, x: dy * special.expit(x),
    "Softsign": lambda x: x / (1 + abs(x)),
    "SoftsignGrad": lambda dy, x: dy / (1 + abs(x)) ** 2,
    "Spence": special.spence,
    "Sqrt": np.sqrt,
    "SqrtGrad": lambda y, dy: 0.5 * dy / np.conj(y),
    "Square": np.square,
    "SquaredDifference": lambda x, y: (x - y) * np.conj(x - y),
    "Sub": np.subtract,
    "Tan": np.tan,
    "Tanh": np.tanh,
    "TanhGrad": lambda y, dy: dy * (1 - y * y),
    "TruncateDiv": _truncated_quotient,
    "TruncateMod": np.fmod,
    "Xdivy": lambda x, y: _unless_zero(x, x / y),
    "Xlog1py": lambda x, y: _unless_zero(x, x * _log1p(y)),
    "Xlogy": lambda x, y: _unless_zero(x, x * np.log(y)),
    "ZerosLike": np.zeros_like,
    "Zeta": special.zeta,
}
