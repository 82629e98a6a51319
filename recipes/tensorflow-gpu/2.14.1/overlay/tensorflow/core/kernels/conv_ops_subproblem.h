// Lets the CPU's convolutions take groups of channels one at a time.
// The name's prefix puts these files into the target conv_ops.

#pragma once

#include "tensorflow/core/framework/op_kernel.h"

namespace tensorflow {

inline bool IsIndexType(DataType type) {
  return type == DT_INT32 || type == DT_INT64;
}

// Calls `edit` with the start and the end of a vector of either index type.
template <typename Edit>
void EditSizes(Tensor* sizes, Edit edit) {
  auto run = [&](auto values) { edit(values.data(), values.data() + values.size()); };
  sizes->dtype() == DT_INT32 ? run(sizes->flat<int32>()) : run(sizes->flat<int64_t>());
}

// The shape of an input, or the one that it holds. Empty if the input is no valid vector of sizes.
TensorShape ShapeGivenBy(OpKernelContext* context, int index);

// If the convolution or its gradient has several groups of channels, runs
// `kernel` on each, sets the context's output or status, and returns true.
bool ComputeByGroups(OpKernel* kernel, OpKernelContext* context);

}  // namespace tensorflow
