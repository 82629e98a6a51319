// Keeps oneDNN's convolutions in three dimensions from what they get wrong.
// The name's prefix puts these files into the target conv_ops.

#pragma once

#include "tensorflow/core/framework/op_kernel.h"

namespace tensorflow {

// If `kernel` cannot be trusted with this call, computes it in another way, sets the context's output or status, and
// returns true.
bool ComputeAroundOneDnnFaults(OpKernel* kernel, OpKernelContext* context);

}  // namespace tensorflow
