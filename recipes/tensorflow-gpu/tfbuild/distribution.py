"""Tells pip and importlib.metadata that `tensorflow` is installed."""

from __future__ import annotations

from pathlib import Path

from . import files
from .context import Context


def describe(context: Context, site: Path) -> None:
    folder = site / f"tensorflow-{context.version}.dist-info"
    lines = [
        "Metadata-Version: 2.1",
        "Name: tensorflow",
        f"Version: {context.version}",
        "Summary: TensorFlow with CUDA, built from source by tfconda",
        "License: Apache-2.0",
    ]
    python = context.plan["python"]
    requirements = [row.get("pip", name) + row.get("version", "") for name, row in python["requirements"].items()]
    lines += [f"Requires-Dist: {requirement}" for requirement in [*requirements, *python["companions"]]]
    files.write(folder / "METADATA", "\n".join([*lines, ""]))
    # With no RECORD, pip refuses to remove conda's files.
    files.write(folder / "INSTALLER", "conda\n")
    scripts = "".join(f"{name} = {function}\n" for name, function in python["scripts"].items())
    files.write(folder / "entry_points.txt", f"[console_scripts]\n{scripts}")
    files.write(folder / "top_level.txt", "tensorflow\n")
