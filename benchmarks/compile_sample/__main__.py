"""Compiles a seeded sample of files with our settings and an earlier commit's: python3 benchmarks/compile_sample

The sample needs the recipe's workspace, so this runs the smoke build of a copy of the recipe with sample.py added.
Build the reference variant first: the cache then supplies the generated headers.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
EARLIER_RECIPE = "91cf399:recipes/tensorflow-gpu"

with tempfile.TemporaryDirectory() as folder:
    copy, earlier, table = (Path(folder, name) for name in ("checkout", "earlier", "table.md"))
    subprocess.run(["git", "archive", f"--output={earlier}.zip", EARLIER_RECIPE], cwd=ROOT, check=True)
    shutil.unpack_archive(f"{earlier}.zip", earlier)
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*"))
    steps = copy / "recipes/tensorflow-gpu/tfbuild"
    shutil.copy(HERE / "sample.py", steps)
    with (steps / "smoke.py").open("a") as smoke:
        smoke.write(f"\nfrom .sample import after\n\nrun = after(run, {str(earlier)!r}, {str(table)!r})\n")
    build = [sys.executable, str(copy / "tfconda"), "build", "--smoke", "--capability", "9.0"]
    if status := subprocess.call(build, stdout=sys.stderr):
        sys.exit(status)
    print(table.read_text(), end="")
