"""What one build is for, and where its folders are."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tfkit.home import home_root
from tfkit.manifest import read_manifest
from tfkit.plan import Plan, resolve
from tfkit.variant import KEYS, parse_capabilities, parse_python

RECIPE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Context:
    variant: dict[str, str]
    handover: Path  # conda-build's work folder, from which it takes the packages' files
    build_prefix: Path
    prefix: Path
    home: Path
    changes: Path | None = None  # the user's own source and patches

    @classmethod
    def from_environment(cls) -> Context:
        env = os.environ
        variant = {key: env[f"TFCONDA_VARIANT_{key.upper()}"] for key in KEYS}
        variant["python"] = parse_python(variant["python"])
        return cls(
            variant=variant,
            handover=Path(env["SRC_DIR"]),
            build_prefix=Path(env["BUILD_PREFIX"]),
            prefix=Path(env["PREFIX"]),
            home=home_root(),
            changes=Path(changes) if (changes := env.get("TENSORFLOW_CHANGES")) else None,
        )

    @property
    def version(self) -> str:
        return self.variant["tensorflow_version"]

    @property
    def has_xla(self) -> bool:
        return self.variant["xla"] == "true"

    @property
    def downloads(self) -> Path:
        return self.handover / "downloads"

    @property
    def release_folder(self) -> Path:
        return RECIPE / self.version

    @cached_property
    def plan(self) -> Plan:
        return resolve(read_manifest(RECIPE, self.version), self.variant)

    @property
    def work(self) -> Path:
        """Beside conda-build's work folder, all of which it would measure with `du` every two seconds."""
        return self.handover.parent / "workspace"

    @property
    def tree(self) -> Path:
        """TensorFlow's sources: Bazel's workspace."""
        return self.work / "tensorflow"

    @property
    def repositories(self) -> Path:
        """One folder for each Bazel repository; the small libraries are unpacked here."""
        return self.work / "repositories"

    @property
    def private_libraries(self) -> Path:
        return self.repositories / "toolchain/private"

    @property
    def action_log(self) -> Path:
        """A link to the file in the home's logs."""
        return self.repositories / "toolchain/state/actions.jsonl"

    @property
    def execution_root(self) -> Path:
        return self.work / "bazel/execroot/org_tensorflow"

    @property
    def outputs(self) -> Path:
        return self.execution_root / "bazel-out/k8-opt/bin"

    @property
    def site_packages(self) -> Path:
        """Relative to a prefix."""
        return Path(f"lib/python{self.variant['python']}/site-packages")

    @property
    def cuda(self) -> Path:
        return self.prefix / "targets/x86_64-linux"

    @property
    def capabilities(self) -> list[int]:
        """As nvcc numbers them: 86 for 8.6."""
        return [each.number for each in parse_capabilities(self.variant["cuda_capabilities"])]

    @property
    def staged_variables(self) -> dict[str, str]:
        """What the host environment's Python needs to import the staged package."""
        return {"LD_LIBRARY_PATH": f"{self.staged('libtensorflow')}/lib:{self.prefix}/lib", "PYTHONNOUSERSITE": "1"}

    def environment(self, name: str) -> Path:
        """The prefix of conda-build's "build" or "host" environment."""
        return {"build": self.build_prefix, "host": self.prefix}[name]

    def staged(self, package: str) -> Path:
        """The package's files, laid out as in a prefix."""
        return self.handover / "staged" / package

    def tool(self, name: str) -> Path:
        return self.build_prefix / f"bin/x86_64-conda-linux-gnu-{name}"


def installed_packages(prefix: Path, patterns: list[str]) -> list[dict[str, Any]]:
    """conda's records of the packages in `prefix` whose names match."""
    paths = {
        path
        for pattern in patterns
        for path in (prefix / "conda-meta").glob("*.json")
        if Path(path.name.rsplit("-", 2)[0]).match(pattern)
    }
    return [json.loads(path.read_text()) for path in sorted(paths)]


def identity(prefix: Path, patterns: list[str]) -> str:
    """Names packages exactly and without a path, for cache keys."""
    return "".join(
        f"{p['name']} {p['version']} {p['build']} {p.get('sha256') or p['md5']}\n"
        for p in installed_packages(prefix, patterns)
    )
