// IEEE 754 doubles in integers, for the film on GPUs that have none, such as Intel's Arc A. Rounding is to nearest
// even, so the bits are those of a `double`, except that there is only one NaN.
#pragma once

#include "kernels/math/portable.h"

namespace glint {

/// A binary format, and the conversions between its bits and an exact number.
template <int FractionBits, int ExponentBits>
struct BinaryFormat {
    static constexpr uint64_t kOne = uint64_t{1} << FractionBits, kSign = kOne << ExponentBits;
    static constexpr uint64_t kInfinite = kSign - kOne, kNan = kInfinite | kOne >> 1;
    /// Of the last place of a subnormal number.
    static constexpr int kLeastExponent = 2 - (1 << (ExponentBits - 1)) - FractionBits;

    /// A finite magnitude is `significand(bits)` times two to the power `exponent(bits)`.
    GLINT_HD static uint64_t significand(uint64_t bits) {
        return (bits & (kOne - 1)) | ((bits & kInfinite) != 0 ? kOne : 0);
    }
    GLINT_HD static int exponent(uint64_t bits) {
        const int field = int((bits & kInfinite) >> FractionBits);
        return kLeastExponent + (field != 0 ? field - 1 : 0);
    }

    /// The significand is below 2^63. If it is inexact it must be odd, and at least two bits longer than the format's.
    GLINT_HD static uint64_t rounded(bool negative, uint64_t significand, int exponent) {
        const uint64_t sign = negative ? kSign : 0;
        if (significand == 0) return sign;
        const int excess = int(highest_set_bit(significand)) - FractionBits;
        const int dropped = excess > kLeastExponent - exponent ? excess : kLeastExponent - exponent;
        const int steps = exponent + dropped - kLeastExponent;
        if (dropped > 63) return sign;
        if (steps >= (1 << ExponentBits) - 2) return sign | kInfinite;
        if (dropped > 0) {
            significand = (significand + (uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
        } else {
            significand <<= -dropped;
        }
        // The leading bit, and any carry of the rounding, add to the exponent.
        return sign | ((uint64_t(steps) << FractionBits) + significand);
    }
};

class SoftDouble {
public:
    SoftDouble() = default;
    GLINT_HD explicit SoftDouble(uint32_t whole) : bits_(Double::rounded(false, whole, 0)) {}
    GLINT_HD explicit SoftDouble(float value) : bits_(converted<Single, Double>(float_bits(value))) {}
    GLINT_HD explicit operator float() const { return bits_float(uint32_t(converted<Double, Single>(bits_))); }

    GLINT_HD bool operator==(SoftDouble other) const {
        return (bits_ == other.bits_ && !is_nan()) || (is_zero() && other.is_zero());
    }

    GLINT_HD_CALL friend SoftDouble operator+(SoftDouble a, SoftDouble b) {
        const SoftDouble large = a.magnitude() >= b.magnitude() ? a : b, small = a.magnitude() >= b.magnitude() ? b : a;
        const bool opposed = a.negative() != b.negative();
        if (!large.is_finite()) return large.is_nan() || (opposed && !small.is_finite()) ? of(Double::kNan) : large;
        constexpr int kGuardBits = 9;
        const int exponent = Double::exponent(large.bits_);
        const uint64_t first = Double::significand(large.bits_) << kGuardBits;
        const uint64_t second =
            shifted_to_odd(Double::significand(small.bits_) << kGuardBits, exponent - Double::exponent(small.bits_));
        const uint64_t sum = opposed ? first - second : first + second;
        return of(Double::rounded(large.negative() && !(opposed && sum == 0), sum, exponent - kGuardBits));
    }

    GLINT_HD SoftDouble& operator+=(SoftDouble other) { return *this = *this + other; }

    GLINT_HD_CALL friend SoftDouble operator*(SoftDouble a, SoftDouble b) {
        const bool negative = a.negative() != b.negative(), zero = a.is_zero() || b.is_zero();
        if (!a.is_finite() || !b.is_finite())
            return a.is_nan() || b.is_nan() || zero ? of(Double::kNan) : infinity(negative);
        if (zero) return of(Double::rounded(negative, 0, 0));
        const Normalized x = a.normalized(), y = b.normalized();
        // Halves of 27 and 26 bits, whose products fit in a word.
        constexpr uint64_t kLow = (1 << 26) - 1;
        const uint64_t x1 = x.significand >> 26, x0 = x.significand & kLow;
        const uint64_t y1 = y.significand >> 26, y0 = y.significand & kLow;
        const uint64_t middle = x1 * y0 + x0 * y1 + (x0 * y0 >> 26);
        const uint64_t product =
            ((x1 * y1 << 6) + (middle >> 20)) | uint64_t(middle << 44 != 0 || (x0 * y0 & kLow) != 0);
        return of(Double::rounded(negative, product, x.exponent + y.exponent + 46));
    }

    GLINT_HD_CALL friend SoftDouble operator/(SoftDouble a, SoftDouble b) {
        const bool negative = a.negative() != b.negative();
        const bool huge = !a.is_finite() || b.is_zero(), tiny = a.is_zero() || !b.is_finite();
        if (a.is_nan() || b.is_nan() || (huge && tiny)) return of(Double::kNan);
        if (huge || tiny) return huge ? infinity(negative) : of(Double::rounded(negative, 0, 0));
        const Normalized x = a.normalized(), y = b.normalized();
        constexpr int kDigits = 57;
        uint64_t quotient = 0, rest = x.significand;
        GLINT_NO_UNROLL
        for (int digit = 0; digit < kDigits; ++digit) {
            const bool fits = rest >= y.significand;
            quotient = quotient << 1 | uint64_t(fits);
            rest = (fits ? rest - y.significand : rest) << 1;
        }
        return of(Double::rounded(negative, quotient | uint64_t(rest != 0), x.exponent - y.exponent - kDigits + 1));
    }

private:
    using Single = BinaryFormat<23, 8>;
    using Double = BinaryFormat<52, 11>;

    /// With a significand of exactly 53 bits.
    struct Normalized {
        uint64_t significand;
        int exponent;
    };

    template <class From, class To>
    GLINT_HD_CALL static uint64_t converted(uint64_t bits) {
        const bool negative = (bits & From::kSign) != 0;
        if ((bits & ~From::kSign) > From::kInfinite) return To::kNan;
        if ((bits & ~From::kSign) == From::kInfinite) return To::kInfinite | (negative ? To::kSign : 0);
        return To::rounded(negative, From::significand(bits), From::exponent(bits));
    }

    /// What is shifted out leaves its trace in the last bit.
    GLINT_HD static uint64_t shifted_to_odd(uint64_t bits, int distance) {
        const uint64_t kept = distance < 64 ? bits >> distance : 0;
        return kept | uint64_t((distance < 64 ? kept << distance : 0) != bits);
    }

    GLINT_HD static SoftDouble of(uint64_t bits) { return __builtin_bit_cast(SoftDouble, bits); }
    GLINT_HD static SoftDouble infinity(bool negative) {
        return of(Double::kInfinite | (negative ? Double::kSign : 0));
    }

    GLINT_HD Normalized normalized() const {
        const int shift = 52 - int(highest_set_bit(Double::significand(bits_)));
        return {Double::significand(bits_) << shift, Double::exponent(bits_) - shift};
    }

    GLINT_HD uint64_t magnitude() const { return bits_ & ~Double::kSign; }
    GLINT_HD bool negative() const { return (bits_ & Double::kSign) != 0; }
    GLINT_HD bool is_zero() const { return magnitude() == 0; }
    GLINT_HD bool is_finite() const { return magnitude() < Double::kInfinite; }
    GLINT_HD bool is_nan() const { return magnitude() > Double::kInfinite; }

    uint64_t bits_;
};

}  // namespace glint
