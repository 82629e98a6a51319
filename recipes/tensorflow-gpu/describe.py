"""Tells meta.yaml what each release's plan asks for. conda-build runs this as if it were a setup.py.

It gets no arguments, so it answers for every release and Python.
"""

from __future__ import annotations

import runpy
import sys
from pathlib import Path
from typing import Any

import setuptools

RECIPE = Path(__file__).resolve().parent
if str(RECIPE) not in sys.path:
    sys.path.insert(0, str(RECIPE))

from tfkit.manifest import read_manifest, releases  # noqa: E402
from tfkit.origins import download_for  # noqa: E402
from tfkit.plan import Plan, resolve  # noqa: E402
from tfkit.toolkit import chosen_toolkit  # noqa: E402
from tfkit.versions import Span  # noqa: E402

fingerprint = runpy.run_path(str(RECIPE.parent / "fingerprint.py"))


def needs(plan: Plan) -> dict[str, Any]:
    return {
        "downloads": list(filter(None, map(download_for, plan["sources"].values()))),
        "build": plan.specs("build"),
        "host": plan.specs("host"),
        "shared": plan.specs("host", "shared"),
        "python": [f"{name} {row.get('version', '')}" for name, row in plan["python"]["requirements"].items()],
        "scripts": [f"{name} = {function}" for name, function in plan["python"]["scripts"].items()],
        "wheels": {
            row["repackaged_as"]: {
                "source": name,
                "version": row.get("our_version", row["version"]),
                "python": row["python"],
            }
            for name, row in plan.wheels.items()
        },
    }


def description(release: str) -> dict[str, Any]:
    manifest = read_manifest(RECIPE, release)
    ends = Span.of(manifest["supports"]["python"]).ends
    pythons = [f"3.{minor}" for minor in range(ends[0][1], ends[-1][1] + 1)]
    return {
        "revision": int(manifest["revision"]),
        "digest": fingerprint["of_recipe"](RECIPE, release),
        "by_python": {python: needs(resolve(manifest, {"python": python})) for python in pythons},
        "newest_python": pythons[-1],
    }


if __name__ == "__main__":
    setuptools.setup(
        newest=releases(RECIPE)[0],
        releases={release: description(release) for release in releases(RECIPE)},
        site_cuda=toolkit.digest if (toolkit := chosen_toolkit()) else "",
        changes=fingerprint["of_changes"](),
        own_sources={name: fingerprint["of_own_source"](name) for name in fingerprint["OWN_SOURCE_VARIABLES"]},
    )
