"""Times two TensorFlows on the CPU: python3 benchmarks/cpu_speed.py OUR_ENVIRONMENT OTHER_ENVIRONMENT

Both run at their defaults; TF_ENABLE_ONEDNN_OPTS applies to both. They take turns, and each figure is the best of its
rounds.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path


def workloads() -> dict[str, Callable[[], object]]:
    import tensorflow as tf

    matrix, images, filters = (tf.random.normal(shape) for shape in [(1024, 1024), (16, 56, 56, 64), (3, 3, 64, 64)])
    layers = tf.keras.layers
    model = tf.keras.Sequential(
        [layers.Conv2D(32, 3, activation="relu"), layers.MaxPool2D(), layers.Flatten(), layers.Dense(10)]
    )
    model.compile("adam", "mse")
    batch = tf.random.normal((64, 32, 32, 3)), tf.random.normal((64, 10))
    jpeg = tf.io.encode_jpeg(tf.cast(tf.random.uniform((128, 128, 3), 0, 255), tf.uint8))
    pictures = tf.data.Dataset.from_tensors(jpeg).repeat(256).map(tf.io.decode_jpeg, tf.data.AUTOTUNE)
    pipeline = pictures.map(lambda image: tf.image.resize(image, (64, 64)) / 255).batch(32).prefetch(2)
    channels, rows = images[0, 0, 0], images[..., :1]
    return {
        "matmul, 1024 x 1024": lambda: matrix @ matrix,
        "convolution, 3 x 3 on 16 x 56 x 56 x 64": lambda: tf.nn.conv2d(images, filters, 1, "SAME"),
        "Keras training step": lambda: model.train_on_batch(*batch),
        "tf.data: decode, resize, batch": lambda: list(pipeline),
        "broadcast by channel": lambda: images * channels,
        "broadcast by row": lambda: images - rows,
        "slice": lambda: images[:, 4:-4, 4:-4],
        "strided slice": lambda: images[:, ::2, :, ::-1],
        "pad": lambda: tf.pad(images, [[0, 0], [1, 1], [1, 1], [0, 0]]),
        "tile": lambda: tf.tile(rows, [1, 1, 2, 32]),
    }


def measure_here() -> None:
    started = time.perf_counter()
    __import__("tensorflow")
    figures = {
        "import tensorflow, ms": (time.perf_counter() - started) * 1000,
        "import tensorflow, MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }
    for name, workload in workloads().items():
        figures[f"{name}, ms"] = min(timeit.repeat(workload, number=3, repeat=5)) / 3 * 1000
    print(json.dumps(figures))


def measure_in(prefix: Path) -> dict[str, float]:
    variables = os.environ | {"CUDA_VISIBLE_DEVICES": "", "TF_CPP_MIN_LOG_LEVEL": "3"}
    output = subprocess.check_output([prefix / "bin/python", "-I", __file__, "--here"], env=variables)
    return dict(json.loads(output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ours", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rounds = [[measure_in(prefix) for prefix in (options.ours, options.other)] for _ in range(options.rounds)]
    print("| What | Ours | Other | Ratio |\n|---|---|---|---|")
    for name in rounds[0][0]:
        ours, other = (min(figures[name] for figures in column) for column in zip(*rounds, strict=True))
        print(f"| {name} | {ours:.1f} | {other:.1f} | {ours / other:.2f} |")


if __name__ == "__main__":
    measure_here() if sys.argv[1:] == ["--here"] else main()
