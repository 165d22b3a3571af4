#include <gmock/gmock.h>

#include "compare/comparison.h"
#include "compare/simulation.h"

namespace glint {
namespace {

using test::noisy_ramp;
using test::Simulation;
using testing::Contains;
using testing::HasSubstr;

using Values = std::function<float(uint32_t x, uint32_t y)>;

Image with_layer(Image image, const std::string& channel, const Values& value) {
    std::vector<float>& values = image.add(channel, true);
    for (uint32_t i = 0; i < values.size(); ++i) values[i] = value(i % image.width, i / image.width);
    return image;
}

Comparison compare_layers(const std::string& channel, const Values& a, const Values& b) {
    const Simulation picture{noisy_ramp};
    return compare(with_layer(picture.render(1), channel, a), with_layer(picture.render(2), channel, b), {});
}

Values everywhere(float value) {
    return [value](uint32_t, uint32_t) { return value; };
}

/// Near on the left of that column, and far from it on.
Values step_at(uint32_t column) {
    return [column](uint32_t x, uint32_t) { return x < column ? 2.0F : 7.0F; };
}

TEST(Layers, EveryKindCountsWithVarianceAndWithout) {
    for (const std::string channel : {"Z", "position.X", "uv.U", "object_id", "albedo.G", "normal.Y", "direct.R",
                                      "CryptoObject00.R", "diffuse.R", "anything"}) {
        for (const bool has_variance : {true, false}) {
            Image picture = Simulation{test::constant(0.5), 64}.render(1);
            if (!has_variance) picture.channels.pop_back();
            const Image a = with_layer(picture, channel, everywhere(0.25F));
            const Image b = with_layer(picture, channel, [](uint32_t x, uint32_t) { return x < 12 ? 0.25F : 0.45F; });
            EXPECT_FALSE(compare(a, a, {}).differ) << channel;
            EXPECT_TRUE(compare(a, b, {}).differ) << channel << has_variance;
            EXPECT_FALSE(compare(a, b, {.channels = {"R", "G", "B", "A"}}).differ) << channel;
        }
    }
}

TEST(Layers, TheirNoiseIsNoChangeButAShiftIs) {
    // Each sample of the layer is all or nothing, which is as noisy as its kind can be.
    const auto render = [](const std::string& channel, double share, uint64_t seed) {
        Image image = Simulation{test::constant(1)}.render(seed);
        const auto hit = [share](uint32_t, uint32_t, double u) { return u < share ? 1.0 : 0.0; };
        image.add(channel) = Simulation{hit}.render(seed).channels[0].values;
        return image;
    };
    for (const std::string channel : {"albedo.R", "normal.X", "emission.G"}) {
        for (uint64_t seed = 0; seed < 20; seed += 2) {
            EXPECT_FALSE(compare(render(channel, 0.5, seed), render(channel, 0.5, seed + 1), {}).differ) << channel;
            EXPECT_TRUE(compare(render(channel, 0.5, seed), render(channel, 0.56, seed + 1), {}).differ) << channel;
        }
    }
}

TEST(Layers, RoundingMayTurnAnEdgeButNotMoveIt) {
    for (const std::string channel : {"Z", "object_id"}) {
        EXPECT_FALSE(compare_layers(channel, step_at(10), step_at(11)).differ) << channel;
        EXPECT_TRUE(compare_layers(channel, step_at(10), step_at(12)).differ) << channel;
        const auto specked = [](uint32_t x, uint32_t y) { return x == 3 && y == 4 ? 7 : step_at(10)(x, y); };
        EXPECT_THAT(compare_layers(channel, step_at(10), specked).faults, Contains(HasSubstr("at (3, 4)")));
    }
    EXPECT_FALSE(compare_layers("Z", everywhere(1000), everywhere(1000.01F)).differ);
    EXPECT_TRUE(compare_layers("Z", everywhere(1000), everywhere(1001)).differ);
    EXPECT_TRUE(compare_layers("object_id", everywhere(100'000), everywhere(100'001)).differ);
}

TEST(Layers, RoundingCountsForMoreWhereValuesAreSteep) {
    const auto petal = [](float u, uint32_t length) {
        return [=](uint32_t x, uint32_t y) { return x < length && y == 4 ? u : 0.5F; };
    };
    EXPECT_FALSE(compare_layers("uv.U", petal(0.1F, 5), petal(0.1005F, 5)).differ);
    EXPECT_TRUE(compare_layers("uv.U", petal(0.1F, 5), petal(0.11F, 5)).differ);
    EXPECT_FALSE(compare_layers("uv.U", petal(0.1F, 1), petal(0.2F, 1)).differ);
    EXPECT_TRUE(compare_layers("uv.U", petal(0.5F, 1), petal(0.5005F, 1)).differ);
    EXPECT_FALSE(compare_layers("uv.U", everywhere(0), everywhere(6e-8F)).differ);
}

TEST(Layers, ASkyOfInfiniteDepthEqualsOnlyItself) {
    EXPECT_FALSE(compare_layers("Z", everywhere(kInfinity), everywhere(kInfinity)).differ);
    EXPECT_TRUE(compare_layers("Z", everywhere(kInfinity), everywhere(1e30F)).differ);
}

TEST(Layers, OneThatIsLostIsAChange) {
    const Image picture = Simulation{noisy_ramp}.render(1), layered = with_layer(picture, "Z", everywhere(1));
    EXPECT_THAT(compare(layered, picture, {}).faults, Contains("only the first image has \"depth\""));
    EXPECT_THAT(compare(picture, layered, {}).faults, Contains("only the second image has \"depth\""));
    const Comparison unasked = compare(layered, picture, {.b_needs_all_layers = false});
    EXPECT_FALSE(unasked.differ);
    EXPECT_THAT(unasked.notes, Contains(HasSubstr("not compared")));
}

}  // namespace
}  // namespace glint
