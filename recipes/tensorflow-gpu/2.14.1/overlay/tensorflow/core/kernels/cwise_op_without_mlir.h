// The elementwise GPU kernels that TensorFlow has from MLIR alone.
// The name's prefix puts these three files into the target cwise_op.

#pragma once

#include "tensorflow/core/kernels/cwise_ops.h"

namespace tensorflow::functor {

// Eigen lacks these on the GPU. cwise_op_without_mlir.cu.cc defines them.
#define DECLARE(name)   \
  template <typename T> \
  struct name##_op;     \
  template <typename T> \
  struct name : base<T, name##_op<T>> {};
DECLARE(complex_cos)
DECLARE(complex_cosh)
DECLARE(complex_sin)
DECLARE(complex_sinh)
DECLARE(complex_tan)
DECLARE(integer_relu)
DECLARE(one)
DECLARE(zero)
#undef DECLARE

template <typename T>
struct floor_mod : base<T, Eigen::internal::google_floor_mod<T>> {};

}  // namespace tensorflow::functor

// Each calls m(op, functor, type) for its types.
#define NARROW_SIGNED(m, op, f) m(op, f, int8) m(op, f, int16)
#define NARROW_UNSIGNED(m, op, f) m(op, f, uint8) m(op, f, uint16)
#define WIDE_UNSIGNED(m, op, f) m(op, f, uint32) m(op, f, uint64)
#define NARROW_OR_UNSIGNED(m, op, f) \
  NARROW_SIGNED(m, op, f) NARROW_UNSIGNED(m, op, f) WIDE_UNSIGNED(m, op, f)
#define INT8_OR_WIDE_UNSIGNED(m, op, f) m(op, f, int8) WIDE_UNSIGNED(m, op, f)
#define REAL(m, op, f) m(op, f, Eigen::half) m(op, f, float) m(op, f, double)
#define COMPLEX(m, op, f) m(op, f, complex64) m(op, f, complex128)

// clang-format off
#define UNARY_KERNELS(m)                      \
  NARROW_SIGNED(m, "Abs", abs)                \
  NARROW_SIGNED(m, "Sign", sign)              \
  NARROW_OR_UNSIGNED(m, "Square", square)     \
  NARROW_OR_UNSIGNED(m, "OnesLike", one)      \
  NARROW_OR_UNSIGNED(m, "ZerosLike", zero)    \
  NARROW_OR_UNSIGNED(m, "Relu", integer_relu) \
  m("Relu", integer_relu, int64_t)            \
  m("Rint", rint, Eigen::half)                \
  COMPLEX(m, "Cos", complex_cos)              \
  COMPLEX(m, "Cosh", complex_cosh)            \
  COMPLEX(m, "Sin", complex_sin)              \
  COMPLEX(m, "Sinh", complex_sinh)            \
  COMPLEX(m, "Tan", complex_tan)

#define BINARY_KERNELS(m)                         \
  NARROW_SIGNED(m, "AddV2", add)                  \
  NARROW_SIGNED(m, "Sub", sub)                    \
  NARROW_UNSIGNED(m, "Sub", sub)                  \
  NARROW_SIGNED(m, "Pow", safe_pow_ignore_error)  \
  INT8_OR_WIDE_UNSIGNED(m, "Div", div)            \
  INT8_OR_WIDE_UNSIGNED(m, "FloorDiv", floor_div) \
  REAL(m, "TruncateDiv", truncate_div_real)       \
  REAL(m, "FloorMod", floor_fmod)                 \
  NARROW_OR_UNSIGNED(m, "FloorMod", floor_mod)    \
  m("FloorMod", floor_mod, int64_t)               \
  INT8_OR_WIDE_UNSIGNED(m, "Maximum", maximum)    \
  m("Maximum", maximum, uint16)                   \
  INT8_OR_WIDE_UNSIGNED(m, "Minimum", minimum)    \
  m("Minimum", minimum, uint16)                   \
  WIDE_UNSIGNED(m, "Equal", equal_to)             \
  m("Equal", equal_to, uint16)                    \
  WIDE_UNSIGNED(m, "NotEqual", not_equal_to)      \
  m("NotEqual", not_equal_to, uint16)
// clang-format on
