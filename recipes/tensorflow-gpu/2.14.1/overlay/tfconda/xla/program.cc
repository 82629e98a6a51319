#include "tfconda/xla/program.h"

#include "absl/container/flat_hash_map.h"
#include "tensorflow/compiler/tf2xla/const_analysis.h"
#include "tensorflow/compiler/tf2xla/xla_compiler.h"
#include "tensorflow/compiler/tf2xla/xla_op_registry.h"
#include "tensorflow/compiler/xla/pjrt/compile_options.pb.h"
#include "tensorflow/core/common_runtime/function_def_utils.h"
#include "tensorflow/core/lib/strings/proto_serialization.h"
#include "tensorflow/core/platform/fingerprint.h"
#include "tensorflow/core/util/determinism.h"

namespace tfconda {
namespace {

namespace tf = tensorflow;

const tf::NameAttrList* CalledFunction(const tf::NodeDef& node) {
  const bool is_call = node.op() == "StatefulPartitionedCall" || node.op() == "PartitionedCall";
  return is_call ? &node.attr().at("f").func() : nullptr;
}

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
  return tsl::OkStatus();
}

tsl::StatusOr<std::string> CompileOptions(const Device& device, DebugFlags flags) {
  xla::CompileOptionsProto options;
  xla::ExecutableBuildOptionsProto& build = *options.mutable_executable_build_options();
  build.set_device_ordinal(device.ordinal());
  build.set_num_replicas(1);
  build.set_num_partitions(1);
  TF_ASSIGN_OR_RETURN(const int id, device.plugin().Id(device.handle()));
  build.mutable_device_assignment()->set_replica_count(1);
  build.mutable_device_assignment()->set_computation_count(1);
  build.mutable_device_assignment()->add_computation_devices()->add_replica_device_ids(id);

  if (device.is_gpu()) {
    flags["xla_gpu_cuda_data_dir"] = pjrt::PathOf(pjrt::Part::kToolkit);
    if (tf::OpDeterminismRequired()) flags["xla_gpu_deterministic_ops"] = true;
  }
  // What the user's XLA_FLAGS name stays theirs.
  const char* users = std::getenv("XLA_FLAGS");
  for (const auto& [name, value] : flags) {
    if (users && !absl::StartsWith(name, "xla_dump") && absl::StrContains(users, name)) continue;
    xla::OptionOverrideProto& option = (*options.mutable_env_option_overrides())[name];
    value.index() == 0 ? option.set_bool_field(std::get<0>(value)) : option.set_string_field(std::get<1>(value));
  }
  std::string serialized;
  tf::SerializeToStringDeterministic(options, &serialized);
  return serialized;
}

}  // namespace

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

tsl::StatusOr<pjrt::Executable> ToExecutable(const Device& device, const xla::HloModuleProto& module,
                                             DebugFlags flags) {
  TF_ASSIGN_OR_RETURN(const std::string options, CompileOptions(device, std::move(flags)));
  std::string serialized;
  if (!tf::SerializeToStringDeterministic(module, &serialized)) {
    return tsl::errors::ResourceExhausted("Its constants are too large for XLA.");
  }

  static tf::mutex mutex;
  static auto* living =
      new absl::flat_hash_map<tsl::Fprint128, std::weak_ptr<PJRT_LoadedExecutable>, tsl::Fprint128Hasher>;
  const tsl::Fprint128 key = tsl::FingerprintCat128(tsl::Fingerprint128(serialized), tsl::Fingerprint128(options));
  {
    tf::mutex_lock lock(mutex);
    absl::erase_if(*living, [](const auto& entry) { return entry.second.expired(); });
    if (pjrt::Executable found = (*living)[key].lock()) return found;
  }
  TF_ASSIGN_OR_RETURN(pjrt::Executable executable, device.plugin().Compile(std::move(serialized), options));
  tf::mutex_lock lock(mutex);
  (*living)[key] = executable;
  return executable;
}

xla::HloModuleProto TakingTurns(xla::HloModuleProto module) {
  int64_t last_id = 0;
  xla::HloComputationProto* entry = nullptr;
  for (xla::HloComputationProto& computation : *module.mutable_computations()) {
    if (computation.id() == module.entry_computation_id()) entry = &computation;
    last_id = std::max(last_id, computation.id());
    for (const auto& instruction : computation.instructions()) last_id = std::max(last_id, instruction.id());
  }
  xla::HloInstructionProto& turn = *entry->add_instructions();
  turn.set_name("turn");
  turn.set_opcode("parameter");
  turn.set_id(last_id + 1);
  turn.set_parameter_number(entry->program_shape().parameters_size());
  *turn.mutable_shape() = xla::ShapeUtil::MakeShape(xla::U8, {}).ToProto();
  for (xla::ProgramShapeProto* shape : {entry->mutable_program_shape(), module.mutable_host_program_shape()}) {
    *shape->add_parameters() = turn.shape();
    shape->add_parameter_names(turn.name());
  }
  return module;
}

}  // namespace tfconda
