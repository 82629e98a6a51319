"""The settings and the activation script of tfconda's own conda. The user's files are never written."""

import json
import os
import shlex
import sys
from pathlib import Path

from tfconda import conda_plugin, launcher
from tfconda.conda_tools.condarc import Condarc
from tfconda.credentials import redacted
from tfconda.files import write_atomically
from tfconda.home import CHANNEL_NAME, Home
from tfkit.errors import UserError

DEFAULT_ENVIRONMENT = "tensorflow"
PLAIN_BUILD_LOCK = "conda-build"
# For a package that may be meant for another machine's GPUs.
ANY_GPU = {"CONDA_OVERRIDE_CUDA_ARCH": ""}

# "#!final" keeps the user's own .condarc from adding to a setting; their proxy and certificates still apply.
_CONDARC = """\
channels: [{channel}, conda-forge]  #!final
default_channels: []  #!final
channel_priority: strict  #!final
custom_channels:
  {channel}: {channel_parent}  #!final
pkgs_dirs: [{packages}]  #!final
envs_dirs: [{environments}]
register_envs: false
notify_outdated_conda: false
number_channel_notices: 0
anaconda_upload: false  #!final
conda_build:
  root-dir: {work}  #!final
  output_folder: {work}  #!final
  pkg_format: "2"  #!final
  zstd_compression_level: 12
"""

_ENTRY_POINTS = """\
[conda]
tfconda-cuda-arch = tfconda_plugin.cuda_arch
tfconda-plain-builds = tfconda_plugin.plain_builds
"""

_ACTIVATION = """\
export TFCONDA_HOME={home}
. {hook}
conda activate {environment}
export CONDA_OVERRIDE_ARCHSPEC="${{CONDA_OVERRIDE_ARCHSPEC-$({python} -I -c '{print_cpu_level}')}}"
"""
# Asked at each activation, because a cluster's nodes share the script.
_PRINT_CPU_LEVEL = "import archspec.cpu; print(archspec.cpu.host().generic)"


def cpu_variables(level: str) -> dict[str, str]:
    """Names the CPU by its level. By its model, conda installs nothing on one that the channel does not list."""
    return {"CONDA_OVERRIDE_ARCHSPEC": level.replace("-", "_")}


def write(home: Home, prefix: Path) -> None:
    """Writes the .condarc of the conda installed at `prefix`, and the empty channel that it names."""
    values = {
        "channel_parent": home.channel.parent.as_uri(),
        "packages": home.conda_packages,
        "environments": home.environments,
        "work": home.plain_builds,
    }
    quoted = {name: json.dumps(str(value)) for name, value in values.items()}
    write_atomically(prefix / ".condarc", _CONDARC.format(channel=CHANNEL_NAME, **quoted))
    create_empty_channel(home.channel)
    _hide_recorded_credentials(home.conda_packages)


def install_plugin(home: Home, prefix: Path) -> None:
    [site_packages] = {path.resolve() for path in prefix.glob("lib/python3.*/site-packages")}
    settings = {
        "output": str(home.plain_builds),
        "channel": str(home.channel),
        "lock": str(home.locks / PLAIN_BUILD_LOCK),
        "admit": [sys.executable, "-c", launcher.START, str(launcher.SCRIPTS), "admit"],
        "variables": {"TFCONDA_HOME": str(home.root)},
    }
    files = {f"tfconda_plugin/{path.name}": path.read_text() for path in Path(conda_plugin.__path__[0]).glob("*.py")}
    files |= {
        "tfconda_plugin/settings.json": json.dumps(settings),
        "tfconda_plugin-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tfconda-plugin\nVersion: 1\n",
        "tfconda_plugin-1.dist-info/entry_points.txt": _ENTRY_POINTS,
    }
    for name, text in files.items():
        write_atomically(site_packages / name, text)


def _hide_recorded_credentials(packages: Path) -> None:
    """conda writes a channel's URL all over its package cache, with any password that its settings put in it."""
    urls = packages / "urls.txt"
    recorded = urls.read_text(errors="replace") if urls.exists() else ""
    if Condarc.load().has_channel_credentials or redacted(recorded) != recorded:
        packages.mkdir(parents=True, exist_ok=True)
        if packages.stat().st_uid == os.getuid():
            packages.chmod(0o700)


def create_empty_channel(folder: Path) -> None:
    for subdir in ("noarch", "linux-64"):
        index = folder / subdir / "repodata.json"
        if not index.exists():
            write_atomically(index, json.dumps({"info": {"subdir": subdir}, "packages": {}, "packages.conda": {}}))


def cuda_variables(cuda: str) -> dict[str, str]:
    """Hold one solve to a build's own CUDA, whose libraries conda's cache has. The environment keeps no pin."""
    return {"CONDA_PINNED_PACKAGES": f"cuda-version {cuda}.*"}


def write_activation(home: Home, conda: Path) -> None:
    script = home.activation_script
    if script.exists() and not script.read_bytes().startswith(b"export TFCONDA_HOME="):
        raise UserError(f"tfconda writes its activation script to {script}, where another file is. Move that away.")
    # An empty environment to be in, so that `conda install` does not land among the tools.
    environment = home.environments / DEFAULT_ENVIRONMENT
    (environment / "conda-meta").mkdir(parents=True, exist_ok=True)
    (environment / "conda-meta" / "history").touch()
    hook = conda.parents[1] / "etc/profile.d/conda.sh"
    paths = {"home": home.root, "hook": hook, "environment": environment, "python": conda.with_name("python")}
    quoted = {name: shlex.quote(str(path)) for name, path in paths.items()}
    write_atomically(home.activation_script, _ACTIVATION.format(print_cpu_level=_PRINT_CPU_LEVEL, **quoted))
