#include "tfconda/xla/program.h"

#include "tensorflow/compiler/tf2xla/const_analysis.h"
#include "tensorflow/compiler/tf2xla/type_util.h"
#include "tensorflow/compiler/tf2xla/xla_compiler.h"
#include "tensorflow/compiler/tf2xla/xla_op_registry.h"
#include "tensorflow/core/common_runtime/function_def_utils.h"

namespace tfconda {
namespace {

namespace tf = tensorflow;

tsl::Status CheckCanRun(const tf::XlaCompilationResult& hlo) {
  for (const tf::XlaOutputDescription& output : hlo.outputs) {
    if (output.is_tensor_list || output.type == tf::DT_VARIANT) {
      return tsl::errors::Unimplemented("It has a TensorList crossing the XLA/TF boundary, as a While op's gradient needs.");
    }
  }
  if (hlo.collective_info) return tsl::errors::Unimplemented("It has a collective op, such as CollectiveReduceV2.");
  if (!hlo.xla_output_shape.is_static()) {
    return tsl::errors::Unimplemented("The shape of a result depends on values, as with Unique or Where.");
  }
  // A result's memory is read as TensorFlow's type, so a lowering that gives another would have it overrun.
  auto result = hlo.xla_output_shape.tuple_shapes().begin();
  for (const tf::XlaOutputDescription& output : hlo.outputs) {
    if (output.is_constant || output.type == tf::DT_RESOURCE) continue;
    xla::PrimitiveType type;
    TF_RETURN_IF_ERROR(tf::DataTypeToPrimitiveType(output.type, &type));
    if ((result++)->element_type() != type) {
      return tsl::errors::Unimplemented("XLA does not compute a result as ", tf::DataTypeString(output.type), ".");
    }
  }
  return tsl::OkStatus();
}

}  // namespace

const tf::NameAttrList* CalledFunction(const tf::NodeDef& node) {
  const bool is_call = node.op() == "StatefulPartitionedCall" || node.op() == "PartitionedCall";
  return is_call ? &node.attr().at("f").func() : nullptr;
}

tsl::StatusOr<std::vector<bool>> ConstantInputs(tf::OpKernelContext* context, const tf::NodeDef& node) {
  tf::XlaOpRegistry::RegisterCompilationKernels();
  tf::FunctionLibraryRuntime* runtime = context->function_library();
  std::vector<bool> is_constant(context->num_inputs());
  if (const tf::NameAttrList* function = CalledFunction(node)) {
    const tf::FunctionLibraryDefinition* library = runtime->GetFunctionLibraryDefinition();
    const tf::FunctionDef* definition = library->Find(function->name());
    if (!definition) return tsl::errors::NotFound("There is no function ", function->name());
    std::unique_ptr<tf::FunctionBody> body;
    TF_RETURN_IF_ERROR(tf::FunctionDefToBodyHelper(*definition, tf::AttrSlice(&function->attr()), library, &body));
    TF_RETURN_IF_ERROR(tf::BackwardsConstAnalysis(*body->graph, &is_constant, nullptr, runtime));
  } else {
    std::vector<int> indices;
    TF_RETURN_IF_ERROR(tf::GetCompileTimeConstInputs(&context->op_kernel(), &indices, runtime));
    for (int index : indices) is_constant[index] = true;
  }
  return is_constant;
}

tsl::StatusOr<tf::XlaCompilationResult> ToHlo(tf::OpKernelContext* context, const tf::NodeDef& node,
                                              const Device& device, const Arguments& arguments, Purpose purpose) {
  tf::XlaCompiler::Options options;
  options.device_type = tf::DeviceType(device.is_gpu() ? tf::DEVICE_GPU_XLA_JIT : tf::DEVICE_CPU_XLA_JIT);
  options.flib_def = context->function_library()->GetFunctionLibraryDefinition();
  options.graph_def_version = context->function_library()->graph_def_version();
  options.detailed_logging = false;
  tf::XlaCompiler compiler(options);
  tf::XlaCompiler::CompileOptions settings;
  settings.alias_resource_update = true;
  settings.always_return_tuple = purpose == Purpose::kRunning;

  tf::XlaCompilationResult hlo;
  if (const tf::NameAttrList* function = CalledFunction(node)) {
    TF_RETURN_IF_ERROR(compiler.CompileFunction(settings, *function, arguments.ForCompiler(), &hlo));
  } else {
    tf::XlaCompiler::SingleOpCompileArgument op(*context);
    op.node_def.mutable_attr()->erase("_kernel");
    TF_RETURN_IF_ERROR(compiler.CompileSingleOp(settings, op, arguments.ForCompiler(), &hlo));
  }
  if (purpose == Purpose::kShowing) return hlo;
  TF_RETURN_IF_ERROR(CheckCanRun(hlo));
  if (arguments.has_variable_twice() && !hlo.resource_updates.empty()) {
    return tsl::errors::Unimplemented("It writes to variables, and got one of them twice.");
  }
  return hlo;
}

}  // namespace tfconda
