"""The build script of each output: installs its row's wheel, and tells pip the requirements that hold here."""

import os
import re
import shutil
import sys
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from install_wheel import install
from tfkit.errors import UserError
from tfkit.origins import Wheel, wheels_in


def with_our_requirements(metadata: str, wheel: Wheel) -> str:
    unused = set(wheel.changed)

    def changed(line: re.Match[str]) -> str:
        requirement = Requirement(line[1])
        name, marker = canonicalize_name(requirement.name), f"; {requirement.marker}" if requirement.marker else ""
        unused.discard(name)
        spec = wheel.changed[name].to if name in wheel.changed else "tensorflow" if name == "tensorflow" else None
        return line[0] if spec is None else spec and f"Requires-Dist: {spec}{marker}\n"

    heading, gap, description = metadata.partition("\n\n")
    heading = re.sub(r"(?m)^Requires-Dist: (.*)\n", changed, heading + "\n")
    if unused:
        raise UserError(f"{wheel} does not ask for {min(unused)}. Take that out of `changed` in wheels.yaml.")
    return heading + gap[1:] + description


def repackage(recipe: Path, work: Path, site_packages: Path) -> None:
    wheel = wheels_in(recipe)[os.environ["PKG_NAME"]]
    for source in wheel.sources[1:]:
        install(source, [], work, site_packages)
    install(wheel, wheel.patches_in(recipe), work, site_packages)
    for folder in wheel.left_out:
        shutil.rmtree(site_packages / folder)
    metadata = site_packages / f"{'-'.join(wheel.origins[0].file.split('-')[:2])}.dist-info/METADATA"
    metadata.write_text(with_our_requirements(metadata.read_text("utf-8"), wheel), "utf-8")
    # pip checks that one of a distribution's tags suits the Python.
    tags = [tag for other in wheel.other_pythons for tag in parse_wheel_filename(other.file)[3]]
    listing = metadata.with_name("WHEEL")
    listing.write_text("\n".join([listing.read_text().rstrip(), *sorted(f"Tag: {tag}" for tag in tags), ""]))


if __name__ == "__main__":
    try:
        repackage(*(Path(os.environ[name]) for name in ("RECIPE_DIR", "SRC_DIR", "SP_DIR")))
    except (UserError, OSError) as error:
        sys.exit(f"tfconda-error: {error}")
