// How a Wave reaches an OpenCL kernel. It is too large for an argument, and without shared virtual memory a buffer's
// address is known only inside a kernel that is given the buffer. So every kernel is given all buffers, and a Wave
// whose pointers are offsets. Each work-group starts by making itself a copy with real pointers.
#pragma once

#include "kernels/gpu/wave.h"

namespace glint::gpu {

inline constexpr uint32_t kWaveWords = sizeof(Wave) / sizeof(uint64_t);
/// Every device takes 1,024 bytes of arguments.
inline constexpr uint32_t kMostBuffers = 64;
/// Of each traversal stack, in local memory.
inline constexpr uint32_t kMostSharedEntries = 8;

struct PackedWave {
    /// In `buffers`, for a word that is no pointer.
    static constexpr uint8_t kData = 0xff, kNull = 0xfe;

    uint64_t words[kWaveWords];
    uint8_t buffers[kWaveWords];  ///< Into which each word is an offset.
};

/// A work-group's own.
struct alignas(128) UnpackedWave {
    Wave wave;
};

/// The places of a kernel's arguments.
enum Argument : uint32_t { kPackedWave, kUnpackedWaves, kFirstBuffer };

}  // namespace glint::gpu
