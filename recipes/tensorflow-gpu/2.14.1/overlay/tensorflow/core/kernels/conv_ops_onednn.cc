#include "tensorflow/core/kernels/conv_ops_onednn.h"

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "tensorflow/core/framework/kernel_shape_util.h"
#include "tensorflow/core/framework/node_def_builder.h"
#include "tensorflow/core/kernels/conv_ops_subproblem.h"
#include "tensorflow/core/kernels/subproblem.h"
#include "tensorflow/core/public/version.h"

namespace tensorflow {
namespace {

Status RunNode(const NodeDef& node, OpKernelContext* context, std::vector<Tensor> inputs, Tensor* output) {
  Status status;
  DeviceBase* device = context->device();
  const auto kernel = CreateOpKernel(DEVICE_CPU, device, device->GetAllocator({}), node, TF_GRAPH_DEF_VERSION, &status);
  TF_RETURN_IF_ERROR(status);
  return ComputeSubproblem(kernel.get(), context, std::move(inputs), output);
}

// Adds to `volumes` the zeros that SAME padding stands for.
Status PadVolumes(const NodeDef& node, OpKernelContext* context, const TensorShape& filter, int depth_axis,
                  Tensor* volumes) {
  std::vector<int32> strides, dilations;
  TF_RETURN_IF_ERROR(GetNodeAttr(node, "strides", &strides));
  TF_RETURN_IF_ERROR(GetNodeAttr(node, "dilations", &dilations));
  if (strides.size() != 5 || dilations.size() != 5 || volumes->dims() != 5) {
    return errors::InvalidArgument("The input must have five dimensions, and a stride and a dilation for each.");
  }
  Tensor amounts(DT_INT64, {5, 2});
  auto sides = amounts.matrix<int64_t>();
  sides.setZero();
  for (int i = 0, axis = depth_axis; i < 3; ++i, ++axis) {
    int64_t size;
    TF_RETURN_IF_ERROR(GetWindowedOutputSizeVerbose(volumes->dim_size(axis), filter.dim_size(i), dilations[axis],
                                                    strides[axis], SAME, &size, &sides(axis, 0), &sides(axis, 1)));
  }
  NodeDef pad;
  TF_RETURN_IF_ERROR(
      NodeDefBuilder(node.name(), "Pad").Input("x", 0, volumes->dtype()).Input("amounts", 0, DT_INT64).Finalize(&pad));
  return RunNode(pad, context, {*volumes, amounts}, volumes);
}

}  // namespace

bool ComputeAroundOneDnnFaults(OpKernel* kernel, OpKernelContext* context) {
  absl::string_view op = kernel->type_string_view();
  if (!absl::ConsumePrefix(&op, "_MklNative") || !absl::StrContains(op, "Conv3D")) return false;
  const TensorShape input = ShapeGivenBy(context, 0), filter = ShapeGivenBy(context, 1);
  if (input.dims() != 5 || filter.dims() != 5) return false;
  const bool is_last = GetNodeAttrString(kernel->def(), "data_format") != "NCDHW";
  const int depth_axis = is_last ? 1 : 2;

  const bool has_groups = op != "FusedConv3D" && input.dim_size(is_last ? 4 : 1) != filter.dim_size(3);
  // With padding in depth, a filter's gradient can write past its output, and a shallow volume's result can be wrong.
  const bool is_padding_unsafe =
      GetNodeAttrString(kernel->def(), "padding") == "SAME" && input.num_elements() > 0 && filter.dim_size(0) > 1 &&
      (op == "Conv3DBackpropFilterV2" || (op != "Conv3DBackpropInputV2" && input.dim_size(depth_axis) < filter.dim_size(0)));
  if (!has_groups && !is_padding_unsafe) return false;

  NodeDef node = kernel->def();
  std::vector<Tensor> inputs;
  for (int i = 0; i < context->num_inputs(); ++i) inputs.push_back(context->input(i));
  Status status;
  if (has_groups) {
    node.set_op(std::string(op));
    for (const char* name : {"_kernel", "is_filter_const"}) node.mutable_attr()->erase(name);
  } else {
    status = PadVolumes(node, context, filter, depth_axis, &inputs[0]);
    (*node.mutable_attr())["padding"].set_s("VALID");
  }
  Tensor output;
  if (status.ok()) status = RunNode(node, context, std::move(inputs), &output);
  status.ok() ? context->set_output(0, output) : context->CtxFailure(status);
  return true;
}

}  // namespace tensorflow
