package:
  name: xla-pjrt
  version: "0.11.2"

build:
  string: h00000000_0
  skip: {{ xla == "false" }}
  script: mkdir -p "$PREFIX/share" && echo plugins > "$PREFIX/share/xla-pjrt"
