# What conda-forge's CPU build of 2.14.0 has and ours lacks, by the removed part. Each pattern must match something.
# A kernel is its op and then its types.
kernels:
  XLA: ["Xla*", "_Xla*"]
  MLIR: ["CustomAggregator"]
  TensorFlow Lite: ["AudioMicrofrontend *", "TfLiteSubgraphExecute"]
names:
  TPU: ["tf.*raw_ops.TPUPartitioned*"]
