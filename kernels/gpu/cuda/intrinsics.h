// Everything that only nvcc understands, each with its equivalent for the emulation.
#pragma once

#include <cuda_runtime.h>

#include "kernels/gpu/cuda/entry.h"

#define GLINT_DEVICE __device__ __forceinline__
#define GLINT_DEVICE_CALL __device__ __attribute__((noinline))
#define GLINT_KERNEL(...) __global__ void __launch_bounds__(kBlockSize __VA_OPT__(, ) __VA_ARGS__)
#define GLINT_WAVE const __grid_constant__ Wave
#define GLINT_ENTRY(name, ...) \
    CudaEntry entry_of_##name() { return __VA_ARGS__; }

namespace glint::gpu {

inline constexpr bool kSplitsLargeKernels = false;

#ifdef __CUDACC__

using LaneMask = uint32_t;
GLINT_DEVICE constexpr uint32_t warp_size() { return 32; }

template <size_t Bytes>
using Word = std::conditional_t<Bytes == 16, uint4, std::conditional_t<Bytes == 8, uint2, uint32_t>>;

/// Path state is used once and is larger than the L2 cache. Marking it so leaves the cache to the BVH.
template <class T>
GLINT_DEVICE T load_streaming(const T* address) {
    static_assert(sizeof(T) == sizeof(Word<sizeof(T)>) && alignof(T) == sizeof(T));
    const auto word = __ldcs(reinterpret_cast<const Word<sizeof(T)>*>(address));
    T value;
    memcpy(&value, &word, sizeof(T));
    return value;
}

template <class T>
GLINT_DEVICE void store_streaming(T* address, const T& value) {
    static_assert(sizeof(T) == sizeof(Word<sizeof(T)>) && alignof(T) == sizeof(T));
    Word<sizeof(T)> word;
    memcpy(&word, &value, sizeof(T));
    __stcs(reinterpret_cast<Word<sizeof(T)>*>(address), word);
}

/// A mask of the lanes before this one.
GLINT_DEVICE uint32_t lanes_below() {
    uint32_t mask;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
    return mask;
}

/// The shared memory that the launch asked for.
GLINT_DEVICE void* shared_memory() {
    extern __shared__ uint4 shared_words[];
    return shared_words;
}

/// Tells the emulation whether this lane has work at a step that the whole warp takes.
GLINT_DEVICE void count_lane(const char* /*activity*/, bool /*active*/) {}

#else

// The emulation's warps may have any vendor's size.
using LaneMask = uint64_t;
inline uint32_t warp_size() { return emulation::warp_size; }

template <class T>
T load_streaming(const T* address) {
    emulation::streamed_bytes += sizeof(T);
    return *address;
}

template <class T>
void store_streaming(T* address, const T& value) {
    emulation::streamed_bytes += sizeof(T);
    *address = value;
}

inline LaneMask lanes_below() { return (LaneMask{1} << (threadIdx.x & (warp_size() - 1))) - 1; }

using emulation::count_lane;
using emulation::shared_memory;

#endif

inline constexpr LaneMask kAllLanes = ~LaneMask{0};

class SharedStacks {
public:
    GLINT_DEVICE explicit SharedStacks(uint32_t first) : entries_(static_cast<WorkGroup*>(shared_memory()) + first) {}

    GLINT_HD WorkGroup get(uint32_t index) const { return entries_[index]; }
    GLINT_HD void set(uint32_t index, WorkGroup group) { entries_[index] = group; }

private:
    WorkGroup* entries_;
};

GLINT_DEVICE uint32_t thread_in_block() { return threadIdx.x; }
GLINT_DEVICE uint32_t lane_index() { return threadIdx.x & (warp_size() - 1); }
GLINT_DEVICE uint32_t thread_index() { return blockIdx.x * kBlockSize + threadIdx.x; }
GLINT_DEVICE uint32_t thread_count() { return gridDim.x * kBlockSize; }

GLINT_DEVICE LaneMask vote(bool yes) { return __ballot_sync(kAllLanes, yes); }
GLINT_DEVICE uint32_t from_lane(uint32_t lane, uint32_t value) { return __shfl_sync(kAllLanes, value, int(lane)); }
GLINT_DEVICE uint32_t from_lane_before(uint32_t distance, uint32_t value) {
    return __shfl_up_sync(kAllLanes, value, distance);
}

}  // namespace glint::gpu
