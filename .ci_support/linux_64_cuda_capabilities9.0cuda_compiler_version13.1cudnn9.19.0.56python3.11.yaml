# Written by `tfconda ci` with conda-smithy. Edit the matrix instead.
clang_version:
- '18'
cpu_level:
- x86-64-v3
cuda_capabilities:
- '9.0'
cuda_compiler_version:
- '13.1'
cudnn:
- 9.19.0.56
gcc_version:
- '13'
python:
- '3.11'
tensorflow_version:
- 2.14.1
