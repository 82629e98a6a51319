"""Lists the programs. Each name is a function of keras_programs.py or tensorflow_programs.py."""

from typing import NamedTuple


class Program(NamedTuple):
    title: str
    runs_on_jax: bool = True
    is_in_mean: bool = True


PROGRAMS = {
    "dense": Program("Small dense network on a table, batch 32"),
    "convnet": Program("Small convnet on 28 x 28 images, batch 128"),
    "lstm": Program("Masked bidirectional LSTM on 200 tokens"),
    "transformer": Program("Causal transformer, 4 layers of 512"),
    "unet": Program("U-Net on 256 x 256"),
    "unet_3d": Program("U-Net on 64 x 64 x 64"),
    # Keras does not compile these layers on JAX, and then takes seconds for a step.
    "augmented": Program("MobileNetV2 behind augmentation layers", runs_on_jax=False),
    "predict": Program("predict of ResNet-50, batch 32"),
    # It is so like the last that the mean would count one program twice.
    "evaluate": Program("evaluate of ResNet-50, batch 32", is_in_mean=False),
    "derivatives": Program("Second derivatives in a tf.function", runs_on_jax=False),
    "gaussian_process": Program("float64 Gaussian process of 3,000 points", runs_on_jax=False),
    "eager": Program("An eager training loop", runs_on_jax=False),
}
