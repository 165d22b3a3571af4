// OpenCL names memory by buffer and offset, and the scheduler by address. These addresses are both in one number.
#pragma once

#include <bit>
#include <bitset>

#include "kernels/gpu/opencl/arguments.h"

namespace glint::opencl {

struct Place {
    static constexpr int kOffsetBits = 48;

    uint32_t buffer;
    size_t offset;

    static Place of(uint64_t address) {
        return {uint32_t(address >> kOffsetBits) - 1, address & ((uint64_t{1} << kOffsetBits) - 1)};
    }
    static Place of(const void* address) { return of(std::bit_cast<uint64_t>(address)); }
    void* address() const { return std::bit_cast<void*>((uint64_t{buffer + 1} << kOffsetBits) + offset); }
};

/// Which of a Wave's words are pointers.
const std::bitset<gpu::kWaveWords>& pointer_words();

/// Throws a DeviceError for a pointer that is neither null nor the address of a Place.
gpu::PackedWave pack(const gpu::Wave& wave);

}  // namespace glint::opencl
