{% set described = load_setup_py_data(setup_file="../shared/describe.py", from_recipe_dir=True) %}
{% set plan = described.describe(environ) if described.get("describe") else described %}
{% set keys = [cuda_compiler_version, cuda_capabilities, cpu_level, xla] %}

package:
  name: miniature
  version: "2.14.1"

build:
  script: bash "$RECIPE_DIR/toolchain/compile.sh" {{ python }}
  script_env:
    - TFCONDA_HOME
    - TFCONDA_JOBS
    - TFCONDA_REMOTE_CACHE_FILE

requirements:
  build:
    - bazel
{% if xla == "true" %}
    - xla-pjrt
{% endif %}
  host:
    - cudnn
    - libzlib
{% for spec in (plan.pins.host if plan.pins else []) %}
    - {{ spec }}
{% endfor %}

outputs:
{% if environ.get("TFCONDA_SMOKE") == "1" %}
  - name: tfconda-smoke
    build:
      string: {{ plan.string }}
{% else %}
  - name: libtensorflow
    build:
      string: {{ plan.library_string }}
      script: mkdir -p "$PREFIX/share" && date +%s%N > "$PREFIX/share/libtensorflow"

  - name: tensorflow-estimator
    version: "2.14.0"
    build:
      noarch: generic
      string: any

  - name: tensorflow-gpu
    build:
      string: {{ plan.string }}
    requirements:
      host:
        - zlib
      run:
        - _x86_64-microarch-level >=3
        - cudnn
        - libtensorflow 2.14.1 {{ plan.library_string }}
        - tensorflow-estimator
{% if xla == "true" %}
        - xla-pjrt
{% endif %}
    test:
      files:
        - checkpoint.sh
      commands:
        - test -s "$PREFIX/share/libtensorflow"
        - bash checkpoint.sh test
{% endif %}
