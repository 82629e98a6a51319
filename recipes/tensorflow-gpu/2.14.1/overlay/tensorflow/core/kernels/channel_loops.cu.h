// Maps and reductions over the rows of matrices with one column for each
// channel. A thread stays with a pack of channels, whose constants and sums it
// keeps in registers.
#ifndef TENSORFLOW_CORE_KERNELS_CHANNEL_LOOPS_CU_H_
#define TENSORFLOW_CORE_KERNELS_CHANNEL_LOOPS_CU_H_

#include <algorithm>

#include "tensorflow/core/framework/op_kernel.h"
#include "tensorflow/core/kernels/gpu_pack.cu.h"

namespace tensorflow {
namespace channel_loops {

constexpr int kThreads = 256;
constexpr int kMaxPacksInBlock = 16;
// Their loads all start before the first is needed.
constexpr int kRowsAtOnce = 4;
// Not fitted to the GPU, so that every GPU sums in the same order.
constexpr int kReducingBlocks = 1024;
constexpr int kMappingBlocks = 4096;
constexpr int kFinishingChannels = 8;

template <typename T, int kCount>
struct Matrices {
  const T* data[kCount];
  int64_t rows, channels;
};

template <typename T, typename... Tensors>
Matrices<T, sizeof...(Tensors)> Of(int64_t channels, const Tensors&... each) {
  return {{static_cast<const T*>(each.data())...},
          std::max({each.NumElements()...}) / channels,
          channels};
}

// Calls visit(offset in the matrices, a pack of each) for the thread's rows.
template <int kSize, typename T, int kCount, typename Visit>
__device__ void ForEachRow(const Matrices<T, kCount>& in, int64_t channel,
                           Visit visit) {
  const int64_t step = in.channels * gridDim.y * blockDim.y;
  const int64_t end = in.rows * in.channels;
  int64_t at = (blockIdx.y * blockDim.y + threadIdx.y) * in.channels + channel;
  for (; at < end; at += kRowsAtOnce * step) {
    GpuPack<T, kSize> packs[kRowsAtOnce][kCount];
#pragma unroll
    for (int row = 0; row < kRowsAtOnce; ++row) {
      const int64_t from = at + row * step < end ? at + row * step : at;
#pragma unroll
      for (int input = 0; input < kCount; ++input) {
        packs[row][input] = GpuPack<T, kSize>::Load(in.data[input] + from);
      }
    }
#pragma unroll
    for (int row = 0; row < kRowsAtOnce; ++row) {
      if (at + row * step < end) visit(at + row * step, packs[row]);
    }
  }
}

template <int kSize>
__device__ int64_t FirstChannel() {
  return (int64_t{blockIdx.x} * blockDim.x + threadIdx.x) * kSize;
}

// Merges the states of a block's column of threads into its first thread's.
template <typename State>
__device__ State MergeColumn(State state) {
  __shared__ State states[kThreads];
  const int own = threadIdx.y * blockDim.x + threadIdx.x;
  for (int left = blockDim.y; left > 1; left = (left + 1) / 2) {
    const int kept = (left + 1) / 2;
    if (threadIdx.y >= kept && threadIdx.y < left) states[own] = state;
    __syncthreads();
    if (threadIdx.y + kept < left) state.Merge(states[own + kept * blockDim.x]);
  }
  __syncthreads();
  return state;
}

template <int kSize, typename T, int kCount, typename Map>
__global__ __launch_bounds__(kThreads) void MapRowsKernel(
    const Matrices<T, kCount> in, const Map map, T* out) {
  const int64_t channel = FirstChannel<kSize>();
  if (channel >= in.channels) return;
  typename Map::Channel channels[kSize];
#pragma unroll
  for (int i = 0; i < kSize; ++i) channels[i] = map.For(channel + i);
  ForEachRow<kSize>(in, channel, [&](int64_t at, const auto* packs) {
    GpuPack<T, kSize> result;
#pragma unroll
    for (int i = 0; i < kSize; ++i) {
      result.at[i] = T(channels[i].Apply(float(packs[0].at[i]),
                                         float(packs[kCount - 1].at[i])));
    }
    result.Store(out + at);
  });
}

template <int kSize, typename T, int kCount, typename Reduction>
__global__ __launch_bounds__(kThreads) void ReduceRowsKernel(
    const Matrices<T, kCount> in, const Reduction reduction,
    typename Reduction::State* parts) {
  const int64_t channel = FirstChannel<kSize>();
  typename Reduction::State states[kSize] = {};
  if (channel < in.channels) {
#pragma unroll
    for (int i = 0; i < kSize; ++i) states[i] = reduction.Start(channel + i);
    float count = 0;
    ForEachRow<kSize>(in, channel, [&](int64_t, const auto* packs) {
      count += 1;
#pragma unroll
      for (int i = 0; i < kSize; ++i) {
        states[i].Add(float(packs[0].at[i]), float(packs[kCount - 1].at[i]),
                      count);
      }
    });
  }
#pragma unroll
  for (int i = 0; i < kSize; ++i) {
    const auto state = MergeColumn(states[i]);
    if (threadIdx.y == 0 && channel < in.channels) {
      parts[blockIdx.y * in.channels + channel + i] = state;
    }
  }
}

template <typename Reduction>
__global__ __launch_bounds__(kThreads) void FinishRowsKernel(
    const typename Reduction::State* parts, int count, int64_t channels,
    const Reduction reduction) {
  const int64_t channel = FirstChannel<1>();
  typename Reduction::State state = {};
  if (channel < channels) {
#pragma unroll 8
    for (int part = threadIdx.y; part < count; part += blockDim.y) {
      state.Merge(parts[part * channels + channel]);
    }
  }
  state = MergeColumn(state);
  if (threadIdx.y == 0 && channel < channels) reduction.Finish(channel, state);
}

struct Layout {
  template <typename T, int kCount>
  Layout(const Matrices<T, kCount>& in, const T* out, int blocks,
         int rows_in_thread)
      : is_packed(HasWholePacks<T>(in.channels,
                                   {in.data[0], in.data[kCount - 1], out})) {
    const int64_t packs = in.channels / (is_packed ? kWidestPack<T> : 1);
    block.x = std::min<int64_t>(packs, kMaxPacksInBlock);
    block.y = kThreads / block.x;
    grid.x = (packs - 1) / block.x + 1;
    grid.y = std::min<int64_t>((in.rows - 1) / (block.y * rows_in_thread) + 1,
                               (blocks - 1) / grid.x + 1);
  }

  bool is_packed;
  dim3 grid, block;
};

template <typename T, int kCount, typename Map>
void MapRows(OpKernelContext* context, const Matrices<T, kCount>& in,
             const Map& map, Tensor* result) {
  T* out = static_cast<T*>(result->data());
  const Layout layout(in, out, kMappingBlocks, 2 * kRowsAtOnce);
  const auto kernel = layout.is_packed
                          ? MapRowsKernel<kWidestPack<T>, T, kCount, Map>
                          : MapRowsKernel<1, T, kCount, Map>;
  const auto stream = context->eigen_gpu_device().stream();
  kernel<<<layout.grid, layout.block, 0, stream>>>(in, map, out);
}

// launch(parts, stream) writes `count` states for each channel.
template <typename Reduction, typename Launch>
Status ReduceInParts(OpKernelContext* context, int count, int64_t channels,
                     const Reduction& reduction, Launch launch) {
  using State = typename Reduction::State;
  const int64_t bytes = sizeof(State) * count * channels;
  Tensor scratch;
  TF_RETURN_IF_ERROR(context->allocate_temp(DT_INT8, {bytes}, &scratch));
  State* parts = static_cast<State*>(scratch.data());
  const auto stream = context->eigen_gpu_device().stream();
  launch(parts, stream);
  const dim3 block(kFinishingChannels, kThreads / kFinishingChannels);
  FinishRowsKernel<<<(channels - 1) / block.x + 1, block, 0, stream>>>(
      parts, count, channels, reduction);
  return OkStatus();
}

template <typename T, int kCount, typename Reduction>
Status ReduceRows(OpKernelContext* context, const Matrices<T, kCount>& in,
                  const Reduction& reduction) {
  const Layout layout(in, in.data[0], kReducingBlocks, 4 * kRowsAtOnce);
  const auto kernel =
      layout.is_packed ? ReduceRowsKernel<kWidestPack<T>, T, kCount, Reduction>
                       : ReduceRowsKernel<1, T, kCount, Reduction>;
  return ReduceInParts(
      context, layout.grid.y, in.channels, reduction,
      [&](typename Reduction::State* parts, cudaStream_t stream) {
        kernel<<<layout.grid, layout.block, 0, stream>>>(in, reduction, parts);
      });
}

}  // namespace channel_loops
}  // namespace tensorflow

#endif  // TENSORFLOW_CORE_KERNELS_CHANNEL_LOOPS_CU_H_
