"""The build script of a recipe that repackages one pure wheel: its row of sources.yaml, with its patches/."""

import os
import shutil
import sys
from pathlib import Path

from tfkit.describing import config_in
from tfkit.errors import UserError
from tfkit.home import home_root
from tfkit.naming import patches_for
from tfkit.origins import Source, sources_in
from tfkit.patches import Patch


def install(source: Source, patches: list[Path], work: Path, site_packages: Path) -> None:
    shutil.unpack_archive(source.checked_archive(work, home_root() / "mirror"), site_packages, "zip")
    for path in patches:
        print(f"Applying {path.parent.name}/{path.name}")
        Patch.read(path, site_packages).apply(site_packages)


if __name__ == "__main__":
    try:
        recipe, work, site_packages = (Path(os.environ[name]) for name in ("RECIPE_DIR", "SRC_DIR", "SP_DIR"))
        [row] = sources_in(recipe, config_in(os.environ))
        install(row, patches_for(recipe, row.version), work, site_packages)
    except (UserError, OSError) as error:
        sys.exit(f"tfconda-error: {error}")
