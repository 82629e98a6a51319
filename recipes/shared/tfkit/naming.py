"""Names each build after all that goes into it. A build's name is its only identity."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tfkit import cuda_parts
from tfkit.inputs import hash_files, short_hash
from tfkit.origins import Source, Wheel, sources_in
from tfkit.plan import Plan

_KIT = Path(__file__).parent
# The kit's modules that write packaged files or requirements.
_KIT_INPUTS = ("requirements.py", "unique_symbols.py", "xla_paths.py")
# These build steps only check or report.
_NO_INPUTS = ("compiled_work.py", "port_check.py", "smoke.py", "work_left.py")
# Those of a recipe's files that are no input, or that count through the rows which a variant takes from them.
_NOT_HASHED = re.compile(r"test.*|.*\.md|patches|(sources|wheels)\.yaml|conda_build_config\.yaml")
_HEADER_SUFFIXES = (".h", ".inc", ".proto")


class Name(NamedTuple):
    number: int
    string: str  # of tensorflow-gpu and its aliases
    library_string: str  # of libtensorflow, which serves every Python
    abi_pattern: str  # matches the library_string of each build with the same ABI


def name_build(plan: Plan, glibc: str) -> Name:
    """Name a variant's packages, as in py313_cuda131_sm90_cudnn919_v3_xla_h1a2b3c4d_152."""
    variant, user, recipe = plan.variant, plan.user, plan.folder.parent
    words = [
        f"cuda{variant.cuda}",
        "sm" + "_".join(str(each.number) for each in variant.capabilities),
        f"cudnn{variant.cudnn_series}",
        f"v{variant.cpu_level_number}",
        "xla" if variant.xla else "noxla",
        *["site"] * bool(user.site_cuda),
        *["patched"] * bool(user.changes),
    ]
    # The solver prefers the highest number, and so the build that covers most GPUs, and then the one with XLA.
    number = 100 * len(variant.capabilities) + 50 * variant.xla + plan.release.revision

    config = variant.to_config()
    files = [
        *(recipe / name for name in ("meta.yaml", "build.py", "toolchain", "runtime")),
        *(path for path in sorted(recipe.glob("tfbuild/*.py")) if path.name not in _NO_INPUTS),
        *(plan.folder / name for name in ("bazelrc", "overlay", "repositories", "library-patches")),
        *plan.patches,
    ]
    # Our other recipes supply some of the headers.
    supplied = [sources_in(recipe.with_name(name), config) for name in (*plan.release.libraries, "cudnn")]
    del config["python"]
    build_hash = short_hash(
        (plan.release, config, glibc, cuda_parts.PARTS, supplied),
        (user.site_cuda, user.changes, user.cudnn),
        hash_files(recipe, files),
        hash_files(_KIT, (_KIT / name for name in _KIT_INPUTS)),
    )

    spelled, ending, abi = "_".join(words).replace(".", ""), f"h{build_hash}_{number}", f"abi{_abi_hash(plan)}"
    python = "py" + variant.python.replace(".", "")
    return Name(number, f"{python}_{spelled}_{ending}", f"{spelled}_{abi}_{ending}", f"*_{abi}_*")


def _abi_hash(plan: Plan) -> str:
    """Hash what a custom op is compiled against: our headers, the libraries in them, and CUDA's major version."""
    libraries = [(row.name, row.version, row.defines) for row in plan.libraries("private", "inlined").values()]
    return short_hash(
        (plan.release.sources, libraries, plan.variant.cuda_major, plan.user.changes),
        [change for patch in plan.patches for change in _changes_to_headers(patch)],
        hash_files(plan.folder, [plan.folder / "library-patches", *_overlaid_headers(plan.folder)]),
    )


@cache
def _changes_to_headers(patch: Path) -> list[bytes]:
    sections = re.findall(rb"(?m)^\+\+\+ b/(\S+).*\n((?:(?!--- a/)[-+ @\\].*\n|\n)*)", patch.read_bytes())
    return [name + hunks for name, hunks in sections if name.decode().endswith(_HEADER_SUFFIXES)]


@cache
def _overlaid_headers(release: Path) -> list[Path]:
    return sorted(path for path in release.glob("overlay/tensorflow/**/*") if path.suffix in _HEADER_SUFFIXES)


def patches_for(recipe: Path, version: str) -> list[Path]:
    """Return the patches for one version of a recipe's source: those of patches/3/, and then of patches/3.16.0/."""
    paths = sorted(recipe.glob("patches/*/*.patch"))
    return [path for path in paths if f"{version}.".startswith(f"{path.parent.name}.")]


def hash_recipe(recipe: Path, sources: list[Source]) -> str:
    """Hash the inputs of a recipe that has no manifest: its files, and the sources and patches of the variant."""
    shared = set(re.findall(r"\.\./shared/(?!describe)\w+\.py", (recipe / "meta.yaml").read_text()))
    files = [
        *(path for path in sorted(recipe.glob("[!._]*")) if not _NOT_HASHED.fullmatch(path.name)),
        *(patch for source in sources for patch in patches_for(recipe, source.version)),
        *(patch for source in sources if isinstance(source, Wheel) for patch in source.patches_in(recipe)),
        *(recipe / name for name in sorted(shared)),
    ]
    return short_hash(sources, hash_files(recipe, files))
