import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tfconda.diagnosis.diagnose import Diagnosis, diagnose, diagnose_file
from tfconda.diagnosis.reading import Line


def explain(
    log: Annotated[str, typer.Argument(help="A conda-build, Bazel, compiler or import log; - for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the diagnosis as JSON.")] = False,
) -> None:
    """Give the first real cause of a failure, the line that shows it, and the fix."""
    diagnosis = diagnose(sys.stdin.buffer) if log == "-" else diagnose_file(Path(log))
    print(json.dumps(_as_json(diagnosis), indent=2) if as_json else str(diagnosis))
    raise typer.Exit(0 if diagnosis.cause else 1)


def _as_json(diagnosis: Diagnosis) -> dict[str, Any]:
    cause = diagnosis.cause
    return {
        "kind": cause and cause.kind,
        "cause": cause and cause.summary,
        "line": cause and cause.line.text,
        "line_number": cause and cause.line.number,
        "fix": cause and cause.fix,
        "error_lines": [] if cause else [_line_as_json(each) for each in diagnosis.error_lines],
        "telling_line": diagnosis.telling_line and _line_as_json(diagnosis.telling_line),
    }


def _line_as_json(line: Line) -> dict[str, Any]:
    return {"line_number": line.number, "line": line.text}
