// GPU kernels for what has one value for each channel. They sum in float32 and
// in a fixed order, and need no transpose or autotuning.
#ifndef TENSORFLOW_CORE_KERNELS_PER_CHANNEL_H_
#define TENSORFLOW_CORE_KERNELS_PER_CHANNEL_H_

#include <type_traits>

#include "tensorflow/core/framework/op_kernel.h"

namespace tensorflow {

template <typename T>
constexpr bool kHasPerChannel =
    std::is_same_v<T, float> || std::is_same_v<T, Eigen::half> ||
    std::is_same_v<T, Eigen::bfloat16>;

// Channels are the last dimension, and no input may be empty. An output may be
// the input that it is computed from.
template <typename T>
struct PerChannel {
  static void AddBias(OpKernelContext* context, const Tensor& x,
                      const Tensor& bias, Tensor* y);

  static void Sum(OpKernelContext* context, const Tensor& x, Tensor* sums);

  // Here channels are the second dimension.
  static void SumChannelsFirst(OpKernelContext* context, const Tensor& x,
                               Tensor* sums);

  // As cuDNN's: `variance` is unbiased, and it and `mean` move from their old
  // values towards the batch's by `share`.
  static void BatchNorm(OpKernelContext* context, const Tensor& x,
                        const Tensor& scale, const Tensor& offset,
                        const Tensor& old_mean, const Tensor& old_variance,
                        float epsilon, float share, Tensor* y, Tensor* mean,
                        Tensor* variance, Tensor* batch_mean,
                        Tensor* inverse_deviation);

  static void BatchNormGrad(OpKernelContext* context, const Tensor& dy,
                            const Tensor& x, const Tensor& scale,
                            const Tensor& batch_mean,
                            const Tensor& inverse_deviation, Tensor* dx,
                            Tensor* dscale, Tensor* doffset);
};

}  // namespace tensorflow

#endif  // TENSORFLOW_CORE_KERNELS_PER_CHANNEL_H_
