import json
import os
from pathlib import Path

import typer

from tfconda.building import report
from tfconda.building.built import pending
from tfconda.building.runner import Outcome, Settings, channel_options, run_steps
from tfconda.choosing.preflight import examine
from tfconda.choosing.request import Request
from tfconda.display.progress import Progress
from tfconda.files import write_atomically
from tfconda.home import Home
from tfconda.host.machine import examine_machine
from tfconda.plan.matrix import load_matrix, nearest
from tfconda.plan.steps import SMOKE, steps_for
from tfkit.inputs import SITE_CUDA, short_hash
from tfkit.variant import KEYS


def prerequisites(exchange: Path) -> None:
    """Build what a plain `conda build` of TensorFlow needs and the channel lacks.

    The file has the recipes on conda's command line, and the variants if the user chose any. It gets the options that
    conda must add.
    """
    home, progress, asked = Home.locate(), Progress(), json.loads(exchange.read_bytes())
    options = []
    if asked["variants"]:
        configs = ({key: value for key, value in each.items() if key in KEYS} for each in asked["variants"])
        variants = list(dict.fromkeys(nearest(load_matrix(), config) for config in configs))
    else:
        request = Request().with_toolkit(Path(folder) if (folder := os.environ.get(SITE_CUDA)) else None)
        variants, _ = examine(examine_machine(home), request, progress.say, force=False)
        variant_file = home.plain_builds / f"variant-{short_hash(variants[0].to_config())}.yaml"
        write_atomically(variant_file, json.dumps(variants[0].to_config()))
        options.append(f"--exclusive-config-file={variant_file}")
        progress.say("For every variant of the matrix, add: -m conda_build_config.yaml")
    steps = steps_for(variants, smoke=os.environ.get(SMOKE) == "1")
    tensorflows = [step for step in steps if step.is_tensorflow]
    exchange.write_text(json.dumps([*options, *channel_options(home, tensorflows[0])]))
    # conda builds the recipes that it was given, and so whatever needs them has to wait for it too.
    needed = [step for step in steps if any(step in each.needs for each in tensorflows)]
    needed = [step for step in needed if not any(each.name in asked["recipes"] for each in (step, *step.needs))]
    if pending(home, needed, rebuild=False):
        for step, result in run_steps(home, needed, Settings(), progress).items():
            if result.outcome is Outcome.FAILED:
                progress.say(report.failure(step, result))
                raise typer.Exit(1)
