# Every archive that goes into this release. docs/sources.md describes the fields.

tensorflow:
  version: "2.14.1"
  license: Apache-2.0
  origins:
    - debian: tensorflow=2.14.1+dfsg-3.1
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
  origins:
    - debian: bazel-skylib=1.0.3-2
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
  origins:
    - debian: bazel-rules-cc=0.0.4-2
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
  origins:
    - debian: bazel-rules-java=4.0.0-2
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
  origins:
    - debian: farmhash=0~git20190513.0d859a8-3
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
  origins:
    - debian: gemmlowp=0.0~git20211220.e844ffd-1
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
  origins:
    - debian: highwayhash=0~git20200803.9490b14-4.1
      suites: [trixie]
      file: highwayhash_0~git20200803.9490b14.orig.tar.xz
      sha256: 00e76b3387fdb2941301fb1883b8f3d9f0f6cd74be2e3a3776f8dcfbb4564615
      size: 133600
    # Another commit, the one that TensorFlow pins: we found no recorded hash for the maker's archive of 9490b14.
    - url: https://github.com/google/highwayhash/archive/c13d28517a4db259d738ea4886b1f00352a3cc33.tar.gz
      version: "c13d285"
      file: highwayhash-c13d285.tar.gz
      sha256: c0e2b9931fbcce3bfbcd7999c3c114f404ac0f8b89775a5bbccbcaa501868e58

nsync:
  version: "1.29.2"
  license: Apache-2.0
  origins:
    - debian: nsync=1.29.2-3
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
  origins:
    - pip: nvidia-cudnn-frontend==1.16.0
      file: nvidia_cudnn_frontend-1.16.0-cp311-cp311-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl
      sha256: 5c4a8fc573d85a86e08b15d9bf37f729e2487298781867a492a59cde6ac295e2
      size: 1952630

# Pure Python, and a project of its own. conda-forge's package of it pins conda-forge's TensorFlow.
tensorflow_estimator:
  version: "2.14.0"
  license: Apache-2.0
  origins:
    - pip: tensorflow-estimator==2.14.0
      file: tensorflow_estimator-2.14.0-py2.py3-none-any.whl
      sha256: 820bf57c24aa631abb1bbe4371739ed77edb11361d61381fd8e790115ac0fd57
      size: 440664

# Pure Python too. meta.yaml chooses the Keras 3 that suits the variant's Python.
keras_2.14.0:
  version: "2.14.0"
  license: Apache-2.0
  origins:
    - pip: keras==2.14.0
      file: keras-2.14.0-py3-none-any.whl
      sha256: d7429d1d2131cc7eb1f2ea2ec330227c7d9d38dab3dfdf2e78defee4ecc43fcd
      size: 1709236

keras_3.10.0:
  version: "3.10.0"
  license: Apache-2.0
  origins:
    - pip: keras==3.10.0
      file: keras-3.10.0-py3-none-any.whl
      sha256: c095a6bf90cd50defadf73d4859ff794fad76b775357ef7bd1dbf96388dae7d3
      size: 1380082

keras_3.12.4:
  version: "3.12.4"
  license: Apache-2.0
  origins:
    - pip: keras==3.12.4
      file: keras-3.12.4-py3-none-any.whl
      sha256: 5570a3136a202ce1ea3956a697f3b085d2ab22e1102742cb22a3c6039c8db38e
      size: 2054296

keras_3.16.0:
  version: "3.16.0"
  license: Apache-2.0
  origins:
    - pip: keras==3.16.0
      file: keras-3.16.0-py3-none-any.whl
      sha256: f79877ec97dd8c654dd1ac35f8ed4fa28f0bd35997789ee34d16543457089f88
      size: 1730660
