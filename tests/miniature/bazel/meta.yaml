package:
  name: bazel
  version: "6"

build:
  string: h00000000_0
  script: mkdir -p "$PREFIX/libexec/bazel" && touch "$PREFIX/libexec/bazel/miniature"
