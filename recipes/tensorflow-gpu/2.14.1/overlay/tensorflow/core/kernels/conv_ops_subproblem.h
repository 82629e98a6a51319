// Lets a CPU kernel solve its problem through others that it makes from its inputs.
// The name's prefix puts these files into the target conv_ops.

#pragma once

#include <vector>

#include "tensorflow/core/framework/op_kernel.h"

namespace tensorflow {

// Runs `kernel`, which has one output, as if it had been given `inputs`.
Status ComputeSubproblem(OpKernel* kernel, OpKernelContext* context,
                         std::vector<Tensor> inputs, Tensor* output);

// If the convolution or its gradient has several groups of channels, runs
// `kernel` on each, sets the context's output or status, and returns true.
bool ComputeByGroups(OpKernel* kernel, OpKernelContext* context);

// The same for one of oneDNN's kernels in three dimensions, which have no
// groups: the ordinary kernel runs in its place.
bool ComputeGroupsWithoutOneDnn(OpKernel* kernel, OpKernelContext* context);

}  // namespace tensorflow
