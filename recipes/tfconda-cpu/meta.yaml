# TensorFlow constrains _x86_64-microarch-level, and the first build of this package makes that count. pixi calls every
# CPU x86_64, so it could install no build above that level; it takes the second, and the import checks the CPU.
{% set number = 0 %}
# describe.py resolves the variant into a plan, and names the build.
{% set described = load_setup_py_data(setup_file="../shared/describe.py", from_recipe_dir=True) %}
{% set plan = described.describe(environ) if described.get("describe") else described %}

package:
  name: tfconda-cpu
  version: "1"

build:
  number: {{ number }}
  string: {{ cpu_naming }}_h{{ plan.hash }}_{{ number }}
  noarch: generic
{% if cpu_naming == "unnamed" %}
  # The solver then prefers a TensorFlow that is known to suit.
  track_features:
    - unnamed_cpu
{% endif %}

requirements:
  run:
    - {{ "__archspec 1 x86_64" if cpu_naming == "unnamed" else "_x86_64-microarch-level" }}
# Only a client that names no CPU could install the second build to test it.
test:
  commands:
{% if cpu_naming != "unnamed" %}
    - ls "$PREFIX"/conda-meta/_x86_64-microarch-level-*.json
{% endif %}

about:
  home: https://www.tensorflow.org
  license: Apache-2.0
  license_file: LICENSE
  summary: Makes the solver check the CPU's level, where the client names its CPU

extra:
  recipe-maintainers:
    - tfconda
