#include "compare/noise_test.h"

#include <gtest/gtest.h>

#include "compare/simulation.h"
#include "image/ties.h"

namespace glint {
namespace {

using test::constant;
using test::noisy_ramp;
using test::scaled;
using test::Simulation;

double fireflies(uint32_t /*x*/, uint32_t /*y*/, double u) { return u < 0.002 ? 100 : 0.1 * u; }
double rare_light_only(uint32_t /*x*/, uint32_t /*y*/, double u) { return u < 0.0005 ? 1000 : 0; }
/// A noiseless lamp and wall, and between them pixels that the lamp barely touches.
double lamp_edge(uint32_t x, uint32_t y, double u) { return x < 8 || (x == 8 && u < 0.002 * y) ? 50 : 0.25; }

/// How many of `pairs` pairs of renders are said to differ.
int alarms(const Simulation& a, const Simulation& b, int pairs, double rate = 0.01) {
    int count = 0;
    for (int i = 0; i < pairs; ++i) {
        count += !test_against_noise(a.render(2 * uint64_t(i)), b.render(2 * uint64_t(i) + 1), {rate}).findings.empty();
    }
    return count;
}

TEST(Noise, FalseAlarmsStayUnderTheStatedRate) {
    const std::pair<uint32_t, uint32_t> counts[] = {{1, 1}, {2, 2}, {32, 32}, {1, 64}, {4, 256}, {256, 16}};
    int kind = 0;
    for (const auto integrand : {noisy_ramp, fireflies, rare_light_only, lamp_edge}) {
        for (const auto& [count_a, count_b] : counts) {
            for (const bool stratified : {false, true}) {
                EXPECT_LE(alarms({integrand, count_a, stratified}, {integrand, count_b, stratified}, 30, 0.1), 3)
                    << "integrand " << kind << ", " << count_a << " and " << count_b << " samples, " << stratified;
            }
        }
        ++kind;
    }
}

TEST(Noise, PixelsThatShareTheirNoiseAreAllowedFor) {
    // Each run of 8 pixels is a copy of its first.
    const auto smeared = [](uint64_t seed, double ties) {
        Image image = Simulation{noisy_ramp}.render(seed);
        for (ImageChannel& channel : image.channels) {
            for (size_t i = 0; i < channel.values.size(); ++i) channel.values[i] = channel.values[i & ~size_t{7}];
        }
        mark_tied_pixels(image, ties);
        return image;
    };
    const auto alarms_with = [&](double ties) {
        int count = 0;
        for (uint64_t i = 0; i < 60; i += 2)
            count += !test_against_noise(smeared(i, 1), smeared(i + 1, ties), {0.1}).findings.empty();
        return count;
    };
    EXPECT_GT(alarms_with(1), 20);
    EXPECT_LE(alarms_with(8), 3);
}

TEST(Noise, ABetterSamplerIsNoChange) {
    const auto hit_or_miss = [](uint32_t, uint32_t, double u) { return u < 0.1 ? 2.5 : 0; };
    EXPECT_LE(alarms({hit_or_miss, 200, false, 64, 64}, {constant(0.25), 200, false, 64, 64}, 20), 1);
}

TEST(Noise, ACausticOfFewBrightSamplesCannotVanish) {
    // About 23 samples in the image meet it, and none is as bright as another.
    const auto caustic = [](uint32_t x, uint32_t y, double u) {
        return u < 0.0015 ? 2e3 + 2e6 * u : noisy_ramp(x, y, u);
    };
    EXPECT_GE(alarms({caustic, 32}, {noisy_ramp, 32}, 20), 19);
    EXPECT_GE(alarms({noisy_ramp, 32}, {caustic, 32}, 20), 19);
    EXPECT_GE(alarms({caustic, 32}, {noisy_ramp, 128}, 20), 19);
    EXPECT_EQ(alarms({caustic, 32}, {caustic, 32}, 100), 0);
    EXPECT_EQ(alarms({caustic, 8}, {caustic, 128}, 50), 0);
}

TEST(Noise, FindsTheChangeThatItSaysItCould) {
    for (const uint32_t reference_samples : {32, 128}) {
        const Simulation a{noisy_ramp, reference_samples};
        const double change = test_against_noise(a.render(1), Simulation{noisy_ramp}.render(2), {}).sensitivity.image;
        EXPECT_LT(change, 0.05);
        EXPECT_GE(alarms(a, {scaled(1 + change)}, 60), 54);
        EXPECT_LE(alarms(a, {scaled(1 + change / 3)}, 60), 6);
    }
}

TEST(Noise, StratificationIsNotWasted) {
    EXPECT_EQ(alarms({noisy_ramp, 32, true}, {scaled(1.003), 32, true}, 20), 20);
    EXPECT_EQ(alarms({noisy_ramp, 32, false}, {scaled(1.003), 32, false}, 20), 0);
}

TEST(Noise, ABrightEdgeDoesNotHideADimChange) {
    const auto room = [](double wall) {
        return [wall](uint32_t x, uint32_t y, double u) { return x == 3 && y < 6 ? 1000 * u : wall * u; };
    };
    EXPECT_EQ(alarms({room(1)}, {room(1.06)}, 20), 20);
}

TEST(Noise, SaysWhereAndByHowMuch) {
    const auto patched = [](uint32_t x, uint32_t y, double u) {
        return noisy_ramp(x, y, u) * (x / 4 == 3 && y / 4 == 2 ? 1.5 : 1);
    };
    const NoiseResult result =
        test_against_noise(Simulation{noisy_ramp, 64}.render(1), Simulation{patched, 64}.render(2), {});
    ASSERT_EQ(result.findings.size(), 1);
    const Finding& finding = result.findings[0];
    EXPECT_EQ(std::tuple(finding.left, finding.top, finding.width, finding.height), std::tuple(12, 8, 4, 4));
    EXPECT_NEAR(finding.mean_b / finding.mean_a, 1.5, 0.12);
    EXPECT_GT(result.evidence[9 * 24 + 13], 1);
    EXPECT_LT(result.evidence[0], 1);
}

TEST(Noise, AWideChangeDoesNotHideALocalOne) {
    const auto both = [](uint32_t x, uint32_t y, double) { return x == 5 && y == 6 ? 0.75 : 0.51; };
    const NoiseResult result = test_against_noise(Simulation{constant(0.5)}.render(1), Simulation{both}.render(2), {});
    ASSERT_GE(result.findings.size(), 2);
    EXPECT_GE(result.findings.front().width, 8);
    EXPECT_EQ(std::tuple(result.findings.back().left, result.findings.back().top, result.findings.back().width),
              std::tuple(5, 6, 1));
}

TEST(Noise, OneNoiselessPixelIsEnoughButRoundingIsNot) {
    const auto speck = [](uint32_t x, uint32_t y, double) { return x == 23 && y == 19 ? 0.502 : 0.5; };
    EXPECT_EQ(alarms({constant(0.5)}, {speck}, 1), 1);
    EXPECT_EQ(alarms({constant(0.5)}, {constant(0.50001)}, 1), 0);
    EXPECT_EQ(alarms({constant(0)}, {constant(0)}, 1), 0);
    EXPECT_EQ(alarms({constant(0)}, {constant(1e-9)}, 1), 1);
    EXPECT_EQ(alarms({constant(1), 32, false, 1, 1}, {constant(2), 32, false, 1, 1}, 1), 1);
}

TEST(Noise, HalfPrecisionIsNoChange) {
    const Image image = Simulation{constant(0.50024)}.render(1);
    EXPECT_TRUE(test_against_noise(image, as_stored("a.exr", image, {.half = true}), {}).findings.empty());
}

TEST(Noise, ScaleAndOrderDoNotMatter) {
    const auto p_value = [](double unit, bool swapped) {
        const Image a = Simulation{scaled(unit), 16}.render(1), b = Simulation{scaled(1.04 * unit), 48}.render(2);
        return std::log((swapped ? test_against_noise(b, a, {}) : test_against_noise(a, b, {})).p_value);
    };
    EXPECT_LT(p_value(1, false), -1);
    EXPECT_NEAR(p_value(1e-9, false), p_value(1, false), 1e-3);
    EXPECT_NEAR(p_value(65000, true), p_value(1, false), 1e-3);
}

TEST(Noise, AlphaIsTested) {
    const Image opaque = Simulation{noisy_ramp}.render(1);
    Image holed = opaque;
    holed.add("A").assign(holed.pixel_count(), 1);
    holed.channels.back().values[50] = 31.0F / 32;
    EXPECT_TRUE(test_against_noise(opaque, holed, {}).findings.empty());
    holed.channels.back().values[50] = 0;
    EXPECT_EQ(test_against_noise(opaque, holed, {}).findings.at(0).channel, "A");
}

}  // namespace
}  // namespace glint
