# load_setup_py_data is conda-build's way to ask a Python file for values. It runs the file with whichever Python it
# last installed, so each of those comes with setuptools and PyYAML.
{% set described = load_setup_py_data(setup_file="describe.py", from_recipe_dir=True) %}
# conda-smithy's linter runs no file, and still wants a version.
{% set version = tensorflow_version | default(described.newest or "unknown") | string %}
{% set series = version.split(".")[:2] | join(".") %}
{% set release = described.releases[version] %}
{% set revision = release.revision | int %}
{% set python_minor = (python | string).split(".")[:2] | join(".") %}
{% set plan = release.by_python[python_minor] or release.by_python[release.newest_python] %}
{% set smoke = environ.get("TFCONDA_SMOKE") == "1" %}

{% set cuda = cuda_compiler_version | string %}
{% set site_cuda = described.site_cuda and "%s.* %s_*" % (cuda, described.site_cuda) %}
{% set cards = (cuda_capabilities | string).replace(".", "").split(",") | map("int") | unique | sort %}
{% set cudnn_minor = (cudnn | string).split(".")[:2] | join(".") %}
{% set level = (cpu_level | string).partition("-v")[2] or "1" %}
{% set has_xla = (xla | default("true") | string | lower) in ("true", "yes", "on", "1") %}
{% set flavour = ("cuda" ~ cuda ~ "_sm" ~ cards | join("_") ~ "_cudnn" ~ cudnn_minor ~ "_v" ~ level).replace(".", "") %}
{% set flavour = flavour ~ ("_xla" if has_xla else "_noxla") ~ ("_site" if site_cuda else "") ~ ("_patched" if described.changes else "") %}
{% set py = "py" ~ python_minor.replace(".", "") %}
# The solver prefers the highest number, and so the build that covers most cards, and then the one with XLA.
{% set number = 100 * (cards | length) + (50 if has_xla else 0) + revision %}

# Jinja has no hash function, so the variant is folded into the recipe's digest here. Python is in the build string.
{% set recipe_hash = "h" ~ release.digest %}
{% set folded = namespace(value=0) %}
{% for byte in ([recipe_hash, flavour, cudnn, gcc_version, clang_version, c_stdlib_version, described.own_sources.cudnn, described.changes, site_cuda] | join(" ")).encode() %}
{% set folded.value = (folded.value * 16777619 + byte) % 4294967291 %}
{% endfor %}
{% set build_string = "%s_h%08x_%d" % (flavour, folded.value, number) %}

# Machine code runs on the later capabilities of its own major version.
{% set runs_on = [] %}
{% for card in cards %}
{% set _ = runs_on.append(">=%d.%d,<%d" % (card // 10, card % 10, card // 10 + 1)) %}
{% endfor %}

{% set build_python = "python >=3.11,<3.12" %}
{% set licences = "Apache-2.0 AND BSD-3-Clause AND MIT AND MPL-2.0 AND Unicode-3.0" %}

package:
  name: tensorflow-suite
  version: "{{ version }}"

# Upstream's archive of each source that the mirror lacks. build.py takes the others from there, and wheels by name.
{% if plan.downloads %}
source:
{% for download in plan.downloads %}
  - url: {{ download.url }}
    sha256: {{ download.sha256 }}
    fn: {{ download.fn }}
    folder: downloads
{% endfor %}
{% endif %}

build:
  number: {{ number }}
  script: '"$BUILD_PREFIX/bin/python" -B "$RECIPE_DIR/build.py"{{ " --smoke" if smoke else "" }}'
  script_env:
    - TFCONDA_VARIANT_TENSORFLOW_VERSION={{ version }}
    - TFCONDA_VARIANT_PYTHON={{ python }}
    - TFCONDA_VARIANT_CUDA_COMPILER_VERSION={{ cuda_compiler_version }}
    - TFCONDA_VARIANT_CUDNN={{ cudnn }}
    - TFCONDA_VARIANT_CUDA_CAPABILITIES={{ cuda_capabilities }}
    - TFCONDA_VARIANT_CPU_LEVEL={{ cpu_level }}
    - TFCONDA_VARIANT_GCC_VERSION={{ gcc_version }}
    - TFCONDA_VARIANT_CLANG_VERSION={{ clang_version }}
    - TFCONDA_VARIANT_XLA={{ has_xla | lower }}
{% for name in ("TFCONDA_HOME", "TFCONDA_JOBS", "TFCONDA_PORT_MINUTES", "TFCONDA_REMOTE_CACHE_FILE", "XDG_DATA_HOME", "BAZEL_SOURCE", "CUDNN_SOURCE", "SITE_CUDA_HOME", "TENSORFLOW_CHANGES") if environ.get(name) %}
    - {{ name }}
{% endfor %}

requirements:
  build:
    - {{ stdlib("c") }}
    - bazel 6.* {{ "*_%s_*" % described.own_sources.bazel if described.own_sources.bazel else "standalone_*" }}
    - clangxx {{ clang_version }}.*
    - cuda-cuobjdump
{% if site_cuda %}
    - site-cuda-dev {{ site_cuda }}
{% else %}
    - cuda-nvcc-tools
    - cuda-nvvm-impl
    - cuda-nvvm-tools
{% endif %}
    - cuda-version {{ cuda_compiler_version }}.*
    - gxx_impl_linux-64 {{ gcc_version }}.*
    - lld {{ clang_version }}.*
    - patch
    - patchelf
    - pip
    - pyelftools
    - {{ build_python }}
    - pyyaml
    - setuptools
{% if has_xla %}
    - xla-pjrt
{% endif %}
{% for spec in plan.build %}
    - {{ spec }}
{% endfor %}
  host:
    - python
    - cudnn {{ "%s.* *_%s_*" % (cudnn, described.own_sources.cudnn) if described.own_sources.cudnn else "" }}
    - cuda-version {{ cuda_compiler_version }}.*
    - cuda-driver-dev
{% if site_cuda %}
    - site-cuda-dev {{ site_cuda }}
{% else %}
    - cuda-cccl
    - cuda-crt-dev_linux-64
    - cuda-cudart-dev
    - cuda-cupti-dev
    - cuda-nvcc-dev_linux-64
    - cuda-nvml-dev
    - cuda-nvtx-dev
    - cuda-profiler-api
    - libcublas-dev
    - libcufft-dev
    - libcurand-dev
    - libcusolver-dev
    - libcusparse-dev
{% endif %}
    - nccl
    - cython
    - pyyaml
{% for spec in plan.host %}
    - {{ spec }}
{% endfor %}
    # The generator of the public API imports TensorFlow, and so its Python packages.
{% for spec in plan.python %}
    - {{ spec }}
{% endfor %}

outputs:
{% if not smoke %}
  - name: libtensorflow
    build:
      script: cp -a "$SRC_DIR/staged/libtensorflow/." "$PREFIX"
      number: {{ number }}
      string: {{ build_string }}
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
{% for spec in plan.shared %}
        - {{ spec }}
{% endfor %}
      run:
        - __glibc >={{ c_stdlib_version }}
        - _x86_64-microarch-level >={{ level }}
        - cuda-version >={{ cuda }},<{{ cuda.split(".")[0] | int + 1 }}
{% if site_cuda %}
        - site-cuda {{ site_cuda }}
{% else %}
        - cuda-cudart
        - cuda-cupti
        - libcublas
        - libcufft
        - libcusolver
        - libcusparse
{% endif %}
        # cuDNN 9.10 is the last for capabilities below 7.5.
        - cudnn >={{ cudnn_minor }},<{{ "9.11" if cards[0] < 75 else "10" }}
        - libgcc >={{ gcc_version }}
        - libstdcxx >={{ gcc_version }}
        - nccl
{% if has_xla %}
        - xla-pjrt 0.11.*
{% endif %}
      run_constrained:
        # A constraint, so that a machine with no driver at all can install it for the CPU.
        - __cuda >={{ cuda.split(".")[0] }}
        - __cuda_arch {{ runs_on | join("|") }}
        - libtensorflow_cc <0a0
        - libtensorflow_framework <0a0
        - tensorflow-base {{ version }} *_sm*
    test:
      requires:
        - cuda-version {{ cuda }}.*  # a later one would be a second copy of NVIDIA's libraries
        - gxx_impl_linux-64 {{ gcc_version }}.*
        - pkg-config
        - sysroot_linux-64 {{ c_stdlib_version }}.*
      files:
        - tests/native/
      commands:
        - bash tests/native/run.sh
    about:
      home: https://www.tensorflow.org
      license: {{ licences }}
      license_file: licenses/
      summary: TensorFlow's C and C++ libraries with CUDA

  - name: tensorflow-estimator
    version: "{{ plan.wheels.estimator.version }}"
    build:
      script: cp -a "$SRC_DIR/staged/{{ plan.wheels.estimator.source }}/." "$SP_DIR"
      noarch: python
      number: {{ revision }}
      string: wheel_{{ recipe_hash }}_{{ revision }}
    requirements:
      host:
        - {{ build_python }}
        - pyyaml
        - setuptools
      run:
        - python {{ plan.wheels.estimator.python }}
    test:
      commands:
        - python -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('tensorflow_estimator'))"
    about:
      home: https://www.tensorflow.org/guide/estimator
      license: Apache-2.0
      license_file: licenses/tensorflow/LICENSE
      summary: The makers' wheel of tf.estimator, repackaged with no pin on another TensorFlow

  # conda-forge's Keras asks for conda-forge's TensorFlow.
  - name: keras
{% set keras = plan.wheels["keras_" ~ keras_major] %}
    version: "{{ keras.version }}"
    build:
      script: cp -a "$SRC_DIR/staged/{{ keras.source }}/." "$SP_DIR"
      noarch: python
      number: {{ revision }}
      string: wheel_{{ recipe_hash }}_{{ revision }}
    requirements:
      host:
        - {{ build_python }}
        - pyyaml
        - setuptools
      run:
        - python {{ keras.python }}
{% if keras_major == "3" %}
        - absl-py
        - h5py
        - ml_dtypes
        - namex
        - numpy
        - optree
        - packaging
        - rich
{% endif %}
    about:
      home: https://keras.io
      license: Apache-2.0
      license_file: licenses/tensorflow/LICENSE
      summary: The makers' wheel of Keras, repackaged with no pin on another TensorFlow

  - name: tensorflow-gpu
    build:
      script: cp -a "$SRC_DIR/staged/tensorflow-gpu/." "$PREFIX"
      number: {{ number }}
      string: {{ py }}_{{ build_string }}
      binary_relocation: false
      detect_binary_files_with_prefix: false
      overlinking_ignore_patterns:
        - "*"
      entry_points:
{% for script in plan.scripts %}
        - {{ script }}
{% endfor %}
    requirements:
      host:
        - python
        - pyyaml
        - setuptools
      run:
        - python
        - {{ pin_subpackage("libtensorflow", exact=True) }}
        - _x86_64-microarch-level >={{ level }}
        # An environment with upstream's Keras 2 keeps it, on the Pythons where that works.
        - keras {{ series ~ ".*" if py in ("py39", "py310", "py311") else plan.wheels.keras_2.version }}|>=3.10,<4
        - tensorboard >={{ series }}
        - tensorflow-estimator {{ series }}.*
{% for spec in plan.python %}
        - {{ spec }}
{% endfor %}
      run_constrained:
        - __cuda >={{ cuda.split(".")[0] }}
        - __cuda_arch {{ runs_on | join("|") }}
        - tensorflow-base {{ version }} *_sm*
    test:
      requires:
        - cuda-version {{ cuda }}.*
        - pip
        - pytest
        - scipy
      files:
        - tests/python/
      commands:
        - pip check
        - pytest -p no:cacheprovider tests/python
    about:
      home: https://www.tensorflow.org
      license: {{ licences }}
      license_file: licenses/
      summary: TensorFlow for Python with CUDA

  # The names that other packages ask for.
  - name: tensorflow-base
    build:
      number: {{ number }}
      string: {{ py }}_{{ build_string }}
    requirements:
      run:
        - {{ pin_subpackage("tensorflow-gpu", exact=True) }}

  - name: tensorflow
    build:
      number: {{ number }}
      string: {{ py }}_{{ build_string }}
    requirements:
      run:
        - {{ pin_subpackage("tensorflow-base", exact=True) }}
    test:
      requires:
        - cuda-version {{ cuda }}.*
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
  summary: TensorFlow with CUDA, built from source

extra:
  recipe-maintainers:
    - tfconda
