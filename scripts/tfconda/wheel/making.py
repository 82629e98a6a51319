"""Lays a wheel out from an environment that holds a build, and has auditwheel judge and pack it."""

import json
import re
import shutil
from pathlib import Path

from tfconda.choosing.supported_variants import manifest_of
from tfconda.compatibility import tables
from tfconda.conda_tools import tools
from tfconda.home import Home
from tfconda.programs import ask, last_words
from tfconda.verification.installation import LIBRARY_PACKAGE, PYTHON_PACKAGE, Installation
from tfconda.verification.records import read_record
from tfconda.wheel import libraries, nvidia
from tfkit import xla_paths
from tfkit.errors import UserError
from tfkit.variant import Variant
from tfkit.versions import Version

_TOOLS = ("auditwheel 6.*", "patchelf <0.18", "python 3.11.*", "wheel <1")


def make_wheel(home: Home, prefix: Path, scratch: Path, destination: Path) -> Path:
    programs = tools.environment(home, "wheel", _TOOLS) / "bin"
    installation = Installation.at(home, prefix)
    build_string = installation.build_strings[PYTHON_PACKAGE]
    variant = read_record(prefix, PYTHON_PACKAGE, build_string).variant
    if variant.xla and not (prefix / "lib" / xla_paths.FILE).exists():
        raise UserError(f"{build_string} is of an older recipe, which finds XLA only in conda. Run `tfconda build`.")
    # As pip spells a local version. The Python is in the tag.
    version = f"{variant.tensorflow}+{build_string.partition('_')[2].replace('_', '.')}"
    site, info = scratch / "site", scratch / f"site/tensorflow-{version}.dist-info"
    _copy_files(installation, variant, site / "tensorflow", info)
    folders = nvidia.library_folders(variant)
    glibc = libraries.bundle(prefix, site, info / "licenses", folders, programs / "patchelf")
    _describe(info, variant, version, nvidia.requirements(variant, _built_with(info), _cudnn_range(prefix)))
    _run(home, scratch, programs / "wheel", "pack", site, "--dest-dir", scratch)
    oldest_glibc = Version.of(tables.read("host")["glibc"])
    platform = f"--plat=manylinux_2_{max(glibc, oldest_glibc[1])}_x86_64"
    options = [platform, "--only-plat", "--disable-isa-ext-check", f"--exclude={libraries.FROM_NVIDIA}*"]
    _run(home, scratch, programs / "auditwheel", "repair", *options, "-w", scratch / "done", *scratch.glob("*.whl"))
    [wheel] = scratch.glob("done/*.whl")
    draft = Path(shutil.move(wheel, destination / f".{wheel.name}"))
    return draft.replace(destination / wheel.name)


def _copy_files(installation: Installation, variant: Variant, package: Path, info: Path) -> None:
    prefix = installation.prefix
    site = prefix / f"lib/python{variant.python}/site-packages"
    # A wheel has no links, so this also brings the headers.
    shutil.copytree(site / "tensorflow", package, ignore=shutil.ignore_patterns("__pycache__"))
    for binary in installation.binaries:
        if binary.name in installation.files[LIBRARY_PACKAGE]:
            shutil.copy(binary.path, package)
    if variant.xla:
        (package / xla_paths.FILE).write_text(xla_paths.text(nvidia.xla_paths(variant)))
    if (package / "tfconda/dist-info").exists():
        shutil.move(package / "tfconda/dist-info", info)
    else:  # an older build keeps it where pip would
        shutil.copytree(
            site / f"tensorflow-{variant.tensorflow}.dist-info", info, ignore=shutil.ignore_patterns("INSTALLER")
        )
    shutil.copytree(prefix / "share/tfconda" / PYTHON_PACKAGE, info / "tfconda")
    shutil.copytree(Path(_conda_record(prefix)["extracted_package_dir"], "info/licenses/licenses"), info / "licenses")


def _describe(info: Path, variant: Variant, version: str, requirements: list[str]) -> None:
    metadata = (info / "METADATA").read_text().replace(f"\nVersion: {variant.tensorflow}\n", f"\nVersion: {version}\n")
    # pip's package may need a narrower range than our channel's, which has our patches.
    for row in manifest_of(variant).python.requirements.values():
        if row.wheel:
            metadata = re.sub(rf"(?m)^Requires-Dist: {row.name}(?![\w.-]).*", f"Requires-Dist: {row.wheel}", metadata)
    lines = [f"Requires-Dist: {each}" for each in requirements]
    (info / "METADATA").write_text(metadata + "\n".join([*lines, *["Provides-Extra: xla"] * variant.xla, ""]))
    python = f"cp{variant.python.replace('.', '')}"
    lines = [
        "Wheel-Version: 1.0",
        "Generator: tfconda",
        "Root-Is-Purelib: false",
        f"Tag: {python}-{python}-linux_x86_64",
    ]
    (info / "WHEEL").write_text("\n".join([*lines, ""]))


def _conda_record(prefix: Path) -> dict[str, str]:
    [path] = prefix.glob(f"conda-meta/{LIBRARY_PACKAGE}-[0-9]*.json")
    return dict(json.loads(path.read_bytes()))


def _built_with(info: Path) -> dict[str, str]:
    """Return the version of each package that the build was compiled against. The installed one may be later."""
    sbom = json.loads((info / "tfconda/sbom.cdx.json").read_bytes())
    return {component["name"]: component["version"] for component in sbom["components"]}


def _cudnn_range(prefix: Path) -> str:
    return next(spec.split()[1] for spec in _conda_record(prefix)["depends"] if spec.startswith("cudnn "))


def _run(home: Home, scratch: Path, program: Path, *arguments: str | Path) -> None:
    result = ask([program, *arguments], tools.variables(home, program) | {"TMPDIR": str(scratch)})
    if result.returncode:
        raise UserError(f"{program.name} refused the wheel ({last_words(result)}).")
