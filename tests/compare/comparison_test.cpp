#include "compare/comparison.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "compare/simulation.h"
#include "compare/words.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

using test::Simulation;
using testing::Contains;
using testing::HasSubstr;

Image flat(float value) {
    Image image{8, 8};
    for (const char* name : {"R", "G", "B"}) image.add(name).assign(64, value);
    return image;
}

/// A grey picture of 8 bits.
Image in_steps(const std::function<int(int x, int y)>& step) {
    Image image{.width = 96, .height = 64, .precision = Precision::Integer};
    std::vector<float> values(image.pixel_count());
    for (int i = 0; i < 96 * 64; ++i) values[i] = srgb_to_linear(float(step(i % 96, i / 96)) / 255);
    for (const char* name : {"R", "G", "B"}) image.add(name) = values;
    return image;
}

Image grey(int step) {
    return in_steps([=](int, int) { return step; });
}

Image without_variance(Image image) {
    std::erase_if(image.channels, [](const ImageChannel& channel) { return !is_color(channel.name); });
    return image;
}

/// Ramps and a checker; `changed` dims a patch and scatters specks.
Image flip_pattern(Precision precision, bool changed) {
    Image image{.width = 56, .height = 40, .precision = precision};
    for (const char* name : {"R", "G", "B"}) image.add(name);
    for (int i = 0; i < 56 * 40; ++i) {
        const int x = i % 56, y = i / 56, stops = precision == Precision::Float ? x / 8 - 3 : 0;
        Vec3 color{float(x) / 55, float(y) / 39, (x / 7 + y / 5) % 2 == 1 ? 0.8F : 0};
        if (changed && x > 20 && x < 40 && y > 10 && y < 30) color.x *= 0.7F;
        if (changed && (x * 7 + y * 13) % 31 == 0) color = splat(0.5F);
        for (int c = 0; c < 3; ++c) image.channels[c].values[i] = std::ldexp(color[c], stops);
    }
    return image;
}

TEST(Metrics, FlipIsThatOfFlipEvaluator) {
    // From flip-evaluator 1.7: the mean, and the pixels (0, 0), (30, 20), (21, 11), (55, 39) and (9, 33).
    const std::pair<Precision, std::vector<float>> expected[] = {
        {Precision::Integer, {0.127549F, 0.920948F, 0.314919F, 0.170937F, 0.034997F, 0.057402F}},
        {Precision::Float, {0.117223F, 0.844680F, 0.271484F, 0.167380F, 0.028545F, 0.047122F}}};
    for (const auto& [precision, values] : expected) {
        const Metrics metrics = measure(flip_pattern(precision, false), flip_pattern(precision, true));
        const auto at = [&](int x, int y) { return metrics.flip_map[y * 56 + x]; };
        EXPECT_THAT((std::vector{float(metrics.flip), at(0, 0), at(30, 20), at(21, 11), at(55, 39), at(9, 33)}),
                    testing::Pointwise(testing::FloatNear(1e-4F), values));
    }
}

TEST(Metrics, HaveTheirClosedForms) {
    const Metrics metrics = measure(flat(0.001F), flat(0.003F));
    EXPECT_NEAR(metrics.rmse, 0.002, 1e-9);
    EXPECT_NEAR(metrics.relative_mse, 4e-6 / 0.010001, 1e-9);
    EXPECT_NEAR(metrics.psnr, -20 * std::log10(0.002 * 12.92), 1e-4);
    EXPECT_EQ(measure(flat(1), flat(1)).psnr, kInfinity);
    EXPECT_GT(measure(flat(0), flat(1)).flip, 0.9);
}

TEST(Compare, WithoutVarianceAMetricDecides) {
    const Comparison fallback = compare(flat(0.5F), flat(0.6F), {});
    EXPECT_TRUE(fallback.method == Method::Metric && fallback.differ);
    EXPECT_THAT(fallback.notes, Contains(HasSubstr("neither image has variance")));
    EXPECT_FALSE(compare(flat(0.5F), flat(0.6F), {.plain = {Metric::Rmse, 0.11}}).differ);
    EXPECT_TRUE(compare(flat(0.5F), flat(0.6F), {.plain = {Metric::Rmse, 0.09}}).differ);
    EXPECT_FALSE(compare(flat(0.5F), flat(0.6F), {.plain = {Metric::Psnr, 20}}).differ);
    EXPECT_TRUE(compare(flat(0.5F), flat(0.6F), {.plain = {Metric::Psnr}}).differ);
}

TEST(Compare, TheWorstRegionDecidesWhereTheMeanWouldPass) {
    const Image specked = in_steps([](int x, int y) { return x / 2 == 20 && y / 2 == 7 ? 140 : 128; });
    const Comparison comparison = compare(grey(128), specked, {});
    EXPECT_TRUE(comparison.differ && !comparison.seems_noise);
    EXPECT_LT(comparison.metrics.flip, comparison.plain.threshold / 10);
    EXPECT_EQ(std::tuple(comparison.plain.worst.left, comparison.plain.worst.top), std::tuple(39, 13));
    EXPECT_FALSE(compare(grey(128), specked, {.plain = {Metric::Flip}}).differ);
    EXPECT_FALSE(compare(grey(128), specked, {.plain = {.region_threshold = 0.5}}).differ);
}

TEST(Compare, DitherIsNoChangeButAStepEverywhereIs) {
    const auto dithered = [](uint32_t seed) {
        std::mt19937 random(seed);
        return in_steps([&](int, int) { return 128 + int(random() % 2); });
    };
    EXPECT_FALSE(compare(dithered(1), dithered(2), {}).differ);
    EXPECT_TRUE(compare(grey(128), grey(129), {}).differ);
}

TEST(Compare, SaysWhenPlainImagesSeemToDifferOnlyByNoise) {
    const auto render = [](const test::Integrand& integrand, uint64_t seed) {
        return without_variance(Simulation{integrand, 16, false, 40, 40}.render(seed));
    };
    const Image reference = render(test::noisy_ramp, 1);
    const Comparison noise = compare(reference, render(test::noisy_ramp, 2), {});
    EXPECT_TRUE(noise.differ && noise.seems_noise);
    EXPECT_THAT(details(noise), Contains(testing::AllOf(HasSubstr("--aov variance"), HasSubstr("--seeds"))));
    EXPECT_FALSE(compare(reference, render(test::scaled(1.1), 2), {}).seems_noise);
    const auto holed = [](uint32_t x, uint32_t y, double u) {
        return x / 8 == 3 && y / 8 == 2 ? 0 : test::noisy_ramp(x, y, u);
    };
    EXPECT_FALSE(compare(reference, render(holed, 2), {}).seems_noise);
}

TEST(Compare, PixelsFailByTheirLimits) {
    // One pixel in 96 is 2 steps off, and one of those 20.
    const Image changed = in_steps([](int x, int y) { return x != 5 ? 128 : y == 9 ? 108 : 130; });
    const auto judged = [&](const PixelLimits& limits) { return compare(grey(128), changed, {.pixels = limits}); };
    const Comparison strict = judged({.fail = 0.004});
    EXPECT_TRUE(strict.differ);
    EXPECT_EQ(std::tuple(strict.unequal_pixels, strict.errors.x, strict.errors.y), std::tuple(64, 5, 9));
    EXPECT_NEAR(strict.errors.largest, 20.0 / 255, 1e-7);
    EXPECT_EQ(judged({.fail = 0.008}).unequal_pixels, 1);
    EXPECT_TRUE(judged({0.004, 1}).differ);
    EXPECT_FALSE(judged({0.004, 1.05}).differ);
    EXPECT_TRUE(judged({0.004, 1.05, 0.078}).differ);
    EXPECT_FALSE(judged({.hard_fail = 0.079}).differ);
}

TEST(Compare, OnlyTheChosenChannelsCount) {
    Image changed = flat(0.5F);
    changed.channels[2].values[9] = 0.25F;
    for (CompareSettings settings : {CompareSettings{}, {.pixels = {0.1}}, {.exact = true}}) {
        settings.channels = {"R", "G"};
        EXPECT_FALSE(compare(flat(0.5F), changed, settings).differ);
        settings.channels = {"B"};
        EXPECT_TRUE(compare(flat(0.5F), changed, settings).differ);
    }
    EXPECT_THROW(compare(changed, changed, {.channels = {"depth"}}), InputError);
    const ChosenChannels all = choose_channels(changed, changed, {}, false);
    EXPECT_EQ(ColorView(difference_image(flat(0.5F), changed, all, 2, DifferenceKind::Signed))[9], (Vec3{0, 0, -0.5F}));
}

TEST(Compare, AMetricSeesAlpha) {
    Image clear = flat(0);
    clear.add("A");
    EXPECT_THAT(compare(flat(0), clear, {}).faults, Contains(HasSubstr("alpha")));
}

TEST(Compare, ExactReadsEveryBitOfEveryChannel) {
    Image a = flat(0), b = flat(0);
    EXPECT_FALSE(compare(a, b, {.exact = true}).differ);
    b.add("depth")[10] = -0.0F;
    EXPECT_EQ(verdict(compare(a, b, {.exact = true})), "have different channels");
    a.add("depth");
    EXPECT_EQ(verdict(compare(a, b, {.exact = true})), "differ in 1 of 64 pixels");
}

TEST(Compare, NanNeverPasses) {
    Image image = Simulation{test::noisy_ramp}.render(1);
    const Image clean = image;
    image.channels[0].values[25] = std::nanf("");
    for (const CompareSettings& settings : {CompareSettings{}, CompareSettings{.plain = {.threshold = 1}}}) {
        EXPECT_THAT(compare(clean, image, settings).faults, Contains(HasSubstr("(1, 1)")));
        EXPECT_TRUE(compare(image, image, settings).differ);
    }
}

TEST(Compare, WhatCannotBeComparedIsAnError) {
    const Image image = Simulation{test::noisy_ramp}.render(1);
    EXPECT_THROW(compare(image, flat(0), {}), InputError);
    Image left = image, right = image, damaged = image;
    left.full_width = right.full_width = 100;
    right.left = 1;
    EXPECT_THROW(compare(left, right, {}), InputError);
    damaged.channels[1].values[3] = kInfinity;  // Such a variance would excuse anything.
    EXPECT_THROW(compare(image, damaged, {}), InputError);
}

TEST(Compare, IsToldInWords) {
    const Comparison comparison =
        compare(Simulation{test::constant(0.5)}.render(1), Simulation{test::constant(0.51)}.render(2), {});
    EXPECT_EQ(details(comparison).at(0), "the whole image: R went from 0.5 to 0.51 (+2%, p < 1e-30)");
}

TEST(Compare, TheVisibleChangeIsThatOfTheObject) {
    const auto on_backdrop = [](uint32_t x, uint32_t y, double u) { return x / 16 == 1 && y / 16 == 1 ? u : 0.5; };
    const auto judged = [](const Simulation& scene) { return compare(scene.render(1), scene.render(2), {}); };
    const Comparison framed = judged({on_backdrop, 32, false, 48, 48});
    const Comparison alone = judged({[](uint32_t, uint32_t, double u) { return u; }, 32, false, 16, 16});
    EXPECT_DOUBLE_EQ(framed.noise.sensitivity.subject_share, 1.0 / 9);
    EXPECT_NEAR(framed.noise.sensitivity.block / alone.noise.sensitivity.block, 1.1, 0.25);
    EXPECT_NEAR(framed.noise.sensitivity.image / alone.noise.sensitivity.image, 1.1, 0.25);
    EXPECT_THAT(details(framed), Contains(HasSubstr("in the object (11% of the image)")));
}

}  // namespace
}  // namespace glint
