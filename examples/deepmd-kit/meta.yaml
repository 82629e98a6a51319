# DeePMD-kit's TensorFlow ops, compiled from its source distribution against our package. To adapt this to another
# project, change the two requirements files, the Python packages below, and the variables of its build.
package:
  name: deepmd-kit
  version: "3.2.0"

build:
  number: 0
  script:
    # pip fetches the source by name and checks its hash. conda-build turns its index off, and its isolation too.
    - unset PIP_NO_INDEX
    # What only the build needs stays out of the package.
    - python -m pip install --target helpers --requirement "$RECIPE_DIR/build-requirements.txt"
    - export PYTHONPATH=$PWD/helpers DP_ENABLE_PYTORCH=0 CMAKE_BUILD_PARALLEL_LEVEL=$CPU_COUNT
    - python -m pip install -v --no-binary=deepmd-kit --no-cache-dir --requirement "$RECIPE_DIR/requirements.txt"
    - cp "$SP_DIR"/deepmd_kit-*.dist-info/licenses/LICENSE .
  # The ops link to libraries in TensorFlow's own folder, which Python has loaded before them.
  missing_dso_whitelist:
    - "*/libtensorflow_framework.so.2"

requirements:
  build:
    - {{ compiler("c") }}
    - {{ compiler("cxx") }}
    - {{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - dependency-groups
    - pip
    - python
    - scikit-build-core >=1
    - setuptools-scm
    # It exports a pin on its ABI, so the solver gives these ops only a TensorFlow that they can load into.
    - tensorflow-gpu
  run:
    - array-api-compat
    - dargs
    - einops
    - mendeleev
    - msgpack-python
    - python
    - python-lmdb
    - pyyaml
    - scipy
    - tensorflow-gpu
    - wcmatch

test:
  files:
    - train_a_potential.py
  commands:
    - python train_a_potential.py

about:
  home: https://github.com/deepmodeling/deepmd-kit
  license: LGPL-3.0-or-later
  license_file: LICENSE
  summary: Deep potentials for molecular dynamics, with TensorFlow ops for the CPU

extra:
  recipe-maintainers:
    - tfconda
