// SelectV2 on the GPU, with one kernel for every rank.
#ifndef TENSORFLOW_CORE_KERNELS_BROADCAST_SELECT_CU_H_
#define TENSORFLOW_CORE_KERNELS_BROADCAST_SELECT_CU_H_

#include <algorithm>

#include "third_party/eigen3/unsupported/Eigen/CXX11/Tensor"
#include "tensorflow/core/kernels/gpu_pack.cu.h"

namespace tensorflow {

// Dimension 0 is innermost. The inputs are the condition, then and else.
template <typename Index>
struct SelectPlan {
  static constexpr int kMaxRank = 8, kInputs = 3;

  // `shapes` has the outermost dimension first.
  SelectPlan(int dimensions, const int64_t* result,
             const int64_t* const (&shapes)[kInputs]) {
    Index passed[kInputs] = {1, 1, 1};
    for (int from = dimensions - 1; from >= 0; --from) {
      if (result[from] == 1) continue;
      Index steps[kInputs];
      bool continues = rank > 0;
      for (int i = 0; i < kInputs; ++i) {
        steps[i] = shapes[i][from] == 1 ? 0 : passed[i];
        passed[i] *= shapes[i][from];
        continues = continues && !steps[i] == !strides[rank - 1][i];
      }
      if (!continues) std::copy_n(steps, kInputs, strides[rank++]);
      extents[rank - 1] *= result[from];
      size *= result[from];
    }
    for (int d = 0; d < rank; ++d) {
      divisors[d] = Eigen::internal::TensorIntDivisor<Index>(extents[d]);
    }
  }

  int rank = 0;
  Index size = 1;
  Index extents[kMaxRank] = {1, 1, 1, 1, 1, 1, 1, 1};
  Index strides[kMaxRank][kInputs] = {};  // 0 where that input repeats.
  Eigen::internal::TensorIntDivisor<Index> divisors[kMaxRank];
};

constexpr int kSelectThreads = 256;

template <int kSize, typename T>
__device__ GpuPack<T, kSize> LoadOrRepeat(const T* from, bool advances) {
  if (advances) return GpuPack<T, kSize>::Load(from);
  GpuPack<T, kSize> pack;
#pragma unroll
  for (int i = 0; i < kSize; ++i) pack.at[i] = *from;
  return pack;
}

template <int kSize, typename Index, typename T>
__global__ __launch_bounds__(kSelectThreads) void BroadcastSelectKernel(
    const SelectPlan<Index> plan, T* out, const bool* condition, const T* then,
    const T* otherwise) {
  const Index first = (Index(blockIdx.x) * kSelectThreads + threadIdx.x) * kSize;
  if (first >= plan.size) return;
  Index rest = first, at[3] = {};
#pragma unroll
  for (int d = 0; d < SelectPlan<Index>::kMaxRank; ++d) {
    if (d >= plan.rank) break;
    const Index outer = rest / plan.divisors[d];
    const Index index = rest - outer * plan.extents[d];
#pragma unroll
    for (int i = 0; i < 3; ++i) at[i] += index * plan.strides[d][i];
    rest = outer;
  }
  const auto holds = LoadOrRepeat<kSize>(condition + at[0], plan.strides[0][0]);
  const auto chosen = LoadOrRepeat<kSize>(then + at[1], plan.strides[0][1]);
  auto result = LoadOrRepeat<kSize>(otherwise + at[2], plan.strides[0][2]);
#pragma unroll
  for (int i = 0; i < kSize; ++i) {
    result.at[i] = holds.at[i] ? chosen.at[i] : result.at[i];
  }
  result.Store(out + first);
}

template <typename Index, typename T>
void BroadcastSelect(const Eigen::GpuDevice& d, const SelectPlan<Index>& plan,
                     T* out, const bool* condition, const T* then,
                     const T* otherwise) {
  const bool is_packed =
      HasWholePacks<T>(plan.extents[0], {out, condition, then, otherwise});
  const auto kernel = is_packed
                          ? BroadcastSelectKernel<kWidestPack<T>, Index, T>
                          : BroadcastSelectKernel<1, Index, T>;
  const int in_block = kSelectThreads * (is_packed ? kWidestPack<T> : 1);
  kernel<<<(plan.size - 1) / in_block + 1, kSelectThreads, 0, d.stream()>>>(
      plan, out, condition, then, otherwise);
}

}  // namespace tensorflow

#endif  // TENSORFLOW_CORE_KERNELS_BROADCAST_SELECT_CU_H_
