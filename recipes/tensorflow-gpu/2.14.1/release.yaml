# What is particular to building TensorFlow 2.14.1 without its compiler stack.

# Actions done after each equal share of a cold build's time, from which the time left is told.
# Read them off the progress lines of such a build with two jobs.
milestones:
  [545, 810, 934, 1084, 1273, 1512, 1615, 1691, 1749, 1765,
   1781, 1849, 1927, 1970, 1999, 2065, 2182, 2302, 2412, 2620]

# Bazel packages, with all beneath them, whose targets become empty libraries. A BUILD file
# at the same place in overlay/ keeps the few targets that are still needed.
removed_packages:
  - tensorflow/compiler
  - tensorflow/core/common_runtime/next_pluggable_device
  - tensorflow/c/experimental/next_pluggable_device
  - tensorflow/core/function/runtime_client
  - tensorflow/core/ir
  - tensorflow/core/kernels/mkl
  - tensorflow/core/kernels/mlir_generated
  - tensorflow/core/runtime_fallback
  - tensorflow/core/tfrt
  - tensorflow/core/tpu
  - tensorflow/core/transforms
  - tensorflow/dtensor
  - tensorflow/lite
  - tensorflow/tsl/cuda
  - tensorflow/compiler/xla/stream_executor/tpu
  - third_party/icu/data  # conda's ICU has its data

# Exceptions to the above: the package alone, or with all beneath it.
kept_packages:
  tensorflow/compiler/xla: alone
  tensorflow/compiler/xla/backends/profiler/gpu: alone
  tensorflow/compiler/xla/backends/profiler/cpu: alone
  tensorflow/compiler/xla/python/profiler/internal: alone
  tensorflow/compiler/xla/stream_executor: all

# Repositories that bring their own BUILD files. Any other that TensorFlow names is made of
# repositories/NAME, its entry under `libraries`, and empty libraries for the rest.
complete_repositories:
  [bazel_skylib, bazel_tools, nsync, org_tensorflow, platforms, rules_cc, rules_java, toolchain]

# Files of TensorFlow's tree that belong in a repository.
files_from_tensorflow:
  third_party/systemlibs/protobuf.bzl: com_google_protobuf/protobuf.bzl
  third_party/systemlibs/grpc.bazel.cc_grpc_library.bzl: com_github_grpc_grpc/bazel/cc_grpc_library.bzl
  third_party/systemlibs/grpc.bazel.generate_cc.bzl: com_github_grpc_grpc/bazel/generate_cc.bzl
  third_party/systemlibs/grpc.bazel.protobuf.bzl: com_github_grpc_grpc/bazel/protobuf.bzl

# Scripts that run a program of the host environment, and change when its package does.
code_generators:
  com_google_protobuf/protoc.sh: {package: libprotobuf, command: protoc}
  com_github_grpc_grpc/grpc_cpp_plugin.sh: {package: libgrpc, command: grpc_cpp_plugin}
  cython/cython.sh: {package: cython, command: python -m cython}

# Repositories made of conda's headers.
#   headers: pattern in the host prefix -> folder that the matches appear in
#   includes: folders on the search path; the top one unless given
libraries:
  boringssl: {headers: {include/openssl: .}}
  com_github_grpc_grpc:
    headers: {include/grpc*: .}
    deps: ["@com_google_absl//:conda_headers", "@com_google_protobuf//:conda_headers"]
  com_google_absl: {headers: {include/absl: .}}
  com_google_protobuf: {headers: {include/google: .}}
  com_googlesource_code_re2: {headers: {include/re2: .}}
  curl: {headers: {include/curl: .}}
  dlpack: {headers: {include/dlpack: include}}
  double_conversion: {headers: {include/double-conversion: .}}
  eigen_archive:
    headers: {include/eigen3/*: .}
    defines: [EIGEN_MAX_ALIGN_BYTES=64, EIGEN_USE_AVX512_GEMM_KERNELS=0]
  gif: {headers: {include/gif_lib.h: .}}
  icu: {headers: {include/unicode: .}}
  jsoncpp_git: {headers: {include/json: .}}
  libjpeg_turbo: {headers: {"include/j[cemp]*.h": .}}
  local_config_nccl:
    headers: {include/nccl.h: third_party/nccl}
    deps: ["@local_config_cuda//cuda:cuda_headers"]
  local_config_python: {headers: {"include/python{python}/*": .}}
  ml_dtypes:
    headers: {"lib/python{python}/site-packages/ml_dtypes/include": .}
    deps: ["@org_tensorflow//third_party/eigen3"]
  onednn: {headers: {include/dnnl*.h: ., include/oneapi: .}}
  org_sqlite: {headers: {include/sqlite3*.h: .}}
  png: {headers: {include/png*.h: .}, deps: ["@zlib//:conda_headers"]}
  pybind11:
    headers: {include/pybind11: .}
    deps: ["@local_config_python//:conda_headers"]
  pypi_numpy: {headers: {"lib/python{python}/site-packages/numpy/core/include/numpy": .}}
  snappy: {headers: {include/snappy*.h: .}}
  zlib: {headers: {include/zlib.h: ., include/zconf.h: .}}

# conda package -> its libraries. Each output keeps only those that it uses.
linked_libraries:
  cuda-cudart: libcudart.so
  double-conversion: libdouble-conversion.so
  giflib: libgif.so
  icu: libicuuc.so
  jsoncpp: libjsoncpp.so
  libabseil: libabsl_*.so
  libcurl: libcurl.so
  libgrpc: libgpr.so libgrpc.so libgrpc++.so
  libjpeg-turbo: libjpeg.so
  libpng: libpng.so
  libprotobuf: libprotobuf.so
  libsqlite: libsqlite3.so
  libzlib: libz.so
  onednn: libdnnl.so
  openssl: libcrypto.so
  re2: libre2.so
  snappy: libsnappy.so

# A file gets the first set that it includes in full, precompiled.
precompiled_headers:
  - [tensorflow/core/kernels/cwise_ops_common.h]
  - [tensorflow/core/framework/dataset.h]
  - [tensorflow/core/framework/op_kernel.h, tensorflow/core/platform/stream_executor.h]
  - [tensorflow/core/framework/op_kernel.h, tensorflow/core/framework/function.h]
  - [tensorflow/core/framework/op_kernel.h]
  - [tensorflow/core/framework/function.h]
  - [tensorflow/core/framework/shape_inference.h]
  - [tensorflow/core/framework/tensor.h]
  - [pybind11/pybind11.h]
  - [tensorflow/tsl/platform/errors.h]
  - [tensorflow/tsl/platform/logging.h]

# Patches that TensorFlow's tree holds for its libraries.
patches_from_tensorflow:
  farmhash_gpu_archive: third_party/farmhash/farmhash_support_cuda.patch

# Files that a script prints, run by the host environment's Python.
generated_files:
  sobol_data/sobol_data.h: sobol_data/generate.py

# What `tfconda build --smoke` compiles.
smoke_targets:
  - //tensorflow/core/kernels:population_count_op
  - //tensorflow/core/kernels:population_count_op_gpu
  - //tensorflow/core/kernels:histogram_op
  - //tensorflow/core/kernels:histogram_op_gpu

# The folder of C++ headers: links to neighbours in include/, and copies from the repositories.
linked_headers: [absl, google, tensorflow]
copied_headers:
  eigen_archive/root/*: .
  farmhash_archive/src/farmhash.h: .
  local_config_cuda/cuda/root/third_party/gpus/cuda/cuda_config.h: third_party/gpus/cuda
  ml_dtypes/root/include: .
  nsync/public/*.h: .

# What a C++ program links, since our headers call into all of them.
cxx_api_libraries: [tensorflow_cc, tensorflow_framework, protobuf, absl_status, absl_statusor, absl_strings, absl_hash,
  absl_low_level_hash, absl_city, absl_raw_hash_set, absl_throw_delegate, absl_str_format_internal, absl_cord]

# Code that ends up inside our files, and so brings its licence along.
licences:
  tensorflow: tensorflow/LICENSE
  cudnn_frontend: repositories/cudnn_frontend_archive/*.dist-info/**/LICENSE*
  farmhash: repositories/farmhash_archive/COPYING
  gemmlowp: repositories/gemmlowp/LICENSE
  highwayhash: repositories/highwayhash/LICENSE
  nsync: repositories/nsync/LICENSE
compiled_in_packages: [cccl, cuda-cccl_linux-64, dlpack, eigen, ml_dtypes, pybind11, scipy]

python:
  # Each takes the .py files and compiles the .proto files that it matches.
  sources:
    - tensorflow/compiler/jit/ops/*
    - tensorflow/compiler/mlir/lite/debug/*
    - tensorflow/compiler/mlir/quantization/stablehlo/*
    - tensorflow/compiler/tf2xla/tf2xla
    - tensorflow/compiler/tf2xla/python/*
    - tensorflow/compiler/xla/xla_data
    - tensorflow/compiler/xla/service/hlo
    - tensorflow/core/config/*
    - tensorflow/core/debug/*
    - tensorflow/core/example/*
    - tensorflow/core/framework/*
    - tensorflow/core/function/capture/*
    - tensorflow/core/function/polymorphism/*
    - tensorflow/core/function/trace_type/*
    - tensorflow/core/grappler/costs/*
    - tensorflow/core/lib/core/*
    - tensorflow/core/profiler/**/*
    - tensorflow/core/protobuf/**/*
    - tensorflow/core/util/**/*
    - tensorflow/distribute/**/*
    - tensorflow/dtensor/proto/*
    - tensorflow/dtensor/python/*
    - tensorflow/lite/python/**/*
    - tensorflow/lite/toco/**/*
    - tensorflow/lite/tools/*
    - tensorflow/lite/tools/optimize/debugging/python/*
    - tensorflow/python/**/*
    - tensorflow/security/fuzzing/py/*
    - tensorflow/tools/common/*
    - tensorflow/tools/compatibility/*
    - tensorflow/tools/docs/doc_controls
    - tensorflow/tsl/profiler/protobuf/*
    - tensorflow/tsl/protobuf/*
  left_out:
    - "*_test.*"
    - "*_benchmark.*"
    - "*/benchmarks/*"
    - "*/examples/*"
    - "*/integration_test/*"
    - "*/model_tests/*"
    - "*/pip_package/*"
    - "*/testdata/*"
    # Its presence would load all of TensorFlow's symbols into the process's global scope.
    - "*/pywrap_dlopen_global_flags.py"
    # Their presence would tell tf.test that XLA or MLIR is under test.
    - "*/is_*_test_*.py"
    # They import modules that do not exist, and upstream's wheel has empty files in their place.
    - "*/failure_handling/__init__.py"
    - "*/queues/__init__.py"
  renamed:
    tensorflow/lite/python/metrics/metrics.py: tensorflow/lite/python/metrics/metrics_portable.py

  # Modules of the removed parts that the rest imports.
  stand_ins:
    DTensor:
      - tensorflow.dtensor.python.gen_dtensor_ops
      - tensorflow.python._pywrap_dtensor_device
    MLIR:
      - tensorflow.python.pywrap_mlir
    TensorFlow Lite:
      - tensorflow.lite.experimental.microfrontend.python.ops.audio_microfrontend_op
      - tensorflow.lite.python.analyzer_wrapper._pywrap_analyzer_wrapper
      - tensorflow.lite.python.conversion_metadata_schema_py_generated
      - tensorflow.lite.python.interpreter_wrapper._pywrap_tensorflow_interpreter_wrapper
      - tensorflow.lite.python.metrics._pywrap_tensorflow_lite_metrics_wrapper
      - tensorflow.lite.python.optimize._pywrap_tensorflow_lite_calibration_wrapper
      - tensorflow.lite.python.schema_py_generated
      - tensorflow.python._pywrap_toco_api
    TensorRT:
      - tensorflow.compiler.tf2tensorrt._pywrap_py_utils
      - tensorflow.compiler.tf2tensorrt.ops.gen_trt_ops
    XLA:
      - tensorflow.compiler.jit.ops.xla_ops
      - tensorflow.compiler.tf2xla.ops.gen_xla_ops
      - tensorflow.python._pywrap_tfcompile

  # For pip; meta.yaml has conda's, and its test runs `pip check`.
  requirements: [absl-py, astunparse, flatbuffers, gast, google-pasta, grpcio, h5py, "keras>=2.14,<2.15", ml_dtypes==0.2.0,
    numpy<2, opt_einsum, packaging, "protobuf>=4.21,<4.22", setuptools, six, "tensorboard>=2.14,<2.15",
    "tensorflow-estimator>=2.14,<2.15", termcolor, typing_extensions, wrapt<1.15]

# Where each of sources.yaml's archives is unpacked.
source_folders:
  tensorflow: [tensorflow]
  bazel_skylib: [repositories/bazel_skylib]
  rules_cc: [repositories/rules_cc]
  rules_java: [repositories/rules_java]
  farmhash: [repositories/farmhash_archive, repositories/farmhash_gpu_archive]
  gemmlowp: [repositories/gemmlowp]
  highwayhash: [repositories/highwayhash]
  nsync: [repositories/nsync]
  cudnn_frontend: [repositories/cudnn_frontend_archive]
  tensorflow_estimator: [estimator]
