#include "tfconda/xla/executables.h"

#include <cstring>
#include <list>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/compiler/xla/pjrt/compile_options.pb.h"
#include "tensorflow/compiler/xla/primitive_util.h"
#include "tensorflow/core/lib/strings/proto_serialization.h"
#include "tensorflow/core/platform/fingerprint.h"
#include "tensorflow/core/util/determinism.h"
#include "tfconda/xla/compiler_identity.h"
#include "tfconda/xla/disk_cache.h"

namespace tfconda {
namespace {

namespace tf = tensorflow;

using SharedCompiled = std::shared_ptr<const Compiled>;

tsl::StatusOr<std::string> Serialized(const tf::protobuf::MessageLite& message) {
  std::string bytes;
  if (message.ByteSizeLong() < INT_MAX && tf::SerializeToStringDeterministic(message, &bytes)) return bytes;
  return tsl::errors::Unimplemented("Its constants are too large for XLA.");
}

bool MultipliesIntegerMatrices(const xla::HloModuleProto& module) {
  for (const xla::HloComputationProto& computation : module.computations()) {
    for (const xla::HloInstructionProto& each : computation.instructions()) {
      if (each.opcode() == "dot" && xla::primitive_util::IsIntegralType(each.shape().element_type())) return true;
    }
  }
  return false;
}

tsl::StatusOr<std::string> SerializedOptions(const Device& device, bool may_multiply_integers, DebugFlags flags = {}) {
  xla::CompileOptionsProto options;
  xla::ExecutableBuildOptionsProto& build = *options.mutable_executable_build_options();
  build.set_device_ordinal(device.ordinal());
  build.set_num_replicas(1);
  build.set_num_partitions(1);
  TF_ASSIGN_OR_RETURN(const int id, device.plugin().Id(device.handle()));
  build.mutable_device_assignment()->set_replica_count(1);
  build.mutable_device_assignment()->set_computation_count(1);
  build.mutable_device_assignment()->add_computation_devices()->add_replica_device_ids(id);

  // The check at run time takes one masked row that is broadcast against several for an error.
  flags["xla_gpu_shape_checks"] = std::string("IGNORE");
  if (device.is_gpu()) {
    flags["xla_gpu_cuda_data_dir"] = pjrt::PathOf(pjrt::Part::kToolkit);
    // The plugin's Triton kernels can give twice the product of two int8 matrices.
    if (may_multiply_integers) flags["xla_gpu_enable_triton_gemm"] = false;
    if (tf::OpDeterminismRequired()) flags["xla_gpu_deterministic_ops"] = true;
  } else {
    flags["xla_cpu_enable_fast_min_max"] = false;  // It drops NaNs.
    // This plugin's evaluator mixes up the elements of transposed constants.
    flags["xla_disable_hlo_passes"] = std::string("constant_folding");
  }
  // What the user's XLA_FLAGS name stays theirs.
  const char* users = std::getenv("XLA_FLAGS");
  for (const auto& [name, value] : flags) {
    if (users && !absl::StartsWith(name, "xla_dump") && absl::StrContains(users, name)) continue;
    xla::OptionOverrideProto& option = (*options.mutable_env_option_overrides())[name];
    value.index() == 0 ? option.set_bool_field(std::get<0>(value)) : option.set_string_field(std::get<1>(value));
  }
  return Serialized(options);
}

// Names hold the numbers of traces and layers, and metadata holds the paths of scripts. Neither changes the code.
xla::HloModuleProto WithoutNames(xla::HloModuleProto module) {
  module.clear_name();
  module.clear_entry_computation_name();
  module.mutable_host_program_shape()->clear_parameter_names();
  for (xla::HloComputationProto& computation : *module.mutable_computations()) {
    computation.clear_name();
    computation.mutable_program_shape()->clear_parameter_names();
    for (xla::HloInstructionProto& instruction : *computation.mutable_instructions()) {
      instruction.clear_name();
      instruction.clear_metadata();
    }
  }
  return module;
}

// The executables that are in use, and the latest others: set_seed destroys every kernel, and the next call wants them.
class MemoryCache {
 public:
  SharedCompiled Find(const std::string& key) {
    tf::mutex_lock lock(mutex_);
    const auto found = living_.find(key);
    return found == living_.end() ? nullptr : found->second.lock();
  }

  void Keep(const std::string& key, const SharedCompiled& compiled, size_t module_bytes) {
    tf::mutex_lock lock(mutex_);
    living_[key] = compiled;
    latest_.remove_if([&](const auto& each) { return each.first == compiled; });
    // A module's constants take as much room on the device.
    if (module_bytes <= kMostBytes) latest_.emplace_front(compiled, module_bytes);
    size_t count = 0, bytes = 0;
    latest_.remove_if([&](const auto& each) { return (bytes += each.second) > kMostBytes || ++count > kMostExecutables; });
    absl::erase_if(living_, [](const auto& each) { return each.second.expired(); });
  }

 private:
  static constexpr size_t kMostExecutables = 32, kMostBytes = size_t{64} << 20;

  tf::mutex mutex_;
  absl::flat_hash_map<std::string, std::weak_ptr<const Compiled>> living_ TF_GUARDED_BY(mutex_);
  std::list<std::pair<SharedCompiled, size_t>> latest_ TF_GUARDED_BY(mutex_);
};

// An entry is `temporary_bytes`, which a plugin need not know of a loaded executable, and then the executable.
// The version is part of each key.
constexpr char kEntryVersion[] = "1";

tsl::StatusOr<SharedCompiled> ThroughDisk(const Device& device, const std::string& key, pjrt::Module module,
                                          const std::string& options) {
  std::optional<DiskCache> disk;
  if (!FlagsNeedTheCompiler()) disk.emplace();
  const auto compiled = std::make_shared<Compiled>();
  constexpr size_t kHeaderBytes = sizeof compiled->temporary_bytes;
  if (const auto entry = disk ? disk->Read(key) : std::nullopt; entry && entry->size() > kHeaderBytes) {
    if (const auto loaded = device.plugin().Deserialize(absl::string_view(*entry).substr(kHeaderBytes)); loaded.ok()) {
      VLOG(1) << "Loaded the program " << key;
      compiled->executable = *loaded;
      std::memcpy(&compiled->temporary_bytes, entry->data(), kHeaderBytes);
      return compiled;
    }
  }

  TF_ASSIGN_OR_RETURN(compiled->executable, device.plugin().Compile(module, options));
  VLOG(1) << "Compiled the program " << key;
  if (device.is_gpu()) {
    TF_ASSIGN_OR_RETURN(compiled->temporary_bytes, device.plugin().TemporaryBytes(compiled->executable));
  }
  if (!disk || !disk->is_on()) return compiled;
  if (const auto bytes = device.plugin().Serialize(compiled->executable); bytes.ok()) {
    const absl::string_view header(reinterpret_cast<const char*>(&compiled->temporary_bytes), kHeaderBytes);
    disk->Write(key, absl::StrCat(header, *bytes));
  }
  return compiled;
}

tsl::StatusOr<SharedCompiled> ThroughCaches(const Device& device, pjrt::Module module, tsl::Fprint128 code,
                                            bool may_multiply_integers) {
  TF_ASSIGN_OR_RETURN(const std::string options, SerializedOptions(device, may_multiply_integers));
  const tsl::Fprint128 hash = tsl::Fingerprint128(absl::StrCat(
      kEntryVersion, module.format, code.high64, " ", code.low64, " ", CompilerIdentity(device), options));
  const std::string key = absl::StrCat(absl::Hex(hash.high64, absl::kZeroPad16), absl::Hex(hash.low64, absl::kZeroPad16));

  static auto* memory = new MemoryCache;
  SharedCompiled compiled = memory->Find(key);
  if (!compiled) {
    TF_ASSIGN_OR_RETURN(compiled, ThroughDisk(device, key, module, options));
  }
  memory->Keep(key, compiled, module.code.size());
  return compiled;
}

}  // namespace

tsl::StatusOr<SharedCompiled> FromHlo(const Device& device, const xla::HloModuleProto& module) {
  TF_ASSIGN_OR_RETURN(std::string bytes, Serialized(WithoutNames(module)));
  const tsl::Fprint128 code = tsl::Fingerprint128(bytes);
  TF_ASSIGN_OR_RETURN(bytes, Serialized(module));
  return ThroughCaches(device, {"hlo", bytes}, code, MultipliesIntegerMatrices(module));
}

tsl::StatusOr<SharedCompiled> FromStableHlo(const Device& device, const std::string& module) {
  return ThroughCaches(device, {"mlir", module}, tsl::Fingerprint128(module), /*may_multiply_integers=*/true);
}

tsl::StatusOr<pjrt::Executable> CompileAnew(const Device& device, const xla::HloModuleProto& module, DebugFlags flags) {
  TF_ASSIGN_OR_RETURN(const std::string options,
                      SerializedOptions(device, MultipliesIntegerMatrices(module), std::move(flags)));
  TF_ASSIGN_OR_RETURN(const std::string bytes, Serialized(module));
  return device.plugin().Compile({"hlo", bytes}, options);
}

}  // namespace tfconda
