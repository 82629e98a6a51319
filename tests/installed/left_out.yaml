# What conda-forge's CPU build of 2.14.0 has and ours lacks, by the removed part. Each pattern must match something.
# A kernel is its op and then its types.
kernels:
  XLA: ["Xla*", "_Xla*"]
  MLIR: ["CustomAggregator"]
  TensorFlow Lite: ["AudioMicrofrontend *", "TfLiteSubgraphExecute"]
  oneDNN:
    - "_Mkl*"
    - "_FusedBatchNormEx *"
    - "_FusedConv3D *"
    - "_FusedDepthwiseConv2dNative *"
    - "_FusedQuantized*"
    - "_QuantizedMaxPool3D *"
    - "QuantizedConcatV2 *"
    - "QuantizedConv2DAnd*"
    - "QuantizedConv2DPerChannel *"
    - "QuantizedConv2DWithBias*"
    - "QuantizedDepthwiseConv2D*"
    - "QuantizedMatMulWithBias*"
    - "Requantiz*PerChannel *"
    # We have these ops, in their other types.
    - "_FusedConv2D T=bfloat16"
    - "_FusedMatMul T=bfloat16"
    - "QuantizedConv2D Tfilter=qint8 *"
names:
  TPU: ["tf.*raw_ops.TPUPartitioned*"]
