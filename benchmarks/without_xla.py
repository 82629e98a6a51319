"""Times a ResNet-50 step with no compiler: python3 benchmarks/without_xla.py OUR_PYTHON PYTORCH_PYTHON

Keras 3 with jit_compile=False, beside torchvision's model in eager PyTorch. Both take mixed float16 with loss scaling,
Adam, channels last, autotuned convolutions, and a batch of 128 that is already on the GPU.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable

STEPS, ROUNDS = 10, 4
Step = Callable[[], object]


def tensorflow_step() -> Step:
    import keras
    import models
    import tensorflow as tf

    keras.mixed_precision.set_global_policy("mixed_float16")
    model, batch = models.resnet()
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(1e-4), loss, jit_compile=False)
    resident, step = tuple(map(tf.identity, batch)), tf.function(model.train_step)
    return lambda: step(resident)["loss"]


def pytorch_step() -> Step:
    import torch
    import torchvision

    torch.backends.cudnn.benchmark = True
    model = torchvision.models.resnet50(num_classes=100).to("cuda", memory_format=torch.channels_last)
    images = torch.rand(128, 224, 224, 3, device="cuda").permute(0, 3, 1, 2)
    labels = torch.randint(100, (128,), device="cuda")
    optimizer, scaler = torch.optim.Adam(model.parameters(), 1e-4), torch.amp.GradScaler()

    def step() -> object:
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.float16):
            loss = torch.nn.functional.cross_entropy(model(images), labels)
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        return loss.detach()

    return step


def milliseconds(step: Step) -> float:
    """Of a step, in the best round."""
    rounds = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        losses = [step() for _ in range(STEPS)]
        str(losses[-1])  # waits for the GPU
        rounds.append((time.perf_counter() - started) / STEPS * 1000)
    return min(rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tensorflow", help="a Python with our package")
    parser.add_argument("pytorch", help="a Python with PyTorch and torchvision")
    pythons = vars(parser.parse_args())
    ours, theirs = (float(subprocess.check_output([each, __file__, "--here", name])) for name, each in pythons.items())
    print("| What | Ours, ms a step | PyTorch | Ratio |\n|---|---|---|---|")
    print(f"| ResNet-50, batch 128 | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--here"]:
        print(milliseconds({"tensorflow": tensorflow_step, "pytorch": pytorch_step}[sys.argv[2]]()))
    else:
        main()
