#include "tensorflow/core/kernels/cwise_ops_gpu_common.cu.h"

// After it: Eigen must first be read with that header's settings.
#include <thrust/complex.h>

#include "tensorflow/core/kernels/cwise_op_without_mlir.h"

namespace tensorflow::functor {

#define FUNCTION(name, result)                           \
  template <typename T>                                  \
  struct name##_op {                                     \
    __host__ __device__ T operator()(const T& x) const { \
      return result;                                     \
    }                                                    \
  };

template <typename Real>
__host__ __device__ thrust::complex<Real> ToThrust(std::complex<Real> z) {
  return {z.real(), z.imag()};
}

template <typename Real>
__host__ __device__ std::complex<Real> FromThrust(thrust::complex<Real> z) {
  return {z.real(), z.imag()};
}

FUNCTION(complex_cos, FromThrust(thrust::cos(ToThrust(x))))
FUNCTION(complex_cosh, FromThrust(thrust::cosh(ToThrust(x))))
FUNCTION(complex_sin, FromThrust(thrust::sin(ToThrust(x))))
FUNCTION(complex_sinh, FromThrust(thrust::sinh(ToThrust(x))))
FUNCTION(complex_tan, FromThrust(thrust::tan(ToThrust(x))))
FUNCTION(integer_relu, x > 0 ? x : T(0))
FUNCTION(one, T(1))
FUNCTION(zero, T(0))

#define UNARY(op, f, T) DEFINE_UNARY1(f, T);
#define BINARY(op, f, T) DEFINE_BINARY1(f, T);

UNARY_KERNELS(UNARY)
BINARY_KERNELS(BINARY)

}  // namespace tensorflow::functor
