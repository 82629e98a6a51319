# Written by `tfconda ci` with conda-smithy. Edit the matrix instead.
clang_version:
- '18'
cpu_level:
- x86-64-v3
cuda_capabilities:
- 5.0,6.0,6.1,7.0,7.5,8.0,8.6,9.0,10.0,12.0
cuda_compiler_version:
- '12.9'
cudnn:
- 9.10.2.21
gcc_version:
- '13'
python:
- '3.10'
tensorflow_version:
- 2.14.1
