"""Differences that are no faults, each with its reason. A death never has one."""

import math
import re
from fnmatch import fnmatchcase
from typing import NamedTuple


class Known(NamedTuple):
    """Matches a finding that meets every field. Words in a field are alternatives, and may hold wildcards."""

    reason: str
    entries: str = "*"  # Names of entries, or traits that the catalogue gives them.
    modes: str = "*"
    kinds: str = "value gradient"
    traits: str = "*"
    also: str = "*"  # A second trait.
    pattern: str = ""  # A regular expression, sought in the arguments and the detail.
    within: float = 0  # If given, the relative difference of the first pair that differs.


SIXTEEN_BITS = "float16 bfloat16"
NOT_FINITE = "nan infinite"

KNOWN = [
    # The comparison does not apply.
    Known("The result is made of the input's bytes.", "fingerprint bitcast as_string string_format NextAfter", "wider"),
    Known("An empty segment holds its type's limit.", "unsorted_segment_m[ai][xn] ragged_reduce_max", "wider", "value"),
    Known("A chain rounds between its steps, and a later step may magnify that.", "chain", "wider"),
    Known("Rounding has the gradient of the identity, for training.", "quantized", "finite-differences"),
    Known(
        "Rounding has the gradient of the identity, for training.",
        "chain cast",
        "finite-differences",
        pattern="half|float16",
    ),
    Known(
        "Which elements are stored changes with their values.", "sparse_from_dense csr_transpose", "finite-differences"
    ),
    Known("The result is made of the input's bytes.", "summary", "wider"),
    Known("Each type has random numbers of its own.", "random", "wider"),
    Known("A sample's gradient is that of its quantile, not of the rejection sampler.", "random", "finite-differences"),
    # Upstream says that it cannot do this.
    Known(
        "The gradient is not implemented, and the error says so.",
        kinds="gradient-error error",
        pattern="not yet support dilation rates|not yet supported on the depth dimension|not defined for fast=False",
    ),
    Known("The gradient of a band outside the matrix is refused.", "diag", "eager", "gradient-error", "unit empty"),
    Known("These ops' gradients need the shapes that only a graph records.", "csr_matmul", "eager", "gradient-error"),
    Known(
        "An index without elements has a gradient only where its size is known, and is refused otherwise.",
        "gather_nd",
        "unknown-shapes",
        "error",
        pattern="empty output shape",
    ),
    Known(
        "oneDNN refuses a filter without elements.",
        "convolution ssim",
        "onednn*",
        "error",
        pattern="must not have zero",
    ),
    Known(
        "Tracing this call needs sizes that are not known, and fails before anything is computed.",
        "split_sizes diag diag_part MatrixDiag* space_to_batch batch_to_space csr_* *conv* fractional_avg_pool "
        "extract_*patches isotonic_regression index_shuffle chain",
        "unknown-shapes *jit* *function",
        "error",
        pattern=r"None|\?|known|num_diags = -1|got \[-1\]",
    ),
    Known(
        "A graph refuses a window that is larger than its input, which eagerly gives an empty result.",
        "convolution pooling",
        kinds="error",
        pattern="Negative dimension size",
    ),
    Known(
        "Upstream has no GPU kernel for this, and the error says so.",
        "ragged*map dataset_through_graph max_pool_of_depth Bincount bincount_*",
        "gpu*",
        "error",
        pattern="No unary variant|only implemented for CPU|Weights are not yet supported",
    ),
    Known(
        "An empty input is refused.", "BlockLSTM isotonic_regression sort", kinds="error gradient-error", traits="empty"
    ),
    Known(
        "A system without equations, and a softmax without classes, have no gradient.",
        "tridiagonal_solve sparse_softmax",
        kinds="gradient-error",
        traits="empty",
        pattern=r"Shapes of all inputs must match|incompatible shapes: \[\d+,\d+,0\]",
    ),
    Known("An empty input of unknown size is refused.", "fourier", "unknown-shapes", "error", pattern="of 0 elements"),
    Known("cuSOLVER refuses a matrix that is not finite.", "solver decomposition", "gpu*", "error", NOT_FINITE),
    # There is no one right answer.
    Known("XLA has random numbers of its own.", "random", "*jit*"),
    Known("The GPU samples in another way.", "stateless_categorical", "gpu*", "value"),
    Known("Of two updates to one row, a GPU keeps either.", "inplace_* *scatter*update", "gpu*", traits="mistake"),
    Known(
        "The GPU does not check that a sparse tensor's indices are in range, in order and distinct.",
        "sparse",
        "gpu",
        traits="mistake",
        pattern=r"argument [^:]*\.(indices|dense_shape)|argument 1 \[\d\] is",
    ),
    Known(
        "A NaN has no place in a ranking or a range.", "boxes quantized searchsorted", "oracle gpu* *jit*", traits="nan"
    ),
    Known(
        "An infinite box has no overlap, and an infinite range no steps.",
        "boxes quantized",
        "gpu* *jit*",
        traits="infinite",
    ),
    Known(
        "A number midway between two steps takes either.", "quantized", "gpu* *jit*", "value", "long", pattern=": 1 of"
    ),
    Known("A GPU's negation drops the sign that says at which end a NaN is sorted.", "*sort", "gpu*", traits="nan"),
    Known("What is not finite has no integer.", "chain", traits=NOT_FINITE, pattern="through_int"),
    Known("What is not finite has no integer.", "chain", "gpu* *jit*", pattern=r"(log|root|divisor)', \d='through_int"),
    Known(
        "What is not finite has no integer, no bin and no colour.",
        "cast convert_image_dtype histogram adjust_* hsv_to_rgb rgb_to_hsv",
        "gpu* *jit*",
        traits=NOT_FINITE,
    ),
    Known("A gamma distribution has no infinite shape.", "RandomGammaGrad Igamma*", "gpu* *jit*", traits="infinite"),
    Known(
        "A kernel may skip padding, or multiply its zeros by the filter.", "chain", traits=NOT_FINITE, pattern="'conv"
    ),
    Known(
        "XLA's CPU plugin multiplies the other channels of a depthwise convolution by 0.",
        "chain",
        "jit*",
        pattern=r"(?s)'depthwise'.*nan against",
    ),
    Known("A NaN is no limit.", "ClipByValue", "*jit*", traits="nan", pattern=r"clip_value_min=\w+\[\]"),
    Known("A NaN is on neither side of a kink.", "relu6_twice", "*jit*", traits="nan"),
    Known("Erosion skips a NaN, and starts from its type's limit.", "dilation2d erosion2d", traits=NOT_FINITE),
    Known("A window in the padding holds its type's limit.", "dilation2d erosion2d", "wider", pattern="inf against"),
    Known(
        "A repeated column leaves a factor open.",
        "decomposition",
        kinds="gradient",
        pattern="has an extra (column|row)",
    ),
    Known("There is no slope at 0.", "DivNoNan Atan2 Sign reduce_std", "finite-differences", traits="ties zeros unit"),
    Known("One number has no spread.", "reduce_std", "finite-differences", pattern=r"(?s)1=\[\].*slope nan"),
    Known("The mean of two close numbers rounds by much of their spread.", "reduce_std", "wider", "gradient", "long"),
    Known("A norm has no gradient at 0.", "norm", "oracle", "gradient", "ties zeros"),
    Known("An empty batch has no statistics.", "batch-norm", "*jit*", "value", "empty"),
    Known("An empty batch has no statistics.", "reduce_mean", "*jit*", "value", "empty", "complex*"),
    Known("Without a row, eager execution cannot know the rows' shape.", "map_fn", pattern=r"shape \(0,.*, not \(0,\)"),
    Known(
        "Without a row, a graph without sizes cannot know the rows' shape, and says so.",
        "map_fn array_*",
        "unknown-shapes",
        "error",
        pattern="non-fully-defined",
    ),
    Known(
        "A long sum rounds by its order.",
        "batch-norm",
        "onednn* gpu* *jit*",
        "gradient",
        "long",
        within=5e-3,
    ),
    Known(
        "Interpolated integers are cut off after either rounding.",
        "ImageProjectiveTransform*",
        "gpu* *jit*",
        "value",
        "int* uint*",
    ),
    Known(
        "A square root and the power 0.5 differ at -0 and -inf.", "chain", traits="infinite", pattern=r"power_-?0\.5"
    ),
    Known(
        "A square root and the power 0.5 differ at -0 and -inf.",
        "chain",
        traits="ties zeros",
        pattern=r"(?s)power_-?0\.5.* (nan against eager's 0\.0|-?inf against eager's -?inf)",
    ),
    Known(
        "In bfloat16, two kernels round a step apart, and a later pole, kink or norm magnifies that.",
        "chain",
        "gpu* onednn*",
        traits="bfloat16",
        pattern=r"(?s)'(\w+_norm|dense\w*)', \d=.*: \d of \d+ differ",
    ),
    Known(
        "In 16 bits, two results tie on one device and not on another.",
        "chain",
        "gpu*",
        traits=SIXTEEN_BITS,
        pattern=r"'rsqrt', 2='(argm|min|max)",
    ),
    Known("XLA takes the logarithm of a power's base without its sign.", "chain", "*jit*", pattern=r"power_.*'log'"),
    Known("XLA does not round between fused steps.", "chain", "*jit*", traits=SIXTEEN_BITS),
    Known("XLA does not round between fused steps.", "chain", "*jit*", pattern="through_half"),
    Known("XLA does not round between fused steps.", "embedding_lookup", "*jit*", "gradient", SIXTEEN_BITS, "long"),
    Known("Any of tied maxima may get the gradient.", "chain", "gpu* *jit* onednn*", "gradient", pattern="'max_pool'"),
    Known(
        "Any of tied maxima may get the gradient.", "max_pool*_twice", "gpu* *jit*", traits=f"ties zeros {SIXTEEN_BITS}"
    ),
    Known("Any of tied maxima may get the gradient.", "pooling", "gpu* *jit*", "gradient", "ties zeros"),
    Known("Any of tied maxima may get the gradient.", "max_pool*", "gpu* *jit*", "gradient", SIXTEEN_BITS, "long"),
    Known("Some kernels' max pooling skips a NaN or -inf.", "chain", pattern=r"(?s)'max_pool'.*(\bnan\b|-inf)"),
    Known(
        "A step has no slope, and a pole none that is finite.",
        "chain",
        "finite-differences",
        traits="ties zeros",
        pattern="'sign'|'floor|'reciprocal'|slope nan",
    ),
    Known(
        "The power 0 hides a NaN, which the gradient still meets.", "chain", "finite-differences", pattern="power_0'"
    ),
    Known(
        "A kernel may skip a zero, or multiply it by what is not finite.",
        "compressed local_response_normalization BlockLSTM softmax_cross_entropy ImageProjectiveTransform*",
        "gpu* *jit*",
        traits=NOT_FINITE,
    ),
    Known(
        "A negative alpha puts a pole among the inputs.",
        "local_response_normalization",
        "gpu",
        traits="mistake",
        pattern="argument [23] is -",
    ),
    Known("A kernel may skip padding, or multiply its zeros by the filter.", "convolution sobel*", traits=NOT_FINITE),
    Known("Max pooling skips a NaN, and starts from its type's lowest number.", "max_pool* pool_*", traits=NOT_FINITE),
    Known(
        "In 16 bits, two sums tie that would not otherwise.",
        "dilation2d erosion2d",
        kinds="gradient",
        traits=SIXTEEN_BITS,
    ),
    Known("Complex arithmetic on infinities has no standard.", traits="complex*", also="infinite"),
    Known("The step is as large as the norm's epsilon.", "l2_normalize", "finite-differences", traits="zeros ties"),
    Known(
        "A transform spreads a NaN, and a solver an infinity, by its own order of steps.",
        "fourier solver",
        "oracle gpu* *jit*",
        traits=NOT_FINITE,
    ),
    Known(
        "The gradient of repeated eigenvalues is not defined.", "decomposition", kinds="gradient", traits="zeros ties"
    ),
    Known("The scale of integers is rounded in the image's type.", "convert_image_dtype", "wider", "value"),
    # 2.22.1 is wrong, or has changed. The modes wider and finite-differences check ours.
    Known("The oracle sums in 16 bits.", modes="oracle", traits=SIXTEEN_BITS, also="long"),
    Known(
        "The oracle reads the wrong elements when the stride exceeds the window.",
        "conv3d *pool3d* extract_volume_patches",
        "oracle",
        pattern=r"\b(4|100), (4|100), (4|100)\b|is 100",
    ),
    Known(
        "The oracle leaves this unwritten.", "depthwise* separable* *parse*egment* fourier", "oracle", traits="empty"
    ),
    Known(
        "The oracle leaves this unwritten.",
        "convolution fourier pooling BlockLSTM",
        "oracle",
        traits="mistake empty unit",
        pattern=r"against eager's -?0\.0$",
    ),
    Known(
        "The oracle gives a window's gradient to all within 1e-5 of its maximum.",
        "*pool3d*",
        "oracle",
        traits=f"ties zeros long {SIXTEEN_BITS}",
    ),
    Known("An empty input gives zeros, whatever its depth.", "convolution", "oracle", "accepted", pattern="has no col"),
    Known(
        "A parameter that is not finite has no distribution.",
        "stateless_binomial stateless_poisson",
        "oracle",
        traits=NOT_FINITE,
    ),
    Known(
        "The oracle gives the sign of a complex number no gradient.", "Sign slogdet", "oracle", "gradient", "complex*"
    ),
    Known(
        "The oracle has no gradient in this type, or one that underflows.",
        "resize*bicubic rgb_to_hsv",
        "oracle",
        "gradient",
        SIXTEEN_BITS,
    ),
    Known("The oracle's comparisons put a NaN anywhere.", "sort argsort top_k", "oracle", traits="nan"),
    Known("The oracle samples from unset memory.", "KmeansPlusPlusInitialization", "oracle", "value", NOT_FINITE),
    Known("The oracle's scatters lose a NaN.", "*scatter*_m[ai][xn]", "oracle", "value", "nan", pattern="eager's nan"),
    Known("The oracle's gradient of x ** 0 is NaN at 0.", "chain Pow", "oracle", "gradient", pattern="power_0'"),
    Known(
        "The oracle's extreme of a segment is always finite.",
        "chain",
        "oracle",
        pattern=r"(?s)segment_m.*eager's (nan|-?inf)",
    ),
    Known(
        "The oracle refuses an empty list of indices.", "unravel_index", "oracle", "accepted", pattern="empty tensor"
    ),
    Known("Later releases give a complex type.", "logdet", "oracle", pattern="type complex"),
    Known("The oracle's gradient has the shape of the cut input.", "irfft2d", "oracle", "gradient", pattern=": shape"),
    Known(
        "The oracle does not conjugate these gradients.", "sqrtm tridiagonal_solve", "oracle", "gradient", "complex*"
    ),
    Known(
        "The oracle does not conjugate these gradients.",
        "SquaredDifference MulNoNan DivNoNan Xdivy Xlogy Xlog1py reduce_euclidean_norm *segment_prod cumprod",
        "oracle",
        "gradient",
        "complex*",
    ),
    Known(
        "The oracle's gradient is wrong at a logit of 0.", "weighted_cross_entropy", "oracle", "gradient", "ties zeros"
    ),
    Known("The oracle's gradient is 0 where x is.", "Xdivy", "oracle", "gradient", "ties zeros"),
    Known("The oracle's running logsumexp loses a NaN.", "cumulative_logsumexp", "oracle", pattern="eager's nan"),
    Known("The oracle's gradient is the inverse transform.", "ImageProjectiveTransform*", "oracle", "gradient"),
    Known("The oracle keeps one gradient of a repeated index.", "array_gather", "oracle", "gradient"),
    Known("The oracle's epsilon is 0 in float16.", "l2_normalize", "oracle", traits="float16", also="zeros ties"),
    Known("The oracle's gradient of an empty volume lacks an axis.", "batch-norm", "oracle", "gradient", "empty"),
    Known("A negative norm has no meaning.", "clip_by_norm", "oracle", pattern="argument 1 is -"),
    Known("The oracle's extreme of a segment is always finite.", "*segment_m[ai][xn]", "oracle", traits=NOT_FINITE),
    # By design.
    Known(
        "These compute a float64 image in float32.",
        "adjust_* rgb_to_grayscale ImageProjectiveTransform*",
        "gpu* *jit*",
        traits="float64",
        within=1e-5,
    ),
    Known("The step is lost in float32, in which these compute.", "adjust_*", "finite-differences", traits="float64"),
    Known(
        "Version 1 returns an image as it is, if it knows that the image has the wanted size.",
        "resize_v1_*",
        "unknown-shapes *jit* *function",
        pattern="type float32, not|must be of non-zero size|at least one channel",
        kinds="value gradient error",
    ),
    Known("Boxes get the gradient of bilinear sampling.", "crop_and_resize", "finite-differences", pattern="nearest"),
    Known("These ops take an index modulo the number of rows.", "inplace_*", "eager", "accepted"),
]


def _any(patterns, words):
    return any(fnmatchcase(word, pattern) for pattern in patterns.split() for word in words)


def _is_within(share, detail):
    pair = re.search(r"(-?[\d.]+(?:e-?\d+)?) against eager's (-?[\d.]+(?:e-?\d+)?)$", detail)
    return pair and math.isclose(*map(float, pair.groups()), rel_tol=share, abs_tol=share)


def reason_for(finding):
    """Returns why a finding is no fault, or None."""
    case, mode, kind, detail = finding
    for known in KNOWN if kind != "death" else []:
        if (
            _any(known.modes, [mode])
            and _any(known.kinds, [kind])
            and _any(known.entries, [case.key.entry, *case.traits])
            and _any(known.traits, case.traits)
            and _any(known.also, case.traits)
            and re.search(known.pattern, f"{case.text}\n{detail}")
            and (not known.within or _is_within(known.within, detail))
        ):
            return known.reason
    return None
