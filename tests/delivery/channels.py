"""Small channels that are shaped like real ones, and the clients that install from them."""

import asyncio
import json
import os
import re
import subprocess
import tarfile

import rattler.index

from delivery import servers, toolbox
from tfconda.channel.labels import label_folder, label_of
from tfconda.channel.listing import entries

OLDER = "py313_cuda131_sm90_cudnn919_v3_xla_h00000000_151"
PLAIN = "py313_cuda131_sm90_cudnn919_v3_xla_h0a1b2c3d_152"
PATCHED = "py313_cuda131_sm90_cudnn919_v3_xla_patched_h11111111_153"
SITE = "py313_cuda131_sm90_cudnn919_v3_xla_site_h22222222_153"
BOTH = "py313_cuda131_sm90_cudnn919_v3_xla_site_patched_h33333333_153"
WIDEST = "py313_cuda129_sm50_60_61_70_75_80_86_90_100_120_cudnn910_v3_xla_h44444444_1051"
CLIENTS = ("conda", "mamba", "micromamba", "pixi")


def write_package(*arguments, **fields):
    """Write a package that also has the about.json which rattler-build uploads."""
    package = toolbox.write_package(*arguments, **fields)
    with tarfile.open(package) as archive:
        members = {member.name: archive.extractfile(member).read() for member in archive}
    return toolbox.write_archive(package, {"info/about.json": b"{}"} | members)


def write_build(folder, build, patches=("fix.patch",), depends=()):
    """Write a build's packages and those that it needs. Their bytes tell which folder they were built in."""
    number, library = int(build.rpartition("_")[2]), build.partition("_")[2]
    own = [{"name": f"own/{name}"} for name in patches if "patched" in build]
    record = {"sources": [{"name": "tensorflow", "file": "upstream.tar.gz"}], "patches": [*own, {"name": "port.patch"}]}
    files = {"share/tfconda/tensorflow-gpu/record.json": json.dumps(record).encode(), "built-in": bytes(folder)}
    fields = {"number": number, "timestamp": 1_790_000_000_000 + number}
    needs = ["site-cuda 2.14.1 5ca1ab1e_*", "cudnn"] if "site" in build else list(depends)
    packages = [
        write_package(folder, "keras", "wheel_h0a1b2c3d_0", version="3.12.0", subdir="noarch"),
        write_package(folder, "libtensorflow", library, depends=needs, **fields),
        write_package(folder, "tensorflow-gpu", build, files, [f"libtensorflow 2.14.1 {library}", "keras"], **fields),
        write_package(folder, "tensorflow-base", build, depends=[f"tensorflow-gpu 2.14.1 {build}"], **fields),
        write_package(folder, "tensorflow", build, depends=[f"tensorflow-base 2.14.1 {build}"], **fields),
    ]
    if "site" in build:
        packages.append(write_package(folder, "site-cuda", "5ca1ab1e_h0a1b2c3d_0"))
        packages.append(write_package(folder, "cudnn", "cuda13_site_h0a1b2c3d_1", depends=["site-cuda"]))
    return packages


def reindex(folder, **options):
    for subdir in ("linux-64", "noarch"):
        (folder / subdir).mkdir(parents=True, exist_ok=True)
    asyncio.run(rattler.index.index_fs(folder, **{"write_zst": False, "write_shards": False} | options))
    return folder


def channel_of(folder, *builds, flat=False, **options):
    """Make a channel with these builds. A flat one has no sub-channels, as at commit 92774e6."""
    places = {folder}
    for package in {package for build in builds for package in write_build(folder, build, **options)}:
        place = folder / label_folder("" if flat else label_of(package.name))
        (place / package.parent.name).mkdir(parents=True, exist_ok=True)
        package.replace(place / package.parent.name / package.name)
        places.add(place)
    for place in places:
        reindex(place)
    return folder


def builds_of(channel):
    return sorted(entry.build for entry in entries(channel) if entry.name == "tensorflow-gpu")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def client_path(client):
    return (
        toolbox.conda()
        if client == "conda"
        else servers.program(client)
        if client == "pixi"
        else toolbox.program(client)
    )


def client_variables(folder):
    """Return the variables of a user who has nothing yet."""
    (folder / "home").mkdir(exist_ok=True)
    places = {"HOME": "home", "MAMBA_ROOT_PREFIX": "mamba", "CONDA_PKGS_DIRS": "packages", "PIXI_CACHE_DIR": "pixi"}
    return {name: str(folder / place) for name, place in places.items()}


def install(client, folder, channels, spec, **variables):
    """Install into a new environment, and return its prefix, or None if the client finds no solution."""
    folder.mkdir(parents=True)
    sources = [part for channel in channels for part in ("-c", str(channel))]
    if client == "pixi":
        prefix = folder / ".pixi/envs/default"
        commands = [["init", *sources], ["add", spec]]
    else:
        prefix = folder / "environment"
        commands = [["create", "-y", "-p", prefix, "--override-channels", "--strict-channel-priority", *sources, spec]]
    for command in commands:
        result = subprocess.run(
            [client_path(client), *command],
            env=os.environ | client_variables(folder) | variables,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if result.returncode:
            assert re.search(r"(?i)not available from|not solve|No candidates|nothing provides", result.stdout), (
                result.stdout
            )
            return None
    return prefix


def installed_build(prefix):
    return prefix and json.loads(next(prefix.glob("conda-meta/tensorflow-gpu-*.json")).read_text())["build"]
