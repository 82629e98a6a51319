import hashlib
import json
from pathlib import Path
from typing import Annotated

import typer

from tfconda import ownership
from tfconda.home import Home
from tfconda.programs import ask, last_words
from tfconda.upstream import archive, results
from tfconda.upstream.known_failures import Setting, surprises
from tfconda.upstream.running import Runner
from tfkit.errors import UserError

# Prints the number of GPUs, and the versions on which known failures depend.
_DESCRIBE = """
import importlib.metadata, json, platform, re, tensorflow as tf
versions = {str(each.metadata["Name"]).lower(): each.version for each in importlib.metadata.distributions()}
versions["python"] = platform.python_version()
numbers = {name: found[0] for name, version in versions.items() if (found := re.match(r"\\d+(\\.\\d+)*", version))}
print(json.dumps([len(tf.config.list_physical_devices("GPU")), numbers]))
"""


def test(
    environment: Annotated[str, typer.Argument(help="The folder or name of an environment with TensorFlow.")],
    patterns: Annotated[
        list[str] | None, typer.Argument(help="Parts of test files' paths, * allowed. Default: python/kernel_tests/.")
    ] = None,
    list_name: Annotated[
        str | None, typer.Option("--list", metavar="cpu|gpu|xla", help="Run the files that the release is held to.")
    ] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="Run on the GPU. Otherwise it is hidden.")] = False,
    time_limit: Annotated[int, typer.Option(min=1, help="Seconds for each process.")] = 600,
    jobs: Annotated[int, typer.Option(min=1, help="Processes at once.")] = 1,
    shards: Annotated[int, typer.Option(min=1, help="Processes that share each file's cases.")] = 1,
    again: Annotated[bool, typer.Option("--again", help="Also run the files that have a result.")] = False,
    against: Annotated[
        str | None, typer.Option(help="Run in this environment too, and fail only on what passes there.")
    ] = None,
) -> None:
    """Run TensorFlow's own Python tests against an installed package. A stopped run goes on where it was."""
    home = Home.locate()
    home.claim()
    prefixes = [_prefix(home, name) for name in (environment, against) if name]
    setting, *_ = [_setting(prefix, gpu) for prefix in prefixes]
    release = archive.release_in(prefixes[0])
    patterns = [*(patterns or ()), *(archive.listed_tests(release, list_name) if list_name else ())]
    tree = archive.unpacked(home, release)
    files = archive.test_files(tree, patterns or ["python/kernel_tests/"])
    outcomes = []
    for prefix in prefixes:
        runner = Runner(prefix / "bin/python", tree, _results_folder(home, prefix, gpu), gpu, time_limit, shards)
        print(f"Testing {prefix}. Results and logs: {runner.logs}")
        outcomes.append(_run(runner, files, jobs, again))
        print(results.summary(outcomes[-1]))
    if against:
        reference = {result.file: result for result in outcomes[1]}
        print(results.comparison(outcomes[0], reference))
        faults = list(results.regressions(outcomes[0], reference))
        print(f"Passing only in {against}: {len(faults)}", *faults, sep="\n  ")
    else:
        faults = list(surprises(outcomes[0], archive.known_failures(release), setting))
        print(f"Differing from the release's known failures: {len(faults)}", *faults, sep="\n  ")
    raise typer.Exit(1 if faults else 0)


def _prefix(home: Home, name: str) -> Path:
    folders = (Path(name).expanduser(), home.environments / name)
    if not (prefix := next((folder.resolve() for folder in folders if (folder / "bin/python").exists()), None)):
        raise UserError(f"{name} is not an environment with Python. Make one with `tfconda install`.")
    return prefix


def _setting(prefix: Path, gpu: bool) -> Setting:
    answer = ask([prefix / "bin/python", "-I", "-c", _DESCRIBE])
    if answer.returncode:
        reason = last_words(answer)
        raise UserError(f"TensorFlow does not start in {prefix} ({reason}). Run `tfconda install -p {prefix}`.")
    gpus, versions = json.loads(answer.stdout.splitlines()[-1])
    if gpu and not gpus:
        raise UserError(f"TensorFlow in {prefix} sees no GPU. Run `tfconda check`, or leave out --gpu.")
    return Setting("gpu" if gpu else "cpu", versions)


def _results_folder(home: Home, prefix: Path, gpu: bool) -> Path:
    """Return a folder for this build alone, so that another in the same environment starts afresh."""
    records = b"".join(path.read_bytes() for path in sorted(prefix.glob("conda-meta/*tensorflow*.json")))
    digest = hashlib.sha256(bytes(prefix) + records).hexdigest()[:8]
    return ownership.own(home, home.logs / f"tests-{prefix.name}-{'gpu' if gpu else 'cpu'}-{digest}")


def _run(runner: Runner, files: list[str], jobs: int, again: bool) -> list[results.FileResult]:
    path = runner.logs / "results.jsonl"
    known = results.load(path)
    for result in runner.run([file for file in files if again or file not in known], jobs):
        known[result.file] = result
        results.save(path, known.values())
        print(f"{result.status:9} {result.file} ({result.seconds:.0f} s)", flush=True)
    return [known[file] for file in files]
