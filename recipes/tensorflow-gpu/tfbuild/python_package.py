"""Stages tensorflow-gpu: the Python package."""

from __future__ import annotations

import fnmatch
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from . import c_package, distribution, files, python_api
from .context import RECIPE, Context

_STAND_IN = """from tensorflow.tfconda.removed import stand_in

__getattr__ = stand_in({part!r})
"""


def assemble(context: Context) -> None:
    root = context.staged("tensorflow-gpu")
    site = root / context.site_packages
    package = site / "tensorflow"
    for name in _sources(context, ".py"):
        files.copy(context.tree / name, site / name)
    for name, source in context.release.python.renamed.items():
        files.copy(context.tree / source, site / name)
    _compiled_parts(context, site)
    protoc = [f"{context.build_prefix}/bin/protoc", f"--python_out={site}", *_sources(context, ".proto")]
    subprocess.run(protoc, cwd=context.tree, check=True)
    _stand_ins(context, site)
    files.copy_tree(RECIPE / "runtime", package / "tfconda")
    files.write(package / "python/platform/build_info.py", f"build_info = {_build_info(context)!r}\n")
    for folder in (package, *filter(Path.is_dir, package.rglob("*"))):
        (folder / "__init__.py").touch()

    python_api.generate(context, site)

    # Where tf.sysconfig says that they are.
    for name, target in (("include", c_package.CXX_HEADERS), (c_package.FRAMEWORK, f"lib/{c_package.FRAMEWORK}")):
        files.link(package / name, os.path.relpath(root / target, package))
    distribution.describe(context, site)


def _sources(context: Context, suffix: str) -> Iterator[str]:
    settings = context.release.python
    for pattern in settings.sources:
        for path in sorted(context.tree.glob(pattern + suffix)):
            name = str(path.relative_to(context.tree))
            if not any(fnmatch.fnmatch(name, unwanted) for unwanted in settings.left_out):
                yield name


def _compiled_parts(context: Context, site: Path) -> None:
    modules = context.outputs / "tfconda/site"
    for path in modules.rglob("*.so"):
        files.copy(path, site / path.relative_to(modules), executable=True)
    for path in (context.outputs / "tensorflow").rglob("*.py"):
        files.copy(path, site / path.relative_to(context.outputs))


def _stand_ins(context: Context, site: Path) -> None:
    for part, row in context.release.removed.items():
        for module in row.modules:
            files.write(site / f"{module.replace('.', '/')}.py", _STAND_IN.format(part=part))


def _build_info(context: Context) -> dict[str, object]:
    *lower, highest = context.capabilities
    return {
        "cpu_compiler": f"clang {context.variant.clang}",
        "cpu_level": context.variant.cpu_level,
        "cuda_compute_capabilities": [*(f"sm_{number}" for number in lower), f"compute_{highest}"],
        "cuda_version": context.variant.cuda,
        "cudnn_version": context.variant.cudnn.partition(".")[0],
        "is_cuda_build": True,
        "is_rocm_build": False,
        "is_tensorrt_build": False,
    }
