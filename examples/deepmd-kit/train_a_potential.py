"""Trains a small potential with the compiled ops, and checks that its forces are the gradient of its energy."""

import json
import subprocess
from pathlib import Path

import numpy as np
from deepmd.infer import DeepPot

FRAMES, ATOMS, STEP = 40, 4, 1e-4
atoms = np.eye(ATOMS, 3) * 2 + np.random.default_rng(0).normal(5, 0.2, (FRAMES, ATOMS, 3))
cells = np.tile(20 * np.eye(3).ravel(), (FRAMES, 1))
# Springs of length 2 join every pair.
offsets = atoms[:, :, None] - atoms[:, None]
lengths = np.linalg.norm(offsets, axis=-1) + 2 * np.eye(ATOMS)
energies, forces = ((lengths - 2) ** 2).sum((1, 2)) / 4, -(offsets * (1 - 2 / lengths)[..., None]).sum(2)

Path("data/set.000").mkdir(parents=True)
Path("data/type.raw").write_text("0\n" * ATOMS)
for name, values in {"coord": atoms, "box": cells, "energy": energies, "force": forces}.items():
    np.save(f"data/set.000/{name}.npy", values.reshape(FRAMES, -1))
settings = {
    "model": {
        "type_map": ["H"],
        "descriptor": {"type": "se_e2_a", "sel": [ATOMS], "rcut": 6, "neuron": [8, 16], "axis_neuron": 4, "seed": 1},
        "fitting_net": {"neuron": [16, 16], "seed": 1},
    },
    "learning_rate": {"type": "exp", "start_lr": 1e-2, "stop_lr": 1e-3, "decay_steps": 50},
    "training": {"training_data": {"systems": ["data"], "batch_size": 8}, "numb_steps": 400, "seed": 1},
}
Path("input.json").write_text(json.dumps(settings))
subprocess.run(["dp", "--tf", "train", "input.json"], check=True)
subprocess.run(["dp", "--tf", "freeze", "-o", "potential.pb"], check=True)

potential, types = DeepPot("potential.pb"), [0] * ATOMS
learned = potential.eval(atoms, cells, types)[1]
moves = STEP * np.eye(3 * ATOMS).reshape(-1, ATOMS, 3)
ahead, behind = (potential.eval(atoms[0] + each, cells[: len(moves)], types)[0] for each in (moves, -moves))
np.testing.assert_allclose(learned[0].ravel(), (behind - ahead).ravel() / (2 * STEP), atol=1e-5)
error = np.std(learned - forces) / np.std(forces)
print(f"The forces are off by {error:.1%}.")
assert error < 0.2
