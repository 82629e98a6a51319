"""Chooses variants from the options and this machine."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from tfconda import suite
from tfconda.choosing.readiness import variant_for
from tfconda.choosing.target import Target
from tfconda.compatibility.judgement import failures
from tfconda.host.gpus import Graphics
from tfconda.plan.matrix import load_matrix, nearest
from tfkit import toolkit
from tfkit.capability import joined
from tfkit.errors import UserError
from tfkit.manifest import releases
from tfkit.variant import Variant, parse_cuda
from tfkit.versions import Version


@dataclass(frozen=True)
class Request:
    python: str | None = None
    cuda: str | None = None
    cudnn: str | None = None
    target: Target = field(default_factory=Target)
    whole_matrix: bool = False
    matrix_file: Path | None = None
    tensorflow: str | None = None
    no_xla: bool = False
    is_site_cuda: bool = False

    def with_toolkit(self, folder: Path | None) -> "Request":
        """Chooses the CUDA of the site's toolkit, and names that to the steps and recipes that follow."""
        if not folder:
            return self
        found = toolkit.inspect_toolkit(folder)
        asked = self.cuda and (self.cuda if self.cuda.isdecimal() else parse_cuda(self.cuda))
        if asked and asked not in (found.version, found.version.partition(".")[0]):
            raise UserError(f"{folder} holds CUDA {found.version}, not {self.cuda}. Leave out --cuda.")
        os.environ[toolkit.VARIABLE] = str(found.folder)
        return replace(self, cuda=found.version, is_site_cuda=True)

    @property
    def is_for_many(self) -> bool:
        return self.whole_matrix or self.matrix_file is not None

    @property
    def is_for_known_gpus(self) -> bool:
        """Whether the variant must run on the target's GPUs and driver."""
        return not self.is_for_many and bool(self.target.gpu or self.target.driver or not self.target.capability)

    def variants(self, found: Graphics) -> list[Variant]:
        """`found` is this machine's."""
        chosen = self._chosen(found)
        return list(dict.fromkeys(replace(variant, xla=variant.xla and not self.no_xla) for variant in chosen))

    def _chosen(self, found: Graphics) -> list[Variant]:
        ours, stated = load_matrix(), self.target.stated
        own = variant_for(self.target.graphics(found)) or ours[0]
        config = self._config(ours)
        if not self.is_for_many:
            return [nearest([own, *ours], config)]
        matrix = load_matrix(self.matrix_file, variant_for(stated), own)
        if self.is_site_cuda:
            cuda = config["cuda_compiler_version"]
            matrix = [replace(each, cuda=cuda) for each in matrix if Version.of(each.cuda)[0] == Version.of(cuda)[0]]
        if stated.driver:
            matrix = [each for each in matrix if not failures({"cuda": Version.of(each.cuda), "driver": stated.driver})]
        if chosen := [variant for variant in matrix if _fits(variant, config)]:
            return chosen
        raise UserError("no variant of the matrix fits these options. `tfconda matrix` lists the variants.")

    def _config(self, ours: list[Variant]) -> dict[str, str]:
        # A bare major version means the one that the matrix has.
        cuda = next((variant.cuda for variant in ours if variant.cuda.split(".")[0] == self.cuda), self.cuda)
        given = {
            "tensorflow_version": _release(self.tensorflow),
            "python": self.python,
            "cuda_compiler_version": cuda,
            "cudnn": self.cudnn,
            "cuda_capabilities": joined(self.target.capabilities) or None,
        }
        return {key: value for key, value in given.items() if value is not None}


def _release(text: str | None) -> str | None:
    """2.14 means our 2.14.1."""
    return next((each for each in releases(suite.TENSORFLOW) if each.startswith(f"{text}.")), text)


def _fits(variant: Variant, config: dict[str, str]) -> bool:
    wanted = Variant.from_config(variant.to_config() | config)
    same_versions = replace(wanted, capabilities=variant.capabilities) == variant
    return same_versions and set(wanted.capabilities) <= set(variant.capabilities)
