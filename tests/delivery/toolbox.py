"""A TFCONDA_HOME apart from the user's, whose tools last from run to run, and small packages to feed them."""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
from functools import cache

from tfconda import suite
from tfconda.conda_tools import local_channel, tools
from tfconda.home import Home
from tfconda.plan.matrix import load_matrix

PROGRAMS = ("actionlint", "mamba", "micromamba", "nginx", "shellcheck")
COMPILERS = ("patchelf", "cuda-nvcc-impl 13.1.*", "gxx_impl_linux-64 13.*")


@cache
def home():
    users = Home.locate()
    users.claim()
    own = Home(users.tools / "delivery-tests")
    own.claim()
    own.cache.mkdir(exist_ok=True)
    (users.cache / "rattler").mkdir(parents=True, exist_ok=True)
    if not (own.cache / "rattler").is_symlink():
        (own.cache / "rattler").symlink_to(users.cache / "rattler")
    return own


def conda():
    return tools.conda(home())


def program(name):
    return tools.environment(home(), "programs", PROGRAMS) / "bin" / name


def compilers():
    return tools.environment(home(), "compilers", COMPILERS)


def variables(**changes):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("TFCONDA_")}
    return inherited | {"TFCONDA_HOME": str(home().root), "PYTHONPATH": str(suite.ROOT / "scripts")} | changes


def run(command, status=0, cwd=None, stdin=subprocess.DEVNULL, **changes):
    result = subprocess.run(
        command,
        env=variables(**changes),
        cwd=cwd,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode == status, result.stdout
    assert "Traceback" not in result.stdout
    return result.stdout


def tfconda(*arguments, **options):
    return run([sys.executable, "-m", "tfconda", *arguments], **options)


def path_with_gpus(folder, *rows):
    """Return a PATH whose nvidia-smi reports these rows of name, capability and driver."""
    smi = folder / "driver/nvidia-smi"
    smi.parent.mkdir(exist_ok=True)
    answer = "".join(f"echo '{row}, 24000 MiB'\n" for row in rows) or "echo 'No devices were found'; exit 6\n"
    if capabilities := "".join(f"echo {row.split(',')[1]}; " for row in rows):
        answer = f'[ "$1" != --query-gpu=compute_cap ] || {{ {capabilities}exit; }}\n{answer}'
    smi.write_text(f"#!/bin/sh\n{answer}")
    smi.chmod(0o755)
    return f"{smi.parent}:{os.environ['PATH']}"


def write_package(
    channel, name, build, files=None, depends=(), number=0, constrains=(), version="2.14.1", subdir="linux-64", **fields
):
    files = files or {f"share/{name}": build.encode()}
    index = {"name": name, "version": version, "build": build, "build_number": number, "depends": list(depends)}
    paths = [
        {"_path": path, "path_type": "hardlink", "sha256": hashlib.sha256(data).hexdigest(), "size_in_bytes": len(data)}
        for path, data in files.items()
    ]
    info = {
        "info/index.json": json.dumps(index | fields | {"constrains": list(constrains), "subdir": subdir}).encode(),
        "info/paths.json": json.dumps({"paths": paths, "paths_version": 1}).encode(),
        "info/files": "\n".join(files).encode(),
    }
    return write_archive(channel / subdir / f"{name}-{version}-{build}.tar.bz2", info | files)


def without_conda_forge(folder):
    """Return variables by which conda-forge is folder/conda-forge, empty at first. The real one is slow to load."""
    local_channel.create_empty(folder / "conda-forge")
    return {"CONDA_CHANNEL_ALIAS": folder.as_uri()}


def write_archive(path, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:bz2", compresslevel=1) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(data), 0o755
            archive.addfile(member, io.BytesIO(data))
    return path


def run_build_script(recipe, folder, version="0", status=0, **changes):
    """Run a recipe's build.py as conda-build does, into folder/prefix."""
    for name in ("prefix", "work"):
        (folder / name).mkdir(exist_ok=True)
    places = {"PREFIX": folder / "prefix", "SRC_DIR": folder / "work", "RECIPE_DIR": suite.RECIPES / recipe}
    command = [conda().with_name("python"), "-B", suite.RECIPES / recipe / "build.py"]
    return run(command, status, PKG_VERSION=version, **{"PYTHONPATH": suite.SHARED} | places | changes)


def conda_build(recipe, folder, *options, status=0, **changes):
    """Build a recipe for the reference variant, into folder/channel."""
    (folder / "variant.yaml").write_text(json.dumps(load_matrix()[0].to_config()))
    places = ["--croot", folder / "croot", "--output-folder", folder / "channel"]
    command = [conda(), "build", suite.RECIPES / recipe, "--exclusive-config-file", "variant.yaml", *places, *options]
    return run(command, status, cwd=folder, PATH=tools.variables(home(), conda())["PATH"], **changes)
