# The port of this release, whose version is the folder's name. docs/maintaining.md says how to change it.
#
# A row of sources, libraries, removed, code_generators, patches or requirements may have `when`: variant keys, each
# with a value or ranges such as "3.10-3.11, 3.13-". A variant that does not meet it goes without the row.

# The last digits of the build number. Raise it to build again with conda-forge's newer libraries, and so that
# solvers prefer the new build to one that is installed.
revision: 2

# The limits of stock TensorFlow do not bind the port. conda_build_config.yaml has what is built by default.
supports: {python: 3.10-3.14, cuda: 12-13, cudnn: 9}
runs_with: NumPy 1.26 or 2.x and Keras 3 or 2, and pins no protobuf, gRPC or Abseil

license: Apache-2.0 AND BSD-3-Clause AND MIT AND MPL-2.0 AND Unicode-3.0
bazel: 6.*

# Every archive. docs/sources.md describes `version`, `license` and `origins`.
#   folders: where it is unpacked
#   licence_files: in the first folder, if its code ends up inside our files
#   patches_from_tensorflow: folder -> a patch that TensorFlow's tree holds for it
sources:
  tensorflow:
    version: "2.14.1"
    license: Apache-2.0
    folders: [tensorflow]
    licence_files: "LICENSE"
    origins:
      - debian: tensorflow
        suites: [forky, sid, trixie]
        file: tensorflow_2.14.1+dfsg.orig.tar.xz
        sha256: 9dfff0627def4e999f66a80d0fb57fd0651d12d525dcd67d6c24f1e9bca72b93
        size: 55936404
      - url: https://github.com/tensorflow/tensorflow/archive/refs/tags/v2.14.1.tar.gz
        file: tensorflow-2.14.1.tar.gz
        sha256: 6b31ed347ed7a03c45b906aa41628ac91c3db7c84cb816971400d470e58ba494

  bazel_skylib:
    version: "1.0.3"
    license: Apache-2.0
    folders: [repositories/bazel_skylib]
    origins:
      - debian: bazel-skylib
        suites: [trixie, bookworm]
        file: bazel-skylib_1.0.3.orig.tar.xz
        sha256: b22f0f38d9a1ac565fce8a43df3d284f6b8e5e8775bda54b5cb687bed46b6ea4
        size: 67428
      - url: https://github.com/bazelbuild/bazel-skylib/releases/download/1.0.3/bazel-skylib-1.0.3.tar.gz
        file: bazel-skylib-1.0.3.tar.gz
        sha256: 1c531376ac7e5a180e0237938a2536de0c54d93f5c278634818e0efc952dd56c

  rules_cc:
    version: "0.0.4"
    license: Apache-2.0
    folders: [repositories/rules_cc]
    origins:
      - debian: bazel-rules-cc
        suites: [trixie, bookworm]
        file: bazel-rules-cc_0.0.4.orig.tar.xz
        sha256: b147e1d69afb30b36616a9c7cf6c661b48e01d79581f36927eb39e04ffc572ff
        size: 98836
      - url: https://github.com/bazelbuild/rules_cc/releases/download/0.0.4/rules_cc-0.0.4.tar.gz
        file: rules_cc-0.0.4.tar.gz
        sha256: af6cc82d87db94585bceeda2561cb8a9d55ad435318ccb4ddfee18a43580fb5d

  rules_java:
    version: "4.0.0"
    license: Apache-2.0
    folders: [repositories/rules_java]
    origins:
      - debian: bazel-rules-java
        suites: [trixie, bookworm]
        file: bazel-rules-java_4.0.0.orig.tar.xz
        sha256: dcb49111bead562cc76418ccb598ecbb367d6b9d35be8808aa7fa354e9751fb5
        size: 7824
      - url: https://github.com/bazelbuild/rules_java/releases/download/4.0.0/rules_java-4.0.0.tar.gz
        file: rules_java-4.0.0.tar.gz
        sha256: 34b41ec683e67253043ab1a3d1e8b7c61e4e8edefbcad485381328c934d072fe

  farmhash:
    version: "0d859a8"
    license: MIT
    folders: [repositories/farmhash_archive, repositories/farmhash_gpu_archive]
    licence_files: "COPYING"
    patches_from_tensorflow: {repositories/farmhash_gpu_archive: third_party/farmhash/farmhash_support_cuda.patch}
    origins:
      - debian: farmhash
        suites: [trixie]
        file: farmhash_0~git20190513.0d859a8.orig.tar.xz
        sha256: e2fc97337d22a598d1b35697c20a9a9c638abccff2793e2cab12d01eec5bc496
        size: 297756
      - url: https://github.com/google/farmhash/archive/0d859a811870d10f53a594927d0d0b97573ad06d.tar.gz
        file: farmhash-0d859a8.tar.gz
        sha256: 18392cf0736e1d62ecbb8d695c31496b6507859e8c75541d7ad0ba092dc52115

  gemmlowp:
    version: "e844ffd"
    license: Apache-2.0
    folders: [repositories/gemmlowp]
    licence_files: "LICENSE"
    origins:
      - debian: gemmlowp
        suites: [trixie, bookworm]
        file: gemmlowp_0.0~git20211220.e844ffd.orig.tar.xz
        sha256: b43ad962deaa41ba6727888a48ecf4dad181a70fcdd82505d9dbdcc8388a98e7
        size: 544168
      - url: https://github.com/google/gemmlowp/archive/e844ffd17118c1e17d94e1ba4354c075a4577b88.zip
        file: gemmlowp-e844ffd.zip
        sha256: 522b7a82d920ebd0c4408a5365866a40b81d1c0d60b2369011d315cca03c6476

  highwayhash:
    version: "9490b14"
    license: Apache-2.0
    folders: [repositories/highwayhash]
    licence_files: "LICENSE"
    origins:
      - debian: highwayhash
        suites: [trixie]
        file: highwayhash_0~git20200803.9490b14.orig.tar.xz
        sha256: 00e76b3387fdb2941301fb1883b8f3d9f0f6cd74be2e3a3776f8dcfbb4564615
        size: 133600
      # Another commit, the one that TensorFlow pins: we found no recorded hash for upstream's archive of 9490b14.
      - url: https://github.com/google/highwayhash/archive/c13d28517a4db259d738ea4886b1f00352a3cc33.tar.gz
        version: "c13d285"
        file: highwayhash-c13d285.tar.gz
        sha256: c0e2b9931fbcce3bfbcd7999c3c114f404ac0f8b89775a5bbccbcaa501868e58

  nsync:
    version: "1.29.2"
    license: Apache-2.0
    folders: [repositories/nsync]
    licence_files: "LICENSE"
    origins:
      - debian: nsync
        suites: [trixie]
        file: nsync_1.29.2.orig.tar.gz
        sha256: 1d63e967973733d2c97e841e3c05fac4d3fa299f01d14c86f2695594c7a4a2ec
        size: 157190
      - url: https://github.com/google/nsync/archive/refs/tags/1.29.2.tar.gz
        file: nsync-1.29.2.tar.gz
        sha256: 1d63e967973733d2c97e841e3c05fac4d3fa299f01d14c86f2695594c7a4a2ec

  # Only the wheel's headers are used, so its Python version does not matter.
  cudnn_frontend:
    version: "1.16.0"
    license: MIT
    folders: [repositories/cudnn_frontend_archive]
    licence_files: "*.dist-info/**/LICENSE*"
    origins:
      - pip: nvidia-cudnn-frontend==1.16.0
        file: nvidia_cudnn_frontend-1.16.0-cp311-cp311-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl
        sha256: 5c4a8fc573d85a86e08b15d9bf37f729e2487298781867a492a59cde6ac295e2
        size: 1952630

# One row for each conda package that is compiled against. NVIDIA's toolkit is in shared/tfkit/cuda_parts.py.
#   version: meta.yaml asks for it. A row with none is of a package that meta.yaml names itself.
#   use: shared    its ABI lasts for years, so it stays a dependency
#        private   libtensorflow holds its own copy, so an environment may have any version of it
#        inlined   only its headers or data end up in our files, and bring its licence along
#        provided  only its interface is used
#        plugin    the same, and libtensorflow loads it, so it stays a dependency
#   files: its libraries. Each of ours links only those that it uses.
#   package: the one that holds them, if another
#   in_build_environment: as the private ones and plugins are, since Python's packages could not live beside it
#   repository: the name by which TensorFlow's BUILD files know it
#   headers: pattern in that environment -> folder of the repository that the matches appear in
#   defines, deps: as in cc_library
libraries:
  c-ares: {version: 1.*, use: shared}
  libcurl: {version: 8.*, use: shared, files: libcurl.so, repository: curl, headers: {include/curl: .}}
  libjpeg-turbo:
    version: 3.*
    use: shared
    files: libjpeg.so
    repository: libjpeg_turbo
    headers: {"include/j[cemp]*.h": .}
  libpng:
    version: 1.6.*
    use: shared
    files: libpng.so
    repository: png
    headers: {include/png*.h: .}
    deps: ["@zlib//:conda_headers"]
  libsqlite: {version: 3.*, use: shared, files: libsqlite3.so, repository: org_sqlite, headers: {include/sqlite3*.h: .}}
  zlib:
    version: 1.*
    use: shared
    package: libzlib
    files: libz.so
    repository: zlib
    headers: {include/zlib.h: ., include/zconf.h: .}
  libwebp-base:
    version: 1.*
    use: shared
    files: libwebp.so libwebpdemux.so
    repository: libwebp
    headers: {include/webp: .}
  openssl: {version: 3.*, use: shared, files: libcrypto.so, repository: boringssl, headers: {include/openssl: .}}

  double-conversion:
    version: 3.4.*
    use: private
    files: libdouble-conversion.so
    repository: double_conversion
    headers: {include/double-conversion: .}
  giflib: {version: 5.2.*, use: private, files: libgif.so, repository: gif, headers: {include/gif_lib.h: .}}
  icu: {version: 78.*, use: private, files: libicudata.so libicuuc.so, repository: icu, headers: {include/unicode: .}}
  jsoncpp: {version: 1.9.8.*, use: private, files: libjsoncpp.so, repository: jsoncpp_git, headers: {include/json: .}}
  libabseil:
    version: 20230125.*
    use: private
    files: libabsl_*.so
    repository: com_google_absl
    headers: {include/absl: .}
  libgrpc:
    version: 1.54.3.*
    use: private
    files: libaddress_sorting.so libgpr.so libgrpc.so libgrpc++.so libupb.so
    repository: com_github_grpc_grpc
    headers: {include/grpc*: .}
    deps: ["@com_google_absl//:conda_headers", "@com_google_protobuf//:conda_headers"]
  libprotobuf:
    version: 3.21.12.*
    use: private
    files: libprotobuf.so
    repository: com_google_protobuf
    headers: {include/google: .}
  onednn:
    version: 3.12.* *threadpool*
    use: private
    files: libdnnl.so
    repository: onednn
    headers: {include/dnnl*: ., include/oneapi: .}
  re2:
    version: 2023.03.02.*
    use: private
    files: libre2.so
    repository: com_googlesource_code_re2
    headers: {include/re2: .}
  snappy: {version: 1.2.*, use: private, files: libsnappy.so, repository: snappy, headers: {include/snappy*.h: .}}

  cccl: {use: inlined}
  cuda-cccl_linux-64: {use: inlined}
  site-cuda-dev: {use: inlined}
  dlpack: {version: 1.*, use: inlined, repository: dlpack, headers: {include/dlpack: include}}
  eigen:
    version: 5.0.1.*
    use: inlined
    repository: eigen_archive
    headers: {include/eigen3/*: .}
    defines: [EIGEN_MAX_ALIGN_BYTES=64, EIGEN_USE_AVX512_GEMM_KERNELS=0]
  ml_dtypes:
    version: 0.2.0.*
    use: inlined
    in_build_environment: true
    repository: ml_dtypes
    headers: {"lib/python3.??/site-packages/ml_dtypes/include": .}
    deps: ["@org_tensorflow//third_party/eigen3"]
  pybind11:
    version: 2.13.*
    use: inlined
    repository: pybind11
    headers: {include/pybind11: .}
    deps: ["@local_config_python//:conda_headers"]
  # It has the Sobol direction numbers.
  scipy: {version: ">=1.7", use: inlined}

  nccl:
    use: provided
    repository: local_config_nccl
    headers: {include/nccl.h: third_party/nccl}
    deps: ["@local_config_cuda//cuda:cuda_headers"]
  # What is compiled against NumPy 2 also runs on NumPy 1.
  numpy:
    version: 2.*
    use: provided
    repository: pypi_numpy
    headers: {"lib/python{python}/site-packages/numpy/_core/include/numpy": .}
  xla-pjrt:
    version: 0.11.*
    use: plugin
    when: {xla: "true"}
    repository: pjrt
    headers: {include/pjrt_c_api.h: .}
  python: {use: provided, repository: local_config_python, headers: {"include/python{python}/*": .}}

# One row for each part of TensorFlow that the package goes without.
#   packages: Bazel packages, with all beneath them, whose targets become empty libraries. A BUILD file at the same
#     place in overlay/ keeps the few targets that are still needed.
#   modules: those that the rest imports. Each becomes a stub that names the part when it is used.
removed:
  XLA outside tf.function:
    packages:
      - tensorflow/compiler
      - tensorflow/core/common_runtime/next_pluggable_device
      - tensorflow/c/experimental/next_pluggable_device
    modules:
      - tensorflow.compiler.jit.ops.xla_ops
      - tensorflow.python._pywrap_tfcompile
  MLIR:
    packages:
      - tensorflow/core/function/runtime_client
      - tensorflow/core/ir
      - tensorflow/core/kernels/mlir_generated
      - tensorflow/core/transforms
    modules:
      - tensorflow.python.pywrap_mlir
  DTensor:
    packages: [tensorflow/dtensor]
    modules:
      - tensorflow.dtensor.python.gen_dtensor_ops
      - tensorflow.python._pywrap_dtensor_device
  TensorFlow Lite:
    packages: [tensorflow/lite]
    modules:
      - tensorflow.lite.experimental.microfrontend.python.ops.audio_microfrontend_op
      - tensorflow.lite.python.analyzer_wrapper._pywrap_analyzer_wrapper
      - tensorflow.lite.python.conversion_metadata_schema_py_generated
      - tensorflow.lite.python.metrics._pywrap_tensorflow_lite_metrics_wrapper
      - tensorflow.lite.python.optimize._pywrap_tensorflow_lite_calibration_wrapper
      - tensorflow.lite.python.schema_py_generated
      - tensorflow.python._pywrap_toco_api
  TensorRT:
    modules:
      - tensorflow.compiler.tf2tensorrt._pywrap_py_utils
      - tensorflow.compiler.tf2tensorrt.ops.gen_trt_ops
  TFRT:
    packages: [tensorflow/core/runtime_fallback, tensorflow/core/tfrt]
  TPU:
    packages: [tensorflow/core/tpu, tensorflow/compiler/xla/stream_executor/tpu]
  What our CUDA stubs and conda's ICU replace:
    packages: [tensorflow/tsl/cuda, third_party/icu/data]

# Exceptions to `removed`: the package alone, or with all beneath it.
kept_packages:
  tensorflow/compiler/xla: alone
  tensorflow/compiler/xla/backends/profiler/gpu: alone
  tensorflow/compiler/xla/backends/profiler/cpu: alone
  tensorflow/compiler/xla/python/profiler/internal: alone
  tensorflow/compiler/xla/stream_executor: all

# The port has its own WORKSPACE and settings, so a user's change to one of these is refused.
unread_files:
  [.bazelrc, configure.py, tensorflow/workspace0.bzl, tensorflow/workspace1.bzl, tensorflow/workspace2.bzl,
   tensorflow/workspace3.bzl]

# Repositories that bring their own BUILD files. Any other that TensorFlow names is made of
# repositories/NAME, its row of `libraries`, and empty libraries for the rest.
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

# git applies them in this order.
patches:
  port/build/no-git-checkout.patch: {}
  port/cuda/capabilities.patch: {}
  port/cuda/plain-comparisons.patch: {}
  port/cuda/quiet-start.patch: {}
  port/cuda-13/aligned-sparse-transpose.patch: {}
  port/cuda-13/clock-rates.patch: {}
  port/cuda-13/cub-3.patch: {}
  port/cuda-13/profile-twice.patch: {}
  port/cuda-13/where-iterator.patch: {}
  port/cudnn-9/libraries.patch: {}
  port/cudnn-9/rnn.patch: {}
  port/eigen-5/complex-functions.patch: {}
  port/eigen-5/complex-sign.patch: {}
  port/eigen-5/double-erf.patch: {}
  port/eigen-5/integer-division.patch: {}
  port/eigen-5/no-throw.patch: {}
  port/eigen-5/read-only-tensor-refs.patch: {}
  port/eigen-5/rounding-traits.patch: {}
  port/libraries/keras-3.patch: {}
  port/libraries/libstdcxx-13.patch: {}
  port/libraries/no-distutils.patch: {}
  port/libraries/no-pybind11-casters.patch: {}
  port/libraries/protobuf-7.patch: {}
  port/libraries/re2-2023-03.patch: {}
  port/libraries/wrapt.patch: {}
  port/libraries/onednn-3-12.patch: {}
  port/no-compiler-stack/approximate-top-k.patch: {}
  port/no-compiler-stack/compiler-ir.patch: {}
  port/no-compiler-stack/dynamic-slices.patch: {}
  port/no-compiler-stack/grappler.patch: {}
  port/no-compiler-stack/jit-compile.patch: {}
  port/no-compiler-stack/missing-kernels.patch: {}
  port/no-compiler-stack/no-ptxas.patch: {}
  port/no-compiler-stack/pluggable-device.patch: {}
  port/no-compiler-stack/profiler.patch: {}
  port/no-compiler-stack/tensorrt.patch: {}
  port/no-compiler-stack/tpu-op-definitions.patch: {}
  port/no-compiler-stack/tpu.patch: {}
  port/numpy/c-api.patch: {}
  port/numpy/python-api.patch: {}
  port/python/autograph-syntax.patch: {}
  port/python/c-api.patch: {}
  port/python/standard-library.patch: {}
  port/xla/bridge-without-compiler.patch: {}
  port/xla/loops-that-fall-back.patch: {}
  port/xla/host-integers.patch: {}
  port/xla/kernels-without-mlir.patch: {}
  port/xla/seeds.patch: {}
  port/xla/shared-memory.patch: {}
  port/xla/where-the-bridge-is.patch: {}
  upstream-bugs/convolutions-on-the-cpu.patch: {}
  upstream-bugs/cudnn-rnn-aborts.patch: {}
  upstream-bugs/cudnn-unwritten-memory.patch: {}
  upstream-bugs/default-3d-format.patch: {}
  upstream-bugs/elementwise-precision.patch: {}
  upstream-bugs/empty-batches.patch: {}
  upstream-bugs/extremes-of-nan.patch: {}
  upstream-bugs/pointwise-conv-depth.patch: {}
  upstream-bugs/reductions-of-infinities.patch: {}
  upstream-bugs/skipped-indices.patch: {}
  upstream-bugs/sparse-slice-size.patch: {}
  upstream-bugs/special-functions.patch: {}
  upstream-bugs/sums-in-16-bits.patch: {}
  upstream-bugs/onednn-convolutions.patch: {}
  upstream-bugs/lost-nans-on-the-cpu.patch: {}
  upstream-bugs/sparse-segment-gradients.patch: {}
  compile-time/argmax-in-three-dimensions.patch: {}
  compile-time/einsum-shares-matmul.patch: {}
  compile-time/link-in-layers.patch: {}
  compile-time/matmul-in-three-files.patch: {}
  compile-time/merge-gpu-sources.patch: {}
  compile-time/one-broadcast-for-all-ranks.patch: {}
  compile-time/one-strided-copy.patch: {}
  compile-time/scatter-nd-by-rows.patch: {}
  compile-time/segment-kernels-once.patch: {}
  compile-time/select-by-width.patch: {}
  compile-time/where-selects-once.patch: {}
  run-time/pointwise-convolution.patch: {}
  run-time/tensor-float-32.patch: {}
  run-time/tiled-filter-transpose.patch: {}
  run-time/warm-autotuning.patch: {}
  run-time/pinned-batches.patch: {}
  run-time/eager-copies-in-order.patch: {}
  run-time/cheaper-calls.patch: {}
  run-time/per-channel.patch: {}
  run-time/column-reductions.patch: {}
  run-time/small-recurrent-layers.patch: {}
  upstream-bugs/long-sums-in-16-bits.patch: {}
  api/bad-indices-policy.patch: {}
  api/dataset-option-fields.patch: {}
  api/dataset-options.patch: {}
  api/foreign-op-libraries.patch: {}
  api/function-types.patch: {}
  api/newer-dtypes-in-python.patch: {}
  api/newer-dtypes.patch: {}
  api/op-attributes.patch: {}
  api/op-definitions.patch: {}
  api/python-datasets.patch: {}
  api/python-names.patch: {}
  api/python-op-parameters.patch: {}
  api/python-saving.patch: {}
  api/sub-byte-casts.patch: {}
  port/xla/automatic-clustering.patch: {}
  port/xla/call-module.patch: {}
  port/xla/dynamic-dimensions.patch: {}
  upstream-bugs/endless-sampling.patch: {}
  upstream-bugs/extremes-of-monotonic.patch: {}
  upstream-bugs/formulas-in-python.patch: {}
  upstream-bugs/gradients-at-zero.patch: {}
  upstream-bugs/gradients-of-moves.patch: {}
  upstream-bugs/grappler-arithmetic.patch: {}
  upstream-bugs/huge-shuffle-buffer.patch: {}
  upstream-bugs/long-ffts.patch: {}
  upstream-bugs/negative-transpose-axes.patch: {}
  upstream-bugs/numpy-functions.patch: {}
  upstream-bugs/onednn-arguments.patch: {}
  upstream-bugs/onednn-cache-keys.patch: {}
  upstream-bugs/sorting-nans.patch: {}
  upstream-bugs/strides-past-the-window.patch: {}
  upstream-bugs/unchecked-arguments.patch: {}
  upstream-bugs/unwritten-outputs.patch: {}
  upstream-bugs/wide-ranges.patch: {}
  api/litert-converter.patch: {}
  upstream-bugs/retracing-with-more-arguments.patch: {}
  upstream-bugs/missing-gradients.patch: {}
  upstream-bugs/slices-past-the-end.patch: {}
  upstream-bugs/batch-norm-across-devices.patch: {}
  upstream-bugs/central-crop.patch: {}
  upstream-bugs/compiled-results.patch: {}
  upstream-bugs/aborts-on-the-gpu.patch: {}
  upstream-bugs/unsound-fusions.patch: {}
  upstream-bugs/unstable-formulas.patch: {}
  upstream-bugs/max-pool-3d-ties.patch: {}
  upstream-bugs/unchecked-on-the-gpu.patch: {}
  upstream-bugs/unwritten-on-the-gpu.patch: {}
  upstream-bugs/scattered-nans.patch: {}
  upstream-bugs/empty-results.patch: {}
  upstream-bugs/negative-sizes.patch: {}
  upstream-bugs/parallel-stack.patch: {}
  upstream-bugs/compiled-linear-algebra.patch: {}
  run-time/shared-matrix-gradient.patch: {}
  run-time/cheaper-tracing.patch: {}
  port/build/cpu-level.patch: {}
  port/eigen-5/exact-reciprocals.patch: {}
  upstream-bugs/reading-in-two-threads.patch: {}
  upstream-bugs/k-means-sampling.patch: {}
  port/xla/integer-operands.patch: {}
  upstream-bugs/empty-inputs.patch: {}
  upstream-bugs/overlapping-crops.patch: {}
  upstream-bugs/lost-digits.patch: {}
  upstream-bugs/gradient-of-warps.patch: {}
  upstream-bugs/compiled-selections.patch: {}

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
  - [google/protobuf/wire_format.h, google/protobuf/reflection_ops.h, google/protobuf/extension_set.h]

# How many C++ files may share a translation unit; the first prefix of a file's path decides.
group_sizes:
  # The generators link these one at a time.
  tensorflow/core/ops/: 1
  tensorflow/compiler/tf2xla/ops/: 1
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
  # These keep an action, which has twice as many files, within a minute and a half.
  tensorflow/core/kernels/mkl/: 2
  tensorflow/core/kernels/reduction_ops_: 2
  tensorflow/core/kernels/cwise_op: 5
  tensorflow/core/kernels/data/: 12
  tensorflow/core/kernels/linalg/: 4
  tensorflow/core/kernels/: 5
  tensorflow/compiler/xla/hlo/evaluator/: 4
  "": 16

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

  # By conda's names.
  #   pip: what pip is told, if that is not the same name and version
  #   wheel: what the wheel asks for, if that differs again
  #   companion: a project that `import tensorflow` can do without, and so the build too
  requirements:
    absl-py: {version: ">=1.0.0"}
    astunparse: {version: ">=1.6.0"}
    python-flatbuffers: {version: ">=23.5.26", pip: "flatbuffers>=23.5.26"}
    gast: {version: ">=0.5.3"}
    google-pasta: {version: ">=0.1.1"}
    grpcio: {version: ">=1.54"}
    h5py: {version: ">=2.9.0"}
    ml_dtypes: {version: ">=0.5.0"}
    numpy: {version: ">=1.23.5,<3"}
    opt_einsum: {version: ">=2.3.2"}
    packaging: {}
    protobuf: {version: ">=4.21"}
    requests: {}
    setuptools: {}
    six: {version: ">=1.12.0"}
    termcolor: {version: ">=1.1.0"}
    typing_extensions: {version: ">=3.6.6"}
    wrapt: {version: ">=1.11.0"}
    # Our patched Keras 2, or a Keras 3 with the fixes that docs/advisories.md lists.
    keras:
      version: "2.14.0.2|>=3.12.4,<3.13|>=3.15.1,<4"
      pip: "keras>=2.14,<4"
      wheel: "keras>=3.12.4,!=3.13.*,!=3.14.*,!=3.15.0,<4"
      companion: true
    tensorboard: {version: ">=2.14", companion: true}
    tensorflow-estimator: {version: ">=2.14,<2.15", companion: true}
  scripts:
    estimator_ckpt_converter: tensorflow_estimator.python.estimator.tools.checkpoint_converter:main
    import_pb_to_tensorboard: tensorflow.python.tools.import_pb_to_tensorboard:main
    saved_model_cli: tensorflow.python.tools.saved_model_cli:main
    tf_upgrade_v2: tensorflow.tools.compatibility.tf_upgrade_v2_main:main
