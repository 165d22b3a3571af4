// What nvcc gives device code, for kernels that the host compiler builds.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#define __global__
#define __device__
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
};

extern constinit thread_local dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace glint::emulation {

/// Other vendors' warps have up to 64 lanes, so masks are wider than CUDA's.
extern constinit unsigned warp_size;

}  // namespace glint::emulation

void __syncthreads();
void __syncwarp(uint64_t mask);
uint64_t __ballot_sync(uint64_t mask, int predicate);
unsigned __shfl_sync(uint64_t mask, unsigned value, int source_lane);
inline unsigned __shfl_up_sync(uint64_t mask, unsigned value, unsigned distance) {
    const unsigned lane = threadIdx.x % glint::emulation::warp_size;
    return __shfl_sync(mask, value, int(lane >= distance ? lane - distance : lane));
}

// There is no atomic on floats: the film must not depend on timing.
inline unsigned atomicAdd(unsigned* address, unsigned value) {
    return std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed);
}

namespace glint::emulation {

/// The running block's dynamic shared memory. It starts poisoned and ends at a guard page.
void* shared_memory();

/// `activity` is a literal. Every lane of a warp calls this at the same step.
void count_lane(const char* activity, bool active);

extern constinit thread_local uint64_t streamed_bytes;

}  // namespace glint::emulation
