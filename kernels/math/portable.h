// What lets one source serve nvcc, Clang for SPIR-V, and the host compiler.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define GLINT_HD __host__ __device__ __forceinline__
// For large functions with many callers: one copy keeps kernels small and quick to compile.
#define GLINT_HD_CALL __host__ __device__ inline __attribute__((noinline))
// The same on a GPU. A CPU inlines these, to run them for many paths at once.
#define GLINT_HD_LARGE GLINT_HD_CALL
#elif defined(__SPIRV__)
#define GLINT_HD inline __attribute__((always_inline))
#define GLINT_HD_CALL inline __attribute__((noinline))
#define GLINT_HD_LARGE GLINT_HD_CALL
#else
#ifndef GLINT_HD
#define GLINT_HD inline
#endif
#define GLINT_HD_CALL GLINT_HD __attribute__((noinline, flatten))
#define GLINT_HD_LARGE GLINT_HD
#endif

#if defined(__CUDA_ARCH__) || defined(__SPIRV__)
#define GLINT_ON_GPU
#endif

#if defined(GLINT_ON_GPU)
#define GLINT_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define GLINT_UNROLL
#else
#define GLINT_UNROLL _Pragma("GCC unroll 16")
#endif

// For a loop whose body is too large to repeat.
#ifdef GLINT_ON_GPU
#define GLINT_NO_UNROLL _Pragma("unroll 1")
#else
#define GLINT_NO_UNROLL
#endif

// For a loop that a GPU may keep, but that must not remain inside a CPU's loop over paths.
#if defined(__CUDACC__) || defined(__SPIRV__)
#define GLINT_UNROLL_ON_CPU
#else
#define GLINT_UNROLL_ON_CPU GLINT_UNROLL
#endif

namespace glint {

using std::size_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

#ifdef GLINT_ON_GPU
inline constexpr bool kOnGpu = true;
#else
inline constexpr bool kOnGpu = false;
#endif

/// The index that refers to nothing.
inline constexpr uint32_t kNone = 0xffffffffU;

GLINT_HD uint32_t float_bits(float value) {
#ifdef __CUDA_ARCH__
    return __float_as_uint(value);
#else
    return __builtin_bit_cast(uint32_t, value);
#endif
}

GLINT_HD float bits_float(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(bits);
#else
    return __builtin_bit_cast(float, bits);
#endif
}

/// A product that is never fused into an addition. The host compiles without contraction.
GLINT_HD float unfused_product(float a, float b) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(a, b);
#else
    return a * b;
#endif
}

GLINT_HD uint32_t count_set_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

/// The position of the most significant set bit; `bits` must not be 0.
GLINT_HD uint32_t highest_set_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(int(bits));
#else
    return 31 - __builtin_clz(bits);
#endif
}

GLINT_HD uint32_t count_set_bits(uint64_t bits) {
    return count_set_bits(uint32_t(bits)) + count_set_bits(uint32_t(bits >> 32));
}

GLINT_HD uint32_t highest_set_bit(uint64_t bits) {
    return bits >> 32 != 0 ? 32 + highest_set_bit(uint32_t(bits >> 32)) : highest_set_bit(uint32_t(bits));
}

GLINT_HD uint32_t reverse_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __brev(bits);
#else
    bits = (bits << 16) | (bits >> 16);
    bits = ((bits & 0x00ff00ffU) << 8) | ((bits >> 8) & 0x00ff00ffU);
    bits = ((bits & 0x0f0f0f0fU) << 4) | ((bits >> 4) & 0x0f0f0f0fU);
    bits = ((bits & 0x33333333U) << 2) | ((bits >> 2) & 0x33333333U);
    return ((bits & 0x55555555U) << 1) | ((bits >> 1) & 0x55555555U);
#endif
}

}  // namespace glint
