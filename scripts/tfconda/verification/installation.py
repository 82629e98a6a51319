"""The TensorFlow packages of a conda environment, and the programs that look into their files."""

import json
import mmap
import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.dynamic import DynamicSection
from elftools.elf.elffile import ELFFile

from tfconda.conda_tools import tools
from tfconda.home import Home
from tfconda.programs import Answer, ask
from tfkit.errors import UserError
from tfkit.system_files import text_of
from tfkit.toolkit import LINKED_FILES

LIBRARY_PACKAGE = "libtensorflow"
PYTHON_PACKAGE = "tensorflow-gpu"
PACKAGES = (LIBRARY_PACKAGE, PYTHON_PACKAGE)

# This cuobjdump also lists what CUDA 12 compiles for GPUs that CUDA 13 has dropped.
_INSPECTORS = ("cuda-cuobjdump 13.1.*",)


def inspectors(home: Home) -> Path:
    """Return the folder with cuobjdump, which is set up on first use."""
    return tools.environment(home, "inspectors", _INSPECTORS) / "bin"


def run(command: Sequence[str | Path], timeout: int | None = None, *, as_user: bool = False) -> Answer:
    """Run a program. Unless `as_user`, the user's loader variables are unset, so what the package lacks shows."""
    variables = {name: value for name, value in os.environ.items() if as_user or not name.startswith("LD_")}
    return ask(command, variables | {"LC_ALL": "C"}, timeout=timeout)


@dataclass(frozen=True)
class Binary:
    path: Path
    name: str
    inspectors: Path

    @cached_property
    def run_path(self) -> list[str]:
        texts = self._dynamic("runpath") or self._dynamic("rpath")
        return [entry for text in texts if text for entry in text.split(":")]

    @cached_property
    def needed(self) -> list[str]:
        return self._dynamic("needed")

    @cached_property
    def gpu_listing(self) -> Answer:
        return run([self.inspectors / "cuobjdump", "--list-elf", "--list-ptx", self.path])

    def gpu_code(self, suffix: str) -> list[str]:
        """Return the architecture of each piece of SASS ("cubin") or PTX ("ptx"), such as "90"."""
        return re.findall(rf"\.sm_(\w+)\.{suffix}$", self.gpu_listing.stdout, re.MULTILINE)

    @property
    def has_gpu_code(self) -> bool:
        return bool(self.gpu_code("cubin") or self.gpu_code("ptx"))

    def mentions(self, text: str) -> bool:
        with self.path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content.find(text.encode() + b"\0") >= 0

    def folder_of(self, entry: str) -> Path:
        """Return where an entry of the run path leads."""
        return Path(os.path.normpath(re.sub(r"\$ORIGIN|\$\{ORIGIN\}", lambda _: str(self.path.parent), entry)))

    def ptx_lines(self) -> Iterator[str]:
        """Yield the PTX line by line, since there are hundreds of megabytes."""
        command = [str(self.inspectors / "cuobjdump"), "--dump-ptx", str(self.path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as process:
            yield from process.stdout or ()

    def _dynamic(self, tag: str) -> list[str]:
        # The loader reports a damaged file.
        with self.path.open("rb") as file, suppress(ELFError):
            sections = [each for each in ELFFile(file).iter_sections() if isinstance(each, DynamicSection)]
            return [getattr(found, tag) for each in sections for found in each.iter_tags(f"DT_{tag.upper()}")]
        return []


@dataclass(frozen=True)
class Installation:
    prefix: Path
    files: dict[str, list[str]]  # by package
    build_strings: dict[str, str]
    inspectors: Path

    @classmethod
    def at(cls, home: Home, prefix: Path) -> "Installation":
        files, build_strings = {}, {}
        for path in sorted(prefix.glob("conda-meta/*tensorflow*.json")):
            if (name := path.name.rsplit("-", 2)[0]) in PACKAGES:
                build_strings[name] = path.stem.rpartition("-")[2]
                try:
                    files[name] = json.loads(path.read_bytes())["files"]
                except (ValueError, KeyError):
                    raise UserError(f"{path} is damaged. Install {name} again.") from None
        if not files:
            raise UserError(f"{prefix} holds neither {' nor '.join(PACKAGES)}. Run `tfconda install -p {prefix}`.")
        return cls(prefix.resolve(), files, build_strings, inspectors(home))

    @cached_property
    def binaries(self) -> list[Binary]:
        names = [name for names in self.files.values() for name in names]
        return [Binary(self.prefix / name, name, self.inspectors) for name in names if _is_elf(self.prefix / name)]

    @cached_property
    def site_files(self) -> set[Path]:
        """Return the files of the site's toolkit that the package site-cuda links to."""
        return {(self.prefix / name).resolve() for name in text_of(self.prefix / LINKED_FILES).split()}

    def holds(self, file: Path) -> bool:
        return file.resolve().is_relative_to(self.prefix) or file.resolve() in self.site_files

    def python(self, *arguments: str, timeout: int) -> Answer:
        try:
            return run([self.prefix / "bin/python", "-I", "-B", *arguments], timeout, as_user=True)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(arguments, -9, "", f"no answer in {timeout} seconds")


def _is_elf(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"
