"""Verifies a package file by installing it, with its dependencies, in an environment that is then deleted."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from tfconda import tools
from tfconda.channel.adding import index
from tfconda.channel.listing import entries
from tfconda.conda_settings import ANY_GPU
from tfconda.errors import UserError
from tfconda.home import Home
from tfconda.verification.contents import contents
from tfconda.verification.installation import PACKAGES
from tfconda.verification.verdict import Outcome, Verdict, verify_environment

# The package may be for another machine, so this one's driver must not decide what can be installed.
_ANY_DRIVER = {"CONDA_OVERRIDE_CUDA": "99"} | ANY_GPU


def verify_package(home: Home, package: Path) -> Verdict:
    """Dependencies come from the channel that the package lies in, then ours, then conda-forge."""
    whole = Outcome("contents", tuple(contents(package)))
    if whole.faults:
        return Verdict((whole,))
    if package.name.rsplit("-", 2)[0] not in PACKAGES:
        return Verdict((whole, Outcome("the other checks", skipped_because=f"they are for {' and '.join(PACKAGES)}")))
    home.claim()
    home.work.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="verify-", dir=home.work) as name:
        channel, prefix = Path(name, "subject"), Path(name, "environment")
        spec = _offer_alone(home, package, channel)
        around = package.resolve().parent.parent
        channels = [channel, *([around] if (around / "noarch/repodata.json").exists() else []), home.channel]
        if fault := _install(home, spec, channels, prefix):
            return Verdict((whole, Outcome("installation", (fault,))))
        return Verdict((whole, Outcome("installation"), *verify_environment(home, prefix).outcomes))


def _offer_alone(home: Home, package: Path, channel: Path) -> str:
    """Makes a channel of just this file, so that the solver can take no namesake. Returns its spec."""
    (channel / "linux-64").mkdir(parents=True)
    shutil.copyfile(package, channel / "linux-64" / package.name)
    index(home, channel)
    for entry in entries(channel):
        return f"{entry.name}={entry.version}={entry.build}"
    raise UserError(f"conda-index cannot read {package}. Build or download it again.")


def _install(home: Home, spec: str, channels: list[Path], prefix: Path) -> str:
    conda = tools.conda(home)
    sources = [f"--channel={source}" for source in (*map(Path.as_uri, dict.fromkeys(channels)), "conda-forge")]
    options = ["--yes", "--quiet", "--no-default-packages", "--override-channels", f"--prefix={prefix}"]
    result = subprocess.run(
        [conda, "create", *options, *sources, spec],
        env=tools.variables(home, conda) | _ANY_DRIVER,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    return f"conda could not install it: {result.stderr.strip()}" if result.returncode else ""
