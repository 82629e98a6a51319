"""Takes steps through build, test and verification, and only then lets their packages into the channel."""

import json
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from tfconda import ownership, suite
from tfconda.building.built import pending, whole_packages
from tfconda.building.remote_cache import RemoteCache
from tfconda.channel.adding import admit_packages, move_to_sub_channels, sub_channels
from tfconda.conda_plugin.handover import REMOTE_CACHE, remote_cache_variables
from tfconda.conda_tools import tools
from tfconda.conda_tools.conda_settings import write_activation
from tfconda.conda_tools.package_cache import drop_unpacked_archives, mend_package_cache, no_copies_of_channel_left
from tfconda.display.log import Log
from tfconda.display.progress import Progress
from tfconda.files import packages_in, remove_tree, write_atomically
from tfconda.home import Home
from tfconda.locks import locked
from tfconda.plan.steps import Step
from tfconda.sources import mirror, offline
from tfconda.supervision import supervise
from tfconda.verification.packages import verify_package
from tfkit.compiled import PINS
from tfkit.errors import UserError
from tfkit.inputs import CHANGES, SITE_CUDA, files_in, short_hash

DISK_FULL = "the disk is full"


class Builder(str, Enum):
    CONDA_BUILD = "conda-build"
    BOA = "boa"


class Outcome(str, Enum):
    BUILT = "built"
    PRESENT = "already built"
    FAILED = "failed"
    BLOCKED = "not started"


@dataclass(frozen=True)
class Settings:
    builder: Builder = Builder.CONDA_BUILD
    jobs: int | None = None
    remote_cache: RemoteCache | None = None
    rebuild: bool = False
    beside_others: bool = False  # other steps run at the same time, in the same home


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    seconds: float = 0
    reason: str = ""
    log: Path | None = None

    @property
    def succeeded(self) -> bool:
        return self.outcome in (Outcome.BUILT, Outcome.PRESENT)


class StageFailedError(Exception):
    """The log has the cause."""


def run_steps(home: Home, steps: Sequence[Step], settings: Settings, progress: Progress) -> dict[Step, Result]:
    """Run the steps on this machine, in a supervised process, while no other build uses the home."""
    home.claim()
    with locked(home, "build"), no_copies_of_channel_left(home):
        supervise()
        write_activation(home, tools.conda(home))
        with progress.shown():
            return _run_in_turn(home, steps, settings, progress)


def _run_in_turn(home: Home, steps: Sequence[Step], settings: Settings, progress: Progress) -> dict[Step, Result]:
    """Go on past a failure, unless the disk is full, with every step that does not need the failed one."""
    results: dict[Step, Result] = {}
    move_to_sub_channels(home)
    to_do = pending(home, steps, rebuild=settings.rebuild)
    if to_do:
        offline.drop_damaged(home, progress.say)
        mend_package_cache(home, progress.say)
    for step in steps:
        if step not in to_do:
            progress.say(f"{step} is in the channel")
            results[step] = Result(Outcome.PRESENT)
        elif any(result.reason == DISK_FULL for result in results.values()):
            results[step] = Result(Outcome.BLOCKED, reason=DISK_FULL)
        elif lacking := [need for need in step.needs if not results[need].succeeded]:
            results[step] = Result(Outcome.BLOCKED, reason=f"it needs {lacking[0]}")
        else:
            results[step] = run_step(home, step, settings, progress)
    return results


def run_step(home: Home, step: Step, settings: Settings, progress: Progress) -> Result:
    return _Run(home, step, settings, progress).result()


def channel_options(home: Home, step: Step) -> list[str]:
    """Return conda-build's options for the sub-channels that the step's own packages and its needs lie in."""
    patched = bool(step.given[CHANGES]) and any(each.is_tensorflow for each in (*step.needs, step))
    folders = sub_channels(home, patched=patched, site=bool(step.given[SITE_CUDA]))
    return [f"--channel={folder.as_uri()}" for folder in folders]


def _contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in files_in(folder)}


class _Run:
    def __init__(self, home: Home, step: Step, settings: Settings, progress: Progress) -> None:
        self._home, self._step, self._settings, self._progress = home, step, settings, progress
        name = f"{step.name}-{short_hash(step.identity)}" if settings.beside_others else step.name
        self._log = Log(home, name, progress, settings.remote_cache.redact if settings.remote_cache else str)
        self._folder = home.work / name
        self._croot = self._folder / "croot"
        self._recipes = self._folder / "recipes"
        self._staging = self._folder / "staging"
        self._variant_file = self._folder / "variant.yaml"
        self._record = self._folder / "finished-stages.json"
        self._remote_cache_variables = remote_cache_variables(
            settings.remote_cache.url if settings.remote_cache else ""
        )

    def result(self) -> Result:
        started = time.monotonic()
        self._progress.say(f"Building {self._step}. Log: {self._log.path}")
        try:
            self._run_stages()
        except StageFailedError as error:
            reason = DISK_FULL if self._log.met_full_disk else f"{error} failed"
            return Result(Outcome.FAILED, time.monotonic() - started, reason, self._log.path)
        except UserError as error:
            return Result(Outcome.FAILED, time.monotonic() - started, str(error))
        return Result(Outcome.BUILT, time.monotonic() - started)

    def _run_stages(self) -> None:
        stages: dict[str, Callable[[], bool]] = {"build": self._build, "test": self._test}
        if not self._step.smoke:
            stages |= {"verification": self._verify, "indexing": self._admit}
        finished = self._finished_stages()
        with ExitStack() as turn:
            for name, stage in stages.items():
                if name == "test":
                    # Its packages now enter conda's cache, where another variant's may have the same names.
                    turn.enter_context(locked(self._home, "testing"))
                if name in finished:
                    continue
                self._progress.begin(self._step.name, name)
                if not stage():
                    raise StageFailedError(name)
                self._drop_archives()
                finished.append(name)
                write_atomically(self._record, json.dumps({self._step.identity: finished}))
        ownership.discard(self._home, self._folder)

    def _drop_archives(self) -> None:
        # Another step's conda may be about to unpack one.
        if not self._settings.beside_others:
            drop_unpacked_archives(self._home)

    def _finished_stages(self) -> list[str]:
        if self._settings.rebuild or not self._record.exists():
            return []
        # A package carries its tests, which its name does not cover. So a mended test needs a new package.
        if _contents(self._recipes / self._step.name) != _contents(suite.RECIPES / self._step.name):
            return []
        return list(json.loads(self._record.read_bytes()).get(self._step.identity, []))

    def _build(self) -> bool:
        mirror.fill(self._home, self._step.sources, self._progress.say)
        ownership.discard(self._home, self._folder)
        ownership.own(self._home, self._folder).mkdir(parents=True)
        self._variant_file.write_text(json.dumps(self._step.variant.to_config()))
        if not self._conda_build(self._settings.builder, self._copy_of_recipe(), "--no-test"):
            if not (self._step.is_tensorflow and self._step.given.get(PINS)) or self._log.has_met_recipe_stage:
                return False
            self._progress.say("The published build's compilers cannot be installed, so this build takes today's.")
            self._step = Step.from_order(self._step.to_order() | {"given": {**self._step.given, PINS: ""}})
            return self._build()
        self._refuse_other_version()
        return True

    def _copy_of_recipe(self) -> str:
        """Copy the recipes, since a build takes hours and the checkout may change meanwhile."""
        for path in files_in(suite.RECIPES):
            target = self._recipes / path.relative_to(suite.RECIPES)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
            target.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        return str(self._recipes / self._step.name)

    def _refuse_other_version(self) -> None:
        for package in packages_in(self._staging, "cudnn"):
            if (version := package.name.rsplit("-", 2)[1]) != self._step.variant.cudnn:
                # The header states three numbers, and a variant has four.
                full = ".".join([*version.split("."), "0"][:4])
                raise UserError(f"CUDNN_SOURCE holds cuDNN {version}, not the variant's. Add --cudnn {full}.")

    def _drop_what_the_channel_has(self) -> None:
        """Keep the first copy of a package that variants share, and so test later variants with that one."""
        present = set() if self._settings.rebuild else {entry.file for entry in whole_packages(self._home)}
        for package in packages_in(self._staging):
            if package.name in present:
                package.unlink()

    def _test(self) -> bool:
        self._drop_what_the_channel_has()
        packages = packages_in(self._staging)
        if not packages:
            raise UserError(f"conda-build made no package of {self._step}. See {self._log.path}.")
        remove_tree(self._croot)
        return self._conda_build(Builder.CONDA_BUILD, "--test", *map(str, packages))

    def _verify(self) -> bool:
        for package in packages_in(self._staging, self._step.name):
            verdict = verify_package(self._home, package, self._variables(tools.conda(self._home)))
            self._log.write(f"Verifying {package}\n{verdict}")
            if not verdict.passed:
                return False
        return True

    def _admit(self) -> bool:
        admit_packages(self._home, packages_in(self._staging))
        return True

    def _conda_build(self, builder: Builder, *arguments: str) -> bool:
        boa = builder is Builder.BOA
        conda = tools.boa(self._home) if boa else tools.conda(self._home)
        command: list[str | Path] = [conda, "mambabuild" if boa else "build"]
        command += ["--exclusive-config-file", self._variant_file, "--output-folder", self._staging]
        command += ["--croot", self._croot, "--no-build-id", "--suppress-variables"]
        command += channel_options(self._home, self._step)
        return self._log.run([*command, *arguments], self._folder, self._variables(conda), self._drop_archives)

    def _variables(self, program: Path) -> dict[str, str]:
        temporary = self._folder / "tmp"
        temporary.mkdir(exist_ok=True)
        variables = tools.variables(self._home, program) | offline.variables(self._home, self._step)
        variables |= self._step.variables | {"TMPDIR": str(temporary)}
        variables |= {REMOTE_CACHE: "", PINS: self._step.given.get(PINS, "")} | self._remote_cache_variables
        variables["TFCONDA_JOBS"] = str(self._settings.jobs or "")
        return {name: value for name, value in variables.items() if value or not name.startswith("TFCONDA_")}
