# One package for each row of wheels.yaml. tests/installed/test_libraries.py runs them on a finished build.
{% set number = 0 %}
# describe.py reads the table, and names each build.
{% set described = load_setup_py_data(setup_file="../shared/describe.py", from_recipe_dir=True) %}
{% set plan = described.describe(environ) if described.get("describe") else described %}

package:
  name: tensorflow-libraries
  version: "1"

build:
  number: {{ number }}

outputs:
{% for wheel in plan.wheels or [] %}
  # With the name first, conda-build would expect one such item in this text for each output.
  - version: "{{ wheel.version }}"
    name: {{ wheel.name }}
    build:
      number: {{ number }}
      string: wheel_h{{ wheel.hash }}_{{ number }}
{% if wheel.is_pure %}
      noarch: python
{% else %}
      python_version_independent: true
      binary_relocation: false
      missing_dso_whitelist: ["*"]
{% endif %}
      # It imports ../shared/install_wheel.py.
      script: PYTHONPATH="$RECIPE_DIR/../shared" python -B "$RECIPE_DIR/repackage.py"
      script_env:
{% for name in ("TFCONDA_HOME", "XDG_DATA_HOME") if environ.get(name) %}
        - {{ name }}
{% endfor %}
    requirements:
      host:
        - git
        - packaging
        - pip
        - python >=3.11,<3.12
        - pyyaml
        - setuptools
      run:
{% for spec in wheel.requires %}
        - {{ spec }}
{% endfor %}
    about:
      license: {{ wheel.license }}
{% if wheel.license == "Apache-2.0" %}
      license_file: LICENSE
{% endif %}
      summary: Upstream's wheel of {{ wheel.name }}, repackaged for tfconda's TensorFlow
{% endfor %}

about:
  home: https://www.tensorflow.org/resources/libraries-extensions
  license: Apache-2.0
  license_file: LICENSE
  summary: Upstream's wheels of libraries for TensorFlow, repackaged

extra:
  recipe-maintainers:
    - tfconda
