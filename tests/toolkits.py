"""CUDA toolkits of empty files, laid out as their distributors do."""

PROGRAMS = ["nvcc", "cudafe++", "fatbinary", "ptxas"]
RUNTIME_HEADERS = [
    "cuda_runtime.h",
    "cuda_profiler_api.h",
    "nvml.h",
    "crt/host_config.h",
    "nv/target",
    "nvtx3/nvtx3.hpp",
]
MATH_HEADERS = ["cublas_v2.h", "cufft.h", "curand.h", "cusolverDn.h", "cusparse.h"]
RUNTIME = ["libcudart.so.12", "libnvJitLink.so.12", "libnvrtc.so.12", "libnvrtc-builtins.so.12.9"]
MATH = [f"lib{name}" for name in ("cublas.so.12", "cublasLt.so.12", "cufft.so.11", "curand.so.10")]
MATH += ["libcusolver.so.11", "libcusparse.so.12"]
_NVIDIAS = {
    "bin": PROGRAMS,
    "nvvm/bin": ["cicc"],
    "nvvm/libdevice": ["libdevice.10.bc"],
    "extras/CUPTI/include": ["cupti.h"],
    "extras/CUPTI/lib64": ["libcupti.so.12"],
}
_TARGET = "targets/x86_64-linux"

# Name -> the toolkit's folder, the folder that a user gives, and the files of each folder under the first.
LAYOUTS = {
    "installer": (
        "cuda-12.9",
        "cuda-12.9",
        _NVIDIAS
        | {
            f"{_TARGET}/include": ["cuda.h", "cudnn.h", "nccl.h", *RUNTIME_HEADERS, *MATH_HEADERS],
            f"{_TARGET}/lib": [*RUNTIME, *MATH, "libcublas.so.12.9.1.4", "libcudnn.so.8"],
        },
    ),
    "Debian": (
        "usr",
        "usr/lib/cuda",
        {
            "bin": [*PROGRAMS, "gcc"],
            "lib/cuda": ["version.txt"],
            "lib/nvidia-cuda-toolkit/bin": ["nvcc", "cicc"],
            "lib/nvidia-cuda-toolkit/libdevice": ["libdevice.10.bc"],
            "include": ["cuda.h", "cupti.h", "stdio.h", "curses.h", "curl/curl.h", *RUNTIME_HEADERS, *MATH_HEADERS],
            "lib/x86_64-linux-gnu": [*RUNTIME, *MATH, "libcupti.so.12", "libc.so.6"],
        },
    ),
    "HPC SDK module": (
        "25.7/cuda/12.9",
        "25.7/cuda/12.9",
        _NVIDIAS
        | {
            "include": ["cuda.h", *RUNTIME_HEADERS],
            "lib64": RUNTIME,
            "../../math_libs/12.9/include": MATH_HEADERS,
            "../../math_libs/12.9/lib64": MATH,
        },
    ),
}


def lay_out(parent, layout="installer"):
    """Returns the folder to give."""
    root, given, folders = LAYOUTS[layout]
    for folder, names in folders.items():
        for path in ((parent / root / folder / name).resolve() for name in names):
            path.parent.mkdir(parents=True, exist_ok=True)
            is_program = path.name in PROGRAMS
            text = '#!/bin/sh\necho "release 12.9, $*"\n' if is_program else "#define CUDA_VERSION 12090\n"
            path.write_text(text)
            path.chmod(0o755 if is_program else 0o644)
    return parent / given
