{% set number = 1 %}
{% set cuda_major = (cuda_compiler_version | string).split(".")[0] %}

# load_setup_py_data is conda-build's way to ask a Python file for values.
{% set digests = load_setup_py_data(setup_file="../fingerprint.py", from_recipe_dir=True) %}

package:
  name: xla-pjrt
  version: "0.11.2"

build:
  number: {{ number }}
  string: cuda{{ cuda_major }}{{ "_site" if digests.site_cuda else "" }}_h{{ digests.recipes["xla-pjrt"] }}_{{ number }}
  script: CUDA_MAJOR={{ cuda_major }} PYTHONPATH="$RECIPE_DIR/../tensorflow-gpu" python -B "$RECIPE_DIR/build.py"
  script_env:
{% for name in ("TFCONDA_HOME", "XDG_DATA_HOME") if environ.get(name) %}
    - {{ name }}
{% endfor %}
  # The plugins stay byte for byte upstream's. TensorFlow loads CUDA's libraries before they ask for them.
  binary_relocation: false
  detect_binary_files_with_prefix: false
  ignore_prefix_files: true
  missing_dso_whitelist:
    - "*"

requirements:
  build:
    - pip
    - python >=3.11,<3.12
    - pyyaml
    - setuptools
  # Without a host section, the package would depend on the Python that unpacks it.
  host:
    - libgcc
    - libstdcxx
  run:
    - __glibc >=2.27
    - cuda-version {{ cuda_major }}.*
    # The GPU plugin runs ptxas and reads libdevice.
{% if digests.site_cuda %}
    - site-cuda
{% else %}
    - cuda-nvcc-tools
    - cuda-nvvm-tools
{% endif %}
    - libgcc
    - libstdcxx

test:
  requires:
    - cuda-version {{ cuda_compiler_version }}.*
    - python 3.13.*  # another than the build's, and the reference variant's own
  files:
    - test_plugins.py
  commands:
    - python test_plugins.py "$PREFIX"
    - test -x "$PREFIX/bin/ptxas"
    - test -s "$PREFIX/nvvm/libdevice/libdevice.10.bc"

about:
  home: https://openxla.org
  license: Apache-2.0 AND Apache-2.0 WITH LLVM-exception
  license_file:
    - LICENSE
    - NOTICE
  summary: OpenXLA's compilers for the CPU and for NVIDIA's GPUs, as upstream's PJRT plugins

extra:
  recipe-maintainers:
    - tfconda
