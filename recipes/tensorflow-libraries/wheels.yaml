# Each row becomes a conda package of upstream's wheel, with the patches in patches/NAME/.
#   why: what fails without this row
#   requires: the conda package's requirements
#   changed: the wheel's requirements that pip is told otherwise. Any floor on TensorFlow is lowered without an entry.
#   other_pythons: its wheels for more Pythons, if each has native code under a name of its own
#   left_out: folders of the wheel that are no part of the library

tf-keras:
  version: "2.22.0"
  license: Apache-2.0
  why: It asks for TensorFlow 2.22.
  requires: [python >=3.10, tensorflow 2.14.1 *_sm*]
  origins:
    - pip: tf-keras==2.22.0
      file: tf_keras-2.22.0-py3-none-any.whl
      sha256: e091d0459e0f1a3bbbd5d596dd245a4fa81e3ab01c15a7d6c0467b76ea52dc22
      size: 1697970

tensorflow-hub:
  version: "0.16.1"
  license: Apache-2.0
  why: It imports pkg_resources.
  requires: [python >=3.10, numpy, packaging, protobuf >=3.19.6, tf-keras]
  origins:
    - pip: tensorflow-hub==0.16.1
      file: tensorflow_hub-0.16.1-py2.py3-none-any.whl
      sha256: e10c184b3d08daeafada11ffea2dd46781725b6bef01fad1f74d6634ad05311f
      size: 30771

tensorflow-model-optimization:
  version: "0.8.1"
  license: Apache-2.0
  why: It asks for absl-py 1.
  requires: [python >=3.10, absl-py >=1.2, "dm-tree >=0.1.1,<0.2", mock, numpy >=1.23, scipy, "six >=1.14,<2",
    tf-keras]
  changed:
    absl-py: {to: "absl-py>=1.2", reason: "It works with version 2, which an environment with TensorFlow already has."}
  origins:
    - pip: tensorflow-model-optimization==0.8.1
      file: tensorflow_model_optimization-0.8.1-py2.py3-none-any.whl
      sha256: 182e5807ed12768984f9708c6f7dbc090e4678d265fdebdb50ee7e12620ae33a
      size: 242688

tensorflow-recommenders:
  version: "0.7.7"
  license: Apache-2.0
  why: conda-forge lacks it, and pip's tf-keras asks for TensorFlow 2.22.
  requires: [python >=3.10, absl-py, tensorflow 2.14.1 *_sm*, tf-keras]
  origins:
    - pip: tensorflow-recommenders==0.7.7
      file: tensorflow_recommenders-0.7.7-py3-none-any.whl
      sha256: f20c098879a7e3c4343ea5bc257adf80e6cb63ca139e53ffab46f8eb617915db
      size: 108888

tensorflow-probability:
  version: "0.25.0"
  license: Apache-2.0
  why: Its import asks for TensorFlow 2.18.
  requires: [python >=3.10, absl-py, cloudpickle >=1.3, decorator, dm-tree, gast >=0.3.2, numpy, six >=1.10,
    tensorflow 2.14.1 *_sm*, tf-keras]
  origins:
    - pip: tensorflow-probability==0.25.0
      file: tensorflow_probability-0.25.0-py2.py3-none-any.whl
      sha256: f3f4d6431656c0122906888afe1b67b4400e82bd7f254b45b92e6c5b84ea8e3e
      size: 6979403

gpflow:
  version: "2.11.2"
  license: Apache-2.0
  why: It asks for NumPy 1.
  requires: [python >=3.10, check-shapes >=1, deprecated, multipledispatch >=0.6, numpy, packaging, scipy,
    setuptools, tabulate, tensorflow-probability, typing_extensions]
  changed:
    numpy: {to: "numpy", reason: "Python 3.13 has no NumPy 1."}
  left_out: [benchmark, tests]
  origins:
    - pip: gpflow==2.11.2
      file: gpflow-2.11.2-py3-none-any.whl
      sha256: 5a134e92ab995e11422823d95844e2fc57901cfca13d37fe7d4af34e559045fb
      size: 413153

zfit:
  version: "0.28.0"
  license: BSD-3-Clause
  why: It asks for TensorFlow 2.16.
  requires: ["python >=3.11,<3.14", attrs, boost-histogram, colorama, colored, colorlog, deprecated, dill, dotmap,
    frozendict, hist, iminuit >=2.3, jacobi, numdifftools, numpy, ordered-set, pandas, pydantic >=2,
    python-xxhash, pyyaml, scipy, tabulate, "tensorflow-probability >=0.24,<1", texttable, uhi, uproot >=4,
    zfit-interface]
  origins:
    - pip: zfit==0.28.0
      file: zfit-0.28.0-py3-none-any.whl
      sha256: ce1caba9d7a553843686e56e403088705cb70e67f5fbdd8c39efbe49275b9bf4
      size: 473225

deepxde:
  version: "1.15.0"
  license: LGPL-2.1-only
  why: conda-forge lacks it, and its TensorFlow backend imports TensorFlow Probability.
  requires: [python >=3.10, matplotlib-base, numpy, scikit-learn, scikit-optimize >=0.10.2, scipy,
    tensorflow-probability]
  origins:
    - pip: deepxde==1.15.0
      file: deepxde-1.15.0-py3-none-any.whl
      sha256: e18243271ff0e8872e495b63c322babd982e79793b72839444fa15d49ccd28f2
      size: 195430

shap:
  version: "0.54.1"
  license: MIT
  why: It takes our version number for a sign of Keras 2.
  requires: [python >=3.12, __glibc >=2.28, cloudpickle, libstdcxx >=13, numpy >=2, packaging >20.9, pandas,
    scikit-learn, scipy, slicer ==0.0.8, tqdm >=4.27]
  origins:
    - pip: shap==0.54.1
      file: shap-0.54.1-cp312-abi3-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl
      sha256: 21ebf8eb8f9d407105ced63a2c60dadce23e21be35e1e8c167554a1c780c6782
      size: 555883

keras-hub:
  version: "0.32.0"
  license: Apache-2.0
  why: It asks for tensorflow-text.
  requires: [python >=3.11, absl-py, huggingface_hub, kagglehub, kagglesdk ==0.1.28, keras >=3.15, numpy, packaging,
    regex, rich, safetensors, sentencepiece, tensorflow 2.14.1 *_sm*, tokenizers]
  changed:
    tensorflow-text: {to: "", reason: "Its ops are built for the official wheel's ABI. The tokenizers work in Python."}
  origins:
    - pip: keras-hub==0.32.0
      file: keras_hub-0.32.0-py3-none-any.whl
      sha256: c0a07ed19b894f5588188afd841659263eb6d3732e21188c82e3e7d3b6de4268
      size: 1717070

dm-tree:
  version: "0.1.10"
  license: Apache-2.0
  why: conda-forge's ends with Python 3.12, and TensorFlow Probability needs it.
  requires: ["python >=3.10,<3.15", __glibc >=2.28, absl-py, attrs, libstdcxx >=13, numpy, wrapt]
  origins:
    - pip: dm-tree==0.1.10
      file: dm_tree-0.1.10-cp310-cp310-manylinux_2_24_x86_64.manylinux_2_28_x86_64.whl
      sha256: 7644b24bb5c7810b601f4b28cf6e4b516da96713ebfd9e45585240318c6b9384
      size: 183874
  other_pythons:
    - pip: dm-tree==0.1.10
      file: dm_tree-0.1.10-cp311-cp311-manylinux_2_24_x86_64.manylinux_2_28_x86_64.whl
      sha256: f0e8907bb6809dc195be3af077e382126eaebe06c00f835d09ae26e36d2165ff
      size: 185008
    - pip: dm-tree==0.1.10
      file: dm_tree-0.1.10-cp312-cp312-manylinux_2_24_x86_64.manylinux_2_28_x86_64.whl
      sha256: 012c2b376e88d3685c73a4b5c23be41fe933e14e380dcd90172971690b0e02d2
      size: 186506
    - pip: dm-tree==0.1.10
      file: dm_tree-0.1.10-cp313-cp313-manylinux_2_24_x86_64.manylinux_2_28_x86_64.whl
      sha256: 6d7134c0805294c640b94d85cc725084f0c5087bcda5a7fb38eeb7f479ecc37c
      size: 186187
    - pip: dm-tree==0.1.10
      file: dm_tree-0.1.10-cp314-cp314-manylinux_2_24_x86_64.manylinux_2_28_x86_64.whl
      sha256: cf6706ac425272c9b7e05f05a23a1ff3e670fb59a787f6089a638eea2d06f1d0
      size: 186328

# conda-forge lacks these.

check-shapes:
  version: "1.1.1"
  license: Apache-2.0
  why: GPflow needs it.
  requires: [python >=3.10, dropstackframe >=0.1, "lark >=1.1,<2"]
  origins:
    - pip: check-shapes==1.1.1
      file: check_shapes-1.1.1-py3-none-any.whl
      sha256: a0b5f6b8fc3e5d63933ef5884aec2a7ded7f2c7e541db1823abdf466a500bd6e
      size: 45806

dropstackframe:
  version: "0.1.1"
  license: MIT
  why: check-shapes needs it.
  requires: [python >=3.10]
  origins:
    - pip: dropstackframe==0.1.1
      file: dropstackframe-0.1.1-py3-none-any.whl
      sha256: 71cd73f26ed49c3111c3f1689013870561d4a6aa0211fe56dcfc431fec63713e
      size: 4559

jacobi:
  version: "1.0.0"
  license: MIT
  why: zfit needs it.
  requires: [python >=3.11, numpy >=1.24]
  origins:
    - pip: jacobi==1.0.0
      file: jacobi-1.0.0-py3-none-any.whl
      sha256: 69cd5b28c891de33a6de38ab454eef7c7afd6346249bad7c8ee73a447847d3c9
      size: 12045

zfit-interface:
  version: "0.0.3"
  license: BSD-3-Clause
  why: zfit needs it.
  requires: [python >=3.10, numpy, typing_extensions, uhi]
  origins:
    - pip: zfit-interface==0.0.3
      file: zfit_interface-0.0.3-py2.py3-none-any.whl
      sha256: c41cf79f1da4150b9a60bb1e8cab15df895b6ff4b753e2306494a7abda4150d0
      size: 11985

kagglehub:
  version: "1.0.2"
  license: Apache-2.0
  why: keras-hub needs it. This is the newest that takes keras-hub's kagglesdk.
  requires: [python >=3.10, "kagglesdk >=0.1.22,<1", packaging, pyyaml, requests, tqdm]
  origins:
    - pip: kagglehub==1.0.2
      file: kagglehub-1.0.2-py3-none-any.whl
      sha256: ffad2d79cfda9b06848e98cb0a4a48e286285cfba4aeadadc0b8dbd9bcadd372
      size: 70645

kagglesdk:
  version: "0.1.28"
  license: Apache-2.0
  why: keras-hub asks for this very version.
  requires: [python >=3.10, protobuf, requests]
  origins:
    - pip: kagglesdk==0.1.28
      file: kagglesdk-0.1.28-py3-none-any.whl
      sha256: 1b038ec43f1b508ceaeff506118c33f4cb5e8e28e229951aadef0e493a160f5f
      size: 230021

dargs:
  version: "0.5.1"
  license: LGPL-3.0-or-later
  why: examples/deepmd-kit needs it.
  requires: [python >=3.10, typeguard >=4]
  origins:
    - pip: dargs==0.5.1
      file: dargs-0.5.1-py3-none-any.whl
      sha256: faa9660c3fbbca9dfa3c6950add079725be9cb0de4c005fcb5450ea460900c06
      size: 34859
