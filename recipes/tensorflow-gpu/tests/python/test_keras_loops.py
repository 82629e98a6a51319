"""`fit`, `evaluate` and `predict` of the channel's Keras overlap their work, and give what upstream's loops give."""

import contextlib
import functools
import gc
import re
import threading
import weakref

import keras
import numpy as np
import pytest
import tensorflow as tf

in_place = pytest.importorskip(
    "keras.src.trainers.data_adapters.tf_rows_in_place", reason="needs the channel's newest Keras"
)
from keras.src.backend.tensorflow import predictions, single_trace, trainer  # noqa: E402
from keras.src.callbacks import background_bar  # noqa: E402

ROWS = np.random.default_rng(0).normal(size=(22, 6))


def network():
    keras.utils.set_random_seed(0)
    a, b = keras.Input((6,), name="a"), keras.Input((6,), name="b")
    model = keras.Model({"a": a, "b": b}, keras.layers.Dense(2)(a - 2 * b))
    model.compile(keras.optimizers.SGD(0.01), "mse")
    return model


@pytest.fixture
def both_ways(monkeypatch):
    """Return a function's result with the short paths taken at any size, and with none taken."""

    def run(function):
        results = []
        for least in (1, 2**60):
            monkeypatch.setattr(in_place, "_LEAST_BATCH_BYTES", least)
            monkeypatch.setattr(predictions, "_LEAST_BYTES", least)
            results.append(function())
        return results

    return run


@pytest.mark.parametrize(
    ("second", "options"),
    [
        (ROWS.astype("f2"), {}),
        (np.asfortranarray(ROWS)[::-1], {"shuffle": False, "validation_split": 0.4}),
        (ROWS > 0, {"shuffle": "batch", "sample_weight": abs(ROWS[:, 0])}),
        (ROWS.astype("i1"), {"steps_per_epoch": 3}),
        (tf.constant(ROWS), {}),
    ],
)
def test_rows_that_are_taken_in_place_train_alike(second, options, both_ways):
    def train():
        model, x = network(), {"a": ROWS, "b": second}
        history = model.fit(x, ROWS[:, :2], batch_size=4, epochs=2, verbose=0, **options).history
        return history, model.evaluate(x, ROWS[:, 2:4], batch_size=5, verbose=0), model.predict(x, 4, verbose=0)

    np.testing.assert_equal(*both_ways(train))


def test_a_callback_that_writes_to_the_array_changes_no_step(both_ways):
    def train():
        x = ROWS.astype("f4")
        erase = keras.callbacks.LambdaCallback(on_epoch_begin=lambda *_: x.fill(0))
        return network().fit({"a": x, "b": ROWS}, ROWS[:, :2], 4, 2, verbose=0, callbacks=[erase]).history

    np.testing.assert_equal(*both_ways(train))


@pytest.mark.parametrize(("method", "labels"), [("predict", {}), ("fit", {"y": ROWS[:, :2]})])
def test_the_array_is_read_in_place_and_then_let_go(method, labels, monkeypatch):
    monkeypatch.setattr(in_place, "_LEAST_BATCH_BYTES", 1)
    take, batches = in_place.Rows.take, []
    monkeypatch.setattr(in_place.Rows, "take", lambda rows, part: batches.append(1) or take(rows, part))
    x = ROWS.astype("f4")
    getattr(network(), method)({"a": x, "b": x}, **labels, batch_size=4, verbose=0)
    assert len(batches) >= 12
    array = weakref.ref(x)
    del x
    gc.collect()
    assert array() is None


@pytest.mark.parametrize("jit_compile", [False, True])
@pytest.mark.parametrize("options", [{}, {"steps": 2}])
def test_batches_that_are_sent_ahead_are_those_of_the_dataset(jit_compile, options, both_ways):
    class Echo(keras.Model):
        def predict_step(self, data):
            seen.append(repr(keras.tree.map_structure(lambda x: x if x is None else (x.dtype, x.shape), data)))
            return [x for x in keras.tree.flatten(data) if x is not None]

    def predict():
        seen.clear()
        model = Echo()
        model.add_weight(shape=())
        model.compile(jit_compile=jit_compile)
        x = {"b": [ROWS, None, ROWS[::-1] > 0], "a": (ROWS * 9).astype("i4"), "c": np.arange(22)}
        return repr(model.predict(x, 4, verbose=0, **options)), list(seen)

    seen = []
    ahead, plain = both_ways(predict)
    assert ahead == plain


@pytest.mark.parametrize("way", ["own function", "several steps", "strategy"])
def test_a_graph_that_takes_an_iterator_still_gets_one(way, both_ways):
    def evaluate():
        with tf.distribute.OneDeviceStrategy("CPU").scope() if way == "strategy" else contextlib.nullcontext():
            model = network()
            model.compile(loss="mse", steps_per_execution=1 + (way == "several steps"))
        if way == "own function":
            model.test_function = tf.function(lambda iterator: model.test_step(next(iterator)))
        return model.evaluate({"a": ROWS, "b": ROWS}, ROWS[:, :2], 4, verbose=0)

    np.testing.assert_equal(*both_ways(evaluate))


def test_a_compiled_prediction_is_that_of_the_models_function_unless_it_is_replaced():
    model, x = network(), {"a": ROWS.astype("f4"), "b": ROWS.astype("f4")}
    model.compile(jit_compile=True)
    predicted, function = model.predict(x, verbose=0), model.predict_function
    np.testing.assert_array_equal(predicted, function([x]))
    model.predict_function = functools.wraps(function)(lambda data: -function(data))
    np.testing.assert_array_equal(model.predict(x, verbose=0), -predicted)


@pytest.mark.parametrize("widths", [[3, 3, 3], [3, 3, 2, 2]])
@pytest.mark.parametrize("steps_per_execution", [1, 2])
def test_predictions_that_go_to_the_host_early_are_joined_alike(widths, steps_per_execution, both_ways):
    class Outputs(keras.Model):
        def call(self, x):
            return {
                "same": x,
                "narrow": tf.cast(x, "float16"),
                "sums": tf.reduce_sum(x, 1),
                "total": tf.reduce_sum(x)[None],
            }

    rows = tf.constant(ROWS[:2], "float32")
    batches = tf.data.Dataset.from_tensor_slices(widths).map(lambda width: rows[:, :width])

    def predict():
        model = Outputs()
        model.compile(steps_per_execution=steps_per_execution)
        return repr(model.predict(batches, verbose=0))

    early, late = both_ways(predict)
    assert early == late


def bars(text):
    """Return the last state of each progress bar, without its times."""
    lines = (re.sub(r"\x1b\[\d+m|\x08", "", line.split("\r")[-1]) for line in text.split("\n"))
    return [re.sub(r"\d+s \d+[um]?s/step", "", line).strip() for line in lines]


def test_the_bar_ends_as_when_each_step_draws_it(capsys, monkeypatch):
    def run():
        model, x = network(), {"a": ROWS, "b": ROWS**2}
        # The number of these steps is not known beforehand.
        batches = tf.data.Dataset.from_tensor_slices((x, ROWS[:, :2])).batch(2).filter(lambda *_: True)
        model.fit(batches, epochs=2, shuffle=False, validation_data=(x, ROWS[:, 2:4]))
        model.evaluate(batches)
        model.predict(x, 2)
        return bars(capsys.readouterr().out)

    threads = set(threading.enumerate())
    monkeypatch.setattr(background_bar, "_INTERVAL", 0)
    drawn_late = run()
    assert set(threading.enumerate()) <= threads
    monkeypatch.setattr(background_bar.BackgroundBar, "offer", lambda self, draw: draw())
    assert drawn_late == run()
    assert any("11/11" in line and "val_loss" in line for line in drawn_late)


@pytest.mark.parametrize("kind", ["other callback", "bar of its own", "checkpoint"])
def test_a_hook_beside_the_bar_gets_every_step_in_the_main_thread(kind, tmp_path):
    seen = []

    def note(_self, batch, logs):
        seen.append((batch, type(logs["loss"]), threading.current_thread()))

    if kind == "checkpoint":
        callback = keras.callbacks.ModelCheckpoint(tmp_path / "a.keras", save_freq=1)
        callback._save_model = lambda epoch, batch, logs: note(None, batch, logs)
    else:
        base = keras.callbacks.Callback if kind == "other callback" else keras.callbacks.ProgbarLogger
        callback = type("Watching", (base,), {"on_train_batch_end": note})()
    network().fit({"a": ROWS, "b": ROWS}, ROWS[:, :2], 4, callbacks=[callback])
    assert seen == [(batch, float, threading.main_thread()) for batch in range(6)]


def traces_and_results(optimizer, layer):
    """Train a model with two outputs, and return how often its step was traced, and all that it holds afterwards."""
    keras.utils.clear_session()
    keras.utils.set_random_seed(0)
    x, traces = keras.Input((6,)), []
    hidden = keras.layers.Dropout(0.5)(keras.layers.BatchNormalization()(layer()(x)))
    model = keras.Model(x, [keras.layers.Dense(2, name=name)(hidden) for name in "ab"])
    model.compile(optimizer(), ["mse", "sparse_categorical_crossentropy"], metrics=[["mae"], ["accuracy"]])
    scale = model.optimizer.scale_loss
    model.optimizer.scale_loss = lambda loss: traces.append(1) or scale(loss)
    history = model.fit(ROWS, [ROWS[:, :2], ROWS[:, 0] > 0], 11, 2, verbose=0).history
    variables = (*model.variables, *model.optimizer.variables, *model.metrics_variables)
    return len(traces), (history, [(each.path, each.value.device, each.numpy()) for each in variables])


@pytest.mark.parametrize(
    ("optimizer", "layer", "traces"),
    [
        (keras.optimizers.Adam, keras.layers.ReLU, 1),
        (lambda: keras.optimizers.LossScaleOptimizer(keras.optimizers.SGD(momentum=0.9)), keras.layers.ReLU, 1),
        (keras.optimizers.Adam, lambda: keras.layers.Lambda(abs), 2),
        (keras.optimizers.Adam, type("Own", (keras.layers.ReLU,), {"__module__": __name__}), 2),
        (type("Own", (keras.optimizers.Adam,), {"__module__": __name__}), keras.layers.ReLU, 2),
    ],
)
def test_a_step_without_code_of_the_users_is_traced_once_and_trains_alike(optimizer, layer, traces, monkeypatch):
    count, results = traces_and_results(optimizer, layer)
    assert count == traces
    monkeypatch.setattr(single_trace, "build_ahead", lambda *_: None)
    np.testing.assert_equal(traces_and_results(optimizer, layer), (2, results))


def test_a_bad_first_batch_gets_the_steps_own_error():
    model = network()
    with pytest.raises(ValueError, match="incompatible with the layer"):
        model.fit({"a": ROWS[:, :3], "b": ROWS}, ROWS[:, :2], verbose=0)
    assert np.isfinite(model.fit({"a": ROWS, "b": ROWS}, ROWS[:, :2], verbose=0).history["loss"]).all()


@pytest.mark.parametrize("last_step", [2, 5, None])
def test_an_epoch_that_takes_the_last_ones_iterator_has_every_batch(last_step, monkeypatch):
    def train():
        def end_the_first_epoch(step, logs):
            steps.append(step)
            model.stop_training = len(steps) - 1 == last_step

        model, steps = network(), []
        go_on = keras.callbacks.LambdaCallback(
            on_train_batch_end=end_the_first_epoch, on_epoch_end=lambda *_: setattr(model, "stop_training", False)
        )
        x = {"a": ROWS, "b": ROWS**2}
        options = {"shuffle": False, "verbose": 0, "callbacks": [go_on], "validation_data": (x, ROWS[:, 2:4])}
        return model.fit(x, ROWS[:, :2], 4, 3, **options).history, steps

    kept = train()
    monkeypatch.setattr(trainer.TFEpochIterator, "_is_iterator_fresh", lambda _: False)
    np.testing.assert_equal(train(), kept)
