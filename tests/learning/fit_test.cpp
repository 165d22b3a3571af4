#include <gtest/gtest.h>

#include <algorithm>
#include <memory>

#include "geometry/shapes.h"
#include "kernels/chi_square.h"
#include "kernels/learning/fit.h"
#include "kernels/learning/train.h"

namespace glint::test {
namespace {

TEST(FixedSums, AreTheSameInAnyOrderAndSurviveAnyTerm) {
    std::array terms{1e5F, 3e-5F, -7.25F, 0.1F, kInfinity, std::nanf(""), 3e38F};
    FixedSum forwards{}, backwards{};
    for (const float term : terms) forwards.add(term);
    std::ranges::reverse(terms);
    for (const float term : terms) backwards.add(term);
    EXPECT_EQ(forwards.value(), backwards.value());
    EXPECT_FLOAT_EQ(forwards.value(), 1e5F - 7.15F + 0x1p20F);
}

TEST(Training, SurvivesLightThatIsNotFinite) {
    for (const float light : {kInfinity, std::nanf("")}) {
        Trail trail{.count = 1, .pixel_worth = 1};
        trail.vertices[0] = {.direction = {0, 0, 1},
                             .arriving = 1,
                             .leaving = 1,
                             .bsdf_pdf = 1,
                             .guidable = true,
                             .light_zone = kNone,
                             .found = light,
                             .plain_survival = 1};
        const std::array trails{trail, trail};
        const auto cache = std::make_unique<Cache>();
        for (uint32_t level = 0; level < 2; ++level) {
            std::vector<CellSums> sums(cells_on(level));
            EpochSums totals{};
            const Epoch epoch{cache.get(), sums.data(), &totals, level, 1};
            train_with_pixel(epoch, trails.data(), 0);
            fit_cell(epoch, estimate_image(totals, 1), 0);
            const Cell& cell = cache->cells[level];
            EXPECT_TRUE(is_finite(Vec3{cell.effort.pixel_worth, cell.effort.survival, cell.effort.shadow}));
            EXPECT_EQ(cell.guided_share, 0);
        }
    }
}

TEST(Cuts, QuarterACellAlongItsLengthOrPartTheSidesOfAWall) {
    shapes::Random random(3);
    for (const bool both_sides : {false, true}) {
        const auto sums = std::make_unique<CellSums>();
        for (uint32_t i = 0; i < 2000; ++i) {
            const Vec3 position{random.uniform(0, 1), 0, random.uniform(0, both_sides ? 1 : 8)};
            note_point(*sums, {.position = position, .normal = {0, both_sides && i % 2 ? -1.0F : 1.0F, 0}}, hash(i, 1));
        }
        const CellCuts cuts = choose_cuts(*sums);
        EXPECT_EQ(cuts.axis, both_sides ? 4U : 2U);
        for (int i = 0; i < 3 && !both_sides; ++i) EXPECT_NEAR(cuts.at[i], float(2 * (i + 1)), 1.9F);
    }
}

TEST(FittedGuide, FindsTwoSmallSourcesFromAllOverItsCell) {
    const std::array<Vec3, 2> sources{{{2, 3, 1}, {-4, 1, -1}}};
    shapes::Random random(5);
    const auto sums = std::make_unique<CellSums>();
    Guide guide{.radius = 0.7F};
    for (uint32_t i = 0; i < 300; ++i) {
        const Vec3 position = random.in_cube(0.7F), source = sources[i % 2] + random.in_cube(0.1F);
        note_direction(*sums, guide, {.position = position, .direction = normalize(source - position)}, &source,
                       i % 2 ? 1 : 3);
    }
    fit_guide(*sums, {}, guide);
    const Vec3 corner{0.6F, -0.6F, 0.6F};
    const AimedGuide aimed = aim_guide(guide, corner);
    for (const Vec3 source : sources) EXPECT_GT(aimed.pdf(normalize(source - corner)), 500 * kUniformSpherePdf);
    EXPECT_LT(aimed.pdf({0, -1, 0}), 0.02F * kUniformSpherePdf);
}

TEST(FittedFocus, PrefersTheZonesThatGaveLightAndFollowsItsDensity) {
    ZoneNumbers squares;
    std::ranges::fill(squares, 1e-12F);
    const Vec2 bright{0.6F, 0.1F}, dim{0.1F, 0.9F}, dark{0.4F, 0.4F};
    squares[zone_of(bright)] = 0.9F;
    squares[zone_of(dim)] = 0.1F;
    LightFocus focus{};
    choose_focus(squares, focus);

    ZoneNumbers densities{};
    const auto draw = [&](Vec3 u) {
        const Focused sample = focused(focus, {u.x, u.y});
        return densities[zone_of(sample.numbers)] = sample.density, sample.numbers;
    };
    for (uint32_t i = 0; i < 10'000; ++i) draw({unit_float(hash(i, 1)), unit_float(hash(i, 2)), 0});
    EXPECT_TRUE(follows_density(draw, [&](Vec2 p) { return densities[zone_of(p)]; }));
    EXPECT_NEAR(densities[zone_of(bright)], 0.8F * 12 + 0.2F, 1e-3F);
    EXPECT_NEAR(densities[zone_of(dim)], 0.8F * 4 + 0.2F, 1e-3F);
    EXPECT_NEAR(densities[zone_of(dark)], 0.2F, 1e-3F);
}

}  // namespace
}  // namespace glint::test
