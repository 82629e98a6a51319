"""Chooses the tensorflow-gpu build that suits a machine."""

from dataclasses import dataclass, replace
from pathlib import Path

from tfconda.channel.builds import KERAS_MAJORS, Build, builds_among
from tfconda.channel.labels import SITE
from tfconda.channel.listing import entries_of
from tfconda.choosing.readiness import judge_build, variant_for
from tfconda.choosing.supported_variants import build_command
from tfconda.compatibility.judgement import failures
from tfconda.host.machine import Machine
from tfconda.installing import environment
from tfconda.plan.matrix import load_matrix
from tfkit.errors import UserError


class _NoSuitableBuildError(UserError):
    """The message gives each build's obstacle."""


@dataclass(frozen=True)
class Wanted:
    """What the options ask of a build."""

    python: str | None = None
    keras: int | None = None
    no_xla: bool = False
    site_cuda: bool = False
    is_named: bool = False  # the builds to choose from are those of a name that the user gave


@dataclass(frozen=True)
class Present:
    """What the environment has, and keeps where it can."""

    build: Build | None = None
    python: str | None = None
    keras: int | None = None

    @classmethod
    def at(cls, prefix: Path) -> "Present":
        records = {f"{n}.conda": each for n, each in enumerate(environment.conda_records(prefix, "tensorflow-gpu"))}
        builds = builds_among(entries_of({"packages.conda": records}, "linux-64"))
        return cls(next(iter(builds), None), environment.python_of(prefix), environment.keras_of(prefix))


def keras_for(build: Build, wanted: int | None) -> int | None:
    return wanted if wanted in build.keras_majors else next(iter(build.keras_majors), None)


def choose(builds: list[Build], machine: Machine, wanted: Wanted, present: Present) -> Build:
    """Return the best build with native code for all the machine's GPUs, or else say which to build."""
    if machine.graphics.fault:
        raise UserError(
            f"the NVIDIA driver does not work: {machine.graphics.fault}. "
            "Repair it until `nvidia-smi` works, or give --capability."
        )
    # A name may call for another Python.
    wanted = wanted if wanted.is_named else replace(wanted, python=wanted.python or present.python)
    obstacles = {
        build: _option_obstacle(build, wanted)
        or _hardware_obstacle(build, machine)
        or _keras_obstacle(build, wanted.keras)
        or _name_obstacle(build, wanted, present)
        for build in builds
    }
    if suitable := [build for build, obstacle in obstacles.items() if not obstacle]:
        keras, reference = wanted.keras or present.keras or KERAS_MAJORS[0], load_matrix()[0].python
        variant = present.build and present.build.variant
        return max(
            suitable,
            key=lambda build: (
                build.variant == variant,
                str(build.python) == present.python,
                keras in build.keras_majors,
                _merit(build, machine, reference),
            ),
        )
    lines = "".join(f"\n  {build.entry.build}: {obstacle}" for build, obstacle in obstacles.items())
    if wanted.is_named:
        raise UserError(f"that build does not suit:{lines}\n--gpu, --driver and --cpu-level describe another machine.")
    cause = f"no build in the channel suits this machine:{lines}" if builds else "the channel has no build."
    raise _NoSuitableBuildError(f"{cause}\n{_advice(machine, wanted)}")


def any_suits(builds: list[Build], machine: Machine, wanted: Wanted, present: Present) -> bool:
    try:
        return bool(choose(builds, machine, wanted, present))
    except _NoSuitableBuildError:
        return False


def _option_obstacle(build: Build, wanted: Wanted) -> str:
    if wanted.python and str(build.python) != wanted.python:
        return f"it is for Python {build.python}, not {wanted.python}."
    if wanted.no_xla and build.xla:
        return "it has XLA."
    return "it has conda's CUDA." if wanted.site_cuda and not build.site_cuda else ""


def _hardware_obstacle(build: Build, machine: Machine) -> str:
    graphics = machine.graphics
    for gpu in graphics.models:
        if not any(capability.runs_on(gpu.capability) for capability in build.capabilities):
            return f"it has no native code for the {gpu} (capability {gpu.capability})."
    if build.cpu_level != "x86-64" and machine.cpu_level < build.cpu_level:
        return f"it needs an {build.cpu_level} CPU, and this one is {machine.cpu_level}."
    return next(iter(failures({"cuda": build.cuda, "driver": graphics.driver})), "") if graphics.driver else ""


def _name_obstacle(build: Build, wanted: Wanted, present: Present) -> str:
    is_installed = present.build and present.build.entry.spec == build.entry.spec
    is_asked_for = wanted.is_named or (wanted.site_cuda and build.entry.labels == [SITE])
    if not build.entry.by_name_only or is_installed or is_asked_for:
        return ""
    kind = "is for one site's CUDA" if build.entry.labels == [SITE] else "has a user's changes"
    return f"it {kind}, so only `tfconda install {build.entry.build}` takes it."


def _keras_obstacle(build: Build, keras: int | None) -> str:
    if not keras or keras in build.keras_majors:
        return ""
    use = f"works with Keras {build.keras_majors[0]} alone" if build.keras_majors else "does not depend on Keras"
    return f"it {use}, so leave out --keras {keras} or take a newer build."


def _merit(build: Build, machine: Machine, reference_python: str) -> tuple[object, ...]:
    """Rank by native code for the very GPU, XLA, the reference Python, the newest of everything, and least size."""
    gpus = machine.graphics.models
    exact = sum(gpu.capability in build.capabilities for gpu in gpus)
    # With no GPU to go by, the widest build is the likeliest to serve later.
    width = -len(build.capabilities) if gpus else len(build.capabilities)
    python = (str(build.python) == reference_python, build.python)
    return exact, build.xla, python, build.cuda, build.cpu_level, width, build.recency


def _advice(machine: Machine, wanted: Wanted) -> str:
    if variant := variant_for(machine.graphics):
        variant = replace(variant, python=wanted.python or variant.python, xla=not wanted.no_xla)
    findings = judge_build(machine, variant)
    hardware = [str(finding) for finding in findings.findings if not {"disk", "memory"} & set(finding.keys)]
    if variant and (findings.verdict != "fails" or not hardware):
        then = " --cuda-home FOLDER" if wanted.site_cuda else "\nOr add --build, to build and then install it."
        return f"Build one with: {build_command(variant)}{then}"
    return "\n".join(["None can be built for it as it is:", *hardware])
