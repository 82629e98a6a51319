#define EIGEN_USE_GPU

#include "tensorflow/core/kernels/per_channel.h"

#include "tensorflow/core/kernels/channel_loops.cu.h"

namespace tensorflow {
namespace channel_loops {

template <typename T>
struct Bias {
  struct Channel {
    __device__ float Apply(float x, float) const { return x + bias; }
    float bias;
  };
  __device__ Channel For(int64_t c) const { return {float(biases[c])}; }

  const T* biases;
};

template <typename T>
struct Sums {
  struct State {
    __device__ void Add(float x, float, float) { sum += x; }
    __device__ void Merge(const State& other) { sum += other.sum; }
    float sum;
  };
  __device__ State Start(int64_t) const { return {}; }
  __device__ void Finish(int64_t c, State all) const { sums[c] = T(all.sum); }

  T* sums;
};

// Each column of blocks sums one channel's planes, which have `count` elements.
template <typename T>
__global__ __launch_bounds__(kThreads) void SumPlanesKernel(
    const T* x, uint32_t plane, uint32_t count, typename Sums<T>::State* parts) {
  typename Sums<T>::State state = {};
#pragma unroll 4
  for (uint32_t i = blockIdx.y * kThreads + threadIdx.y; i < count;
       i += gridDim.y * kThreads) {
    const int64_t planes_before = int64_t{i / plane} * gridDim.x + blockIdx.x;
    state.sum += float(x[planes_before * plane + i % plane]);
  }
  state = MergeColumn(state);
  if (threadIdx.y == 0) parts[blockIdx.y * gridDim.x + blockIdx.x] = state;
}

// By Welford's method, which keeps a small variance beside a large mean.
struct Moments {
  struct State {
    __device__ void Add(float x, float, float new_count) {
      const float distance = x - mean;
      count = new_count;
      mean += distance * __fdividef(1, new_count);
      squares += distance * (x - mean);
    }
    __device__ void Merge(const State& other) {
      if (other.count == 0) return;
      const float distance = other.mean - mean;
      const float share = other.count / (count + other.count);
      mean += distance * share;
      squares += other.squares + distance * (distance * (count * share));
      count += other.count;
    }
    float count, mean, squares;
  };
  __device__ State Start(int64_t) const { return {}; }
  __device__ void Finish(int64_t c, State all) const {
    batch_mean[c] = all.mean;
    inverse_deviation[c] = rsqrtf(all.squares / all.count + epsilon);
    mean[c] = Moved(old_mean, c, all.mean);
    variance[c] = Moved(old_variance, c, all.squares / fmaxf(all.count - 1, 1));
  }
  __device__ float Moved(const float* old, int64_t c, float towards) const {
    return share == 1 ? towards : (1 - share) * old[c] + share * towards;
  }

  const float *old_mean, *old_variance;
  float epsilon, share;
  float *mean, *variance, *batch_mean, *inverse_deviation;
};

struct Normalisation {
  struct Channel {
    __device__ float Apply(float x, float) const {
      return (x - mean) * factor + offset;
    }
    float mean, factor, offset;
  };
  __device__ Channel For(int64_t c) const {
    return {mean[c], inverse_deviation[c] * scale[c], offset[c]};
  }

  const float *mean, *inverse_deviation, *scale, *offset;
};

struct WeightGradients {
  struct State {
    __device__ void Add(float dy, float x, float) {
      sum += dy;
      products += dy * (x - mean);
    }
    __device__ void Merge(const State& other) {
      sum += other.sum;
      products += other.products;
    }
    float mean, sum, products;
  };
  __device__ State Start(int64_t c) const { return {mean[c]}; }
  __device__ void Finish(int64_t c, State all) const {
    doffset[c] = all.sum;
    dscale[c] = all.products * inverse_deviation[c];
  }

  const float *mean, *inverse_deviation;
  float *dscale, *doffset;
};

struct InputGradient {
  struct Channel {
    __device__ float Apply(float dy, float x) const {
      return factor * (dy - mean_dy - (x - mean) * slope);
    }
    float mean, factor, mean_dy, slope;
  };
  __device__ Channel For(int64_t c) const {
    const float inverse = inverse_deviation[c];
    return {mean[c], inverse * scale[c], doffset[c] * inverse_count,
            inverse * dscale[c] * inverse_count};
  }

  const float *mean, *inverse_deviation, *scale, *dscale, *doffset;
  float inverse_count;
};

inline float* Floats(const Tensor& vector) {
  return static_cast<float*>(vector.data());
}

}  // namespace channel_loops

template <typename T>
void PerChannel<T>::AddBias(OpKernelContext* context, const Tensor& x,
                            const Tensor& bias, Tensor* y) {
  using namespace channel_loops;
  MapRows(context, Of<T>(bias.NumElements(), x),
          Bias<T>{static_cast<const T*>(bias.data())}, y);
}

template <typename T>
void PerChannel<T>::Sum(OpKernelContext* context, const Tensor& x,
                        Tensor* sums) {
  using namespace channel_loops;
  OP_REQUIRES_OK(context, ReduceRows(context, Of<T>(sums->NumElements(), x),
                                     Sums<T>{static_cast<T*>(sums->data())}));
}

template <typename T>
void PerChannel<T>::SumChannelsFirst(OpKernelContext* context, const Tensor& x,
                                     Tensor* sums) {
  using namespace channel_loops;
  const int64_t channels = x.dim_size(1), count = x.NumElements() / channels;
  OP_REQUIRES(context, count <= INT32_MAX,
              errors::InvalidArgument("A channel has over 2^31 elements."));
  const dim3 grid(channels, std::min((count - 1) / (4 * kThreads) + 1,
                                     (kReducingBlocks - 1) / channels + 1));
  auto launch = [&](typename Sums<T>::State* parts, cudaStream_t stream) {
    SumPlanesKernel<<<grid, dim3(1, kThreads), 0, stream>>>(
        static_cast<const T*>(x.data()), count / x.dim_size(0), count, parts);
  };
  OP_REQUIRES_OK(context,
                 ReduceInParts(context, grid.y, channels,
                               Sums<T>{static_cast<T*>(sums->data())}, launch));
}

template <typename T>
void PerChannel<T>::BatchNorm(OpKernelContext* context, const Tensor& x,
                              const Tensor& scale, const Tensor& offset,
                              const Tensor& old_mean,
                              const Tensor& old_variance, float epsilon,
                              float share, Tensor* y, Tensor* mean,
                              Tensor* variance, Tensor* batch_mean,
                              Tensor* inverse_deviation) {
  using namespace channel_loops;
  const auto in = Of<T>(scale.NumElements(), x);
  const Moments moments = {Floats(old_mean),    Floats(old_variance),
                           epsilon,             share,
                           Floats(*mean),       Floats(*variance),
                           Floats(*batch_mean), Floats(*inverse_deviation)};
  OP_REQUIRES_OK(context, ReduceRows(context, in, moments));
  MapRows(context, in,
          Normalisation{moments.batch_mean, moments.inverse_deviation,
                        Floats(scale), Floats(offset)},
          y);
}

template <typename T>
void PerChannel<T>::BatchNormGrad(OpKernelContext* context, const Tensor& dy,
                                  const Tensor& x, const Tensor& scale,
                                  const Tensor& batch_mean,
                                  const Tensor& inverse_deviation, Tensor* dx,
                                  Tensor* dscale, Tensor* doffset) {
  using namespace channel_loops;
  const auto in = Of<T>(scale.NumElements(), dy, x);
  const WeightGradients sums = {Floats(batch_mean), Floats(inverse_deviation),
                                Floats(*dscale), Floats(*doffset)};
  OP_REQUIRES_OK(context, ReduceRows(context, in, sums));
  MapRows(context, in,
          InputGradient{sums.mean, sums.inverse_deviation, Floats(scale),
                        sums.dscale, sums.doffset, 1.0f / in.rows},
          dx);
}

template struct PerChannel<float>;
template struct PerChannel<Eigen::half>;
template struct PerChannel<Eigen::bfloat16>;

}  // namespace tensorflow
