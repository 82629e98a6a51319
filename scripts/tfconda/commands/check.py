import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from tfconda.advice import fixes, wheels
from tfconda.advice.stock import judge
from tfconda.choosing.readiness import GIB, hardware_for_wheels, judge_build, variant_for
from tfconda.choosing.supported_variants import Support, build_command, doubts, manifest_of, support_for
from tfconda.compatibility.judgement import Judgement
from tfconda.compatibility.setups import HARDWARE, Setup, label, listed, parse_setup
from tfconda.home import Home
from tfconda.host.machine import Machine, examine_machine

_FAILS = "fails: this cannot work."


@dataclass(frozen=True)
class _Report:
    facts: dict[str, list[str]]
    headline: str
    judgement: Judgement
    support: Support
    command: str | None
    doubts: list[str]  # about the supported build, beyond the judgement's
    wheel_setup: Setup  # what an official wheel would have to suit


def check(
    tensorflow: Annotated[str | None, typer.Option(help="Version of upstream's TensorFlow, from 0.7.")] = None,
    cuda: Annotated[str | None, typer.Option(help="CUDA version; 12 means any 12.x.")] = None,
    cudnn: Annotated[str | None, typer.Option(help="cuDNN version.")] = None,
    python: Annotated[str | None, typer.Option(help="Python version.")] = None,
    gcc: Annotated[str | None, typer.Option(help="Version of nvcc's host gcc.")] = None,
    bazel: Annotated[str | None, typer.Option(help="Bazel version.")] = None,
    gpu: Annotated[list[str] | None, typer.Option(help="A GPU to run on, such as rtx3060. Repeatable.")] = None,
    capability: Annotated[
        list[str] | None, typer.Option(help="Capabilities to build for: 8.6, sm_86, 5.2,6.1.")
    ] = None,
    driver: Annotated[str | None, typer.Option(help="NVIDIA driver version.")] = None,
    os: Annotated[str | None, typer.Option(help="Linux (the default), a distribution, WSL2 or Windows.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict and findings as JSON.")] = False,
) -> None:
    """Say whether this machine can build, or, with any option, whether that set-up can work."""
    options = {
        "tensorflow": tensorflow,
        "cuda": cuda,
        "cudnn": cudnn,
        "python": python,
        "gcc": gcc,
        "bazel": bazel,
        "gpu": ",".join(gpu) if gpu else None,
        "capability": ",".join(capability) if capability else None,
        "driver": driver,
        "os": os,
    }
    given = {key: text for key, text in options.items() if text is not None}
    report = _on_setup(parse_setup(given)) if given else _on_machine(Home.locate())
    print(json.dumps(_as_json(report), indent=2) if as_json else _as_text(report))
    raise typer.Exit(int(report.judgement.verdict == "fails"))


def _on_setup(setup: Setup) -> _Report:
    judgement, support = judge(setup), support_for(setup)
    variant = support.variant
    return _Report(
        facts={"Set-up": [", ".join(_describe_setup(setup))]},
        headline=_headline(setup, judgement, buildable=bool(variant)),
        judgement=judgement,
        support=support,
        # With no GPU named, the command must not fix one: `build` takes the machine's own.
        command=build_command(variant, for_own_gpus=not setup.keys() & HARDWARE) if variant else None,
        doubts=list(doubts(variant)) if variant else [],
        wheel_setup=setup,
    )


def _headline(setup: Setup, judgement: Judgement, buildable: bool) -> str:
    """Return the verdict, and whose it is: upstream's TensorFlow and our port have different limits."""
    if judgement.verdict == "fails":
        return "fails: upstream's TensorFlow cannot work with this, but our port can." if buildable else _FAILS
    if judgement.verdict == "tested":
        upstream = f"this fits upstream's tested set-up for TensorFlow {fixes.nearest_tested_release(setup)}"
    else:
        upstream = "this is off upstream's tested table and breaks no certain limit"
    if buildable or "tensorflow" in setup:
        return f"{judgement.verdict}: {upstream}."
    return (
        f"Our recipes cannot build this, so the verdict is on upstream's TensorFlow.\n{judgement.verdict}: {upstream}."
    )


def _on_machine(home: Home) -> _Report:
    home.refuse_if_unusable()
    machine = examine_machine(home)
    variant = variant_for(machine.graphics)
    judgement = judge_build(machine, variant)
    ready = judgement.verdict != "fails"
    support = Support(variant, []) if ready else Support(None, ["Put the above right first."])
    return _Report(
        facts=_describe_machine(machine),
        headline="untested: upstream did not test our port, but no known limit is broken." if ready else _FAILS,
        judgement=judgement,
        support=support,
        command=build_command(support.variant) if support.variant else None,
        doubts=[],
        wheel_setup=hardware_for_wheels(machine),
    )


def _describe_setup(setup: Setup) -> Iterator[str]:
    for key, value in setup.items():
        yield from (f"{gpu} ({gpu.capability})" for gpu in value) if key == "gpu" else [label(key, value)]


def _describe_machine(machine: Machine) -> dict[str, list[str]]:
    graphics, disk = machine.graphics, machine.disk
    gpus = [
        f"{gpu.name}, capability {gpu.capability or 'unknown'}" + (f", {gpu.memory_mib} MiB" if gpu.memory_mib else "")
        for gpu in graphics.gpus
    ]
    return {
        "GPU": gpus or ["unknown" if graphics.fault else "none"],
        "Driver": ["not working" if graphics.fault else str(graphics.driver or "none")],
        "CPU": [f"{machine.cpu_level}, {machine.cores} cores"],
        "System": [f"{machine.platform}, glibc {machine.glibc or 'none'}"],
        "Memory": [f"{machine.memory / GIB:.1f} GiB"],
        "Disk": [
            f"{disk.free / GIB:.1f} GiB free on {disk.file_system} for {disk.folder}"
            + ", by your quota" * disk.has_quota
        ],
        "Installed": [f"{each.name} {each.version} in {each.folder} (not used)" for each in machine.toolkits]
        or ["no CUDA or cuDNN (none is needed)"],
    }


def _as_text(report: _Report) -> str:
    width = max(map(len, report.facts)) + 2
    lines = [f"{name:{width}}{value}" for name, values in report.facts.items() for value in values]
    lines += ["", report.headline, *map(str, report.judgement.findings), "", *_wheel_text(report)]
    if variant := report.support.variant:
        lines += [
            f"Our recipes can build this: a port of TensorFlow {variant.tensorflow}, with its own compilers and Bazel.",
            f"It runs with {manifest_of(variant).runs_with}.",
            *report.doubts,
            f"    {report.command}",
        ]
    else:
        lines += [f"Our recipes cannot build this. {' '.join(report.support.obstacles)}"]
    return "\n".join(lines)


def _wheel_text(report: _Report) -> list[str]:
    setup, variant = report.wheel_setup, report.support.variant
    if not (targets := wheels.targets_of(setup)):
        return []
    gpus = label("gpu", setup["gpu"]) if "gpu" in setup else label("capability", targets)
    if wheel := wheels.official_wheel(setup):
        return [
            f"The official wheel of TensorFlow {wheel.tensorflow}, for Python {wheel.python}, has SASS for {gpus}.",
            f"    {wheel.command}",
            "It will do if large kernels keep the GPU busy, or if you need tensorflow-text or DTensor.",
            *([f"A build would add {listed(wheels.build_adds(wheel, variant))}."] if variant else []),
            "",
        ]
    if wheels.arm_keys(setup):
        return ["No official wheel for Arm has GPU code.", ""]
    if fault := wheels.installation_fault(setup):
        nearest = wheels.nearest_wheel(setup)
        instead = (
            [f"The nearest official wheel that works is {nearest.tensorflow}:", f"    {nearest.command}"]
            if nearest
            else []
        )
        return [fault, *instead, ""]
    if not wheels.official_wheel({"capability": tuple(targets)}):
        return [f"No official wheel has SASS for {gpus}.", ""]
    return []


def _as_json(report: _Report) -> dict[str, Any]:
    findings, variant = report.judgement.findings, report.support.variant
    wheel = wheels.official_wheel(report.wheel_setup)
    return {
        "verdict": report.judgement.verdict,
        "findings": [{"keys": each.keys, "reason": each.reason, "fix": each.fix} for each in findings],
        "recipes": {"command": report.command, "obstacles": report.support.obstacles, "doubts": report.doubts},
        "official_wheel": wheel
        and {
            "tensorflow": str(wheel.tensorflow),
            "command": wheel.command,
            "build_adds": wheels.build_adds(wheel, variant) if variant else [],
        },
        "examined": {name.lower(): values for name, values in report.facts.items()},
    }
