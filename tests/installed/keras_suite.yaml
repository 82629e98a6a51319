# The newest Keras whose source distribution holds its tests.
source:
  version: 3.15.1
  sha256: 92ae7c1dd7f61041953dc2d42253181ee099086f0b58ae36fcf98147a6f08a29

# Every folder of keras/src that has tests -> the files that run, without _test.py.
files:
  activations: [activations]
  applications: [imagenet_utils]
  backend/common: [backend_utils, compute_output_spec, dtypes, global_state, keras_tensor, masking, name_scope, remat,
    stateless_scope, symbolic_scope, thread_safe, variables]
  backend/jax: [core]
  backend/tensorflow: [name_scope, saved_model]
  backend/tests: [compute_output_spec, device_scope]
  backend/torch: [core]
  callbacks: [callback, csv_logger, early_stopping, learning_rate_scheduler, monitor_callback, reduce_lr_on_plateau,
    swap_ema_weights, terminate_on_nan]
  constraints: [constraints]
  datasets: [npz_utils]
  distillation: [distillation_loss]
  distribution: [distribution_lib]
  dtype_policies: [dtype_policy, dtype_policy_map]
  export: [tfsm_layer]
  initializers: [constant_initializers, initializer, random_initializers]
  layers: [layer]
  layers/activations: [activation, elu, leaky_relu, prelu, relu, softmax]
  layers/attention: [additive_attention, attention]
  layers/convolutional: [conv, depthwise_conv]
  layers/core: [embedding, identity, input_layer, lambda_layer, masking, wrapper]
  layers/merging: [merging]
  layers/normalization: [batch_normalization, group_normalization, layer_normalization, rms_normalization,
    unit_normalization]
  layers/pooling: [average_pooling, global_max_pooling, max_pooling]
  layers/preprocessing: [category_encoding, data_layer, hashed_crossing, integer_lookup, mel_spectrogram, pipeline,
    rescaling, string_lookup, text_vectorization]
  layers/preprocessing/image_preprocessing: [auto_contrast, center_crop, random_brightness, random_flip, random_hue,
    random_rotation, resizing, solarization]
  layers/preprocessing/image_preprocessing/bounding_boxes: [converters, iou, validation]
  layers/regularization: [activity_regularization, alpha_dropout, dropout, gaussian_dropout, gaussian_noise]
  layers/reshaping: [cropping1d, flatten, permute, repeat_vector, reshape, up_sampling1d, zero_padding1d]
  layers/rnn: [dropout_rnn_cell, lstm, simple_rnn]
  legacy/saving: [json_utils]
  losses: [loss, losses]
  metrics: [accuracy_metrics, correlation_metrics, hinge_metrics, iou_metrics, metric, probabilistic_metrics,
    reduction_metrics, regression_metrics]
  models: [cloning, functional, sequential, variable_mapping]
  ops: [core, einops, function, linalg, math, nn, node, numpy, operation, operation_utils, symbolic_arguments]
  optimizers: [adadelta, adagrad, adam, adamw, ftrl, lion, loss_scale_optimizer, optimizer, rmsprop, sgd]
  optimizers/schedules: [learning_rate_schedule]
  quantizers: [awq_config, gptq_config, utils]
  random: [random, seed_generator]
  regularizers: [regularizers]
  saving: [object_registration, saving_api, serialization_lib]
  testing: [test_utils]
  trainers: [compile_utils, epoch_iterator]
  trainers/data_adapters: [array_data_adapter, data_adapter_utils, generator_data_adapter, tf_dataset_adapter]
  tree: [tree]
  utils: [dtype_utils, image_utils, io_utils, naming, numerical_utils, progbar, python_utils, rng_utils, sequence_utils,
    timeseries_dataset_utils, tracking]
  wrappers: [sklearn]

# Reason -> the ends of the names of cases that pass with the official wheel alone. Each must match one.
exceptions: {}
