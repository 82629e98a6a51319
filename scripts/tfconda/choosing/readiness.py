"""Judges a build on a machine, before it starts."""

import shlex
from collections.abc import Iterator, Sequence

from tfconda.choosing.supported_variants import build_command, doubts, matrix, obstacles, setup_of, support_for
from tfconda.compatibility import tables
from tfconda.compatibility.judgement import Finding, Judgement, failures
from tfconda.compatibility.setups import Setup, label
from tfconda.host.gpus import Graphics
from tfconda.host.machine import Disk, Machine
from tfkit.errors import UserError
from tfkit.variant import Variant
from tfkit.versions import Version

GIB = 1 << 30
_ELSEWHERE = "To build for another machine's GPU, give --gpu or --capability."

# Each check yields whether it stops the build, and the finding.
_Checked = Iterator[tuple[bool, Finding]]


def variant_for(graphics: Graphics) -> Variant | None:
    """Return the variant for all the GPUs that our recipes can serve, or the reference variant if none is known."""
    if not graphics.models:
        return support_for(_driver(graphics)).variant if graphics.driver else matrix()[0]
    served = _served(graphics)
    return support_for(served).variant if served["gpu"] else None


def variant_for_this_machine(graphics: Graphics) -> Variant:
    """Return the variant for a request that names no GPU. Only a machine without one gets the reference variant."""
    variant = variant_for(graphics)
    if variant and (graphics.models or not (graphics.gpus or graphics.fault)):
        return variant
    findings = "\n".join(str(finding) for stops, finding in _check_graphics(graphics) if stops)
    if findings:
        raise UserError(f"there is no build for this machine's GPU, and tfconda does not guess one.\n{findings}")
    return matrix()[0]


def judge_build(
    machine: Machine, variant: Variant | None, for_own_gpus: bool = True, *, is_built: bool = False
) -> Judgement:
    """Judge whether `variant` can be built here and, with `for_own_gpus`, run on this machine's GPUs.

    What `is_built` needs no memory or disk. The verdict is never "tested": upstream did not test our pairings.
    """
    checked = [*_check_system(machine), *(() if is_built else _check_resources(machine))]
    if for_own_gpus:
        checked += _check_graphics(machine.graphics)
    if variant:
        checked += _check_variant(machine, variant, for_own_gpus)
    if stopping := [finding for stops, finding in checked if stops]:
        return Judgement("fails", stopping)
    return Judgement("untested", [finding for _, finding in checked])


def disk_needed(disk: Disk) -> tuple[float, float]:
    """Return the GiB that must be free, and the GiB that are safe, given what earlier builds left."""
    limits = tables.read("host")["disk"]
    least, advised, spare = (int(limits[key]) for key in ("least", "advised", "spare"))
    reusable = disk.reusable() / GIB
    return max(spare, least - reusable), max(spare, advised - reusable)


def files_needed(disk: Disk) -> int:
    """Return how many new files a build makes, given whether an earlier one has filled the cache."""
    is_first = disk.reusable() < int(tables.read("host")["disk"]["filled"]) * GIB
    return int(tables.read("host")["files"]["first" if is_first else "spare"])


def hardware_for_wheels(machine: Machine) -> Setup:
    """Return the machine's GPUs and driver, or {} if its system, CPU or driver may not run an official wheel."""
    graphics = machine.graphics
    # The wheels need AVX, which a CPU below this level may lack.
    suits = not any(_check_system(machine)) and machine.cpu_level >= "x86-64-v3" and not graphics.fault
    return {"gpu": graphics.models, **_driver(graphics)} if suits and graphics.models else {}


def refusal(variant: Variant) -> Finding | None:
    """Return the first reason why no machine can build the variant."""
    for reason, keys in obstacles(variant).items():
        return Finding(keys, reason, _nearest_build(setup_of(variant), {}))
    return None


def refuse_unbuildable(variants: Sequence[Variant]) -> list[Variant]:
    """Return the variants, or raise UserError if `build` would refuse one of them on any machine."""
    if refused := [f"{variant}\n{finding}" for variant in variants if (finding := refusal(variant))]:
        raise UserError(f"{len(refused)} of {len(variants)} variants cannot be built. The first is {refused[0]}")
    return list(variants)


def _driver(graphics: Graphics) -> Setup:
    return {"driver": graphics.driver} if graphics.driver else {}


def _served(graphics: Graphics) -> Setup:
    driver = _driver(graphics)
    return {"gpu": tuple(gpu for gpu in graphics.models if support_for({"gpu": (gpu,), **driver}).variant), **driver}


def _check_system(machine: Machine) -> _Checked:
    needed = Version.of(tables.read("host")["glibc"])
    if machine.platform != "Linux x86_64":
        reason = f"The recipes build on Linux x86_64, and this is {machine.platform}."
        yield True, Finding(("os",), reason, "Build on such a machine; WSL2 counts.")
    elif not machine.glibc or machine.glibc < needed:
        reason = f"The packages need glibc {needed} or newer, and this system has {machine.glibc or 'none'}."
        yield (
            True,
            Finding(("os",), reason, "Use a newer distribution, or a container of one (Apptainer needs no root)."),
        )


def _check_resources(machine: Machine) -> _Checked:
    host, disk = tables.read("host"), machine.disk
    move = "Set TFCONDA_HOME to a folder of your own on a local Linux disk."
    needs = int(host["memory"]["least"]), int(host["memory"]["advised"])
    fix = "Ask for more memory, or add swap and build with --jobs 1 --force."
    yield from _check_amount("memory", machine.memory, "of memory", needs, fix)
    if disk.free < int(host["disk"]["advised"]) * GIB:
        fix = "Free some space, or set TFCONDA_HOME to a larger disk. `tfconda clean --dry-run` shows tfconda's share."
        yield from _check_amount("disk", disk.free, disk.where, disk_needed(disk), fix)
    if disk.free_files < int(host["files"]["first"]) and disk.free_files < (files := files_needed(disk)):
        reason = f"There is room for {disk.free_files:,} more files, and a build makes about {files:,}."
        yield True, Finding(("disk",), reason, "Ask for a higher quota of files, or set TFCONDA_HOME to another disk.")
    if not disk.writable:
        yield True, Finding(("disk",), f"{disk.folder} is not a folder that you may write to.", move)
    if not disk.executable:
        yield True, Finding(("disk",), f"{disk.folder} is mounted noexec, so no compiler can start there.", move)
    for row in host["file_systems"]:
        if disk.file_system in row["types"]:
            reason = f"{disk.folder} is on {disk.file_system}, {row.get('fails') or row['doubt']}"
            yield "fails" in row, Finding(("disk",), reason, move)


def _check_amount(key: str, amount: int, what: str, needs: tuple[float, float], fix: str) -> _Checked:
    least, advised = (round(each, 1) for each in needs)
    if amount < advised * GIB:
        reason = (
            f"There are {amount / GIB:.1f} GiB {what}; a build needs {least:g} at least, and {advised:g} to be safe."
        )
        yield amount < least * GIB, Finding((key,), reason, fix)


def _check_graphics(graphics: Graphics) -> _Checked:
    if graphics.fault:
        repair = "Reboot, so that the kernel module is the updated driver's." if "mismatch" in graphics.fault else ""
        fix = f"{repair or 'Install or repair the NVIDIA driver until `nvidia-smi` works.'} {_ELSEWHERE}"
        yield True, Finding(("driver",), f"The NVIDIA driver does not work: {graphics.fault}.", fix)
    elif not graphics.gpus:
        yield False, Finding(("gpu",), "No NVIDIA GPU was found, so the build is the reference variant.", _ELSEWHERE)
    served = _served(graphics)["gpu"]
    for name in dict.fromkeys(gpu.name for gpu in graphics.gpus if not gpu.capability):
        reason = f"The driver does not report the capability of the {name}, and the table of GPUs lacks it."
        yield (
            not served,
            Finding(("gpu",), reason, "Update the driver, or look the capability up and give --capability."),
        )
    for gpu in graphics.models:
        if gpu not in served:
            yield not served, _unserved({"gpu": (gpu,), **_driver(graphics)})
    if served and not variant_for(graphics):
        yield True, _unserved(_served(graphics))


def _unserved(hardware: Setup) -> Finding:
    name = label("gpu", hardware["gpu"])
    reason = f"Our recipes have no build for {name}. {' '.join(support_for(hardware).obstacles)}"
    if drivers := [each for each in tables.releases("driver") if support_for({**hardware, "driver": each}).variant]:
        nearest = next((each for each in drivers if each > hardware["driver"]), drivers[-1])
        return Finding(("gpu", "driver"), reason, f"Install driver {nearest}.")
    names = ",".join(map(str, hardware["gpu"]))
    return Finding(("gpu",), reason, f"`tfconda check --gpu {shlex.quote(names)}` judges upstream's releases.")


def _check_variant(machine: Machine, variant: Variant, for_own_gpus: bool) -> _Checked:
    if machine.platform == "Linux x86_64" and machine.cpu_level < variant.cpu_level:
        reason = f"The build runs code compiled for {variant.cpu_level}, and this CPU is {machine.cpu_level}."
        fix = f"Build for this CPU, with --cpu-level {machine.cpu_level}."
        yield True, Finding(("cpu",), reason, fix)
    wanted = setup_of(variant)
    served = _served(machine.graphics) if for_own_gpus else {}
    hardware = served if served.get("gpu") else {}
    for reason, keys in doubts(variant).items():
        yield False, Finding(keys, reason, _nearest_build(wanted, hardware))
    for reason, keys in (obstacles(variant) or failures({**wanted, **hardware})).items():
        yield True, Finding(keys, reason, _nearest_build(wanted, hardware))


def _nearest_build(wanted: Setup, hardware: Setup) -> str:
    for kept in (("python", "capability"), ("capability",), ("python",), ()):
        if variant := support_for({**hardware, **{key: wanted[key] for key in kept}}).variant:
            return f"Run `{build_command(variant)}`."
    return _ELSEWHERE
