"""Joins source files into translation units in which each means what it does alone."""

from __future__ import annotations

import copy
import re
from pathlib import Path

import commands
from commands import Compilation
from includes import Includes
from names import Names


class Member:
    def __init__(self, job: Compilation) -> None:
        self.job = job
        self.names = Names(job.source)
        includes = Includes(job.source)
        self._is_solitary = bool(includes.early_macros) or self.names.opens_namespace
        self._settings = (commands.clang(job), includes.eigen_uses_gpu)

    def suits(self, other: Member) -> bool:
        solitary = self._is_solitary or other._is_solitary
        return not solitary and self._settings == other._settings and not self.names.clash(other.names)


def partition(jobs: list[Compilation], size: int) -> list[list[Member]]:
    units: list[list[Member]] = []
    for member in map(Member, jobs):
        unit = next((unit for unit in units if len(unit) < size and all(map(member.suits, unit))), None)
        if unit is None:
            units.append([member])
        else:
            unit.append(member)
    return units


def join(unit: list[Member], stem: str) -> Compilation:
    """The job that compiles the unit into `stem`.o. Each file's macros end with it."""
    job = copy.copy(unit[0].job)
    job.output, job.depfile = f"{stem}.o", None
    if len(unit) > 1:
        job.source = f"{stem}.cc"
        # The members are named from the execution root, which a library's own search path lacks.
        job.search = list(dict.fromkeys([*(folder for m in unit for folder in m.job.search), ("-iquote", ".")]))
        job.members = [member.job.source for member in unit]
        lines = []
        for member in unit:
            # A header's macro that the file only removes must come back for the next.
            lines += [f'#pragma push_macro("{macro}")' for macro in member.names.macros]
            lines.append(f'#include "{member.job.source}"')
            lines += [f'#pragma pop_macro("{macro}")' for macro in member.names.macros]
        Path(job.source).write_text("\n".join([*lines, ""]))
    return job


def split(unit: list[Member], diagnostics: str) -> list[list[Member]]:
    """Smaller units for one that failed: the files that the compiler blames go apart from the rest."""
    errors = "".join(re.findall(r"^(?:In file included from .*\n)*.*\berror: ", diagnostics, re.MULTILINE))
    blamed = [member for member in unit if f"{member.job.source}:" in errors]
    if not 0 < len(blamed) < len(unit):
        blamed = unit[len(unit) // 2 :]
    return [[member for member in unit if member not in blamed], blamed]
