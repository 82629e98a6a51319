"""Verifies a package file by installing it, with its dependencies, in an environment that is then deleted."""

import asyncio
import shutil
from collections.abc import Mapping
from pathlib import Path

from tfconda import ownership
from tfconda.build_strings import read_label
from tfconda.conda_tools import tools
from tfconda.conda_tools.conda_settings import ANY_GPU, cuda_variables
from tfconda.conda_tools.package_cache import unpacking
from tfconda.files import package_name
from tfconda.home import Home
from tfconda.programs import ask
from tfconda.verification.contents import contents
from tfconda.verification.installation import PACKAGES
from tfconda.verification.verdict import Outcome, Verdict, verify_environment
from tfkit.errors import UserError

# The package may be for another machine, so this one's driver must not decide what can be installed.
_ANY_DRIVER = {"CONDA_OVERRIDE_CUDA": "99"} | ANY_GPU


def verify_package(home: Home, package: Path, conda_variables: Mapping[str, str] | None = None) -> Verdict:
    """Verify a file, with dependencies from the channel that it lies in, then ours, then conda-forge."""
    whole = Outcome("contents", tuple(contents(package)))
    if whole.faults:
        return Verdict((whole,))
    if package_name(package) not in PACKAGES:
        return Verdict((whole, Outcome("the other checks", skipped_because=f"they are for {' and '.join(PACKAGES)}")))
    with ownership.temporary_folder(home, "verify") as folder:
        channel, prefix = folder / "subject", folder / "environment"
        spec = _channel_of_one(package, channel)
        channels = [channel, *_channels_around(package, home)]
        with unpacking(home):
            fault = _install(home, spec, channels, prefix, conda_variables)
        if fault:
            return Verdict((whole, Outcome("installation", (fault,))))
        return Verdict((whole, Outcome("installation"), *verify_environment(home, prefix).outcomes))


def _channels_around(package: Path, home: Home) -> list[Path]:
    """Return the package's own channel and then the home's, each after the sub-channels that the build string names."""
    around = package.resolve().parent.parent
    roots = [around, *([around.parents[1]] if around.parent.name == "label" else []), home.channel]
    words = package.name.split("_")
    labelled = [folder for root in roots for folder in sorted(root.glob("label/*")) if folder.name in words]
    indexed = [folder for folder in (around, *labelled, *roots) if (folder / "noarch/repodata.json").exists()]
    return [*indexed, home.channel]


def _channel_of_one(package: Path, channel: Path) -> str:
    """Make a channel of just this file, so that the solver can take no namesake. Return its spec."""
    import rattler.index

    (channel / "linux-64").mkdir(parents=True)
    shutil.copyfile(package, channel / "linux-64" / package.name)
    try:
        record = rattler.IndexJson.from_package_archive(package)
        asyncio.run(rattler.index.index_fs(channel, write_zst=False, write_shards=False))
    except Exception as error:  # rattler's errors share no base class
        raise UserError(f"{package} cannot be indexed ({error}). Build or download it again.") from None
    return f"{record.name.normalized}={record.version}={record.build}"


def _install(home: Home, spec: str, channels: list[Path], prefix: Path, variables: Mapping[str, str] | None) -> str:
    conda = tools.conda(home)
    sources = [f"--channel={source}" for source in (*map(Path.as_uri, dict.fromkeys(channels)), "conda-forge")]
    options = ["--yes", "--quiet", "--no-default-packages", "--override-channels", f"--prefix={prefix}"]
    label = read_label(spec.rpartition("=")[2])
    own_cuda = cuda_variables(label.cuda) if label else {}
    variables = {**(variables or tools.variables(home, conda)), **_ANY_DRIVER, **own_cuda}
    result = ask([conda, "create", *options, *sources, spec], variables)
    return f"conda could not install it: {result.stderr.strip()}" if result.returncode else ""
