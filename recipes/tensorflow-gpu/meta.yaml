# describe.py resolves the variant into a plan, and names the build.
{% set described = load_setup_py_data(setup_file="../shared/describe.py", from_recipe_dir=True) %}
{% set plan = described.describe(environ) if described.get("describe") else described %}
# conda-build makes one build for each value of the keys that a recipe names.
{% set keys = [tensorflow_version, python, cuda_compiler_version, cudnn, cuda_capabilities, cpu_level, xla] %}
{% set smoke = environ.get("TFCONDA_SMOKE") == "1" %}

package:
  name: tensorflow-suite
  # conda-smithy's linter runs no file, so it has no plan.
  version: "{{ plan.version or '0' }}"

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
  number: {{ plan.number or 0 }}
  script: PYTHONPATH="$RECIPE_DIR/../shared" "$BUILD_PREFIX/bin/python" -B "$RECIPE_DIR/build.py"{{ " --smoke" if smoke else "" }}
  script_env:
{% for name in ("TFCONDA_HOME", "TFCONDA_JOBS", "TFCONDA_PORT_MINUTES", "TFCONDA_REMOTE_CACHE_FILE", "XDG_DATA_HOME", "BAZEL_SOURCE", "CUDNN_SOURCE", "SITE_CUDA_HOME", "TENSORFLOW_CHANGES") if environ.get(name) %}
    - {{ name }}
{% endfor %}

requirements:
  build:
    - {{ stdlib("c") }}
    - bazel {{ plan.bazel }}
    - clangdev {{ clang_version }}.*  # with llvmdev, for the compile script's clang plugin
    - clangxx {{ clang_version }}.*
    - cuda-cuobjdump
    - cuda-version {{ cuda_compiler_version }}.*
    - git
    - gxx_impl_linux-64 {{ gcc_version }}.*
    - lld {{ clang_version }}.*
    - llvmdev {{ clang_version }}.*
    - patchelf
    - pip
    - pyelftools
    - python >=3.11,<3.12
    - pyyaml
    - setuptools
{% for spec in plan.cuda_build %}
    - {{ spec }}
{% endfor %}
    # With --reuse, also the very compilers and headers that the published objects were made with.
{% for spec in (plan.build or []) + (plan.pins.build if plan.pins else []) %}
    - {{ spec }}
{% endfor %}
  host:
    - cuda-version {{ cuda_compiler_version }}.*
    - cudnn {{ plan.cudnn_host }}
    - cython
    - nccl
    - python
    # conda-build runs describe.py with whichever Python it last installed, so each comes with these two.
    - pyyaml
    - setuptools
{% for spec in plan.cuda_host %}
    - {{ spec }}
{% endfor %}
{% for spec in (plan.host or []) + (plan.pins.host if plan.pins else []) %}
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
      number: {{ plan.number }}
      string: {{ plan.library_string }}
      # Run paths are relative from the start, and `tfconda verify` checks where they lead.
      binary_relocation: false
      detect_binary_files_with_prefix: false
      ignore_prefix_files: true
      overlinking_ignore_patterns:
        - "*"
      run_exports:
        - libtensorflow {{ plan.version }} {{ plan.abi_pattern }}
    requirements:
      host:
{% for spec in plan.shared %}
        - {{ spec }}
{% endfor %}
      run:
        - __glibc >={{ c_stdlib_version }}
        - tfconda-cpu
        - cuda-version {{ plan.cuda_range }}
        - cudnn {{ plan.cudnn_range }}
        - libgcc >={{ gcc_version }}
        - libstdcxx >={{ gcc_version }}
        - nccl
{% for spec in plan.cuda_run %}
        - {{ spec }}
{% endfor %}
{% for spec in plan.plugins %}
        - {{ spec }}
{% endfor %}
      run_constrained:
        # A constraint, so that a machine with no driver at all can install it for the CPU.
        - __cuda >={{ plan.cuda_major }}
        - __cuda_arch {{ plan.gpus }}
        - _x86_64-microarch-level >={{ plan.cpu_level or 1 }}
        - libtensorflow_cc <0a0
        - libtensorflow_framework <0a0
        - tensorflow-base {{ plan.version }} *_sm*
    test:
      requires:
        - cuda-version {{ cuda_compiler_version }}.*  # a later one would be a second copy of NVIDIA's libraries
        - gxx_impl_linux-64 {{ gcc_version }}.*
        - pkg-config
        - sysroot_linux-64 {{ c_stdlib_version }}.*
      files:
        - tests/native/
      commands:
        - bash tests/native/run.sh
    about:
      home: https://www.tensorflow.org
      license: {{ plan.license }}
      license_file: licenses/
      summary: TensorFlow's C and C++ libraries with CUDA

  - name: tensorflow-gpu
    build:
      script: cp -a "$SRC_DIR/staged/tensorflow-gpu/." "$PREFIX"
      number: {{ plan.number }}
      string: {{ plan.string }}
      binary_relocation: false
      detect_binary_files_with_prefix: false
      overlinking_ignore_patterns:
        - "*"
      run_exports:
        - libtensorflow {{ plan.version }} {{ plan.abi_pattern }}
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
        - tfconda-cpu
{% for spec in plan.companions %}
        - {{ spec }}
{% endfor %}
{% for spec in plan.python %}
        - {{ spec }}
{% endfor %}
      run_constrained:
        - __cuda >={{ plan.cuda_major }}
        - __cuda_arch {{ plan.gpus }}
        - _x86_64-microarch-level >={{ plan.cpu_level or 1 }}
        - tensorflow-base {{ plan.version }} *_sm*
    test:
      requires:
        - cuda-version {{ cuda_compiler_version }}.*
        - pip
        - pytest
        - pytest-xdist
        - scipy
      files:
        - tests/python/
      commands:
        - pip check
        - pytest -p no:cacheprovider --numprocesses=auto --dist=loadfile tests/python
    about:
      home: https://www.tensorflow.org
      license: {{ plan.license }}
      license_file: licenses/
      summary: TensorFlow for Python with CUDA

  # The names that other packages ask for.
  - name: tensorflow-base
    build:
      number: {{ plan.number }}
      string: {{ plan.string }}
      run_exports:
        - libtensorflow {{ plan.version }} {{ plan.abi_pattern }}
    requirements:
      run:
        - {{ pin_subpackage("tensorflow-gpu", exact=True) }}

  - name: tensorflow
    build:
      number: {{ plan.number }}
      string: {{ plan.string }}
      run_exports:
        - libtensorflow {{ plan.version }} {{ plan.abi_pattern }}
    requirements:
      run:
        - {{ pin_subpackage("tensorflow-base", exact=True) }}
    test:
      requires:
        - cuda-version {{ cuda_compiler_version }}.*
      commands:
        - test -s "$PREFIX/share/tfconda/tensorflow-gpu/record.json"
{% else %}
  # Last, because conda-build finds an output's text by its position.
  - name: tfconda-smoke
    build:
      script: cp -a "$SRC_DIR/staged/tfconda-smoke/." "$PREFIX"
      string: {{ plan.string }}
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
