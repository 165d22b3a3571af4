#include "kernels/math/soft_double.h"

#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace glint {
namespace {

template <class T>
bool same(T a, T b) {
    return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

SoftDouble soft(double value) { return std::bit_cast<SoftDouble>(value); }
double hard(SoftDouble value) { return std::bit_cast<double>(value); }

/// Long runs of ones and zeros make ties and carries, and the exponents crowd where something changes.
double awkward(std::mt19937_64& random) {
    const auto run = [&] { return ~uint64_t{0} << random() % 64; };
    const uint64_t other_run = run();
    const uint64_t fractions[] = {0, random(), run(), run() ^ other_run, random() & run(), ~run()};
    const uint64_t exponents[] = {0,
                                  2047,
                                  random() % 2048,
                                  random() % 60,
                                  2046 - random() % 4,
                                  993 + random() % 60,
                                  993 + random() % 60,
                                  870 + random() % 30,
                                  1148 + random() % 5};
    return std::bit_cast<double>(random() << 63 | exponents[random() % std::size(exponents)] << 52 |
                                 (fractions[random() % std::size(fractions)] & ((uint64_t{1} << 52) - 1)));
}

TEST(SoftDouble, GivesTheBitsOfADouble) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 1'000'000; ++i) {
        const double a = awkward(random), b = i % 16 == 0 ? -a : awkward(random);
        const auto whole = uint32_t(random() >> random() % 64);
        ASSERT_TRUE(same(hard(soft(a) + soft(b)), a + b)) << std::hexfloat << a << " + " << b;
        ASSERT_TRUE(same(hard(soft(a) * soft(b)), a * b)) << std::hexfloat << a << " * " << b;
        ASSERT_TRUE(same(hard(soft(a) / soft(b)), a / b)) << std::hexfloat << a << " / " << b;
        ASSERT_TRUE(same(float(soft(a)), float(a))) << std::hexfloat << a;
        ASSERT_TRUE(same(hard(SoftDouble(float(a))), double(float(a)))) << std::hexfloat << a;
        ASSERT_EQ(hard(SoftDouble(whole)), double(whole));
        ASSERT_EQ(soft(a) == soft(b), a == b);
        ASSERT_EQ(soft(a) == soft(a), !std::isnan(a));
    }
}

}  // namespace
}  // namespace glint
