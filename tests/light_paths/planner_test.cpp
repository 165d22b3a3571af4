// What the pilots decide, and that it gives the same bits however a render is divided.
#include <numeric>

#include "kernels/light_paths/splats.h"
#include "light_paths/sets.h"
#include "support/vector_sets.h"

namespace glint::test {
namespace {

uint32_t paths_in_sample(Scene scene) {
    scene.settings.width = scene.settings.height = 64;
    Studio studio(scene);
    studio.film({256, 1});
    return studio.device().stats().light_paths.paths_in_sample;
}

TEST(Pilot, ChoosesNoLightPathsWhereCameraPathsDoWell) {
    EXPECT_EQ(paths_in_sample(with_ball(matte(splat(0.5F)))), 0U);
    EXPECT_EQ(paths_in_sample(with_ball(glass(1.5F))), 0U);
}

TEST(Pilot, ChoosesManyForACaustic) { EXPECT_GE(paths_in_sample(ball_under_a_point()), 128U); }

TEST(Pilot, KeepsAFewForLightThatItMayHaveMissed) {
    Scene scene = ball_under_a_point();
    scene.objects.back().to_world = placed({0, -9, 0}, splat(0.1F));
    EXPECT_EQ(paths_in_sample(scene), 32U);
}

TEST(Pilot, AimsASunAtASmallBallOnAWideGround) {
    Scene scene = with_ball(glass(1.5F), corner());
    scene.lights = {{.kind = LightKind::Sun, .direction = {-0.6F, -1, -0.3F}, .intensity = 3}};
    const Vec3 narrow = mean_of(Studio(scene).film({0, 256}));
    add(scene, square(), matte({}), panel({0, -0.1F, 0}, {0, 1, 0}, 1000));
    EXPECT_TRUE(close_to(mean_of(Studio(scene).film({0, 256})), narrow, 0.01F));
    scene.settings.light_paths = LightPaths::Off;
    EXPECT_LT(mean_of(Studio(scene).film({0, 256})).x, 0.97F * narrow.x) << "the caustic must show in the mean";
}

/// It has every technique, a medium, dispersion and several pilots.
Scene busy_scene() {
    Scene scene = softly_lit(ball_under_a_point());
    scene.materials[3].set(Param::DispersionScale, 1).interior = Medium{{}, splat(0.5F)};
    scene.materials[1] = Material().set(Param::CoatWeight, 1).set(Param::SubsurfaceWeight, 0.5F);
    scene.settings = {.width = 24, .height = 20, .light_paths = LightPaths::On, .photons = true};
    return scene;
}

constexpr SampleRange kAcrossAPilot{500, 24};

TEST(LightPaths, GiveTheSameBitsWithAnyThreadsAndVectors) {
    const auto film_with = [](unsigned threads, VectorSet vectors) {
        return Studio(busy_scene(), open_cpu_device({threads, Accelerator::Glint, vectors})).film(kAcrossAPilot).sums;
    };
    const std::vector<double> plain = film_with(1, VectorSet::None);
    for (const VectorSet vectors : usable_vector_sets()) EXPECT_TRUE(film_with(3, vectors) == plain);
}

TEST(LightPaths, GiveTheSameBitsInPassesBandsAndCrops) {
    Studio studio(busy_scene());
    studio.frame.film.add({FilmChannel::Squares, FilmChannel::Emission, FilmChannel::Direct});
    const Film whole = studio.film(kAcrossAPilot);

    Studio other(busy_scene());
    other.frame.film = whole.frame.film;
    other.frame.region = {5, 7, 11, 2};
    other.device().begin_frame(other.frame);
    std::array<uint32_t, 22> pixels{};
    std::iota(pixels.begin(), pixels.end(), 0U);
    for (uint32_t first = kAcrossAPilot.first; first < kAcrossAPilot.end(); first += 3) {
        other.device().render({{first, 3}, std::span(pixels).first(11)});
        other.device().render({{first, 3}, std::span(pixels).last(11)});
    }
    const Film crop{other.frame, other.device().read_film()};
    for (const uint32_t i : pixels) {
        const double* same = whole.pixel((7 + i / 11) * 24 + 5 + i % 11);
        EXPECT_TRUE(std::equal(same, same + whole.frame.film.stride, crop.pixel(i))) << i;
    }
}

TEST(LightPaths, LeaveAlphaAndACatchersColourAlone) {
    Scene scene = ball_under_a_point();
    scene.settings.transparent_background = true;
    scene.objects.front().shadow_catcher = true;
    Studio studio(scene);
    studio.frame.film.add({FilmChannel::Catcher, FilmChannel::Background});
    const Film with = studio.film({0, 32});
    studio.frame.light_paths = LightPaths::Off;
    const Film without = studio.film({0, 32});
    int clear = 0;
    for (size_t i = 0; i < with.pixel_count(); ++i) {
        ASSERT_EQ(with.value(i, FilmChannel::Alpha, 0), without.value(i, FilmChannel::Alpha, 0));
        // Samples at an edge may all miss what a light path finds there.
        const auto is_clear = [&](size_t at) {
            return at < with.pixel_count() && with.value(at, FilmChannel::Alpha, 0) == 0;
        };
        if (!is_clear(i) || !is_clear(i - 1) || !is_clear(i + 1) || !is_clear(i - 16) || !is_clear(i + 16)) continue;
        ++clear;
        EXPECT_EQ(with.value(i, FilmChannel::Radiance, 0), 0);
    }
    EXPECT_GT(clear, 20);
}

TEST(Splats, StayOverflowedOnceTheyAre) {
    unsigned long long sum = 0;
    add_fixed(sum, 0x1p61F);
    EXPECT_EQ(sum, 1ULL << 61);
    for (int i = 0; i < 9; ++i) add_fixed(sum, i == 4 ? kInfinity : 0x1.8p61F);
    EXPECT_EQ(sum, kSplatOverflow);
}

}  // namespace
}  // namespace glint::test
