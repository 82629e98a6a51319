// The CPU's MatMul for these types, apart from matmul_op_real.cc so that they compile side by side.

#include "tensorflow/core/kernels/matmul_op_impl.h"

namespace tensorflow {

DEFINE_BATCH_MATMUL_ON_CPU(Eigen::half);
DEFINE_BATCH_MATMUL_ON_CPU(double);
REGISTER_BATCH_MATMUL_CPU(Eigen::half);
REGISTER_BATCH_MATMUL_CPU(double);

REGISTER_BATCH_MATMUL_TOUT_CPU(double, double, double);

}  // namespace tensorflow
