"""Profiles a matrix product, twice. Prints, as a line of JSON for each, the names of the events on each device."""

import json
import tempfile
from pathlib import Path

import tensorflow as tf
from tensorflow.tsl.profiler.protobuf import xplane_pb2

# The launches of GPU kernels are traced only at this level.
options = tf.profiler.experimental.ProfilerOptions(host_tracer_level=3)
x = tf.ones((512, 512))
for _ in range(2):
    with tempfile.TemporaryDirectory() as folder:
        with tf.profiler.experimental.Profile(folder, options):
            tf.function(lambda x: tf.tanh(x @ x))(x).numpy()
        space = xplane_pb2.XSpace.FromString(next(Path(folder).rglob("*.xplane.pb")).read_bytes())
    events = {plane.name: [event.name for event in plane.event_metadata.values()] for plane in space.planes}
    print(json.dumps(events))
