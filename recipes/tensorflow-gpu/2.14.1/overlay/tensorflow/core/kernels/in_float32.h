// Lets a kernel compute on float32 copies of its 16-bit tensors.
#ifndef TENSORFLOW_CORE_KERNELS_IN_FLOAT32_H_
#define TENSORFLOW_CORE_KERNELS_IN_FLOAT32_H_

#include <type_traits>
#include <utility>

#include "tensorflow/core/framework/op_kernel.h"
#include "tensorflow/core/kernels/cast_op.h"

namespace tensorflow {

template <typename T>
using AtLeastFloat32 =
    std::conditional_t<std::is_same_v<T, Eigen::half> ||
                           std::is_same_v<T, Eigen::bfloat16>,
                       float, T>;

// A kernel's tensors of type T, as type U. If those are the same, nothing is
// copied.
template <typename Device, typename T, typename U>
class ComputedIn {
 public:
  static Status Input(OpKernelContext* context, const Tensor& input,
                      Tensor* wide) {
    TF_RETURN_IF_ERROR(Output(context, input, wide));
    Convert<U, T>(context, input, wide);
    return OkStatus();
  }

  static Status Output(OpKernelContext* context, const Tensor& output,
                       Tensor* wide) {
    if (kCopies) return context->allocate_temp(DT_FLOAT, output.shape(), wide);
    *wide = output;
    return OkStatus();
  }

  // For a kernel that can overwrite the input's copy.
  static Status OutputOver(OpKernelContext* context, const Tensor& wide_input,
                           const Tensor& output, Tensor* wide) {
    const bool in_place = kCopies && wide_input.IsSameSize(output);
    if (!in_place) return Output(context, output, wide);
    *wide = wide_input;
    return OkStatus();
  }

  static void Store(OpKernelContext* context, const Tensor& wide,
                    Tensor* output) {
    Convert<T, U>(context, wide, output);
  }

 private:
  static constexpr bool kCopies = !std::is_same_v<T, U>;

  template <typename To, typename From>
  static void Convert(OpKernelContext* context, const Tensor& from,
                      Tensor* to) {
    if constexpr (kCopies) {
      if (from.NumElements() == 0 || !context->status().ok()) return;
      const Device& device = context->eigen_device<Device>();
      if constexpr (std::is_same_v<Device, Eigen::GpuDevice>) {
        functor::CastFunctor<Device, To, From>()(device, to->flat<To>(),
                                                 from.flat<From>());
      } else {
        to->flat<To>().device(device) = from.flat<From>().template cast<To>();
      }
    }
  }
};

}  // namespace tensorflow

#endif  // TENSORFLOW_CORE_KERNELS_IN_FLOAT32_H_
