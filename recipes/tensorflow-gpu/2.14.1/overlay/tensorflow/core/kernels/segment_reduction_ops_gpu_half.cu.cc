#include "tensorflow/core/kernels/segment_reduction_ops_gpu_instances.cu.h"

namespace tensorflow::functor {

SEGMENT_REDUCTIONS(Eigen::half);

}  // namespace tensorflow::functor
