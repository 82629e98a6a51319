// Ops whose float16 and bfloat16 kernels round after each term of a sum or product, and so lose most of a long one.
// Each runs its float32 kernel on copies, and rounds once.

#include "tensorflow/core/framework/node_def_builder.h"
#include "tensorflow/core/framework/resource_mgr.h"
#include "tensorflow/core/framework/resource_var.h"
#include "tensorflow/core/kernels/subproblem.h"

namespace tensorflow {
namespace {

class InFloat32Op : public OpKernel {
 public:
  explicit InFloat32Op(OpKernelConstruction* context) : OpKernel(context) {
    NodeDef node = context->def();
    for (auto& [name, value] : *node.mutable_attr()) {
      if (value.type() == DT_HALF || value.type() == DT_BFLOAT16) {
        narrow_type_ = value.type();
        value.set_type(DT_FLOAT);
      } else if (name == "Ta" || name == "Tb") {
        // BatchMatMulV3 takes 8-bit integers beside bfloat16, but not beside float32.
        widen_integers_ = CreateCast(context, value.type(), DT_FLOAT);
        value.set_type(DT_FLOAT);
      }
    }
    wide_kernel_ = CreateSubkernel(context, node);
    widen_ = CreateCast(context, narrow_type_, DT_FLOAT);
    round_ = CreateCast(context, DT_FLOAT, narrow_type_);
  }

  void Compute(OpKernelContext* context) override {
    std::vector<Tensor> inputs(context->num_inputs());
    for (int i = 0; i < inputs.size(); ++i) {
      if (context->input_is_ref(i)) continue;
      inputs[i] = context->input(i);
      const auto& cast = inputs[i].dtype() == narrow_type_ ? widen_ : widen_integers_;
      if (cast) OP_REQUIRES_OK(context, Cast(cast, context, &inputs[i]));
    }
    if (context->input_is_ref(0)) {
      OP_REQUIRES_OK(context, UpdateReference(context, std::move(inputs)));
    } else if (context->input_dtype(0) == DT_RESOURCE) {
      OP_REQUIRES_OK(context, UpdateVariable(context, std::move(inputs)));
    } else {
      Tensor output;
      OP_REQUIRES_OK(context, ComputeSubproblem(wide_kernel_.get(), context, std::move(inputs), &output));
      if (output_type(0) == narrow_type_) OP_REQUIRES_OK(context, Cast(round_, context, &output));
      context->set_output(0, output);
    }
  }

 private:
  static std::unique_ptr<OpKernel> CreateCast(OpKernelConstruction* context, DataType from, DataType to) {
    NodeDef node;
    TF_CHECK_OK(NodeDefBuilder(context->def().name(), "Cast").Input("x", 0, from).Attr("DstT", to).Finalize(&node));
    return CreateSubkernel(context, node);
  }

  static Status Cast(const std::unique_ptr<OpKernel>& cast, OpKernelContext* context, Tensor* tensor) {
    if (!tensor->IsInitialized()) return errors::FailedPrecondition("The variable is not initialized.");
    if (tensor->dtype() != cast->input_type(0)) {
      return errors::InvalidArgument("The variable is of type ", DataTypeString(tensor->dtype()),
                                     ", but the updates are of type ", DataTypeString(cast->input_type(0)));
    }
    return ComputeSubproblem(cast.get(), context, std::vector{*tensor}, tensor);
  }

  Status UpdateVariable(OpKernelContext* context, std::vector<Tensor> inputs) {
    const ResourceHandle& handle = HandleFromInput(context, 0);
    core::RefCountPtr<Var> variable;
    TF_RETURN_IF_ERROR(LookupResource(context, handle, &variable));
    mutex_lock lock(*variable->mu());

    Var* copy = new Var(DT_FLOAT);
    Tensor owner(DT_RESOURCE, {});
    owner.scalar<ResourceHandle>()() = ResourceHandle::MakeRefCountingHandle(copy, handle.device());
    inputs[0] = owner;
    *copy->tensor() = *variable->tensor();
    TF_RETURN_IF_ERROR(Cast(widen_, context, copy->tensor()));
    copy->is_initialized = true;
    TF_RETURN_IF_ERROR(ComputeSubproblem(wide_kernel_.get(), context, std::move(inputs), nullptr));
    TF_RETURN_IF_ERROR(Cast(round_, context, copy->tensor()));
    *variable->tensor() = *copy->tensor();
    return OkStatus();
  }

  Status UpdateReference(OpKernelContext* context, std::vector<Tensor> inputs) {
    mutex_lock lock(*context->input_ref_mutex(0));
    Tensor copy = context->mutable_input(0, /*lock_held=*/true), updated;
    TF_RETURN_IF_ERROR(Cast(widen_, context, &copy));
    mutex guard_of_copy;
    std::vector<TensorValue> values{TensorValue(&guard_of_copy, &copy)};
    for (int i = 1; i < inputs.size(); ++i) values.emplace_back(&inputs[i]);
    TF_RETURN_IF_ERROR(ComputeSubproblem(wide_kernel_.get(), context, values, &updated));
    TF_RETURN_IF_ERROR(Cast(round_, context, &updated));
    context->replace_ref_input(0, updated, /*lock_held=*/true);
    context->forward_ref_input_to_ref_output(0, 0);
    return OkStatus();
  }

  DataType narrow_type_;
  std::unique_ptr<OpKernel> wide_kernel_, widen_, widen_integers_, round_;
};

// CreateOpKernel looks for this label, which plays no part in placement.
#define REGISTER(op, device) REGISTER_KERNEL_BUILDER(Name(op).Device(device).Label("in_float32"), InFloat32Op)
#define REGISTER_EVERYWHERE(op) \
  REGISTER(op, DEVICE_CPU);     \
  REGISTER(op, DEVICE_GPU)

REGISTER_EVERYWHERE("AddN");
REGISTER_EVERYWHERE("Dilation2DBackpropFilter");
REGISTER_EVERYWHERE("Dilation2DBackpropInput");
REGISTER_EVERYWHERE("L2Loss");
REGISTER_EVERYWHERE("MaxPool3DGrad");
REGISTER_EVERYWHERE("MaxPoolGrad");
REGISTER_EVERYWHERE("MaxPoolGradV2");
REGISTER_EVERYWHERE("MaxPoolGradWithArgmax");
REGISTER_EVERYWHERE("Prod");
REGISTER_EVERYWHERE("ResizeNearestNeighborGrad");
REGISTER_EVERYWHERE("ResourceScatterAdd");
REGISTER_EVERYWHERE("ResourceScatterDiv");
REGISTER_EVERYWHERE("ResourceScatterMul");
REGISTER_EVERYWHERE("ResourceScatterNdAdd");
REGISTER_EVERYWHERE("ResourceScatterNdSub");
REGISTER_EVERYWHERE("ResourceScatterSub");
REGISTER_EVERYWHERE("ScatterAdd");
REGISTER_EVERYWHERE("ScatterDiv");
REGISTER_EVERYWHERE("ScatterMul");
REGISTER_EVERYWHERE("ScatterNd");
REGISTER_EVERYWHERE("ScatterNdAdd");
REGISTER_EVERYWHERE("ScatterNdNonAliasingAdd");
REGISTER_EVERYWHERE("ScatterNdSub");
REGISTER_EVERYWHERE("ScatterSub");
REGISTER_EVERYWHERE("SegmentProd");
REGISTER_EVERYWHERE("SparseTensorDenseMatMul");
REGISTER_EVERYWHERE("TensorScatterAdd");
REGISTER_EVERYWHERE("TensorScatterSub");
REGISTER_EVERYWHERE("UnsortedSegmentProd");

REGISTER("EuclideanNorm", DEVICE_GPU);

// On the GPU these have no 16-bit kernel, or cuBLAS and cuDNN accumulate them in float32.
REGISTER("AvgPool3D", DEVICE_CPU);
REGISTER("AvgPool3DGrad", DEVICE_CPU);
REGISTER("AvgPoolGrad", DEVICE_CPU);
REGISTER("BatchMatMul", DEVICE_CPU);
REGISTER("BatchMatMulV2", DEVICE_CPU);
REGISTER("BatchMatMulV3", DEVICE_CPU);
REGISTER("Bincount", DEVICE_CPU);
REGISTER("Conv2D", DEVICE_CPU);
REGISTER("Conv2DBackpropFilter", DEVICE_CPU);
REGISTER("Conv2DBackpropInput", DEVICE_CPU);
REGISTER("Conv3D", DEVICE_CPU);
REGISTER("Conv3DBackpropFilterV2", DEVICE_CPU);
REGISTER("Conv3DBackpropInputV2", DEVICE_CPU);
REGISTER("DenseBincount", DEVICE_CPU);
REGISTER("DepthwiseConv2dNative", DEVICE_CPU);
REGISTER("DepthwiseConv2dNativeBackpropFilter", DEVICE_CPU);
REGISTER("DepthwiseConv2dNativeBackpropInput", DEVICE_CPU);
REGISTER("Einsum", DEVICE_CPU);
REGISTER("LRN", DEVICE_CPU);
REGISTER("LRNGrad", DEVICE_CPU);
REGISTER("MatMul", DEVICE_CPU);
REGISTER("SparseReduceSum", DEVICE_CPU);

// oneDNN's bfloat16 gradients of a filter are also wrong, or write past their output, for small padded inputs.
REGISTER("_MklNativeAvgPool3DGrad", DEVICE_CPU);
REGISTER("_MklNativeConv2DBackpropFilter", DEVICE_CPU);
REGISTER("_MklNativeConv3DBackpropFilterV2", DEVICE_CPU);
REGISTER("_MklNativeDepthwiseConv2dNativeBackpropFilter", DEVICE_CPU);

#undef REGISTER_EVERYWHERE
#undef REGISTER

}  // namespace
}  // namespace tensorflow
