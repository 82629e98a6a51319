# What the official wheel's public API has and ours lacks, in twenty entries at most.
# `names` is a regular expression, in which spaces do not count. It must match the start of a name that is missing.
# A parameter is written function(parameter), and tf.compat.v1 counts as tf.

entries:
  - names: tf\.tpu\. | tf\.raw_ops\.(\w*(TPU|SparseCore|Minibatch)|XlaSparse|ConvertToCooTensor|GlobalIterId)
    reason: TPU support is left out.
  - names: tf\.experimental\.dtensor\.
    reason: DTensor is left out.
  - names: tf\.lite\.
    reason: tf.lite hands its work to LiteRT, whose interpreter has these members. The older converters are left out.
  - names: tf\.quantization\.experimental
    reason: It is a set of MLIR passes, and MLIR is left out.
  - names: tf\.(io|image)\.decode_jxl | tf\.raw_ops\.DecodeJxl
    reason: libjxl changes its ABI with each minor release, so it would pin the image libraries of every environment.
  - names: tf\.raw_ops\.(GlobalShuffle|IndexFlatMap|WeightedFlatMap)Dataset
    reason: They have no documentation and no public function, and need random access through every dataset's iterator.
  - names: tf\.raw_ops\.ListSnapshotChunksDataset
    reason: It has no documentation. Dataset.load(wait=True) waits for the whole snapshot instead of following it.
  - names: tf\.data\.experimental\.OptimizationOptions\.seq_interleave_prefetch
    reason: It turns on a graph rewrite that 2.14 lacks. That is off by default, and changes no element.
  - names: tf\.raw_ops\.BatchFunction\(
    reason: They configure TensorFlow Serving's later schedulers, whose requests have priorities.
  - names: tf\..*Builder\.save\(experimental_image_
    reason: The official wheel refuses this format too.
  - names: tf\.ConfigProto\.pluggable_device_options
    reason: It configures plugins for other accelerators, which are compiled for the official ABI.
