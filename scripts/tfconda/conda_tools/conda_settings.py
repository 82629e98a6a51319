"""The settings and the activation script of tfconda's own conda. The user's files are never written."""

import json
import re
import shlex
import sys
from pathlib import Path

from tfconda import conda_plugin, launcher, ownership
from tfconda.conda_tools import local_channel
from tfconda.files import write_atomically
from tfconda.home import CHANNEL_NAME, Home
from tfkit.errors import UserError

PLAIN_BUILD_LOCK = "conda-build"
# For a package that may be meant for another machine's GPUs.
ANY_GPU = {"CONDA_OVERRIDE_CUDA_ARCH": ""}

# "#!final" keeps the user's own .condarc from adding to a setting; their proxy and certificates still apply.
# An environment with soft links would break when the package cache is emptied, and for all but the cache's owner.
_CONDARC = """\
# tfconda rewrites this file. Put your own settings in ~/.condarc.
channels: [{channel}, conda-forge]  #!final
default_channels: []  #!final
channel_priority: strict  #!final
custom_channels:
  {channel}: {channel_parent}  #!final
pkgs_dirs: [{packages}]  #!final
allow_softlinks: false  #!final
always_softlink: false  #!final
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
# In a home that a group shares, each member who has run tfconda has a script and a conda of their own.
if [ -f {script}-"$(id -u)" ]; then . {script}-"$(id -u)"; return; fi
. {hook}
conda activate {environment}
export CONDA_OVERRIDE_ARCHSPEC="${{CONDA_OVERRIDE_ARCHSPEC-$({python} -I -c '{print_cpu_level}')}}"
"""
_ACTIVATION_OF_0_1 = r"export TFCONDA_HOME=\S+\n\. \S+\nconda activate \S+\nexport CONDA_OVERRIDE_ARCHSPEC=.*\n"
# Asked at each activation, because a cluster's nodes share the script.
_PRINT_CPU_LEVEL = "import archspec.cpu; print(archspec.cpu.host().generic)"


def cpu_variables(level: str) -> dict[str, str]:
    """Name the CPU by its level. By its model, conda installs nothing on one that the channel does not list."""
    return {"CONDA_OVERRIDE_ARCHSPEC": level.replace("-", "_")}


def write(home: Home, prefix: Path) -> None:
    """Write the .condarc of the conda installed at `prefix`, and the empty channel that it names."""
    values = {
        "channel_parent": home.channel.parent.as_uri(),
        "packages": home.conda_packages,
        "environments": home.environments,
        "work": home.plain_builds,
    }
    quoted = {name: json.dumps(str(value)) for name, value in values.items()}
    write_atomically(prefix / ".condarc", _CONDARC.format(channel=CHANNEL_NAME, **quoted))
    local_channel.create_empty(home.channel)
    reserve_folders(home)


def reserve_folders(home: Home) -> None:
    """Record the folders that conda fills, also when the user runs it without tfconda."""
    ownership.reserve(home, home.plain_builds)
    # conda writes a channel's URL all over its package cache, with any password or token in it.
    ownership.reserve(home, home.conda_packages).chmod(0o700)


def install_plugin(home: Home, prefix: Path) -> None:
    [site_packages] = {path.resolve() for path in prefix.glob("lib/python3.*/site-packages")}
    settings = {
        "output": str(home.plain_builds),
        "channel": str(home.channel),
        "lock": str(home.locks / PLAIN_BUILD_LOCK),
        "command": launcher.COMMAND,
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


def cuda_variables(cuda: str) -> dict[str, str]:
    """Hold one solve to a build's own CUDA, whose libraries conda's cache has. The environment keeps no pin."""
    return {"CONDA_PINNED_PACKAGES": f"cuda-version {cuda}.*"}


def write_activation(home: Home, conda: Path) -> None:
    """Write the script that gives a shell this conda. One that the user has edited stays as it is."""
    script = home.activation_script
    # An empty environment to be in, so that `conda install` does not land among the tools.
    history = home.default_environment / "conda-meta/history"
    hook = conda.parents[1] / "etc/profile.d/conda.sh"
    paths = {"home": home.root, "script": script, "hook": hook, "environment": home.default_environment}
    quoted = {name: shlex.quote(str(path)) for name, path in (paths | {"python": conda.with_name("python")}).items()}
    before = script.read_text(errors="replace") if script.exists() else None
    if before is None or ownership.is_sealed(before) or re.fullmatch(_ACTIVATION_OF_0_1, before):
        write_atomically(script, ownership.sealed(_ACTIVATION.format(print_cpu_level=_PRINT_CPU_LEVEL, **quoted)))
    elif "export TFCONDA_HOME=" not in before:
        raise UserError(f"tfconda writes its activation script to {script}, where another file is. Move that away.")
    elif str(hook) not in before:
        print(f"{script} has your edits and names another conda. Delete it to get a new one.", file=sys.stderr)
    if not history.exists():
        history.parent.mkdir(parents=True, exist_ok=True)
        history.touch()
