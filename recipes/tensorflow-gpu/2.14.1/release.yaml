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

# Scripts that run a program of one of conda-build's environments, and change when its package does.
code_generators:
  com_google_protobuf/protoc.sh: {environment: build, package: libprotobuf, command: protoc}
  com_github_grpc_grpc/grpc_cpp_plugin.sh: {environment: build, package: libgrpc, command: grpc_cpp_plugin}
  cython/cython.sh: {environment: host, package: cython, command: python -m cython}

# Repositories made of conda's headers.
#   environment: host unless given. The build environment has those that Python's packages could not live beside.
#   headers: pattern in that environment -> folder that the matches appear in
#   includes: folders on the search path; the top one unless given
libraries:
  boringssl: {headers: {include/openssl: .}}
  com_github_grpc_grpc:
    environment: build
    headers: {include/grpc*: .}
    deps: ["@com_google_absl//:conda_headers", "@com_google_protobuf//:conda_headers"]
  com_google_absl: {environment: build, headers: {include/absl: .}}
  com_google_protobuf: {environment: build, headers: {include/google: .}}
  com_googlesource_code_re2: {environment: build, headers: {include/re2: .}}
  curl: {headers: {include/curl: .}}
  dlpack: {headers: {include/dlpack: include}}
  double_conversion: {environment: build, headers: {include/double-conversion: .}}
  eigen_archive:
    headers: {include/eigen3/*: .}
    defines: [EIGEN_MAX_ALIGN_BYTES=64, EIGEN_USE_AVX512_GEMM_KERNELS=0]
  gif: {environment: build, headers: {include/gif_lib.h: .}}
  icu: {environment: build, headers: {include/unicode: .}}
  jsoncpp_git: {environment: build, headers: {include/json: .}}
  libjpeg_turbo: {headers: {"include/j[cemp]*.h": .}}
  local_config_nccl:
    headers: {include/nccl.h: third_party/nccl}
    deps: ["@local_config_cuda//cuda:cuda_headers"]
  local_config_python: {headers: {"include/python{python}/*": .}}
  ml_dtypes:
    environment: build
    headers: {"lib/python3.??/site-packages/ml_dtypes/include": .}
    deps: ["@org_tensorflow//third_party/eigen3"]
  onednn: {environment: build, headers: {include/dnnl*.h: ., include/oneapi: .}}
  org_sqlite: {headers: {include/sqlite3*.h: .}}
  png: {headers: {include/png*.h: .}, deps: ["@zlib//:conda_headers"]}
  pybind11:
    headers: {include/pybind11: .}
    deps: ["@local_config_python//:conda_headers"]
  pypi_numpy: {headers: {"lib/python{python}/site-packages/numpy/_core/include/numpy": .}}
  snappy: {environment: build, headers: {include/snappy*.h: .}}
  zlib: {headers: {include/zlib.h: ., include/zconf.h: .}}

# conda package -> its library. These keep their ABI for years, and stay dependencies.
# Each of our libraries links only those that it uses.
linked_libraries:
  cuda-cudart: libcudart.so
  libcurl: libcurl.so
  libjpeg-turbo: libjpeg.so
  libpng: libpng.so
  libsqlite: libsqlite3.so
  libzlib: libz.so
  openssl: libcrypto.so

# conda package of the build environment -> the libraries of which libtensorflow holds its own copy.
private_libraries:
  double-conversion: libdouble-conversion.so
  giflib: libgif.so
  icu: libicudata.so libicuuc.so
  jsoncpp: libjsoncpp.so
  libabseil: libabsl_*.so
  libgrpc: libaddress_sorting.so libgpr.so libgrpc.so libgrpc++.so libupb.so
  libprotobuf: libprotobuf.so
  onednn: libdnnl.so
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

# How many C++ files may share a translation unit; the first prefix of a file's path decides.
group_sizes:
  # The generators link these one at a time.
  tensorflow/core/ops/: 1
  # Each of these fills gigabytes by itself.
  tensorflow/core/kernels/conv_ops_: 1
  tensorflow/core/kernels/conv_grad_: 1
  tensorflow/core/kernels/matmul_op: 1
  tensorflow/core/kernels/training_ops: 1
  tensorflow/core/kernels/resource_variable_ops: 1
  tensorflow/core/kernels/scatter_op: 1
  tensorflow/core/kernels/linalg/eig_op: 1
  tensorflow/core/kernels/linalg/svd_op: 1
  tensorflow/core/kernels/linalg/matrix_square_root: 1
  tensorflow/core/kernels/linalg/matrix_logarithm: 1
  tensorflow/core/kernels/segment_reduction_ops_impl: 1
  tensorflow/core/kernels/cwise_op: 5
  tensorflow/core/kernels/data/: 12
  tensorflow/core/kernels/linalg/: 4
  tensorflow/core/kernels/: 7
  "": 16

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

# The libraries' headers that ours include: pattern in the repositories -> place in the folder of C++ headers.
copied_headers:
  com_google_absl/root/absl: .
  com_google_protobuf/root/google: .
  com_googlesource_code_re2/root/re2: .
  eigen_archive/root/*: .
  farmhash_archive/src/farmhash.h: .
  local_config_cuda/cuda/root/third_party/gpus/cuda/cuda_config.h: third_party/gpus/cuda
  ml_dtypes/root/include: .
  nsync/public/*.h: .

# Code that ends up inside our files, and so brings its licence along.
licences:
  tensorflow: tensorflow/LICENSE
  cudnn_frontend: repositories/cudnn_frontend_archive/*.dist-info/**/LICENSE*
  farmhash: repositories/farmhash_archive/COPYING
  gemmlowp: repositories/gemmlowp/LICENSE
  highwayhash: repositories/highwayhash/LICENSE
  nsync: repositories/nsync/LICENSE
compiled_in_packages:
  build: [ml_dtypes]
  host: [cccl, cuda-cccl_linux-64, dlpack, eigen, pybind11, scipy]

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
  requirements: [absl-py, astunparse, flatbuffers, gast, google-pasta, grpcio, h5py, "keras>=2.14,<4", ml_dtypes>=0.2,
    numpy<3, opt_einsum, packaging, protobuf>=4.21, setuptools, six, tensorboard>=2.14,
    "tensorflow-estimator>=2.14,<2.15", termcolor, typing_extensions, wrapt]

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

# The rest of them are pure Python, and each is packaged apart.
repackaged_wheels: [tensorflow_estimator, keras_2.14.0, keras_3.10.0, keras_3.12.4, keras_3.16.0]
