"""The checks of an installed TensorFlow. Each yields the faults that it finds."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from tfconda.programs import last_words
from tfconda.verification.installation import PYTHON_PACKAGE, Binary, Installation, run
from tfconda.verification.records import Record

# What no conda package supplies.
_GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|util|resolv|nsl|anl|mvec))\.so\.\d")
_DRIVER = re.compile(r"lib(cuda|nvidia-[\w-]+)\.so(\.\d+)?")
# TensorFlow has loaded these long before it opens a CUDA library.
_COMPILER_RUNTIME = ("libstdc++.so.6", "libgcc_s.so.1")

_BAZEL_FOLDER = re.compile(r"(^|/)(_solib_|bazel-(out|bin)(/|$))|\.runfiles(/|$)")
_ASK_FOR_CUDA = (
    "import tensorflow as tf; print(tf.test.is_built_with_cuda() and tf.sysconfig.get_build_info()['is_cuda_build'])"
)
_HAS_EFFECT = re.compile(r"\bst\.(?!param|local|shared)|\batom\.|\bred\.|\bcall")
# CUB's probe, a test op that sleeps, and the search for NaNs among integers.
_MEANT_TO_BE_EMPTY = re.compile("EmptyKernel|sleep_kernel|(CurtHealth|ReduceInfNanThreeSlots)KernelI[is]")
_XLA_FILES = (
    "lib/libtensorflow_xla.so",
    "lib/xla-pjrt/cpu/xla_cpu_pjrt.so",
    "lib/xla-pjrt/cuda/xla_cuda_plugin.so",
    "bin/ptxas",
    "nvvm/libdevice/libdevice.10.bc",
)
_IMPORT_SECONDS = 600
_SELF_TEST_SECONDS = 1800


def files_present(installation: Installation) -> Iterator[str]:
    for name in (name for names in installation.files.values() for name in names):
        if not name.endswith(".pyc") and not (installation.prefix / name).exists():
            yield f"{name} is missing"
    yield from (
        f"{path}, of the site's CUDA, is missing" for path in sorted(installation.site_files) if not path.exists()
    )


def gpu_code(installation: Installation, record: Record) -> Iterator[str]:
    """Check that each compiled unit has SASS for exactly the variant's capabilities, and PTX for the highest."""
    wanted = [str(capability.number) for capability in record.variant.capabilities]
    for binary in installation.binaries:
        if binary.gpu_listing.returncode and "does not contain device code" not in binary.gpu_listing.stderr:
            yield f"cuobjdump cannot read {binary.name} ({last_words(binary.gpu_listing)})"
    holders = [binary for binary in installation.binaries if binary.has_gpu_code]
    if not holders:
        yield "no library holds any GPU code"
    for binary in holders:
        sass, ptx = Counter(binary.gpu_code("cubin")), Counter(binary.gpu_code("ptx"))
        if set(sass) != set(wanted):
            yield f"{binary.name} has native code for {_listed(sass)}; the variant asks for {_listed(wanted)}"
        elif set(ptx) != {wanted[-1]}:
            yield f"{binary.name} has PTX for {_listed(ptx)}; the variant asks for {_listed(wanted[-1:])}"
        elif len({*sass.values(), *ptx.values()}) > 1:
            counts = ", ".join(f"{count} for sm_{name}" for name, count in sass.items())
            yield f"{binary.name} lacks some kernels: it has {counts} and {ptx[wanted[-1]]} as PTX"


def empty_kernels(installation: Installation) -> Iterator[str]:
    """Check that each kernel writes something. nvcc compiles one that calls a host function to nothing."""
    for binary in filter(lambda each: each.gpu_code("ptx"), installation.binaries):
        idle: list[str] = []
        is_open = False  # inside a kernel that has had no effect so far
        for line in binary.ptx_lines():
            if ".entry " in line:
                idle.append(line.partition(".entry ")[2].partition("(")[0].strip())
                is_open = True
            elif is_open and ".func " in line:
                is_open = False
            elif is_open and _HAS_EFFECT.search(line):
                idle.pop()
                is_open = False
        for name in idle:
            if not _MEANT_TO_BE_EMPTY.search(name):
                yield f"{binary.name} has a GPU kernel that writes nothing: {name}"


def cuda_built_in(installation: Installation, record: Record) -> Iterator[str]:
    runtime = f"libcudart.so.{record.variant.cuda.split('.')[0]}"
    linked = {name for binary in installation.binaries for name in binary.needed if name.startswith("libcudart.")}
    if linked != {runtime}:
        yield f"the libraries link {', '.join(sorted(linked)) or 'no CUDA runtime'}; the variant asks for {runtime}"
    if PYTHON_PACKAGE in installation.files:
        result = installation.python("-c", _ASK_FOR_CUDA, timeout=_IMPORT_SECONDS)
        if result.returncode:
            yield f"Python could not ask TensorFlow ({last_words(result)})"
        elif result.stdout.split()[-1:] != ["True"]:
            yield "TensorFlow says that it was built without CUDA"


def libraries(installation: Installation, record: Record) -> Iterator[str]:
    lazy = [soname for soname in dict.fromkeys(record.lazy_libraries) if not _DRIVER.fullmatch(soname)]
    for binary in installation.binaries:
        yield from _linked_libraries(binary.name, binary.path, installation)
        for soname in filter(binary.mentions, lazy):
            yield from _lazy_library(binary, soname, installation)


def xla(installation: Installation) -> Iterator[str]:
    """Check XLA's files, and run a compiled step on the CPU. The self-test does the same on the GPU."""
    if missing := [name for name in _XLA_FILES if not (installation.prefix / name).exists()]:
        yield from (f"{name} is missing" for name in missing)
    elif PYTHON_PACKAGE in installation.files:
        result = installation.python("-m", "tensorflow.tfconda.compiled_step", timeout=_IMPORT_SECONDS)
        if result.returncode:
            yield f"a compiled step failed on the CPU ({last_words(result)})"


def run_paths(installation: Installation) -> Iterator[str]:
    for binary in installation.binaries:
        for entry in binary.run_path:
            if not binary.folder_of(entry).is_relative_to(installation.prefix):
                yield f"{binary.name} searches {entry or 'the working folder'}, which is outside the environment"
            elif _BAZEL_FOLDER.search(entry):
                yield f"{binary.name} searches {entry}, a folder of the build"


def self_test(installation: Installation) -> Iterator[str]:
    result = installation.python("-m", "tensorflow.tfconda.selftest", timeout=_SELF_TEST_SECONDS)
    if result.returncode:
        yield f"python -m tensorflow.tfconda.selftest failed ({last_words(result)})"


def _linked_libraries(name: str, file: Path, installation: Installation, loaded: Container[str] = ()) -> Iterator[str]:
    result = run(["ldd", file])
    if result.returncode:
        yield f"{name} cannot be loaded ({last_words(result)})"
    for soname, place in re.findall(r"^\t(\S+?)(?: => (.+?))?(?: \(0x\w+\))?$", result.stdout, re.MULTILINE):
        if soname in loaded or _GLIBC.fullmatch(Path(soname).name):
            continue
        if place == "not found":
            yield f"{name} needs {soname}, which is not found"
        elif "/" in (path := place or soname) and not installation.holds(Path(path)):
            yield f"{name} takes {Path(soname).name} from {path}, outside the environment"
    for version in re.findall(r"version `(\S+)' not found", result.stdout + result.stderr):
        yield f"{name} needs the symbol version {version}, which its libraries lack"


def _lazy_library(binary: Binary, soname: str, installation: Installation) -> Iterator[str]:
    """Check a library that is loaded on first use. dlopen searches the run path of the one that calls it."""
    folders = [each for each in map(binary.folder_of, binary.run_path) if each.is_relative_to(installation.prefix)]
    if found := next((folder / soname for folder in folders if (folder / soname).exists()), None):
        yield from _linked_libraries(soname, found, installation, loaded=_COMPILER_RUNTIME)
    else:
        yield f"{binary.name} loads {soname} on first use, and its run path does not lead to one"


def _listed(architectures: Iterable[str]) -> str:
    return ", ".join(f"sm_{name}" for name in architectures) or "no GPU"
