"""Reads what each package says of its own making."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfconda.build_strings import read_label
from tfkit.errors import UserError
from tfkit.variant import Variant


class RecordError(Exception):
    """Says what is wrong with which file."""


@dataclass(frozen=True)
class Record:
    variant: Variant
    lazy_libraries: tuple[str, ...]
    ran_on_gpu: str | None


def read_record(prefix: Path, package: str, build_string: str) -> Record:
    folder = Path("share/tfconda", package)
    path = folder / "record.json"
    try:
        record = json.loads((prefix / path).read_bytes())
        _require(record["format"] == 1, f"its format is {record['format']}, which this tfconda cannot read")
        _require(record["sources"] and record["compilers"], "it names no source or no compiler")
        for item in (*record["sources"], *record["patches"]):
            _require(re.fullmatch(r"[0-9a-f]{64}", item["sha256"]), f"{item['name']} has no sha256")
        # libtensorflow serves every Python, so its record may name none. The release is among its sources.
        [release] = [source["version"] for source in record["sources"] if source["name"] == "tensorflow"]
        unstated = {"python": "3.0", "tensorflow_version": release, "xla": "false"}
        variant = Variant.from_config(unstated | record["variant"])
        _require(_agrees(build_string, variant), f"its variant is not the one that {build_string} names")
        result = Record(variant, tuple(record["lazy_libraries"]), record.get("ran_on_gpu"))

        path = folder / "sbom.cdx.json"
        sbom = json.loads((prefix / path).read_bytes())
        _require(sbom["bomFormat"] == "CycloneDX" and sbom["specVersion"], "it is not CycloneDX")
        components = {component["name"] for component in sbom["components"]}
        for source in record["sources"]:
            _require(source["name"] in components, f"it leaves out the source {source['name']}")
    except FileNotFoundError:
        raise RecordError(f"{path} is missing") from None
    except KeyError as error:
        raise RecordError(f"{path} lacks {error}") from None
    except (ValueError, TypeError, AttributeError, UserError) as error:
        raise RecordError(f"{path}: {error}") from None
    return result


def _agrees(build_string: str, variant: Variant) -> bool:
    """Say whether the build string, by which people and `tfconda install` choose, names this variant."""
    labels = [(python, variant.cuda, variant.capabilities, variant.xla) for python in (variant.python, None)]
    return read_label(build_string) in labels


def _require(condition: Any, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
