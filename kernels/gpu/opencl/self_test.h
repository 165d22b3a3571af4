// What a device must get right before it is trusted. The kernel in self_test.cu sums this over the numbers.
#pragma once

#include "kernels/math/scalar.h"
#include "kernels/math/soft_double.h"
#include "kernels/sampling/hash.h"

namespace glint::gpu {

inline constexpr uint32_t kSelfTestBlocks = 2, kSelfTestNumbers = 1024;

GLINT_HD float from_1_to_16(uint32_t number, uint32_t which) {
    return bits_float(0x3f800000U + (hash(number, which) >> 7));
}

/// Differs if a product is fused into a sum, a division or root is not exact, or 64-bit integers fail.
GLINT_HD uint32_t arithmetic_checksum(uint32_t number) {
    const float a = from_1_to_16(number, 0), b = from_1_to_16(number, 1), c = from_1_to_16(number, 2);
    const float results[] = {a * b - c, a / b, sqrtf(c), fmaf(a, c, -b),
                             float(SoftDouble(a) / SoftDouble(c) + SoftDouble(-b))};
    uint32_t sum = reverse_bits(number);
    for (const float result : results) sum = hash(sum, float_bits(result));
    return sum / kSelfTestNumbers;
}

}  // namespace glint::gpu
