// `gpuprim`: CUB, with the names that CUB 3 removed, behaving as they did in CUB 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>

#include "cub/version.cuh"
#include "cuda/std/functional"
#include "cuda/std/limits"

namespace gpuprim {

using namespace ::cub;

using Sum = ::cuda::std::plus<>;

// Not cuda::maximum and cuda::minimum, whose handling of NaN differs between releases.
struct Max {
  template <typename T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return b > a ? b : a;
  }
};

struct Min {
  template <typename T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return b < a ? b : a;
  }
};

__device__ __forceinline__ unsigned int LaneId() {
  unsigned int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

// A read-only iterator whose `Derived` computes a value from `position_`.
template <typename Derived, typename Value, typename Position, typename Offset>
class ComputedIterator {
 public:
  using value_type = Value;
  using difference_type = Offset;
  using pointer = Value*;
  using reference = Value;
  using iterator_category = std::random_access_iterator_tag;

  __host__ __device__ explicit ComputedIterator(Position position) : position_(position) {}

  template <typename Distance>
  __host__ __device__ Derived& operator+=(Distance n) {
    position_ += n;
    return static_cast<Derived&>(*this);
  }
  template <typename Distance>
  __host__ __device__ Derived operator+(Distance n) const {
    Derived moved = static_cast<const Derived&>(*this);
    return moved += n;
  }
  template <typename Distance>
  __host__ __device__ Value operator[](Distance n) const {
    return *(*this + n);
  }
  __host__ __device__ Derived& operator++() { return *this += 1; }
  __host__ __device__ Offset operator-(const Derived& other) const {
    return position_ - other.position_;
  }
  __host__ __device__ bool operator==(const Derived& other) const {
    return position_ == other.position_;
  }
  __host__ __device__ bool operator!=(const Derived& other) const { return !(*this == other); }

 protected:
  Position position_;
};

template <typename Value, typename Offset = std::ptrdiff_t>
struct CountingInputIterator
    : ComputedIterator<CountingInputIterator<Value, Offset>, Value, Value, Offset> {
  __host__ __device__ CountingInputIterator(Value first)
      : CountingInputIterator::ComputedIterator(first) {}
  __host__ __device__ Value operator*() const { return this->position_; }
};

template <typename Value, typename Offset = std::ptrdiff_t>
struct ConstantInputIterator
    : ComputedIterator<ConstantInputIterator<Value, Offset>, Value, Offset, Offset> {
  __host__ __device__ ConstantInputIterator(Value value)
      : ConstantInputIterator::ComputedIterator(0), value_(value) {}
  __host__ __device__ Value operator*() const { return value_; }
  Value value_;
};

template <typename Value, typename Function, typename Input, typename Offset = std::ptrdiff_t>
struct TransformInputIterator
    : ComputedIterator<TransformInputIterator<Value, Function, Input, Offset>, Value, Input,
                       Offset> {
  __host__ __device__ TransformInputIterator(Input input, Function function)
      : TransformInputIterator::ComputedIterator(input), function_(function) {}
  __host__ __device__ Value operator*() const { return function_(*this->position_); }
  Function function_;
};

}  // namespace gpuprim

// Radix sort must be told that Eigen's 16-bit types are floating-point.
#if CUB_MAJOR_VERSION >= 3
#define TFCONDA_SORTABLE_FLOAT(T)                                                      \
  template <>                                                                          \
  class cuda::std::numeric_limits<T> : public ::std::numeric_limits<T> {};             \
  template <>                                                                          \
  inline constexpr bool cuda::is_floating_point_v<T> = true;                           \
  template <>                                                                          \
  struct cub::NumericTraits<T> : cub::BaseTraits<cub::FLOATING_POINT, true, uint16_t, T> {};
#else
#define TFCONDA_SORTABLE_FLOAT(T)                                                          \
  template <>                                                                              \
  __device__ __forceinline__ void cub::ThreadStoreVolatilePtr<T>(T * to, T value,          \
                                                                 cuda::std::true_type) {   \
    *reinterpret_cast<volatile uint16_t*>(to) = Eigen::numext::bit_cast<uint16_t>(value);  \
  }                                                                                        \
  template <>                                                                              \
  __device__ __forceinline__ T cub::ThreadLoadVolatilePointer<T>(const T* from,            \
                                                                 cuda::std::true_type) {   \
    const uint16_t bits = *reinterpret_cast<const volatile uint16_t*>(from);               \
    return Eigen::numext::bit_cast<T>(bits);                                               \
  }                                                                                        \
  template <>                                                                              \
  struct cub::NumericTraits<T> : cub::BaseTraits<cub::FLOATING_POINT, true, false, uint16_t, T> {};
#endif
TFCONDA_SORTABLE_FLOAT(Eigen::half)
TFCONDA_SORTABLE_FLOAT(Eigen::bfloat16)
#undef TFCONDA_SORTABLE_FLOAT
