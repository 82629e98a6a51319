"""Compiles TensorFlow and stages each package's files under $SRC_DIR/staged."""

import os
import subprocess
import sys
import time

from tfbuild import (
    bazel,
    c_package,
    compiled_work,
    files,
    gpu_run,
    patches,
    port_check,
    python_package,
    records,
    smoke,
    sources,
    workspace,
)
from tfbuild.context import Context

from tfkit import ownership
from tfkit.errors import UserError


def stage(name: str) -> None:
    print(f"tfconda-stage: {name}", flush=True)


def build(context: Context, smoke_only: bool) -> None:
    stage("unpacking")
    files.remove_tree(context.work)
    sources.unpack(context)
    stage("patching")
    patches.apply_to_sources(context)
    stage("configuring")
    action_log = context.home / "logs" / time.strftime("actions-%Y%m%d-%H%M%S.jsonl")
    ownership.record(context.home / "logs", action_log)
    workspace.configure(context, action_log)
    records.gather_licences(context)
    stage("analysis")
    targets = ["//tfconda:package", *[f"//tfconda:{c_package.XLA_BRIDGE}"] * context.variant.xla]
    bazel.build(context, "--nobuild", *targets)
    stage("compiling")
    if smoke_only:
        smoke.run(context)
        if minutes := os.environ.get("TFCONDA_PORT_MINUTES"):
            port_check.run(context, 60 * int(minutes))
    else:
        bazel.build(context, *targets, tells_work=True)
        stage("assembling")
        compiled_work.write_manifest(context)
        c_package.assemble(context)
        python_package.assemble(context)
        records.write(context, gpu_run.name_of_gpu_that_passes(context))
    stage("packaging")
    files.remove_tree(context.work)


if __name__ == "__main__":
    try:
        build(Context.given(os.environ), smoke_only="--smoke" in sys.argv)
    except (UserError, subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"tfconda-error: {error}")
