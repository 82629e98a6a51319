"""Copies the conda-forge packages that building and testing recipes will need into a local channel.

A script for the Python that has conda-build: gather_packages.py CHANNEL VARIANT_FILE RECIPE...
Our own packages are not built yet, so records without files stand in for them while solving.
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from conda.api import Solver
from conda.base.context import context
from conda.core.package_cache_data import PackageCacheData, ProgressiveFetchExtract
from conda.gateways.connection.download import download
from conda.models.match_spec import MatchSpec
from conda_build import api

_SUBDIRS = ("linux-64", "noarch")
_PLACE_FIELDS = ("url", "channel", "fn", "package_type")

_Records = dict[str, dict[str, Any]]


class Gatherer:
    def __init__(self, channel: Path, scratch: Path) -> None:
        self._channel = channel
        self._scratch = scratch
        self._stand_ins: _Records = {}
        self._own_run_exports: dict[str, list[str]] = {}

    def gather(self, recipe: str, variant_file: str) -> None:
        rendered = api.render(
            recipe,
            finalize=False,
            bypass_env_check=True,
            exclusive_config_files=[variant_file],
            croot=str(self._scratch / "croot"),
            no_download_source=True,
            verbose=False,
        )
        outputs = [metadata for metadata, _, _ in rendered]
        siblings = {output.name() for output in outputs}
        if outputs[0].is_output:
            # It runs before any output exists, so an output's name there means conda-forge's package.
            self._build_environments(outputs[0].get_top_level_recipe_without_outputs(), outputs[0], siblings=set())
        for output in outputs:
            exported, host = self._build_environments(output.meta, output, siblings)
            run = _specs(output.meta, "run", output, siblings)
            # pin_compatible renders as a bare name until there is a host environment.
            run = [f"{spec} {host[spec].version}" if spec in host else spec for spec in run]
            self._add_stand_in(output, run + exported, _specs(output.meta, "run_constrained", output, siblings))
        for output in filter(lambda each: each.meta.get("test"), outputs):
            # With its version, since two outputs may share a name, as Keras 2 and 3 do.
            tested = f"{output.name()} =={output.version()}"
            self._solve([tested, *_loosened(output.get_value("test/requires", []), siblings)])

    def _build_environments(self, meta: Any, output: Any, siblings: set[str]) -> tuple[list[str], dict[str, Any]]:
        """Solve both, and return the run exports that they impose and the host's packages."""
        build_specs = _specs(meta, "build", output, siblings)
        host_specs = _specs(meta, "host", output, siblings)
        strong = self._run_exports(build_specs, self._solve(build_specs), output, ("strong",))
        host = self._solve(host_specs + strong)
        if output.noarch:
            return self._run_exports(host_specs, host, output, ("noarch",)), host
        return strong + self._run_exports(host_specs, host, output, ("strong", "weak")), host

    def _run_exports(self, specs: list[str], solved: dict[str, Any], output: Any, kinds: Iterable[str]) -> list[str]:
        exported = []
        names = {MatchSpec(spec).name for spec in specs} - set(output.get_value("build/ignore_run_exports_from", []))
        for name in sorted(names & solved.keys()):
            if self._is_stand_in(solved[name]):
                exported += self._own_run_exports[name] if "weak" in kinds else []
                continue
            cached = PackageCacheData.get_entry_to_link(solved[name])
            listing = Path(cached.extracted_package_dir, "info", "run_exports.json")
            if listing.exists():
                by_kind = json.loads(listing.read_text())
                exported += [spec for kind in kinds for spec in by_kind.get(kind, [])]
        ignored = output.get_value("build/ignore_run_exports", [])
        return [spec for spec in exported if MatchSpec(spec).name not in ignored]

    def _add_stand_in(self, output: Any, depends: list[str], constrains: list[str]) -> None:
        self._own_run_exports[output.name()] = [output.name()] if output.get_value("build/run_exports") else []
        self._stand_ins[f"{output.name()}-{output.version()}-{output.build_id()}.conda"] = {
            "name": output.name(),
            "version": output.version(),
            "build": output.build_id(),
            "build_number": 0,
            "subdir": "linux-64",
            "depends": depends,
            "constrains": constrains,
        }

    def _is_stand_in(self, record: Any) -> bool:
        return str(record.url).startswith(self._scratch.as_uri())

    def _solve(self, specs: list[str]) -> dict[str, Any]:
        if not specs:
            return {}
        # A new folder each time, because conda remembers a channel's index.
        ours = Path(tempfile.mkdtemp(dir=self._scratch))
        for subdir in _SUBDIRS:
            _add_to_index(ours / subdir, self._stand_ins if subdir == "linux-64" else {})
        solver = Solver(str(self._scratch / "prefix"), [ours.as_uri(), "conda-forge"], _SUBDIRS, specs)
        records = list(solver.solve_final_state())
        self._copy([record for record in records if not self._is_stand_in(record)])
        return {record.name: record for record in records}

    def _copy(self, records: list[Any]) -> None:
        ProgressiveFetchExtract(records).execute()
        for subdir in _SUBDIRS:
            folder = self._channel / subdir
            folder.mkdir(parents=True, exist_ok=True)
            wanted = [record for record in records if record.subdir == subdir]
            for record in wanted:
                _link_archive(record, folder / record.fn)
            # conda-forge corrects dependencies in its index, so the records are kept and the files not indexed anew.
            _add_to_index(folder, {record.fn: _placeless(record) for record in wanted})


def _specs(meta: Any, section: str, output: Any, siblings: set[str]) -> list[str]:
    specs = _loosened((meta.get("requirements") or {}).get(section) or [], siblings)
    if section not in ("build", "host"):
        return specs
    variant = output.config.variant
    return [f"{spec} {variant[spec]}.*" if isinstance(variant.get(spec), str) else spec for spec in specs]


def _loosened(specs: Iterable[str], siblings: set[str]) -> list[str]:
    """Build strings are not final yet, so a sibling output is asked for by name."""
    return [spec.split()[0] if spec.split()[0] in siblings else spec.strip() for spec in specs if spec]


def _placeless(record: Any) -> dict[str, Any]:
    return {field: value for field, value in record.dump().items() if field not in _PLACE_FIELDS}


def _link_archive(record: Any, target: Path) -> None:
    archive = Path(PackageCacheData.get_entry_to_link(record).package_tarball_full_path)
    if target.exists() and target.stat().st_size == record.size:
        return
    target.unlink(missing_ok=True)
    if not archive.is_file():  # after `conda clean --tarballs`
        download(record.url, str(target), sha256=record.sha256)
    elif archive.stat().st_dev == target.parent.stat().st_dev:
        os.link(archive, target)
    else:
        shutil.copyfile(archive, target)


def _add_to_index(folder: Path, records: _Records) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "repodata.json"
    empty: _Records = {"info": {"subdir": folder.name}, "packages": {}, "packages.conda": {}}
    index = json.loads(path.read_text()) if path.exists() else empty
    for name, record in records.items():
        index["packages.conda" if name.endswith(".conda") else "packages"][name] = record
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps(index))
    draft.replace(path)


def main(channel: str, variant_file: str, *recipes: str) -> None:
    context.__init__()
    with tempfile.TemporaryDirectory() as scratch:
        gatherer = Gatherer(Path(channel), Path(scratch))
        for recipe in recipes:
            gatherer.gather(recipe, variant_file)


if __name__ == "__main__":
    main(*sys.argv[1:])
