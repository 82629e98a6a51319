{% set version = "2.14.1" %}
{% set revision = 0 %}
{% set smoke = environ.get("TFCONDA_SMOKE") == "1" %}

{% set cuda = cuda_compiler_version | string %}
{% set cards = (cuda_capabilities | string).replace(".", "").split(",") | map("int") | unique | sort %}
{% set cudnn_minor = (cudnn | string).split(".")[:2] | join(".") %}
{% set level = (cpu_level | string).partition("-v")[2] or "1" %}
{% set flavour = ("cuda" ~ cuda ~ "_sm" ~ cards | join("_") ~ "_cudnn" ~ cudnn_minor ~ "_v" ~ level).replace(".", "") %}
{% set py = "py" ~ (python | string).split(".")[:2] | join %}
# The solver prefers the highest number, and so the build that covers most cards.
{% set number = 100 * (cards | length) + revision %}

# Each is held to one ABI, so that the build and the output solve to the same.
{% set shared_libraries = [
  "double-conversion 3.4.*",
  "giflib 5.2.*",
  "icu 78.*",
  "jsoncpp 1.9.8.*",
  "libabseil 20230125.*",
  "libcurl 8.*",
  "libgrpc 1.54.3.*",
  "libjpeg-turbo 3.2.*",
  "libpng 1.6.*",
  "libprotobuf 3.21.12.*",
  "libsqlite 3.*",
  "onednn 3.12.* *threadpool*",
  "openssl 3.*",
  "re2 2023.03.02.*",
  "snappy 1.2.*",
  "zlib 1.*",
] %}

# TensorBoard 2.14 imports pkg_resources, which newer setuptools lacks.
{% set python_packages = [
  "absl-py >=1.0.0",
  "astunparse >=1.6.0",
  "python-flatbuffers >=23.5.26",
  "gast >=0.5.3",
  "google-pasta >=0.1.1",
  "grpcio >=1.54,<1.55",
  "h5py >=2.9.0",
  "keras >=2.14.0,<2.15",
  "ml_dtypes ==0.2.0",
  "numpy >=1.23.5,<2",
  "opt_einsum >=2.3.2",
  "packaging",
  "protobuf >=4.21,<4.22",
  "setuptools <81",
  "six >=1.12.0",
  "tensorboard >=2.14,<2.15",
  "termcolor >=1.1.0",
  "typing_extensions >=3.6.6",
  "wrapt >=1.11.0,<1.15",
] %}

# The sources are listed in VERSION/sources.yaml, and build.py takes them from the mirror.
package:
  name: tensorflow-suite
  version: "{{ version }}"

build:
  number: {{ number }}
  script: '"$BUILD_PREFIX/bin/python" -B "$RECIPE_DIR/build.py"{{ " --smoke" if smoke else "" }}'
  script_env:
    - TFCONDA_RELEASE={{ version }}
    - TFCONDA_VARIANT_PYTHON={{ python }}
    - TFCONDA_VARIANT_CUDA_COMPILER_VERSION={{ cuda_compiler_version }}
    - TFCONDA_VARIANT_CUDNN={{ cudnn }}
    - TFCONDA_VARIANT_CUDA_CAPABILITIES={{ cuda_capabilities }}
    - TFCONDA_VARIANT_CPU_LEVEL={{ cpu_level }}
    - TFCONDA_VARIANT_GCC_VERSION={{ gcc_version }}
    - TFCONDA_VARIANT_CLANG_VERSION={{ clang_version }}
{% for name in ("TFCONDA_HOME", "TFCONDA_JOBS", "TFCONDA_REMOTE_CACHE", "XDG_DATA_HOME") if environ.get(name) %}
    - {{ name }}
{% endfor %}

requirements:
  build:
    - {{ stdlib("c") }}
    - bazel 6.*
    - clangxx {{ clang_version }}.*
    - cuda-cuobjdump
    - cuda-nvcc-tools
    - cuda-nvvm-impl
    - cuda-nvvm-tools
    - cuda-version {{ cuda_compiler_version }}.*
    - gxx_impl_linux-64 {{ gcc_version }}.*
    - lld {{ clang_version }}.*
    - patch
    - python >=3.11,<3.12
    - pyyaml
  host:
    - python
    - cudnn
    - cuda-version {{ cuda_compiler_version }}.*
    - cuda-cccl
    - cuda-crt-dev_linux-64
    - cuda-cudart-dev
    - cuda-cupti-dev
    - cuda-driver-dev
    - cuda-nvcc-dev_linux-64
    - cuda-nvml-dev
    - cuda-nvtx-dev
    - cuda-profiler-api
    - libcublas-dev
    - libcufft-dev
    - libcurand-dev
    - libcusolver-dev
    - libcusparse-dev
    - nccl
    - cython
    - dlpack 1.*
    - eigen 5.0.1.*
    - pybind11 2.13.*
    # It has the Sobol direction numbers.
    - scipy
    # The generator of the public API imports TensorFlow, and so its Python packages.
{% for spec in shared_libraries + python_packages %}
    - {{ spec }}
{% endfor %}

outputs:
{% if not smoke %}
  - name: libtensorflow
    build:
      script: cp -a "$SRC_DIR/staged/libtensorflow/." "$PREFIX"
      number: {{ number }}
      string: {{ flavour }}_{{ number }}
      # Run paths are relative from the start, and `tfconda verify` checks where they lead.
      binary_relocation: false
      detect_binary_files_with_prefix: false
      ignore_prefix_files: true
      overlinking_ignore_patterns:
        - "*"
      run_exports:
        - libtensorflow {{ version }}.*
    requirements:
      host:
{% for spec in shared_libraries %}
        - {{ spec }}
{% endfor %}
      run:
        - __glibc >={{ c_stdlib_version }}
        - _x86_64-microarch-level >={{ level }}
        - cuda-version {{ cuda }}.*
        - cuda-cudart
        - cuda-cupti
        # cuDNN 9.10 is the last for capabilities below 7.5.
        - cudnn >={{ cudnn_minor }},<{{ "9.11" if cards[0] < 75 else "10" }}
        - libcublas
        - libcufft
        - libcusolver
        - libcusparse
        - libgcc >={{ gcc_version }}
        - libstdcxx >={{ gcc_version }}
        - nccl
        - onednn * *threadpool*
      run_constrained:
        # A constraint, so that a machine with no driver at all can install it for the CPU.
        - __cuda >={{ cuda.split(".")[0] }}
        - libtensorflow_cc <0a0
        - libtensorflow_framework <0a0
        - tensorflow-base <0a0
    test:
      requires:
        - gxx_impl_linux-64 {{ gcc_version }}.*
        - pkg-config
        - sysroot_linux-64 {{ c_stdlib_version }}.*
      files:
        - tests/native/
      commands:
        - bash tests/native/run.sh
    about:
      home: https://www.tensorflow.org
      license: Apache-2.0 AND BSD-3-Clause AND MIT AND MPL-2.0
      license_file: licenses/
      summary: TensorFlow's C and C++ libraries with CUDA, without XLA

  - name: tensorflow-estimator
    version: "2.14.0"
    build:
      script: cp -a "$SRC_DIR/staged/tensorflow-estimator/." "$SP_DIR"
      noarch: python
      number: {{ revision }}
      string: wheel_{{ revision }}
    requirements:
      host:
        - python >=3.9
      run:
        - python >=3.9
    test:
      commands:
        - python -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('tensorflow_estimator'))"
    about:
      home: https://www.tensorflow.org/guide/estimator
      license: Apache-2.0
      license_file: licenses/tensorflow/LICENSE
      summary: The makers' wheel of tf.estimator, repackaged with no pin on another TensorFlow

  - name: tensorflow-gpu
    build:
      script: cp -a "$SRC_DIR/staged/tensorflow-gpu/." "$PREFIX"
      number: {{ number }}
      string: {{ py }}_{{ flavour }}_{{ number }}
      binary_relocation: false
      detect_binary_files_with_prefix: false
      overlinking_ignore_patterns:
        - "*"
      entry_points:
        - estimator_ckpt_converter = tensorflow_estimator.python.estimator.tools.checkpoint_converter:main
        - import_pb_to_tensorboard = tensorflow.python.tools.import_pb_to_tensorboard:main
        - saved_model_cli = tensorflow.python.tools.saved_model_cli:main
        - tf_upgrade_v2 = tensorflow.tools.compatibility.tf_upgrade_v2_main:main
    requirements:
      host:
        - python
      run:
        - python
        - {{ pin_subpackage("libtensorflow", exact=True) }}
        - _x86_64-microarch-level >={{ level }}
        - tensorflow-estimator 2.14.*
{% for spec in python_packages %}
        - {{ spec }}
{% endfor %}
      run_constrained:
        - __cuda >={{ cuda.split(".")[0] }}
        - tensorflow-base <0a0
    test:
      requires:
        - pip
        - pytest
      files:
        - tests/python/
      commands:
        - pip check
        - pytest -p no:cacheprovider tests/python
    about:
      home: https://www.tensorflow.org
      license: Apache-2.0 AND BSD-3-Clause AND MIT AND MPL-2.0
      license_file: licenses/
      summary: TensorFlow for Python with CUDA, without XLA

  # The name that other packages ask for.
  - name: tensorflow
    build:
      number: {{ number }}
      string: {{ py }}_{{ flavour }}_{{ number }}
    requirements:
      run:
        - {{ pin_subpackage("tensorflow-gpu", exact=True) }}
    test:
      commands:
        - test -s "$PREFIX/share/tfconda/tensorflow-gpu/record.json"
{% else %}
  # Last, because conda-build finds an output's text by its position.
  - name: tfconda-smoke
    build:
      script: cp -a "$SRC_DIR/staged/tfconda-smoke/." "$PREFIX"
    test:
      commands:
        - grep cubin "$PREFIX/share/tfconda/smoke.txt"
{% endif %}

about:
  home: https://www.tensorflow.org
  license: Apache-2.0
  license_file: licenses/tensorflow/LICENSE
  summary: TensorFlow with CUDA, built from source without its compiler stack

extra:
  recipe-maintainers:
    - tfconda
