// The GPU's segment reductions of a 16-bit type, which is costly enough for a file of its own. Its sums are float32's.

#ifndef TENSORFLOW_CORE_KERNELS_SEGMENT_REDUCTION_OPS_GPU_INSTANCES_CU_H_
#define TENSORFLOW_CORE_KERNELS_SEGMENT_REDUCTION_OPS_GPU_INSTANCES_CU_H_

#include "tensorflow/core/framework/register_types.h"
#include "tensorflow/core/kernels/segment_reduction_ops_gpu.cu.h"

#define SEGMENT_REDUCTION(T, Index, Op, Initial, Empty)                        \
  template struct SegmentReductionFunctor<T, Index, Initial<T>, Empty<T>, Op>; \
  template struct UnsortedSegmentFunctor<GPUDevice, T, Index, Initial<T>, Op>

#define SPARSE_SEGMENT_REDUCTION(T, Index, SegmentId)                 \
  template struct SparseSegmentReductionFunctor<T, Index, SegmentId>; \
  template struct SparseSegmentGradFunctor<GPUDevice, T, Index, SegmentId>

#define SEGMENT_REDUCTIONS_BY(T, Index)            \
  SEGMENT_REDUCTION(T, Index, Prod, One, One);     \
  SEGMENT_REDUCTION(T, Index, Min, Highest, Zero); \
  SEGMENT_REDUCTION(T, Index, Max, Lowest, Zero);  \
  SPARSE_SEGMENT_REDUCTION(T, Index, int32);       \
  SPARSE_SEGMENT_REDUCTION(T, Index, int64_t)

#define SEGMENT_REDUCTIONS(T)      \
  SEGMENT_REDUCTIONS_BY(T, int32); \
  SEGMENT_REDUCTIONS_BY(T, int64_t)

#endif  // TENSORFLOW_CORE_KERNELS_SEGMENT_REDUCTION_OPS_GPU_INSTANCES_CU_H_
