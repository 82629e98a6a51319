"""Which .cu.cc files share a compilation.

A group is as large as compiles in a minute and a half, and no two of its files define the same name.
"""

# Target with many files -> how many go together.
GROUP_SIZES = {
    "conv_2d_gpu": 2,
    "cwise_op_gpu": 12,
    "depthwise_conv_op_gpu": 2,
    "reduction_ops_gpu": 2,
    "scan_ops_gpu": 3,
    "special_math_op_gpu": 5,
    "strided_slice_op_gpu": 4,
    "tile_ops_gpu": 18,
    "topk_op_gpu": 4,
    "unique_op_gpu": 2,
    "where_op_gpu": 8,
}

# Small targets that go together, as FOLDER:NAME for //tensorflow/core/kernels/FOLDER:NAME_gpu.
# Those that use CUB come first, and share the reading of its headers too.
GROUPS = [
    [
        "bias_op", "bincount_op", "dynamic_partition_op", "image:generate_box_proposals_op", "l2loss_op",
    ],
    [
        "fill_empty_rows_functor", "image:non_max_suppression_op", "in_topk_op", "multinomial_op",
    ],
    [
        "softmax_op", "sparse:kernels", "sparse_concat_op", "sparse_reorder_op", "sparse_slice_grad_op",
    ],
    [
        "sparse_slice_op", "sparse_split_op", "sparse_xent_op",
    ],
    [
        "training_ops",
    ],
    [
        "aggregate_ops", "scatter_nd_op",
    ],
    [
        "pooling_ops", "scatter_functor", "scatter_op",
    ],
    [
        "broadcast_to_op", "image:mirror_pad_op", "linalg:einsum_op", "strided_copy", "batch_norm_op", "argmax_op",
        "per_channel",
    ],
    [
        "list_kernels", "cast_op",
    ],
    [
        "pad_op", "quantize_and_dequantize_op",
    ],
    [
        "batch_space_ops", "betainc_op", "dense_update_functor", "reverse_op", "slice_op", "transpose_functor",
    ],
    [
        "depth_space_ops", "gather_nd_op", "inplace_ops", "random_op", "relu_op",
    ],
    [
        "bucketize_op", "check_numerics_op", "concat_lib", "cross_op", "data:optional_ops", "data_format_ops",
        "debug_ops", "diag_op", "dilation_ops", "dynamic_stitch_op", "split_lib",
    ],
    [
        "fake_quant_ops", "fused_batch_norm_op", "image:adjust_contrast_op",
        "image:adjust_hue_op", "image:adjust_saturation_op", "image:colorspace_op", "image:crop_and_resize_op",
        "image:extract_image_patches_op", "image:extract_volume_patches_op", "image:image_ops",
        "image:resize_bilinear_op",
    ],
    [
        "image:resize_nearest_neighbor_op", "linalg:cholesky_op", "linalg:determinant_op", "linalg:eye_functor",
        "linalg:lu_op", "linalg:matrix_band_part_op", "linalg:matrix_diag_op", "linalg:svd_op",
        "linalg:tridiagonal_matmul_op", "linalg:tridiagonal_solve_op", "nextafter_op",
        "one_hot_op", "parameterized_truncated_normal_op",
    ],
    [
        "linalg:matrix_set_diag_op", "reshape_util", "reverse_sequence_op", "rnn:gru_ops", "rnn:lstm_ops",
        "roll_op", "searchsorted_op", "sequence_ops", "snapshot_op", "softplus_op", "softsign_op",
        "sparse_tensor_dense_matmul_op", "fill_functor",
    ],
    [
        "sparse_to_dense_op", "stateful_random_ops", "tensor_to_hash_bucket_op", "xent_op",
    ],
]
