# Written by `tfconda ci` with conda-smithy. Edit the matrix instead.
clang_version:
- '18'
cpu_level:
- x86-64-v3
cuda_capabilities:
- '5.2'
cuda_compiler_version:
- '12.9'
cudnn:
- 9.10.2.21
gcc_version:
- '13'
python:
- '3.11'
tensorflow_version:
- 2.14.1
