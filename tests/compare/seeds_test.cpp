#include "compare/seeds_test.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "compare/comparison.h"
#include "compare/render_stack.h"
#include "compare/seed_sums.h"
#include "compare/simulation.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

using test::noisy_ramp;
using test::scaled;
using test::Simulation;
using testing::Contains;
using testing::HasSubstr;

using Renderer = std::function<Image(uint64_t seed)>;

Renderer plain(const test::Integrand& integrand, uint32_t samples = 8) {
    return [=](uint64_t seed) { return Simulation{integrand, samples, false, 16, 12}.render(seed); };
}

/// Changes each render's colours after the fact, as a filter or a file's format does.
Renderer altered(const Renderer& renderer, const std::function<void(std::vector<float>&, uint64_t seed)>& alter,
                 Precision precision = Precision::Float) {
    return [=](uint64_t seed) {
        Image image = renderer(seed);
        for (ImageChannel& channel : image.channels) alter(channel.values, seed);
        image.precision = precision;
        return image;
    };
}

void smear(std::vector<float>& values, uint64_t /*seed*/) {
    for (size_t i = 1; i < values.size(); ++i) values[i] = 0.9F * values[i - 1] + 0.1F * values[i];
}

/// As the estimate of brightness does in Metropolis light transport.
void scale_as_one(std::vector<float>& values, uint64_t seed) {
    const auto factor = float(0.8 + 0.4 * double(std::mt19937_64(~seed)() >> 11) * 0x1p-53);
    for (float& value : values) value *= factor;
}

void round_to_8_bits(std::vector<float>& values, uint64_t /*seed*/) {
    for (float& value : values) value = srgb_to_linear(std::round(linear_to_srgb(saturate(value)) * 255) / 255);
}

Image stack_of(const Renderer& renderer, uint64_t first_seed, uint64_t count = 8) {
    RenderStack stack;
    for (uint64_t k = 0; k < count; ++k) stack.add("render", renderer(first_seed + k));
    return std::move(stack).finish();
}

int alarms(const Renderer& a, const Renderer& b, int pairs, double rate = 0.01, uint64_t count_b = 8) {
    int count = 0;
    for (uint64_t i = 0; i < uint64_t(pairs); ++i) {
        const Image first = stack_of(a, 200 * i), second = stack_of(b, 200 * i + 100, count_b);
        count += !test_seeds(first, second, choose_channels(first, second, {"G"}, false), {rate}, {}).findings.empty();
    }
    return count;
}

TEST(Seeds, FalseAlarmsStayUnderTheStatedRateWhateverTheNoise) {
    const auto fireflies = [](uint32_t, uint32_t, double u) { return u < 0.004 ? 100 : 0.1 * u; };
    const auto lone_edges = [](uint32_t x, uint32_t y, double u) {
        return x % 2 == 0 && y % 2 == 0 && u < 0.5 ? 1.0 : 0.0;
    };
    const auto nearly_even = [](uint32_t x, uint32_t, double u) { return 0.3 + 0.001 * x + 0.004 * u; };
    const std::pair<const char*, Renderer> renderers[] = {
        {"white noise", plain(noisy_ramp)},
        {"fireflies", plain(fireflies)},
        {"two values", plain(lone_edges, 1)},
        {"a wide filter", altered(plain(noisy_ramp), smear)},
        {"one error for all pixels", altered(plain(noisy_ramp), scale_as_one)},
        {"8 bits", altered(plain(nearly_even), round_to_8_bits, Precision::Integer)}};
    for (const auto& [name, renderer] : renderers) {
        EXPECT_LE(alarms(renderer, renderer, 100, 0.05), 5) << name;
        EXPECT_LE(alarms(renderer, renderer, 40, 0.05, 3), 2) << name;
    }
}

TEST(Seeds, OnlyRelabellingKeepsFewSkewedRendersToTheRate) {
    // A block of a few renders may have missed its bright samples on one side, and Student's t cannot know.
    const auto lone_lamps = [](uint32_t x, uint32_t y, double u) {
        return x % 2 == 0 && y % 2 == 0 ? (u < 0.5 ? 1 : 2) + 0.001 * u : 0.0;
    };
    EXPECT_LE(alarms(plain(lone_lamps, 1), plain(lone_lamps, 1), 200, 0.02, 3), 4);
}

TEST(Seeds, MoreNoiseIsNoChange) {
    const auto skewed = [](uint32_t, uint32_t, double u) { return u * u * u * u; };
    EXPECT_LE(alarms(plain(skewed, 64), plain(skewed, 4), 60, 0.05), 3);
    EXPECT_LE(alarms(plain(test::constant(0.2)), plain(skewed, 8), 60, 0.05), 3);
}

TEST(Seeds, NoiseDoesNotBiasTheWeights) {
    // A bias too small to raise an alarm here would raise one in a large image.
    const auto fireflies = [](uint32_t, uint32_t, double u) { return u < 0.02 ? 11 : 1; };
    const Image a =
        stack_of([](uint64_t seed) { return Simulation{test::constant(1.2), 1, false, 300, 300}.render(seed); }, 0);
    const Image b = stack_of([&](uint64_t seed) { return Simulation{fireflies, 1, false, 300, 300}.render(seed); }, 8);
    for (const Weighing weighing : {Weighing::ByNoise, Weighing::ByLevel}) {
        SeededChannel channel{.renders = stacked_channel(a, "G"), .count_a = 8, .weighing = weighing};
        std::ranges::copy(stacked_channel(b, "G"), std::back_inserter(channel.renders));
        SeedSums sums(channel, {300, 300}, {});
        double sum = 0, squares = 0;
        for (size_t i = 0; i < sums.blocks.size(); ++i) {
            double of_a = 0;
            for (size_t k = 0; k < 8; ++k) of_a += sums.scores[k][i];
            sum += of_a;
            squares += of_a * of_a;
        }
        EXPECT_LT(std::abs(sum), 3 * std::sqrt(squares));
    }
}

TEST(Seeds, FewSamplesThatAllMissOneSideOfAnEdgeAreNoChange) {
    const auto lamp_edge = [](uint32_t, uint32_t y, double u) { return (y == 5 && u < 0.2 ? 10 : 0) + 0.5 + 0.01 * u; };
    const Renderer stratified = [&](uint64_t seed) { return Simulation{lamp_edge, 256, true, 16, 12}.render(seed); };
    EXPECT_LE(alarms(stratified, plain(lamp_edge, 1), 100, 0.05), 5);
}

TEST(Seeds, ACausticOfFewBrightSamplesCannotVanish) {
    // About 12 samples in each render meet it.
    const auto caustic = [](uint32_t x, uint32_t y, double u) {
        return y < 12 && u < 0.0026 ? 2000 : noisy_ramp(x, y, u);
    };
    const auto large = [](const test::Integrand& integrand) {
        return [=](uint64_t seed) { return Simulation{integrand, 8, false, 48, 48}.render(seed); };
    };
    EXPECT_GE(alarms(large(caustic), large(noisy_ramp), 20), 19);
    EXPECT_EQ(alarms(large(caustic), large(caustic), 20), 0);
}

TEST(Seeds, FindsTheChangeThatItSaysItCould) {
    const Renderer renderer = plain(noisy_ramp);
    const Comparison same = compare(stack_of(renderer, 0), stack_of(renderer, 8), {.channels = {"G"}});
    ASSERT_TRUE(same.method == Method::Seeds && !same.differ);
    const double change = same.noise.sensitivity.image;
    EXPECT_LT(change, 0.08);
    EXPECT_GE(alarms(renderer, plain(scaled(1 + change)), 40), 34);
    EXPECT_LE(alarms(renderer, plain(scaled(1 + change / 4)), 40), 4);
}

TEST(Seeds, SaysWhereAChangeIsBesideABrightEdge) {
    const auto room = [](double patch) {
        return [patch](uint32_t x, uint32_t y, double u) {
            return x == 2 ? 1000 * u : x / 4 == 2 && y / 4 == 1 ? patch * u : u;
        };
    };
    const Comparison comparison = compare(stack_of(plain(room(1)), 0), stack_of(plain(room(1.4)), 8), {});
    ASSERT_TRUE(comparison.differ);
    const Finding& finding = comparison.noise.findings.front();
    EXPECT_EQ(std::tuple(finding.left, finding.top, finding.width), std::tuple(8, 4, 4));
    EXPECT_NEAR(finding.mean_b / finding.mean_a, 1.4, 0.1);
}

TEST(Seeds, AnObjectInTheMiddleIsFoundWhole) {
    const auto render = [](double gain) {
        const auto scene = [gain](uint32_t x, uint32_t y, double u) {
            return (x - 16 < 32 && y - 16 < 32 ? gain : 1) * u;
        };
        return [scene](uint64_t seed) { return Simulation{scene, 8, false, 64, 64}.render(seed); };
    };
    const Comparison comparison = compare(stack_of(render(1), 0), stack_of(render(1.06), 8), {});
    const Finding& finding = comparison.noise.findings.at(0);
    EXPECT_EQ(std::tuple(finding.left, finding.top, finding.width, finding.height), std::tuple(16, 16, 32, 32));
    EXPECT_NEAR(finding.mean_a, 0.5, 0.005);
}

TEST(Seeds, HalfFloatsAreNoChangeAndHideNone) {
    const auto in_halves = [](const Renderer& renderer) {
        return [=](uint64_t seed) { return as_stored("a.exr", renderer(seed), {.half = true}); };
    };
    const Renderer even = plain(test::constant(0.50024));
    EXPECT_EQ(alarms(even, in_halves(even), 1), 0);
    const auto faint_noise = [](uint32_t, uint32_t, double u) { return 0.5 + 0.005 * u; };
    const Renderer quiet = plain(faint_noise, 1);
    EXPECT_EQ(alarms(quiet, in_halves(quiet), 10), 0);
    const auto grainy = [](uint32_t, uint32_t, double u) { return 0.5 + 0.01 * u; };
    const auto large = [](const test::Integrand& integrand) {
        return [=](uint64_t seed) { return Simulation{integrand, 1, false, 48, 48}.render(seed); };
    };
    EXPECT_EQ(alarms(in_halves(large(grainy)), in_halves(large(scaled(1.0009, grainy))), 5), 5);
}

TEST(Seeds, WithoutNoiseOnlyRoundingPasses) {
    EXPECT_EQ(alarms(plain(test::constant(0.5)), plain(test::constant(0.50001)), 1), 0);
    EXPECT_EQ(alarms(plain(test::constant(0.5)), plain(test::constant(0.501)), 1), 1);
}

TEST(Seeds, TooFewRendersAreRefusedAndNotPassed) {
    const Renderer dark = plain(noisy_ramp), bright = plain(scaled(2));
    EXPECT_THAT([&] { compare(stack_of(dark, 0, 4), stack_of(bright, 8, 4), {}); },
                testing::ThrowsMessage<InputError>(HasSubstr("that takes 5 on each side")));
    EXPECT_TRUE(compare(stack_of(dark, 0, 5), stack_of(bright, 8, 5), {}).differ);
}

TEST(Seeds, RendersThatAreNotIndependentAreNoted) {
    const Renderer renderer = plain(noisy_ramp);
    const Image sound = stack_of(renderer, 0);
    EXPECT_THAT(compare(sound, stack_of(renderer, 8), {}).notes, testing::IsEmpty());
    EXPECT_THAT(compare(sound, stack_of([&](uint64_t) { return renderer(9); }, 0), {}).notes,
                Contains(HasSubstr("7 of its 8 renders repeat")));
    const Renderer one_pixel_along = [](uint64_t seed) {
        Image image = Simulation{[](uint32_t, uint32_t, double u) { return u; }, 1, false, 32, 32}.render(1);
        for (ImageChannel& channel : image.channels)
            std::ranges::rotate(channel.values, channel.values.begin() + ptrdiff_t(seed));
        return image;
    };
    EXPECT_THAT(compare(stack_of(one_pixel_along, 0), stack_of(one_pixel_along, 100), {}).notes,
                Contains(HasSubstr("share their noise")));
}

TEST(Seeds, AStackTakesOnlyRendersOfOneImage) {
    RenderStack stack;
    stack.add("first.exr", plain(noisy_ramp)(1));
    EXPECT_THAT([&] { stack.add("other.exr", Simulation{noisy_ramp}.render(1)); },
                testing::ThrowsMessage<InputError>(testing::ContainsRegex("other.exr.*first.exr.*16x12 and 24x20")));
}

}  // namespace
}  // namespace glint
