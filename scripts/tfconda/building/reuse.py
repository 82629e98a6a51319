"""Takes a channel's packages and compiled work. Nothing that is wrong with that channel stops a build."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from tfconda import suite
from tfconda.building.built import is_among
from tfconda.channel import compiled
from tfconda.channel.adding import admit_packages
from tfconda.channel.builds import Build, builds_among
from tfconda.channel.listing import Entry
from tfconda.channel.stores import Source
from tfconda.files import write_atomically
from tfconda.home import Home
from tfconda.plan.steps import Step
from tfkit import ownership
from tfkit.compiled import CompiledWork, toolchain_key
from tfkit.errors import UserError
from tfkit.manifest import read_manifest

_DOWNLOADS = 8
Say = Callable[[str], None]


def take_packages(home: Home, channel: Source, steps: Sequence[Step], say: Say) -> None:
    """Put into the home's channel what these steps would make, where the other channel has the very same builds."""
    try:
        listed = [each for each in channel.entries() if not each.withdrawn and not each.by_name_only]
        with tempfile.TemporaryDirectory(prefix="tfconda-") as scratch:
            packages = []
            for step in steps:
                same = [each for each in listed if (each.name, each.version, each.build) in step.packages]
                if is_among(same, step):
                    say(f"Taking {step} from {channel}")
                    packages += _fetched(channel, same, Path(scratch), say)
            if packages:
                admit_packages(home, packages)
    except UserError as error:
        say(f"This build goes on without the packages of {channel}: {error}")


def _fetched(channel: Source, entries: list[Entry], scratch: Path, say: Say) -> list[Path]:
    """Return all the files, or none."""
    packages = []
    for entry in entries:
        (scratch / entry.subdir).mkdir(exist_ok=True)
        with suppress(UserError):
            if (package := channel.fetch(entry, scratch / entry.subdir)).is_file() and entry.describes(package):
                packages.append(package)
                continue
        say(f"{entry.file} is missing or damaged there, and is built here.")
        return []
    return packages


def fill_cache(home: Home, channel: Source, steps: Sequence[Step], say: Say) -> str:
    """Fetch the nearest build's work for each step, and return the packages to pin, as the recipe reads them."""
    pins: dict[str, dict[str, list[str]]] = {}
    try:
        builds = builds_among(each for each in channel.entries() if not each.withdrawn and not each.by_name_only)
        for step in steps:
            key = toolchain_key(step.variant)
            # Steps with one toolchain get one set of packages.
            fitting = (
                each for each in _nearest(channel, builds, step, say) if pins.get(key) in (None, each[1].packages)
            )
            name, work = next(fitting, ("", None))
            if not work:
                say(f"{channel} has no compiled work for {step.variant}.")
                continue
            say(f"Taking the compiled work of {name} from {channel}")
            pins[key] = work.packages
            if lacking := _download(channel, work, ownership.reserve(home.cache, "objects")):
                say(f"{lacking} of its {len(work.entries)} files are missing or damaged, and are compiled here.")
    except UserError as error:
        say(f"This build goes on without more compiled work: {error}")
    return json.dumps(pins) if pins else ""


def _nearest(channel: Source, builds: list[Build], step: Step, say: Say) -> Iterator[tuple[str, CompiledWork]]:
    """Yield the builds with this toolchain, by what they share: the GPUs, and then the recipe's files."""
    variant, ours = step.variant, next(each.build for each in step.packages if each.name == "tensorflow-gpu")

    def likeness(build: Build) -> tuple[object, ...]:
        same_files = build.entry.build.partition("_")[2] == ours.partition("_")[2]
        return build.capabilities == variant.capabilities, same_files, build.made

    for build in sorted((each for each in builds if str(each.cuda) == variant.cuda), key=likeness, reverse=True):
        try:
            work = compiled.read_manifest(channel, build.entry.build)
        except ValueError as error:
            say(f"The list of {build.entry.build}'s compiled work is passed over: {error}.")
            continue
        # A new revision is there to take newer libraries.
        revision = read_manifest(suite.TENSORFLOW, variant.tensorflow).revision
        if work and work.revision == revision and work.toolchain == toolchain_key(variant):
            yield build.entry.build, work


def _download(channel: Source, work: CompiledWork, cache: Path) -> int:
    """Return how many entries could not be had."""
    wanted = {cache / path: digest for path, digest in work.entries.items() if not (cache / path).exists()}
    pool, lacking = ThreadPoolExecutor(_DOWNLOADS), 0
    try:
        contents = pool.map(partial(compiled.read_object, channel), wanted.values())
        for path, content in zip(wanted, contents, strict=True):
            if content is None:
                lacking += 1
            else:
                write_atomically(path, content)
    finally:
        pool.shutdown(cancel_futures=True)
    return lacking
