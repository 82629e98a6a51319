"""Chooses the packages to publish, and refuses a choice that could not be installed from the destination."""

from collections.abc import Iterable, Sequence

from rattler import BuildString, MatchSpec, PackageRecord

from tfconda.channel.labels import SITE
from tfconda.channel.listing import Entry, builds_named
from tfconda.plan.steps import name_in
from tfkit.errors import UserError

# A build's packages for Python, each of which needs the one before it. They share its build string.
FAMILY = ("tensorflow-gpu", "tensorflow-base", "tensorflow")
# No other channel has the builds of these that ours depend on.
_OURS_ALONE = {*FAMILY, "libtensorflow", "site-cuda", "tfconda-cpu", "xla-pjrt"}


def with_aliases(builds: Iterable[Entry], listed: Iterable[Entry]) -> list[Entry]:
    names = {(build.version, build.build) for build in builds}
    return [entry for entry in listed if entry.name in FAMILY and (entry.version, entry.build) in names]


def choose(listed: Sequence[Entry], names: Sequence[str]) -> list[Entry]:
    """Return the named builds with all that they need, or with no name all that solvers may take unasked."""
    usable = [entry for entry in listed if not entry.withdrawn]
    if not names:
        return [entry for entry in usable if not entry.by_name_only]
    chosen = with_aliases([build for name in names for build in builds_named(usable, name)], usable)
    for entry in chosen:  # it grows
        for spec in entry.depends:
            # cudnn asks for any site-cuda, and libtensorflow has named the one.
            if not any(each.by_name_only for each in providers(entry, spec, chosen)):
                chosen += [each for each in providers(entry, spec, usable) if each not in chosen]
    return chosen


def providers(entry: Entry, spec: str, listed: Iterable[Entry]) -> list[Entry]:
    """Return the packages that meet one of a package's dependencies, among those that a solver sees beside it."""
    name, seen = name_in(spec), set(entry.labels)
    namesakes = [each for each in listed if each.name == name and seen >= set(each.labels)]
    # The ordinary ones bring conda's CUDA, which a site's excludes.
    if SITE in seen and name in ("cudnn", "xla-pjrt"):
        namesakes = [each for each in namesakes if each.by_name_only]
    return [each for each in namesakes if MatchSpec(spec).matches(_record(each))]


def refuse_incomplete(published: Iterable[Entry], afterwards: Sequence[Entry], source_names: set[str]) -> None:
    """Refuse a package with a dependency that neither the destination, as it will be, nor conda-forge can meet."""
    usable = [entry for entry in afterwards if not entry.withdrawn]
    hides_conda_forge = any(entry.name == "cudnn" and not entry.by_name_only for entry in afterwards)
    for entry in published:
        for spec in entry.depends:
            if name_in(spec) not in _OURS_ALONE | source_names | {"cudnn"} or providers(entry, spec, usable):
                continue
            if name_in(spec) != "cudnn":
                cause = "that is missing or withdrawn. Build or restore it, or name other builds with --build"
            elif SITE in entry.labels:
                cause = "conda-forge's does not install beside a site's CUDA. Add --with-cudnn"
            elif hides_conda_forge:
                cause = "the other cudnn in that channel hides conda-forge's. Add --with-cudnn"
            else:
                continue
            raise UserError(f"{entry.file} needs {spec}, and {cause}. Nothing was published.")


def _record(entry: Entry) -> PackageRecord:
    build = BuildString.new_unchecked(entry.build)
    return PackageRecord(entry.name, entry.version, build, entry.build_number, entry.subdir)
