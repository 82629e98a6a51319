"""TensorFlow works with whichever Python, NumPy, protobuf, wrapt and Keras the environment has."""

import ctypes
import gc
import sys
import tarfile
import warnings

import keras
import ml_dtypes
import numpy as np
import pytest
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla

IS_KERAS_2 = keras.__version__.startswith("2.")


def test_eager_tensors_leave_nothing_behind():
    def live_blocks_after(calls):
        for _ in range(calls):
            tf.zeros(2).note = []
            tf.zeros(2)
        gc.collect()
        return sys.getallocatedblocks()

    before = live_blocks_after(500)
    assert live_blocks_after(2000) - before < 200


@pytest.mark.parametrize("kind", [dict, tuple, list])
def test_a_tracked_container_passes_through_a_function_and_a_saved_model(kind, tmp_path):
    def holder_of(value):
        holder = tf.Module()
        holder.items = {"total": value} if kind is dict else kind([value])
        return holder

    through_function = tf.function(lambda x: holder_of(x + 1).items)(tf.constant(6.0))
    tf.saved_model.save(holder_of(tf.Variable(7.0)), str(tmp_path))
    for items in (through_function, tf.saved_model.load(str(tmp_path)).items):
        assert [float(value) for value in tf.nest.flatten(items)] == [7.0]


@pytest.mark.parametrize("dtype", [np.bool_, np.uint8, np.int64, np.float16, ml_dtypes.bfloat16, np.complex128])
def test_arrays_go_both_ways(dtype):
    array = np.arange(6).reshape(2, 3).astype(dtype).T
    tensor = tf.constant(array)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        results = [tensor.numpy(), np.array(tensor), np.asarray(tf.Variable(tensor))]
    results += [tf.make_ndarray(tf.make_tensor_proto(array)), tf.numpy_function(np.copy, [tensor], dtype).numpy()]
    for result in results:
        assert result.dtype == dtype
        np.testing.assert_array_equal(result, array)


def test_changing_a_copy_leaves_the_tensor():
    tensor = tf.constant([1.0, 2.0])
    np.array(tensor)[0] = 5
    assert tensor.numpy().tolist() == [1, 2]


def test_strings_go_both_ways():
    assert tf.strings.upper(np.array(["é a", "b"]), "utf-8").numpy().tolist() == ["É A".encode(), b"B"]


@pytest.mark.parametrize("encoding", ["Shift_JIS", "GB18030", "UTF-16-BE", "KOI8-R"])
def test_the_private_icu_has_its_converters(encoding):
    text = "Жук"
    assert tf.strings.unicode_transcode(text.encode(encoding), encoding, "UTF-8").numpy().decode() == text


def test_a_graph_is_written_as_text_and_compared(tmp_path):
    graph = tf.function(lambda x: x * 0.1).get_concrete_function(tf.TensorSpec([2])).graph.as_graph_def()
    tf.io.write_graph(graph, str(tmp_path), "graph.pbtxt")
    tf.test.TestCase().assertProtoEquals(tmp_path.joinpath("graph.pbtxt").read_text(), graph)


def test_tensorboard_reads_our_summaries(tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    with tf.summary.create_file_writer(str(tmp_path)).as_default():
        tf.summary.scalar("loss", 0.25, step=3)
        tf.summary.flush()
    (event,) = EventAccumulator(str(tmp_path)).Reload().Tensors("loss")
    assert (event.step, tf.make_ndarray(event.tensor_proto)) == (3, 0.25)


def test_tf_keras_is_the_installed_keras():
    from tensorflow.keras.layers import Dense

    assert Dense is tf.keras.layers.Dense is keras.layers.Dense
    assert tf.optimizers.Adam is keras.optimizers.Adam


def test_estimators_work_with_keras_2_and_otherwise_say_so():
    if IS_KERAS_2:
        assert tf.estimator.ModeKeys.TRAIN == "train"
    else:
        with pytest.raises(AttributeError, match='conda install "keras=2"'):
            tf.estimator.ModeKeys  # noqa: B018


def test_callbacks_that_watch_a_metric_work():
    model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dropout(0.0), tf.keras.layers.Dense(1)])
    model.compile(tf.keras.optimizers.SGD(0.0), "mse")
    callbacks = [tf.keras.callbacks.EarlyStopping("loss", patience=2), tf.keras.callbacks.ReduceLROnPlateau("loss")]
    assert model.fit(np.ones((4, 2)), np.ones(4), epochs=9, callbacks=callbacks, verbose=0).epoch == [0, 1, 2]


def test_xlas_slices_move_back_until_they_fit():
    whole = tf.reshape(tf.range(12), (3, 4))
    assert xla.dynamic_slice(whole, [2, 1], [2, 2]).numpy().tolist() == [[5, 6], [9, 10]]
    assert xla.dynamic_update_slice(whole, [[-1, -2]], [0, 9]).numpy()[0].tolist() == [0, 1, -1, -2]


@pytest.mark.parametrize("source", ["bfloat16", "float32", "float64", "int64"])
@pytest.mark.parametrize("target", ["int8", "int32", "uint32"])
def test_a_saturating_cast_does_not_wrap_around(source, target):
    low, high = tf.saturate_cast(tf.cast([-(2.0**40), 2.0**40], source), target).numpy().tolist()
    assert (low, high) == pytest.approx((np.iinfo(target).min, np.iinfo(target).max), rel=0.01)


def test_erf_of_a_huge_double_is_one():
    assert tf.math.erf(np.array([1e200, np.inf, -np.inf])).numpy().tolist() == [1, 1, -1]


def test_an_object_that_must_copy_its_array_converts():
    class OnDisk:
        def __array__(self, dtype=None, copy=None):
            if copy is False:
                raise ValueError("reading makes a copy")
            return np.arange(3)

    assert tf.convert_to_tensor(OnDisk()).numpy().tolist() == [0, 1, 2]


def test_an_iterator_s_eager_optional_also_works_in_a_function():
    iterator = iter(tf.data.Dataset.from_tensors({"x": [1, 2], "ragged": tf.ragged.constant([[1], [2, 3]])}))
    first, end = iterator.get_next_as_optional(), iterator.get_next_as_optional()
    assert (bool(first.has_value()), bool(end.has_value())) == (True, False)
    captured, passed = tf.function(lambda: first.get_value())(), tf.function(lambda each: each.get_value())(first)
    for value in (first.get_value(), captured, passed):
        assert (value["x"].numpy().tolist(), value["ragged"].to_list()) == ([1, 2], [[1], [2, 3]])


def test_an_iterator_s_optional_does_not_take_an_error_for_the_end():
    exhausted = iter(tf.data.Dataset.range(0))
    iterator = iter(tf.data.Dataset.range(2).filter(lambda _: exhausted.get_next() > 0))
    with pytest.raises(tf.errors.InternalError):
        iterator.get_next_as_optional()


@pytest.mark.skipif(not tf.config.list_physical_devices("GPU"), reason="needs a GPU")
def test_a_generator_s_batches_pin_at_most_a_gibibyte():
    def is_pinned(tensor):
        memory_type, address = 2, ctypes.c_uint64(tensor._numpy().ctypes.data)
        return not ctypes.CDLL("libcuda.so.1").cuPointerGetAttribute(ctypes.byref(ctypes.c_int()), memory_type, address)

    batch = np.ones(64 << 20, np.uint8)
    kept = list(tf.data.Dataset.from_generator(lambda: [batch] * 20, output_signature=tf.TensorSpec([None], tf.uint8)))
    assert 0 < sum(map(is_pinned, kept)) <= 16


def test_keras_extracts_no_link_out_of_an_archive_s_folder(tmp_path):
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    with tarfile.open(tmp_path / "data.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("kept"))
        archive.addfile(link)
    cache = tmp_path / "cache"
    cache.mkdir()
    with pytest.warns(UserWarning, match="Skipping"):
        keras.utils.get_file(origin=(tmp_path / "data.tar").as_uri(), extract=True, cache_dir=str(cache))
    assert {path.name for path in cache.rglob("*")} & {"kept", "link"} == {"kept"}
