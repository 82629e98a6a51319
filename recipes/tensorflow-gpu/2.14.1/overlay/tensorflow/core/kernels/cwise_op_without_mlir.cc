#include "tensorflow/core/kernels/cwise_ops_common.h"

// After it: Eigen must first be read with that header's settings.
#include "tensorflow/core/kernels/cwise_op_without_mlir.h"

namespace tensorflow {

#define UNARY(op, f, T) REGISTER(UnaryOp, GPU, op, functor::f, T)
#define BINARY(op, f, T) REGISTER(BinaryOp, GPU, op, functor::f, T)

UNARY_KERNELS(UNARY)
BINARY_KERNELS(BINARY)

// Other names for kernels of those lists.
NARROW_SIGNED(BINARY, "Add", add)
INT8_OR_WIDE_UNSIGNED(BINARY, "TruncateDiv", div)

}  // namespace tensorflow
