#ifndef TENSORFLOW_CORE_KERNELS_GPU_PACK_CU_H_
#define TENSORFLOW_CORE_KERNELS_GPU_PACK_CU_H_

#include <cstdint>
#include <initializer_list>

namespace tensorflow {

// Neighbouring elements that one instruction loads or stores.
template <typename T, int kSize>
struct alignas(sizeof(T) * kSize) GpuPack {
  __device__ static GpuPack Load(const T* from) {
    return *reinterpret_cast<const GpuPack*>(from);
  }
  __device__ void Store(T* to) const { *reinterpret_cast<GpuPack*>(to) = *this; }

  T at[kSize];
};

template <typename T>
constexpr int kWidestPack = 16 / sizeof(T);

// Whether every row of these arrays consists of the widest packs.
template <typename T>
bool HasWholePacks(int64_t row, std::initializer_list<const void*> arrays) {
  uintptr_t bits = row * sizeof(T);
  for (const void* array : arrays) bits |= reinterpret_cast<uintptr_t>(array);
  return bits % sizeof(GpuPack<T, kWidestPack<T>>) == 0;
}

}  // namespace tensorflow

#endif  // TENSORFLOW_CORE_KERNELS_GPU_PACK_CU_H_
