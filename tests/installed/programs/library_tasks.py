"""Does one real task with a library, checks that it succeeded, and prints numbers for another TensorFlow to match."""

import json
import os
import sys
import tempfile

TASK = sys.argv[1]
os.environ |= {"CUDA_VISIBLE_DEVICES": "", "DDE_BACKEND": "tensorflow", "ZFIT_DISABLE_TF_WARNINGS": "1"}
if TASK in ("hub", "optimization", "recommenders"):
    os.environ["TF_USE_LEGACY_KERAS"] = "1"

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402

random = np.random.default_rng(0)
X = random.normal(size=(128, 4)).astype("f4")
Y = np.tanh(X @ [1, -1, 0.5, 0]).astype("f4")


def seeded(model):
    """Give the weights values that no TensorFlow's random numbers decide."""
    model.set_weights([random.normal(0, 0.3, each.shape) for each in model.get_weights()])
    return model


def network():
    layers = tf.keras.layers
    return seeded(tf.keras.Sequential([tf.keras.Input((4,)), layers.Dense(16, "tanh"), layers.Dense(1)]))


def losses(model, epochs=8, **options):
    model.compile(tf.keras.optimizers.Adam(0.02), "mse")
    history = model.fit(X, Y, epochs=epochs, shuffle=False, verbose=0, **options).history["loss"]
    assert history[-1] < history[0] / 2, history
    return history


def hub():
    import tensorflow_hub

    with tempfile.TemporaryDirectory() as folder:
        network().save(folder)
        layer = tensorflow_hub.KerasLayer(folder, trainable=True)
        return losses(tf.keras.Sequential([tf.keras.Input((4,)), layer]))


def optimization():
    import tensorflow_model_optimization as tfmot

    pruning = tfmot.sparsity.keras
    pruned = pruning.prune_low_magnitude(network(), pruning.ConstantSparsity(0.5, 0, frequency=4))
    history = losses(pruned, callbacks=[pruning.UpdatePruningStep()])
    assert (pruning.strip_pruning(pruned).get_weights()[0] == 0).mean() == 0.5
    # Rounding to 8 bits magnifies any difference, so only the start of this training is compared.
    return history + losses(tfmot.quantization.keras.quantize_model(network()))[:1]


def recommenders():
    import tensorflow_recommenders as tfrs

    class Retrieval(tfrs.Model):
        def __init__(self):
            super().__init__()
            self.users, self.items = (seeded(tf.keras.Sequential([tf.keras.layers.Embedding(16, 8)])) for _ in range(2))
            self.task = tfrs.tasks.Retrieval()

        def compute_loss(self, pairs, training=False):
            return self.task(self.users(pairs["user"]), self.items(pairs["item"]))

    model, users = Retrieval(), np.arange(16)
    model.compile(tf.keras.optimizers.Adagrad(0.5))
    pairs = tf.data.Dataset.from_tensors({"user": users, "item": users * 3 % 16})
    history = model.fit(pairs.repeat(4), epochs=5, verbose=0).history["loss"]
    index = tfrs.layers.factorized_top_k.BruteForce(model.users, k=1).index(model.items(users))
    assert index(users)[1][:, 0].numpy().tolist() == list(users * 3 % 16)
    return history


def probability():
    import tensorflow_probability as tfp

    target = tfp.distributions.Normal(np.array([1.0, -2.0]), np.array([0.5, 2.0]))
    nuts = tfp.mcmc.NoUTurnSampler(lambda x: tf.reduce_sum(target.log_prob(x), -1), np.array([0.3, 1.2]), 5)
    firsts = []
    for jit_compile in (False, True):
        chain = tf.function(tfp.mcmc.sample_chain, autograph=False, jit_compile=jit_compile)
        samples = chain(
            60, np.zeros((16, 2)), kernel=nuts, num_burnin_steps=10, trace_fn=None, seed=tf.constant([1, 2])
        )
        standard = (samples.numpy() - target.loc.numpy()) / target.scale.numpy()
        assert abs(standard.mean((0, 1))).max() < 0.2 and abs(standard.std((0, 1)) - 1).max() < 0.2
        firsts += samples[0, 0].numpy().tolist()
    return firsts


def gpflow():
    import gpflow

    x = np.linspace(0, 6, 60)[:, None]
    model = gpflow.models.SGPR((x, np.sin(x) + random.normal(0, 0.1, x.shape)), gpflow.kernels.RBF(), x[::8].copy())
    gpflow.set_trainable(model.inducing_variable, False)
    assert gpflow.optimizers.Scipy().minimize(model.training_loss, model.trainable_variables).success
    means = model.predict_f(x[::10])[0].numpy()
    np.testing.assert_allclose(means, np.sin(x[::10]), atol=0.15)
    return [float(model.elbo()), *means.ravel()]


def zfit():
    import zfit

    space, values = zfit.Space("x", -10, 10), random.normal(1, 2, 500)
    mean, width = zfit.Parameter("mean", 0), zfit.Parameter("width", 1, 0.1, 9)
    loss = zfit.loss.UnbinnedNLL(zfit.pdf.Gauss(mean, width, space), zfit.Data(values, obs=space))
    result = zfit.minimize.Minuit(tol=1e-6).minimize(loss)
    fitted, error = [float(mean), float(width)], result.hesse()[mean]["error"]
    assert result.valid
    np.testing.assert_allclose([*fitted, error], [values.mean(), values.std(), values.std() / 500**0.5], rtol=5e-3)
    return [*fitted, error]


def deepxde():
    import deepxde as dde

    line = dde.geometry.Interval(-1, 1)
    ends = dde.icbc.DirichletBC(line, lambda x: 0, lambda x, is_end: is_end)
    problem = dde.data.PDE(line, lambda x, y: dde.grad.hessian(y, x) + 2, ends, 16, 2, train_distribution="uniform")
    net, x = dde.nn.FNN([1, 16, 1], "tanh", "zeros"), np.linspace(-1, 1, 5, dtype="f4")[:, None]
    net(x)
    model = dde.Model(problem, seeded(net))
    model.compile("adam", lr=0.02)
    first = model.train(iterations=400, display_every=50)[0].loss_train[1]
    np.testing.assert_allclose(model.predict(x), 1 - x**2, atol=0.03)
    return first.tolist()


def shap():
    import shap

    model = network()
    values = shap.DeepExplainer(model, X[:16]).shap_values(X[16:19])[..., 0]
    np.testing.assert_allclose(values.sum(1), np.ravel(model(X[16:19])) - np.mean(model(X[:16])), atol=1e-4)
    gradients = shap.GradientExplainer(model, X[:16]).shap_values(X[16:19], nsamples=20, rseed=0)
    return [*values.ravel().tolist(), *gradients.ravel().tolist()]


def keras_hub():
    import keras
    import keras_hub

    texts, labels = (
        ["A wonderful film.", "I loved it!", "Dull and far too long.", "What a waste."],
        np.array([1, 1, 0, 0]),
    )
    preset = "hf://distilbert/distilbert-base-uncased"
    tokens = keras_hub.models.TextClassifierPreprocessor.from_preset(preset, sequence_length=10)
    backbone = keras_hub.models.Backbone.from_preset(preset, dropout=0.0)
    model = keras_hub.models.DistilBertTextClassifier(backbone, 2, tokens, hidden_dim=8, dropout=0.0)
    for layer in (model.pooled_dense, model.output_dense):
        seeded(layer)
    model.compile(keras.optimizers.SGD(2e-4), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    history = model.fit(texts, labels, batch_size=4, epochs=4, verbose=0).history["loss"]
    scores = model.predict(tf.data.Dataset.from_tensor_slices(texts).batch(4), verbose=0)
    assert history[-1] < history[0] and scores.argmax(1).tolist() == labels.tolist(), (history, scores)
    return [*history, *scores.ravel().tolist()]


numbers = globals()[TASK]()
print("\n" + json.dumps({"tensorflow": tf.__version__, "numbers": [float(each) for each in numbers]}))
