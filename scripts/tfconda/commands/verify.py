from pathlib import Path
from typing import Annotated

import typer

from tfconda.home import Home
from tfconda.verification.packages import verify_package
from tfconda.verification.verdict import verify_environment
from tfkit.errors import UserError


def verify(
    subject: Annotated[
        str,
        typer.Argument(metavar="PACKAGE-OR-ENVIRONMENT", help="A package file, or an environment's folder or name."),
    ],
) -> None:
    """Check a package's GPU code, CUDA, libraries and run paths; with a GPU, run the self-test."""
    home, path = Home.locate(), Path(subject).expanduser()
    environments = [folder for folder in (path, home.environments / subject) if (folder / "conda-meta").is_dir()]
    if environments:
        verdict = verify_environment(home, environments[0])
    elif path.is_file():
        verdict = verify_package(home, path)
    else:
        raise UserError(f"{subject} is neither a file nor a conda environment. Give the path of one of the two.")
    print(verdict)
    raise typer.Exit(0 if verdict.passed else 1)
