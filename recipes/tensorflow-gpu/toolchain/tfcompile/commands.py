"""Turns Bazel's arguments into clang, nvcc and lld command lines."""

from __future__ import annotations

from collections.abc import Iterator

from settings import BUILD, CPU_LEVEL, HOST, ROOT, TRIPLE

CLANG = [
    f"{BUILD}/bin/clang",
    "--no-default-config",
    "-no-canonical-prefixes",
    f"--target={TRIPLE}",
    f"--sysroot={BUILD}/{TRIPLE}/sysroot",
    f"--gcc-toolchain={BUILD}",
]
ARCHIVER = [f"{BUILD}/bin/{TRIPLE}-ar", "qcDS"]
_HOST_CODE = ["-O2", "-fPIC", "-ffunction-sections", "-fdata-sections", "-pthread"]
_HOST_CXX = ["-fvisibility-inlines-hidden", "-ftemplate-depth=900"]
# Flags that differ between targets to no effect would each need a precompiled header.
_IGNORED: tuple[str, ...] = ("-W", "-msse", "-fPIC", "-pthread", "-ftemplate-depth", "-frandom-seed")
_IGNORED += ("-DBAZEL_CURRENT_REPOSITORY", "-DEIGEN_NEON_", "-DEIGEN_ALTIVEC_")
_WITH_VALUE = {"-o", "-c", "-MF", "-x", "-iquote", "-isystem", "-I", "-include"}


class Compilation:
    """One source file's arguments, sorted by what they mean."""

    def __init__(self, arguments: list[str]) -> None:
        self.search: list[tuple[str, str]] = []
        self.flags: list[str] = []
        # The files that the source includes, if it only joins them.
        self.members: list[str] = []
        named = {}
        for flag, value in _pairs(arguments):
            if flag in ("-iquote", "-isystem", "-I"):
                self.search.append((flag, value))
            elif flag in ("-o", "-c", "-MF", "-x"):
                named[flag] = value
            elif flag != "-MD" and not flag.startswith(_IGNORED):
                self.flags += [flag, value] if value else [flag]
        self.source, self.output, self.depfile = named["-c"], named["-o"], named.get("-MF")
        self.is_cuda = named.get("-x") == "cuda"
        self.is_cxx = named.get("-x") == "c++" or self.source.endswith((".cc", ".cpp"))

    def search_flags(self) -> list[str]:
        return [word for pair in self.search for word in pair]


def _pairs(arguments: list[str]) -> Iterator[tuple[str, str]]:
    words = iter(arguments)
    for word in words:
        if word in _WITH_VALUE:
            yield word, next(words)
        elif word.startswith("-I"):
            yield "-I", word[2:]
        else:
            yield word, ""


def clang(job: Compilation) -> list[str]:
    # Without contraction, scalar results are the same at every CPU level.
    command = [*CLANG, *_HOST_CODE, f"-march={CPU_LEVEL}", "-ffp-contract=off", "-w", "-DNDEBUG"]
    if job.is_cxx:
        # clang 18 mangles some templates unlike the GCC behind nvcc and conda's libraries.
        command += ["-x", "c++", "-std=c++17", "-fclang-abi-compat=17", *_HOST_CXX]
        # It only adds declarations, and files that set it can then share a precompiled header.
        command += ["-DEIGEN_USE_THREADS="]
    defines = {flag for flag in job.flags if flag.startswith("-D")}
    return command + sorted(defines) + [flag for flag in job.flags if flag not in defines]


def nvcc(job: Compilation) -> list[str]:
    command = [f"{BUILD}/bin/nvcc", "-ccbin", f"{BUILD}/bin/{TRIPLE}-g++", "-x", "cu"]
    command += ["-std=c++17", "-w", "-DNDEBUG", "--expt-relaxed-constexpr"]
    command += ["-Xfatbin=-compress-all"]
    # GCC would follow our links and name headers by their path in the prefix, which Bazel does not know.
    host = [*_HOST_CODE, *_HOST_CXX, "-fno-canonical-system-headers"]
    # The host code of these files only launches kernels.
    host.append("-O1")
    for flag in dict.fromkeys(job.flags):
        if flag == "-nvcc_options=ftz=true":
            command.append("--ftz=true")
        elif flag.startswith(("-D", "-U", "-std=", "-gencode=", "--generate-code=")):
            command.append(flag)
        # CUB and Thrust need exceptions enabled in host code.
        elif flag.startswith(("-f", "-O")) and flag != "-fno-exceptions":
            host.append(flag)
    return [*command, "-Xcompiler=" + ",".join(host)]


def nvcc_search_flags(job: Compilation) -> list[str]:
    """nvcc has no -iquote."""
    return [w for flag, path in job.search for w in ("-I" if flag == "-iquote" else flag, path)]


def link(arguments: list[str]) -> list[str]:
    return [
        *CLANG,
        "--driver-mode=g++",
        f"--ld-path={BUILD}/bin/ld.lld",
        "-pthread",
        "-Wl,--gc-sections,--as-needed,--strip-all,--disable-new-dtags,-O2,-z,relro,-z,noexecstack",
        *arguments,
        f"-L{ROOT}/private",
        f"-L{HOST}/lib",
        f"@{ROOT}/libraries.rsp",
    ]
