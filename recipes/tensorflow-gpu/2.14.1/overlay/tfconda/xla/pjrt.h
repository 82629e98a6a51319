// A thin client of the PJRT C API: the plugins, their devices, executables and buffers.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pjrt_c_api.h"
#include "tensorflow/core/framework/tensor_shape.h"
#include "tensorflow/core/platform/status.h"
#include "tensorflow/core/platform/statusor.h"

// Declares `name`, the arguments of the function PJRT_`function`, from its fields after the first two.
#define PJRT_ARGUMENTS(function, name, ...) \
  PJRT_##function##_Args name { PJRT_##function##_Args_STRUCT_SIZE, nullptr, __VA_ARGS__ }
// Also calls it, and returns its error.
#define PJRT_CALL(plugin, function, name, ...) \
  PJRT_ARGUMENTS(function, name, __VA_ARGS__); \
  TF_RETURN_IF_ERROR((plugin).Check((plugin).api->PJRT_##function(&name)))

namespace tfconda::pjrt {

// The lines of libtensorflow_xla.paths.
enum class Part { kCpuPlugin, kGpuPlugin, kToolkit };
std::string PathOf(Part part);

// Each frees itself.
using Buffer = std::shared_ptr<PJRT_Buffer>;
using Event = std::shared_ptr<PJRT_Event>;
using Executable = std::shared_ptr<PJRT_LoadedExecutable>;

// It stays loaded for the life of the process.
struct Plugin {
  const PJRT_Api* api;
  PJRT_Client* client;

  static tsl::StatusOr<Plugin> ForCpu();
  // With CUDA's numbers of the GPUs that it may touch.
  static tsl::StatusOr<Plugin> ForGpus(const std::vector<int64_t>& visible);

  // Takes the error over.
  tsl::Status Check(PJRT_Error* error) const;
  Buffer Own(PJRT_Buffer* buffer) const;
  Event Own(PJRT_Event* event) const;

  // With CUDA's number, or the only one with none.
  tsl::StatusOr<PJRT_Device*> Find(std::optional<int> gpu) const;
  tsl::StatusOr<int> Id(PJRT_Device* device) const;

  // From a serialized HloModuleProto and CompileOptionsProto.
  tsl::StatusOr<Executable> Compile(std::string module, const std::string& options) const;
  // What a run allocates besides its outputs.
  tsl::StatusOr<int64_t> TemporaryBytes(const Executable& executable) const;
  tsl::StatusOr<std::string> OptimizedModule(const Executable& executable) const;

  // Of memory that stays its owner's. With a stream, it is ready when what is now on that stream is done.
  tsl::StatusOr<Buffer> View(PJRT_Device* device, void* data, tensorflow::DataType type,
                             const tensorflow::TensorShape& shape, intptr_t stream = 0) const;

  // The one stream that View accepts.
  tsl::StatusOr<intptr_t> StreamForViews(PJRT_Device* device) const;
  tsl::Status MakeStreamWait(intptr_t stream, const Buffer& buffer) const;
};

}  // namespace tfconda::pjrt
