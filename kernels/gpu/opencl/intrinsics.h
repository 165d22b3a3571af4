// OpenCL's side of kernels/gpu/vendor.h. A warp is a sub-group or, on a device that has none to suit, one work-item.
#pragma once

#include "kernels/gpu/kernels.h"
#include "kernels/gpu/opencl/arguments.h"

#define GLINT_DEVICE inline __attribute__((always_inline))
#define GLINT_DEVICE_CALL GLINT_HD_CALL
#define GLINT_KERNEL(...) GLINT_DEVICE void
#define GLINT_WAVE const Wave& __restrict

// clang-format off
#define GLINT_EIGHT(X, n) X(n##0), X(n##1), X(n##2), X(n##3), X(n##4), X(n##5), X(n##6), X(n##7)
#define GLINT_BUFFERS(X) GLINT_EIGHT(X, b0), GLINT_EIGHT(X, b1), GLINT_EIGHT(X, b2), GLINT_EIGHT(X, b3), \
                         GLINT_EIGHT(X, b4), GLINT_EIGHT(X, b5), GLINT_EIGHT(X, b6), GLINT_EIGHT(X, b7)
#define GLINT_PARAMETER(name) GLINT_GLOBAL char* name
#define GLINT_ITSELF(name) name

#define GLINT_ENTRY(name, ...)                                                                                   \
    extern "C" __attribute__((global)) void name(const PackedWave* packed, UnpackedWave* unpacked,               \
                                                 GLINT_BUFFERS(GLINT_PARAMETER)) {     \
        GLINT_GLOBAL char* const buffers[kMostBuffers] = {GLINT_BUFFERS(GLINT_ITSELF)};                          \
        __VA_ARGS__(unpack(*packed, buffers, unpacked[block_index()].wave));                                     \
    }
// clang-format on

namespace glint::gpu {

/// Intel's GPU compiler takes several times as long over the richest shading in a kernel's own body as in a function.
inline constexpr bool kSplitsLargeKernels = true;

using LaneMask = uint64_t;

GLINT_DEVICE uint32_t warp_size() { return glint_warp_size(); }
GLINT_DEVICE uint32_t lane_index() { return glint_lane_index(); }
GLINT_DEVICE LaneMask lanes_below() { return (LaneMask{1} << lane_index()) - 1; }
GLINT_DEVICE uint32_t block_index() { return uint32_t(__spirv_BuiltInWorkgroupId(0)); }
GLINT_DEVICE uint32_t thread_in_block() { return glint_thread_in_block(); }
GLINT_DEVICE uint32_t thread_index() { return block_index() * kBlockSize + thread_in_block(); }
GLINT_DEVICE uint32_t thread_count() { return uint32_t(__spirv_BuiltInNumWorkgroups(0)) * kBlockSize; }

GLINT_DEVICE LaneMask vote(bool yes) { return glint_vote(yes); }
GLINT_DEVICE uint32_t from_lane(uint32_t lane, uint32_t value) { return glint_from_lane(lane, value); }
GLINT_DEVICE uint32_t from_lane_before(uint32_t distance, uint32_t value) {
    return from_lane(lane_index() >= distance ? lane_index() - distance : lane_index(), value);
}

template <class T>
GLINT_DEVICE T load_streaming(const T* address) {
    return *address;
}

template <class T>
GLINT_DEVICE void store_streaming(T* address, const T& value) {
    *address = value;
}

GLINT_DEVICE void count_lane(const char* /*activity*/, bool /*active*/) {}

/// It stays a pointer to local memory: one that became generic would cost every other generic pointer a test.
class SharedStacks {
public:
    GLINT_DEVICE explicit SharedStacks(uint32_t first) {
        static __attribute__((shared)) uint64_t entries[kMostSharedEntries * kBlockSize];
        entries_ = (GLINT_LOCAL uint64_t*)entries + first;
    }

    GLINT_DEVICE WorkGroup get(uint32_t index) const {
        const uint64_t entry = entries_[index];
        return {uint32_t(entry), uint32_t(entry >> 32)};
    }
    GLINT_DEVICE void set(uint32_t index, WorkGroup group) {
        entries_[index] = uint64_t{group.bits} << 32 | group.index;
    }

private:
    GLINT_LOCAL uint64_t* entries_;
};

GLINT_DEVICE const Wave& unpack(const PackedWave& packed, GLINT_GLOBAL char* const* buffers, Wave& wave) {
    for (auto i = uint32_t(__spirv_BuiltInLocalInvocationId(0)); i < kWaveWords; i += kBlockSize) {
        const uint8_t buffer = packed.buffers[i];
        if (buffer == PackedWave::kData) {
            reinterpret_cast<uint64_t*>(&wave)[i] = packed.words[i];
            continue;
        }
        // Indexing would make every thread write all the arguments to memory.
        GLINT_GLOBAL char* start = buffers[0];
        GLINT_UNROLL
        for (uint32_t other = 1; other < kMostBuffers; ++other) start = other <= buffer ? buffers[other] : start;
        reinterpret_cast<char**>(&wave)[i] = buffer == PackedWave::kNull ? nullptr : (char*)(start + packed.words[i]);
    }
    __spirv_ControlBarrier(spirv::kWorkgroup, spirv::kWorkgroup, spirv::kAcquireRelease | spirv::kCrossWorkgroupMemory);
    return wave;
}

}  // namespace glint::gpu
