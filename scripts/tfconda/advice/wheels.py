"""Says whether an official wheel works for a set-up, with which command, and what a build would add to it."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from tfconda.compatibility import tables
from tfconda.compatibility.gpu_models import arm_only
from tfconda.compatibility.judgement import failures
from tfconda.compatibility.setups import Setup, family, label
from tfkit.capability import Capability
from tfkit.variant import Variant
from tfkit.versions import Span, Version

_BUILD_OPTIONS = {"bazel", "gcc", "capability"}
_VERSIONS = ("tensorflow", "cuda", "cudnn")


@dataclass(frozen=True)
class Wheel:
    tensorflow: Version
    python: Span
    cuda: Version
    cudnn: Version
    sass: tuple[Capability, ...]
    ptx: Span  # the capabilities on which its PTX works
    pins: tuple[str, ...]
    fault: str  # why pip's command gives no TensorFlow that uses the GPU

    @property
    def command(self) -> str:
        return shlex.join(["pip", "install", f"tensorflow[and-cuda]=={self.tensorflow}.*", *self.pins])

    def has_sass_for(self, target: Capability) -> bool:
        return any(sass.runs_on(target) for sass in self.sass)


def targets_of(setup: Setup) -> list[Capability]:
    """Return the capabilities of the set-up's GPUs, or else those that it builds for."""
    return sorted({gpu.capability for gpu in setup.get("gpu", ())} or setup.get("capability", ()))


def arm_keys(setup: Setup) -> tuple[str, ...]:
    """Return the keys that show an Arm CPU, for which the official wheels are built without CUDA."""
    on_arm = {"gpu": any(gpu.name in arm_only() for gpu in setup.get("gpu", ()))}
    on_arm["os"] = "os" in setup and setup["os"].is_arm
    return tuple(key for key, shows in on_arm.items() if shows)


def official_wheel(setup: Setup) -> Wheel | None:
    """Return the newest wheel that suits the set-up, has SASS for all its GPUs, and works as pip installs it."""
    return next((wheel for wheel in _suitable(setup) if not wheel.fault), None)


def installation_fault(setup: Setup) -> str:
    """Return why pip cannot set up the wheel that would otherwise suit, if there is one."""
    return next((wheel.fault for wheel in _suitable(setup)), "")


def nearest_wheel(setup: Setup) -> Wheel | None:
    """Return the working wheel nearest to the set-up's TensorFlow; of two as near, the newer."""
    others = {key: value for key, value in setup.items() if key not in _VERSIONS}
    asked = setup.get("tensorflow", ())
    working = [wheel for wheel in _suitable(others) if not wheel.fault]
    return min(working, key=lambda wheel: abs(wheel.tensorflow[1] - asked[1]) if len(asked) > 1 else 0, default=None)


def missing_gpu_code(setup: Setup) -> dict[str, tuple[str, ...]]:
    """Return why the set-up cannot use its GPU, if it is an official wheel: a TensorFlow with no sign of a build."""
    if "tensorflow" not in setup or setup.keys() & _BUILD_OPTIONS or family(setup) != "linux":
        return {}
    release, row = setup["tensorflow"], tables.tested_row(setup["tensorflow"], "linux")
    if not row or ("cuda" in setup and not ("cuda" in row.spans and row.spans["cuda"].may_hold(setup["cuda"]))):
        return {}
    if keys := arm_keys(setup):
        return {"The official wheels for Arm (aarch64) are built without CUDA.": ("tensorflow", *keys)}
    wheels = [wheel for wheel in _wheels([]) if wheel.tensorflow.agrees_with(release)]
    return {
        f"The official wheel of TensorFlow {release} has no code that runs on the {gpu}, of capability "
        f"{gpu.capability}.": ("tensorflow", "gpu")
        for gpu in setup.get("gpu", ())
        if wheels
        and not any(wheel.has_sass_for(gpu.capability) or wheel.ptx.holds(gpu.capability[:2]) for wheel in wheels)
    }


def build_adds(wheel: Wheel, variant: Variant) -> list[str]:
    adds = ["speed in most other programs (docs/speed.md)"]
    if missing := [each for each in variant.capabilities if each not in wheel.sass]:
        adds.append(f"SASS compiled for {label('capability', missing)} itself")
    if Version.of(variant.cuda) > wheel.cuda:
        adds.append(f"CUDA {variant.cuda} in place of {wheel.cuda}")
    if not wheel.python.may_hold(Version.of(variant.python)):
        adds.append(f"Python {variant.python}")
    return [*adds, "conda packages with the C and C++ libraries", "any patches of your own"]


def _suitable(setup: Setup) -> Iterator[Wheel]:
    targets = targets_of(setup)
    old_glibc = "os" in setup and setup["os"].old_glibc
    if not targets or family(setup) != "linux" or arm_keys(setup) or old_glibc or any(each.suffix for each in targets):
        return
    machine = {key: setup[key] for key in ("gpu", "driver") if key in setup}
    for wheel in _wheels(targets):
        has_sass = all(map(wheel.has_sass_for, targets))
        if has_sass and _agrees(wheel, setup) and not failures({"cuda": wheel.cuda, **machine}):
            yield wheel


def _wheels(targets: list[Capability]) -> Iterator[Wheel]:
    """Yield the wheels, newest first, each with its cuDNN held back if the newest has no code for the targets."""
    too_old = targets and failures({"cudnn": tables.releases("cudnn")[-1], "capability": tuple(targets)})
    for row in tables.read("wheels"):
        sass, ptx = tuple(map(Capability.of, row["sass"].split())), Span.of(row["ptx"])
        for release in filter(Span.of(row["tensorflow"]).may_hold, reversed(tables.releases("tensorflow"))):
            if tested := tables.tested_row(release, "linux"):
                python = Span.of(row["python"]) if "python" in row else tested.spans["python"]
                cuda, cudnn, pins = tested.spans["cuda"].ends[0], tested.spans["cudnn"].ends[0], row.get("pins", [])
                if too_old and "old_cudnn" in row:
                    cudnn = Version.of(row["old_cudnn"])
                    pins = [*pins, f"nvidia-cudnn-cu{cuda[0]}=={cudnn}"]
                yield Wheel(release, python, cuda, cudnn, sass, ptx, tuple(pins), row.get("fault", ""))


def _agrees(wheel: Wheel, setup: Setup) -> bool:
    same = all(getattr(wheel, key).agrees_with(setup[key]) for key in _VERSIONS if key in setup)
    return same and ("python" not in setup or wheel.python.may_hold(setup["python"]))
