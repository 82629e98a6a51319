"""Each package is stamped with the step that made it, so the channel itself tells what is built."""

import json
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from conda_package_streaming.package_streaming import stream_conda_info

from tfconda.plan.steps import Step


@dataclass(frozen=True)
class Stamp:
    fingerprint: str
    flavour: str

    @classmethod
    def of_step(cls, step: Step) -> "Stamp":
        return cls(step.fingerprint, step.flavour)

    def as_arguments(self) -> list[str]:
        return ["--extra-meta", f"tfconda_recipe={self.fingerprint}", f"tfconda_flavour={self.flavour}"]


def read_stamp(package: Path) -> Stamp | None:
    """None if the package is missing, damaged or not made by `tfconda build`."""
    try:
        with package.open("rb") as file:
            for archive, member in stream_conda_info(package, file):
                if member.name == "info/about.json" and (about := archive.extractfile(member)):
                    extra = json.load(about)["extra"]
                    return Stamp(extra["tfconda_recipe"], extra["tfconda_flavour"])
    except (FileNotFoundError, LookupError, tarfile.TarError, zipfile.BadZipFile):
        pass
    return None


def packages_in(channel: Path, name: str | None = None) -> list[Path]:
    return [path for path in sorted(channel.glob("*/*.conda")) if name in (None, package_name(path))]


def package_name(package: Path) -> str:
    return package.name.rsplit("-", 2)[0]


def is_built(channel: Path, step: Step) -> bool:
    """Whether the channel lists the step's main output, made from the recipe as it is now."""
    return any(
        read_stamp(package) == Stamp.of_step(step) and is_listed(package) for package in packages_in(channel, step.name)
    )


def is_listed(package: Path) -> bool:
    index = package.with_name("repodata.json")
    record = json.loads(index.read_bytes()).get("packages.conda", {}).get(package.name) if index.exists() else None
    return record is not None and record["size"] == package.stat().st_size
