# What `tfconda test --list NAME` runs, under tensorflow/.
lists:
  # Those of kernel_tests that upstream marks as small and unsharded, and more on the ops that our patches touch.
  cpu:
    [python/kernel_tests/array_ops/batchtospace_op_test.py, python/kernel_tests/array_ops/bcast_ops_test.py,
     python/kernel_tests/array_ops/bitcast_op_test.py, python/kernel_tests/array_ops/broadcast_to_ops_test.py,
     python/kernel_tests/array_ops/cast_op_test.py, python/kernel_tests/array_ops/concat_op_test.py,
     python/kernel_tests/array_ops/constant_op_eager_test.py, python/kernel_tests/array_ops/constant_op_test.py,
     python/kernel_tests/array_ops/denormal_test.py, python/kernel_tests/array_ops/edit_distance_op_test.py,
     python/kernel_tests/array_ops/fingerprint_op_test.py, python/kernel_tests/array_ops/gather_nd_op_test.py,
     python/kernel_tests/array_ops/gather_op_test.py, python/kernel_tests/array_ops/identity_n_op_py_test.py,
     python/kernel_tests/array_ops/identity_op_py_test.py, python/kernel_tests/array_ops/manip_ops_test.py,
     python/kernel_tests/array_ops/one_hot_op_test.py, python/kernel_tests/array_ops/pad_op_test.py,
     python/kernel_tests/array_ops/reshape_op_test.py, python/kernel_tests/array_ops/reverse_sequence_op_test.py,
     python/kernel_tests/array_ops/scalar_test.py, python/kernel_tests/array_ops/shape_ops_test.py,
     python/kernel_tests/array_ops/slice_op_test.py, python/kernel_tests/array_ops/spacetobatch_op_test.py,
     python/kernel_tests/array_ops/split_op_test.py, python/kernel_tests/array_ops/stack_op_test.py,
     python/kernel_tests/array_ops/unique_op_test.py, python/kernel_tests/array_ops/unstack_op_test.py,
     python/kernel_tests/array_ops/where_op_test.py, python/kernel_tests/benchmark_test.py,
     python/kernel_tests/check_ops_test.py, python/kernel_tests/composite_tensor_ops_test.py,
     python/kernel_tests/control_flow/control_flow_util_test.py,
     python/kernel_tests/control_flow/control_flow_util_v2_test.py, python/kernel_tests/control_flow/py_func_test.py,
     python/kernel_tests/custom_ops/ackermann_test.py, python/kernel_tests/custom_ops/duplicate_op_test.py,
     python/kernel_tests/custom_ops/invalid_op_test.py,
     python/kernel_tests/data_structures/conditional_accumulator_test.py,
     python/kernel_tests/data_structures/dynamic_partition_op_test.py,
     python/kernel_tests/data_structures/dynamic_stitch_op_test.py,
     python/kernel_tests/data_structures/fifo_queue_test.py, python/kernel_tests/data_structures/list_ops_test.py,
     python/kernel_tests/data_structures/listdiff_op_test.py, python/kernel_tests/data_structures/lookup_ops_test.py,
     python/kernel_tests/data_structures/map_ops_test.py,
     python/kernel_tests/data_structures/padding_fifo_queue_test.py,
     python/kernel_tests/data_structures/stack_ops_test.py, python/kernel_tests/distributions/beta_test.py,
     python/kernel_tests/distributions/bijector_test.py, python/kernel_tests/distributions/categorical_test.py,
     python/kernel_tests/distributions/dirichlet_test.py, python/kernel_tests/distributions/identity_bijector_test.py,
     python/kernel_tests/distributions/kullback_leibler_test.py, python/kernel_tests/distributions/student_t_test.py,
     python/kernel_tests/distributions/uniform_test.py, python/kernel_tests/garbage_collection_test.py,
     python/kernel_tests/gradient_correctness_test.py, python/kernel_tests/histogram_ops_test.py,
     python/kernel_tests/image_ops/attention_ops_test.py, python/kernel_tests/image_ops/decode_bmp_op_test.py,
     python/kernel_tests/image_ops/decode_compressed_op_test.py,
     python/kernel_tests/image_ops/decode_image_op_test.py, python/kernel_tests/image_ops/decode_png_op_test.py,
     python/kernel_tests/image_ops/decode_raw_op_test.py, python/kernel_tests/image_ops/draw_bounding_box_op_test.py,
     python/kernel_tests/image_ops/extract_image_patches_op_test.py,
     python/kernel_tests/image_ops/extract_volume_patches_op_test.py,
     python/kernel_tests/io_ops/decode_csv_op_test.py, python/kernel_tests/io_ops/io_ops_test.py,
     python/kernel_tests/io_ops/parse_single_example_op_test.py, python/kernel_tests/io_ops/reader_ops_test.py,
     python/kernel_tests/io_ops/save_restore_ops_test.py, python/kernel_tests/linalg/determinant_op_test.py,
     python/kernel_tests/linalg/linear_operator_addition_test.py,
     python/kernel_tests/linalg/linear_operator_algebra_test.py, python/kernel_tests/linalg/linear_operator_test.py,
     python/kernel_tests/linalg/lu_op_test.py, python/kernel_tests/linalg/matrix_inverse_op_test.py,
     python/kernel_tests/linalg/matrix_solve_op_test.py, python/kernel_tests/linalg/slicing_test.py,
     python/kernel_tests/linalg/sparse/csr_sparse_matrix_test.py,
     python/kernel_tests/logging_ops_logging_level_test.py, python/kernel_tests/math_ops/aggregate_ops_test.py,
     python/kernel_tests/math_ops/argmax_op_test.py, python/kernel_tests/math_ops/banded_triangular_solve_op_test.py,
     python/kernel_tests/math_ops/basic_gpu_test.py, python/kernel_tests/math_ops/bincount_op_test.py,
     python/kernel_tests/math_ops/clip_ops_test.py, python/kernel_tests/math_ops/confusion_matrix_test.py,
     python/kernel_tests/math_ops/cross_grad_test.py, python/kernel_tests/math_ops/in_topk_op_test.py,
     python/kernel_tests/math_ops/segment_reduction_ops_d9m_test.py,
     python/kernel_tests/math_ops/segment_reduction_ops_test.py, python/kernel_tests/math_ops/topk_op_test.py,
     python/kernel_tests/nn_ops/betainc_op_test.py, python/kernel_tests/nn_ops/conv1d_test.py,
     python/kernel_tests/nn_ops/conv1d_transpose_test.py, python/kernel_tests/nn_ops/conv2d_transpose_test.py,
     python/kernel_tests/nn_ops/conv3d_backprop_filter_v2_grad_test.py,
     python/kernel_tests/nn_ops/ctc_decoder_ops_test.py, python/kernel_tests/nn_ops/cudnn_d9m_test.py,
     python/kernel_tests/nn_ops/cudnn_deterministic_ops_test.py, python/kernel_tests/nn_ops/lrn_op_test.py,
     python/kernel_tests/nn_ops/morphological_ops_test.py, python/kernel_tests/nn_ops/nth_element_op_test.py,
     python/kernel_tests/nn_ops/pooling_ops_test.py, python/kernel_tests/nn_ops/relu_op_test.py,
     python/kernel_tests/nn_ops/softmax_op_test.py, python/kernel_tests/nn_ops/softplus_op_test.py,
     python/kernel_tests/nn_ops/softsign_op_test.py, python/kernel_tests/nn_ops/xent_op_test.py,
     python/kernel_tests/numerics_test.py, python/kernel_tests/proto/decode_proto_op_test.py,
     python/kernel_tests/proto/descriptor_source_test.py, python/kernel_tests/proto/encode_proto_op_test.py,
     python/kernel_tests/quantization_ops/quantization_ops_test.py,
     python/kernel_tests/random/candidate_sampler_ops_test.py, python/kernel_tests/random/multinomial_op_test.py,
     python/kernel_tests/random/random_crop_test.py, python/kernel_tests/random/random_grad_test.py,
     python/kernel_tests/random/random_ops_test.py, python/kernel_tests/signal/mel_ops_test.py,
     python/kernel_tests/signal/mfcc_ops_test.py, python/kernel_tests/sparse_ops/sparse_add_op_test.py,
     python/kernel_tests/sparse_ops/sparse_concat_op_test.py,
     python/kernel_tests/sparse_ops/sparse_conditional_accumulator_test.py,
     python/kernel_tests/sparse_ops/sparse_cross_op_test.py, python/kernel_tests/sparse_ops/sparse_reorder_op_test.py,
     python/kernel_tests/sparse_ops/sparse_reshape_op_test.py,
     python/kernel_tests/sparse_ops/sparse_serialization_ops_test.py,
     python/kernel_tests/sparse_ops/sparse_slice_op_test.py, python/kernel_tests/sparse_ops/sparse_split_op_test.py,
     python/kernel_tests/sparse_ops/sparse_tensor_dense_matmul_grad_test.py,
     python/kernel_tests/sparse_ops/sparse_tensors_map_ops_test.py,
     python/kernel_tests/sparse_ops/sparse_to_dense_op_py_test.py,
     python/kernel_tests/sparse_ops/sparse_xent_op_test.py, python/kernel_tests/sparse_ops/sparsemask_op_test.py,
     python/kernel_tests/strings_ops/as_string_op_test.py, python/kernel_tests/strings_ops/base64_ops_test.py,
     python/kernel_tests/strings_ops/reduce_join_op_test.py,
     python/kernel_tests/strings_ops/regex_full_match_op_test.py,
     python/kernel_tests/strings_ops/regex_replace_op_test.py,
     python/kernel_tests/strings_ops/string_bytes_split_op_test.py,
     python/kernel_tests/strings_ops/string_format_op_test.py, python/kernel_tests/strings_ops/string_join_op_test.py,
     python/kernel_tests/strings_ops/string_length_op_test.py,
     python/kernel_tests/strings_ops/string_lower_op_test.py, python/kernel_tests/strings_ops/string_split_op_test.py,
     python/kernel_tests/strings_ops/string_strip_op_test.py,
     python/kernel_tests/strings_ops/string_to_hash_bucket_op_test.py,
     python/kernel_tests/strings_ops/string_to_number_op_test.py,
     python/kernel_tests/strings_ops/string_upper_op_test.py, python/kernel_tests/strings_ops/substr_op_test.py,
     python/kernel_tests/strings_ops/unicode_decode_op_test.py,
     python/kernel_tests/strings_ops/unicode_encode_op_test.py,
     python/kernel_tests/strings_ops/unicode_script_op_test.py,
     python/kernel_tests/strings_ops/unicode_transcode_op_test.py,
     python/kernel_tests/strings_ops/unsorted_segment_join_op_test.py,
     python/kernel_tests/summary_ops/summary_v1_audio_op_test.py,
     python/kernel_tests/summary_ops/summary_v1_image_op_test.py,
     python/kernel_tests/summary_ops/summary_v1_ops_test.py,
     python/kernel_tests/summary_ops/summary_v1_tensor_op_test.py, python/kernel_tests/template_test.py,
     python/kernel_tests/trace_op_test.py, python/kernel_tests/v1_compat_tests/array_ops_test.py,
     python/kernel_tests/v1_compat_tests/identity_op_py_test.py,
     python/kernel_tests/v1_compat_tests/scatter_nd_ops_test.py,
     python/kernel_tests/v1_compat_tests/session_ops_test.py, python/kernel_tests/v1_compat_tests/stack_op_test.py,
     python/kernel_tests/variables/dense_update_ops_no_tsan_test.py,
     python/kernel_tests/variables/dense_update_ops_test.py,
     python/kernel_tests/variables/partitioned_variables_test.py, python/kernel_tests/variables/variable_ops_test.py,
     python/kernel_tests/variables/variables_test.py]
  gpu:
    [python/kernel_tests/array_ops/broadcast_to_ops_test.py, python/kernel_tests/array_ops/cast_op_test.py,
     python/kernel_tests/array_ops/concat_op_test.py, python/kernel_tests/array_ops/gather_nd_op_test.py,
     python/kernel_tests/array_ops/one_hot_op_test.py, python/kernel_tests/array_ops/pad_op_test.py,
     python/kernel_tests/array_ops/scatter_nd_ops_test.py, python/kernel_tests/array_ops/slice_op_test.py,
     python/kernel_tests/array_ops/split_op_test.py, python/kernel_tests/array_ops/stack_op_test.py,
     python/kernel_tests/array_ops/unique_op_test.py, python/kernel_tests/array_ops/where_op_test.py,
     python/kernel_tests/control_flow/scan_ops_test.py,
     python/kernel_tests/data_structures/dynamic_partition_op_test.py, python/kernel_tests/linalg/cholesky_op_test.py,
     python/kernel_tests/linalg/determinant_op_test.py, python/kernel_tests/linalg/einsum_op_test.py,
     python/kernel_tests/linalg/lu_op_test.py, python/kernel_tests/linalg/matrix_inverse_op_test.py,
     python/kernel_tests/linalg/matrix_solve_op_test.py, python/kernel_tests/math_ops/argmax_op_test.py,
     python/kernel_tests/math_ops/basic_gpu_test.py, python/kernel_tests/math_ops/bincount_op_test.py,
     python/kernel_tests/math_ops/bucketize_op_test.py, python/kernel_tests/math_ops/in_topk_op_test.py,
     python/kernel_tests/math_ops/matmul_op_test.py, python/kernel_tests/math_ops/reduction_ops_test.py,
     python/kernel_tests/math_ops/segment_reduction_ops_test.py, python/kernel_tests/math_ops/topk_op_test.py,
     python/kernel_tests/nn_ops/conv1d_test.py, python/kernel_tests/nn_ops/conv2d_transpose_test.py,
     python/kernel_tests/nn_ops/conv3d_transpose_test.py, python/kernel_tests/nn_ops/conv_ops_3d_test.py,
     python/kernel_tests/nn_ops/conv_ops_test.py, python/kernel_tests/nn_ops/lrn_op_test.py,
     python/kernel_tests/nn_ops/pooling_ops_3d_test.py, python/kernel_tests/nn_ops/pooling_ops_test.py,
     python/kernel_tests/nn_ops/relu_op_test.py, python/kernel_tests/nn_ops/rnn_cell_test.py,
     python/kernel_tests/nn_ops/rnn_test.py, python/kernel_tests/nn_ops/softmax_op_test.py,
     python/kernel_tests/nn_ops/xent_op_test.py, python/kernel_tests/random/random_ops_test.py,
     python/kernel_tests/signal/fft_ops_test.py, python/kernel_tests/sparse_ops/sparse_concat_op_test.py,
     python/kernel_tests/sparse_ops/sparse_ops_test.py, python/kernel_tests/sparse_ops/sparse_reorder_op_test.py,
     python/kernel_tests/sparse_ops/sparse_slice_op_test.py, python/kernel_tests/sparse_ops/sparse_split_op_test.py,
     python/kernel_tests/sparse_ops/sparse_tensor_dense_matmul_op_test.py,
     python/kernel_tests/sparse_ops/sparse_to_dense_op_py_test.py,
     python/kernel_tests/sparse_ops/sparse_xent_op_test.py, python/ops/nn_batchnorm_test.py,
     python/ops/nn_fused_batchnorm_test.py]
  # Those of XLA that test one op at a time, and whole functions. They run on the CPU or the GPU.
  xla:
    [python/eager/polymorphic_function/polymorphic_function_xla_jit_test.py, compiler/tests/adadelta_test.py,
     compiler/tests/adagrad_da_test.py, compiler/tests/adagrad_test.py, compiler/tests/adam_test.py,
     compiler/tests/add_n_test.py, compiler/tests/argminmax_test.py, compiler/tests/binary_ops_test.py,
     compiler/tests/bucketize_op_test.py, compiler/tests/case_test.py, compiler/tests/cast_ops_test.py,
     compiler/tests/cholesky_op_test.py, compiler/tests/complex_div_test.py, compiler/tests/concat_ops_test.py,
     compiler/tests/cond_test.py, compiler/tests/const_arg_test.py, compiler/tests/const_test.py,
     compiler/tests/conv2d_test.py, compiler/tests/data_format_ops_test.py, compiler/tests/dynamic_slice_ops_test.py,
     compiler/tests/dynamic_stitch_test.py, compiler/tests/einsum_op_test.py, compiler/tests/ensure_shape_op_test.py,
     compiler/tests/extract_image_patches_op_test.py, compiler/tests/fake_quant_ops_test.py,
     compiler/tests/ftrl_test.py, compiler/tests/function_test.py, compiler/tests/fused_batchnorm_test.py,
     compiler/tests/gather_nd_op_test.py, compiler/tests/listdiff_op_test.py, compiler/tests/lrn_ops_test.py,
     compiler/tests/manip_ops_test.py, compiler/tests/momentum_test.py, compiler/tests/nary_ops_test.py,
     compiler/tests/nullary_ops_test.py, compiler/tests/placeholder_test.py, compiler/tests/pooling_ops_test.py,
     compiler/tests/proximal_adagrad_test.py, compiler/tests/proximal_gradient_descent_test.py,
     compiler/tests/reduce_window_test.py, compiler/tests/reshape_op_test.py,
     compiler/tests/reverse_sequence_op_test.py, compiler/tests/rmsprop_test.py, compiler/tests/searchsorted_op_test.py,
     compiler/tests/segment_reduction_ops_test.py, compiler/tests/slice_ops_test.py,
     compiler/tests/sparse_to_dense_op_test.py, compiler/tests/ternary_ops_test.py, compiler/tests/unary_ops_test.py,
     compiler/tests/variable_ops_test.py, compiler/tests/xla_ops_test.py]

# The cases that fail on a good build. `tfconda test` fails on any other, and on one of these that passes.
#   cases: file -> patterns of its cases' names. "(whole file)" is a failure of no one case, as on import.
#   device, versions: it is expected only on that device, and with those versions of Python or its packages
#   sometimes: a pass is no surprise
known_failures:
  - reason: Their own code needs NumPy 1.
    versions: {numpy: "2-"}
    cases:
      compiler/tests/binary_ops_test.py: ["*.testFill"]
      compiler/tests/const_test.py: ["*.testConst"]
      kernel_tests/array_ops/cast_op_test.py: [SaturateCastTest.testSaturateAvoidsUndefinedBehavior]
      kernel_tests/array_ops/constant_op_test.py: [ZerosLikeTest.testZerosLikeCPU]
      kernel_tests/control_flow/scan_ops_test.py: [CumsumTest.testLarge]
      kernel_tests/math_ops/topk_op_test.py: [TopKTest.testTop1AllNan]
      kernel_tests/nn_ops/pooling_ops_test.py: [PoolingTest.testMaxPoolGrad, PoolingTest.testMaxPoolGradGrad]
      kernel_tests/sparse_ops/sparse_to_dense_op_py_test.py: [SparseToDenseTest.testString]
      kernel_tests/strings_ops/unsorted_segment_join_op_test.py:
        [UnsortedSegmentJoinOpTest.test_empty_input, UnsortedSegmentJoinOpTest.test_segment_id_and_input_empty]
  - reason: It takes the truth value of an empty array.
    versions: {numpy: "2.2-"}
    cases:
      kernel_tests/array_ops/concat_op_test.py: [ConcatOpTest.testConcatEmpty]
  - reason: They pass `newshape` to numpy.reshape.
    versions: {numpy: "2.4-"}
    cases:
      kernel_tests/math_ops/confusion_matrix_test.py: [RemoveSqueezableDimensionsTest.testSqueezable*]
  - reason: It expects an older Python's wording of an error.
    versions: {python: "3.12-"}
    cases:
      kernel_tests/distributions/bijector_test.py: [BaseBijectorTest.testIsAbstract]
  - reason: They call scipy.misc.derivative.
    versions: {scipy: "1.15-"}
    cases:
      kernel_tests/random/random_grad_test.py: [RandomGammaGradTest.testCompareToExplicitDerivative*]
  - reason: TensorFlow and SciPy differ on which results are NaN.
    sometimes: true
    cases:
      kernel_tests/nn_ops/betainc_op_test.py: [BetaincTest.testBetaIncDouble*, BetaincTest.testBetaIncFloat*]
  - reason: They load libraries that only TensorFlow's test build makes.
    cases:
      kernel_tests/custom_ops/ackermann_test.py: [AckermannTest.testBasic]
      kernel_tests/custom_ops/duplicate_op_test.py: [DuplicateOpTest.testBasic]
      kernel_tests/custom_ops/invalid_op_test.py: [InvalidOpTest.testBasic]
      kernel_tests/proto/decode_proto_op_test.py:
        ["*.testBinary*", "*.testCorruptProtobuf*", "*.testOutOfOrderRepeated", "*.testPacked*", "*.testSanitizerGood*",
         "*.testText*"]
      kernel_tests/proto/encode_proto_op_test.py: ["*.testBadInputs", "*.testBadSizesShape", "*.testRoundtrip*"]
  - reason: Debian's source archive lacks their images; upstream's has them.
    sometimes: true
    cases:
      kernel_tests/image_ops/decode_image_op_test.py: [DecodeImageOpTest.testBmp, DecodeImageOpTest.testPng]
  - reason: They expect a float16 sum that is rounded after each term, and ours is rounded once.
    cases:
      kernel_tests/array_ops/scatter_nd_ops_test.py: [StatefulScatterNd*.testScatterRepeatIndices]
  - reason: They leave TF32 on, and one can miss its tolerance by an error of that size.
    device: gpu
    sometimes: true
    cases:
      kernel_tests/nn_ops/conv_ops_test.py: ["*.testInceptionBackFilter*"]
  - reason: Each op is compiled alone here, and a list or a dynamic shape cannot leave one.
    cases:
      compiler/tests/add_n_test.py: ["*.testAddTensorLists*"]
      compiler/tests/xla_ops_test.py: ["*.testSetDynamicDimensionSize"]
  - reason: A result's shape depends on values, so the function falls back.
    cases:
      eager/polymorphic_function/polymorphic_function_xla_jit_test.py: ["*.testUniqueCompilability"]
  - reason: A result's shape depends on values, so the function falls back.
    device: gpu
    cases:
      eager/polymorphic_function/polymorphic_function_xla_jit_test.py: ["*.testUniqueDifferentSizes"]
  - reason: They expect MLIR's wording of the error.
    cases:
      compiler/tests/xla_ops_test.py: ["*.testDynamicSliceWithIncorrect*Shape"]
  - reason: It uses tf.xla.experimental.compile, which the package leaves out.
    cases:
      compiler/tests/cond_test.py: ["*.testCondConstPropagation_errorMsg_xlaCompile"]
  - reason: It expects a complex reciprocal's gradient without the conjugate that the ordinary kernel takes.
    cases:
      compiler/tests/binary_ops_test.py: ["*.testComplexOps"]
