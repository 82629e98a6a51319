// The CPU's MatMul for these types, apart from matmul_op_real.cc so that they compile side by side.

#include "tensorflow/core/kernels/matmul_op_impl.h"

namespace tensorflow {

DEFINE_BATCH_MATMUL_ON_CPU(int32);
DEFINE_BATCH_MATMUL_ON_CPU(int64_t);
REGISTER_BATCH_MATMUL_CPU(int16);
REGISTER_BATCH_MATMUL_CPU(int32);
REGISTER_BATCH_MATMUL_CPU(int64_t);

REGISTER_BATCH_MATMUL_TOUT_CPU(int16, int16, int16);
REGISTER_BATCH_MATMUL_TOUT_CPU(int32, int32, int32);
REGISTER_BATCH_MATMUL_TOUT_CPU(int64_t, int64_t, int64_t);
REGISTER_BATCH_MATMUL_TOUT_CPU(int8, int8, int32);
REGISTER_BATCH_MATMUL_TOUT_CPU(uint8, int8, int32);
REGISTER_BATCH_MATMUL_TOUT_CPU(int8, uint8, int32);
REGISTER_BATCH_MATMUL_TOUT_CPU(uint8, uint8, int32);

}  // namespace tensorflow
