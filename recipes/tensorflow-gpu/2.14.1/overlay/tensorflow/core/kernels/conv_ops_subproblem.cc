#include "tensorflow/core/kernels/conv_ops_subproblem.h"

#include <cstring>

#include "tensorflow/core/framework/tensor_util.h"
#include "tensorflow/core/kernels/subproblem.h"

namespace tensorflow {
namespace {

// A gradient gets the shape of what it computes as a vector, in place of the
// tensor. Beyond the input and the filter, a vector is a bias.
bool HoldsSizes(OpKernelContext* context, int index) {
  return index < 2 && context->input(index).dims() == 1 &&
         IsIndexType(context->input(index).dtype());
}

int64_t Channels(const TensorShape& shape) {
  return shape.dims() ? shape.dim_size(shape.dims() - 1) : 0;
}

// Copies one group's channels, which are the last dimension, either way.
void CopyGroup(const Tensor& whole, const Tensor& part, int64_t group,
               bool into_whole) {
  if (part.NumElements() == 0) return;
  const int64_t size = DataTypeSize(part.dtype());
  const int64_t width = Channels(part.shape()) * size;
  const int64_t stride = Channels(whole.shape()) * size;
  char* in_whole = static_cast<char*>(whole.data()) + group * width;
  char* in_part = static_cast<char*>(part.data());
  for (char* end = in_part + part.NumElements() * size; in_part < end;
       in_part += width, in_whole += stride) {
    std::memcpy(into_whole ? in_whole : in_part,
                into_whole ? in_part : in_whole, width);
  }
}

Status InputOfGroup(OpKernelContext* context, int index, int64_t group,
                    int64_t groups, Tensor* part) {
  const Tensor& whole = context->input(index);
  TensorShape shape = ShapeGivenBy(context, index);
  if (shape.dims() == 0 || Channels(shape) % groups != 0) {
    return errors::InvalidArgument(
        "The channels of input ", index, ", of shape ", shape.DebugString(),
        ", must be evenly divisible by the number of groups, ", groups);
  }
  if (HoldsSizes(context, index)) {
    *part = tensor::DeepCopy(whole);
    EditSizes(part, [&](auto, auto end) { end[-1] /= groups; });
    return OkStatus();
  }
  shape.set_dim(shape.dims() - 1, Channels(shape) / groups);
  TF_RETURN_IF_ERROR(context->allocate_temp(whole.dtype(), shape, part));
  CopyGroup(whole, *part, group, /*into_whole=*/false);
  return OkStatus();
}

Status ComputeEachGroup(OpKernel* kernel, OpKernelContext* context,
                        int64_t groups) {
  Tensor* output = nullptr;
  for (int64_t group = 0; group < groups; ++group) {
    std::vector<Tensor> inputs(context->num_inputs());
    for (int i = 0; i < inputs.size(); ++i) {
      TF_RETURN_IF_ERROR(InputOfGroup(context, i, group, groups, &inputs[i]));
    }
    Tensor part;
    TF_RETURN_IF_ERROR(
        ComputeSubproblem(kernel, context, std::move(inputs), &part));
    if (output == nullptr) {
      TensorShape shape = part.shape();
      shape.set_dim(shape.dims() - 1, Channels(shape) * groups);
      TF_RETURN_IF_ERROR(context->allocate_output(0, shape, &output));
    }
    CopyGroup(*output, part, group, /*into_whole=*/true);
  }
  return OkStatus();
}

}  // namespace

TensorShape ShapeGivenBy(OpKernelContext* context, int index) {
  if (!HoldsSizes(context, index)) return context->input(index).shape();
  TensorShape shape;
  return tensor::MakeShape(context->input(index), &shape).ok() ? shape
                                                               : TensorShape();
}

bool ComputeByGroups(OpKernel* kernel, OpKernelContext* context) {
  const TensorShape input = ShapeGivenBy(context, 0);
  const TensorShape filter = ShapeGivenBy(context, 1);
  if (input.dims() < 4 || input.dims() != filter.dims()) return false;
  const int64_t depth = filter.dim_size(filter.dims() - 2);
  if (depth == 0 || Channels(input) <= depth || Channels(input) % depth != 0) {
    return false;
  }
  const Status status =
      ComputeEachGroup(kernel, context, Channels(input) / depth);
  if (!status.ok()) context->CtxFailure(status);
  return true;
}

}  // namespace tensorflow
