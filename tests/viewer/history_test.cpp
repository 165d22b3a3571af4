// The shaders of the history against their references, and what they do for a picture that is known exactly.
#include "viewer/preview/history.h"

#include <random>

#include "viewer/gl_context.h"
#include "viewer/history_reference.h"
#include "viewer/preview/display_pipeline.h"

namespace glint::viewer {
namespace {

using namespace reference;

/// Neither is a multiple of the work group.
constexpr Size kFilm{40, 30}, kHistory{100, 75};
constexpr Vec4 kRed{0.9F, 0.05F, 0.05F, 1};

/// A red card before a wall with green and blue waves, and the sky beside it.
Pixel seen_along(const Projector& view, Vec2 position, float light = 1) {
    const Ray ray = view.ray(position);
    const auto at = [&](float z) { return ray.at((z - ray.origin.z) / ray.direction.z); };
    if (max(fabsf(at(1).x), fabsf(at(1).y)) < 0.6F) return {kRed, 1 / view.depth(at(1))};
    const Vec3 wall = at(-1);
    if (fabsf(wall.x) > 2.4F) return {{0.05F, 0.6F, 0.7F, 1}, 0};
    return {{0.05F, light * (0.5F + 0.3F * sinf(7 * wall.x)), light * (0.5F + 0.3F * sinf(6 * wall.y)), 1},
            1 / view.depth(wall)};
}

Projector view_from(float angle, Projection projection = Projection::Perspective) {
    Camera camera{.to_world = orbit({.from = {0, 0.5F, 6}}, {radians(angle), 0}).to_world()};
    camera.projection = projection;
    camera.fov_degrees = 40;
    camera.orthographic_size = 4.5F;
    camera.shift = {0.03F, -0.02F};
    return {camera, kHistory};
}

template <typename Texel>
std::vector<Texel> texels_of(const gl::Texture& texture, GLenum format, GLenum type) {
    std::vector<Texel> texels(texture.size().area());
    glBindTexture(GL_TEXTURE_2D, texture.id());
    if (!texels.empty()) glGetTexImage(GL_TEXTURE_2D, 0, format, type, texels.data());
    return texels;
}

Grid<Pixel> read(const Layer& layer) {
    const auto colors = texels_of<Vec4>(layer.color, GL_RGBA, GL_FLOAT);
    const auto surfaces = texels_of<Vec2>(layer.surface, GL_RG, GL_FLOAT);
    Grid<Pixel> pixels{layer.size()};
    for (size_t i = 0; i < colors.size(); ++i) pixels.values[i] = {colors[i], surfaces[i].x, surfaces[i].y};
    return pixels;
}

Grid<Note> read_notes(const History& history) {
    const auto halves = texels_of<std::array<_Float16, 8>>(history.notes(), GL_RGBA_INTEGER, GL_UNSIGNED_INT);
    Grid<Note> notes{history.notes().size()};
    std::ranges::transform(halves, notes.values.begin(), [](const auto& h) {
        return Note{{float(h[0]), float(h[1]), float(h[2]), float(h[3])},
                    {float(h[4]), float(h[5]), float(h[6]), float(h[7])}};
    });
    return notes;
}

template <typename T>
void write(gl::Texture& texture, const Grid<T>& grid, auto texel) {
    std::vector<Vec4> texels(grid.values.size());
    std::ranges::transform(grid.values, texels.begin(), texel);
    texture.resize(grid.size);
    texture.write(texels);
}

float largest_difference(Vec4 a, Vec4 b) {
    return std::max({fabsf(a.x - b.x), fabsf(a.y - b.y), fabsf(a.z - b.z), fabsf(a.w - b.w)});
}
float largest_difference(const Note& a, const Note& b) {
    return max(largest_difference(a.means, b.means), largest_difference(a.agreements, b.agreements));
}
float largest_difference(const Pixel& a, const Pixel& b) {
    return std::max({largest_difference(a.color, b.color), fabsf(a.nearness - b.nearness), fabsf(a.weight - b.weight)});
}

template <typename T>
size_t count_differing(const Grid<T>& a, const Grid<T>& b, float tolerance) {
    EXPECT_EQ(a.size, b.size);
    size_t count = 0;
    for (size_t i = 0; i < a.values.size(); ++i)
        count += !(largest_difference(a.values[i], b.values.at(i)) <= tolerance);
    return count;
}

class Reprojection : public GlTest {
protected:
    void SetUp() override {
        GlTest::SetUp();
        history.emplace();
    }

    void TearDown() override {
        history.reset();
        GlTest::TearDown();
    }

    Grid<Pixel> rest(const Projector& view, uint32_t samples, Size size = kHistory) {
        const auto film = Grid<Pixel>::of(size, [&](int x, int y) {
            Pixel pixel = seen_along(view, over(middle(x, y), {float(size.width), float(size.height)}));
            pixel.weight = float(samples);
            return pixel;
        });
        write(history->intake().color, film, [](const Pixel& pixel) { return pixel.color; });
        write(history->intake().surface, film, [](const Pixel& p) { return Vec4{p.nearness, p.weight, 0, 0}; });
        history->replace(view.camera(), samples);
        return film;
    }

    /// Its denoiser takes out half of the noise, and some of the waves.
    Grid<Sample> glimpse_of(const Projector& view, float noise, float light = 1) {
        ++glimpse.number;
        const auto film = Grid<Sample>::of(kFilm, [&](int x, int y) {
            const Pixel exact =
                seen_along(view, over(middle(x, y) + glimpse.jitter(), {kFilm.width, kFilm.height}), light);
            const float error = noise * std::uniform_real_distribution<float>(-1, 1)(engine);
            Vec3 smoothed = exact.color.xyz() * (1 + error / 2);
            if (exact.color != kRed && exact.nearness > 0) smoothed.y = mix(smoothed.y, light / 2, noise);
            return Sample{with_w(smoothed, 1), with_w(exact.color.xyz() * (1 + error), 1), exact.nearness};
        });
        write(history->intake().color, film, [](const Sample& sample) { return sample.smoothed; });
        write(history->intake().surface, film, [](const Sample& sample) { return Vec4{sample.nearness, 1, 0, 0}; });
        write(history->raw_intake(), film, [](const Sample& sample) { return sample.raw; });
        history->merge(view.camera(), glimpse);
        return film;
    }

    /// Root mean square, over the wall where it is well away from any edge.
    float error_on_wall(const Projector& view, float light = 1) const {
        const Grid<Pixel> shown = read(history->shown());
        float squares = 0, count = 0;
        for (int y = 2; y < 14; ++y) {
            for (int x = 25; x < 70; ++x, ++count) {
                const Vec4 exact = seen_along(view, over(middle(x, y), shown.extent()), light).color;
                squares += length_squared((shown.at(x, y).color - exact).xyz()) / 3;
            }
        }
        return sqrtf(squares / count);
    }

    std::optional<History> history;
    Glimpse glimpse{.history = kHistory};
    std::mt19937 engine{5};
};

TEST_F(Reprojection, RecordsAFilmWithTheNearnessOfWhatItsSamplesMet) {
    // Pixel i has a depth of i + 1, and a share of its samples meet the sky.
    const auto covered = [](size_t i) { return float(i % 5) / 4; };
    std::vector<PreviewPixel> film;
    Grid<Pixel> expected{kFilm};
    for (size_t i = 0; i < kFilm.area(); ++i) {
        film.push_back({{float(i), 2, 3, covered(i)}, {}, Vec4{0.6F, 0, 0.8F, float(i + 1)} * covered(i)});
        expected.values[i] = {film[i].color_alpha, covered(i) > 0 ? 1 / float(i + 1) : 0, 4};
    }
    gl::Buffer buffer(film.size() * sizeof(PreviewPixel));
    buffer.write(std::as_bytes(std::span(film)));
    DisplayPipeline in_bands(1);
    ASSERT_TRUE(in_bands.record({buffer.id(), kFilm, 4}, {.denoiser = Denoising::Off}, history->intake(), nullptr));
    EXPECT_EQ(count_differing(read(history->intake()), expected, 1e-6F), 0U);

    const DisplayOptions denoised{.denoiser = Denoising::Preview};
    ASSERT_TRUE(in_bands.record({buffer.id(), kFilm, 4}, denoised, history->intake(), &history->raw_intake()));
    EXPECT_TRUE(std::ranges::equal(texels_of<Vec4>(history->raw_intake(), GL_RGBA, GL_FLOAT), film, {}, {},
                                   &PreviewPixel::color_alpha));
    gl::Texture direct(GL_RGBA8), recorded(GL_RGBA8);
    in_bands.develop({buffer.id(), kFilm, 4}, denoised, direct);
    in_bands.develop(history->intake(), {buffer.id(), kFilm, 4}, denoised, recorded);
    EXPECT_EQ(recorded.read().rgba, direct.read().rgba);
}

TEST_F(Reprojection, JudgesBoundsAndMergesAsTheReferenceDoes) {
    for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
        rest(view_from(-7, projection), 3, {120, 90});
        for (int step = 0; step < 6; ++step) {
            SCOPED_TRACE(testing::Message() << "projection " << int(projection) << ", step " << step);
            const Motion motion{view_from(float(3 * step - 4), projection), view_from(float(3 * step - 7), projection),
                                read(history->shown())};
            const Grid<Note> past_notes = read_notes(*history);
            const Vec2 past_jitter = glimpse.jitter();
            const Grid<Sample> film = glimpse_of(motion.now, 0.4F, step < 3 ? 1 : 1.5F);

            // Rounding puts a few pixels on the other side of a threshold.
            const Grid<Note> notes = read_notes(*history);
            EXPECT_LT(count_differing(notes, judge(film, glimpse.jitter(), motion, past_notes, past_jitter), 2e-3F),
                      4U);
            const Grid<Pixel> merged = merge(bound(film, notes), glimpse.jitter(), motion, kHistory);
            EXPECT_LT(count_differing(read(history->shown()), merged, 2e-3F), kHistory.area() / 250);
        }
    }
}

TEST_F(Reprojection, FadesAsTheReferenceDoesUntilTheFilmStandsAlone) {
    const Projector view = view_from(0);
    rest(view_from(-2), 1);
    for (int i = 0; i < 5; ++i) glimpse_of(view, 0.5F);
    const Grid<Pixel> held = read(history->shown());
    history->hold();
    for (const uint32_t samples : {1U, 2U, History::kFadeSamples - 1}) {
        const Grid<Pixel> film = rest(view, samples, {130, 97});
        const Grid<Pixel> faded = fade(film, held, 1 - float(samples) / History::kFadeSamples);
        EXPECT_EQ(count_differing(read(history->shown()), faded, 1e-4F), 0U);
        EXPECT_TRUE(history->shows_through());
    }
    const Grid<Pixel> film = rest(view, History::kFadeSamples);
    EXPECT_EQ(count_differing(read(history->shown()), film, 0), 0U);
    EXPECT_FALSE(history->shows_through());
    EXPECT_EQ(history->bytes(), history->shown().bytes());
}

TEST_F(Reprojection, AnOrbitGathersWhatNoGlimpseHolds) {
    rest(view_from(-20), 1, {1, 1});
    glimpse_of(view_from(-20), 0.5F);
    const float alone = error_on_wall(view_from(-20));
    for (int angle = -19; angle <= 0; ++angle) glimpse_of(view_from(float(angle)), 0.5F);
    EXPECT_LT(error_on_wall(view_from(0)), 0.75F * alone);
}

TEST_F(Reprojection, WhatWasHiddenTakesNoColourFromWhatHidIt) {
    rest(view_from(0), 100);
    const Projector view = view_from(20);
    glimpse_of(view, 0);
    const Grid<Pixel> shown = read(history->shown());
    int uncovered = 0;
    for (size_t i = 0; i < kHistory.area(); ++i) {
        const int x = int(i % kHistory.width), y = int(i / kHistory.width);
        const auto on_card = [&](int dx, int dy) {
            return seen_along(view, over(middle(x + dx, y + dy), shown.extent())).color == kRed;
        };
        if (on_card(-3, -3) || on_card(3, -3) || on_card(-3, 3) || on_card(3, 3)) continue;
        EXPECT_LT(shown.at(x, y).color.x, 0.06F) << x << ", " << y;
        uncovered += shown.at(x, y).weight < 1.5F && std::abs(x - 50) < 25 && std::abs(y - 37) < 8;
    }
    EXPECT_GT(uncovered, 50);
}

TEST_F(Reprojection, LightThatChangesIsFollowedWithinAFewGlimpses) {
    rest(view_from(0), 100);
    for (int angle = 1; angle <= 5; ++angle) glimpse_of(view_from(float(angle)), 0, 1.6F);
    // Without forgetting, the old light would leave 0.13.
    EXPECT_LT(error_on_wall(view_from(5), 1.6F), 0.06F);
}

}  // namespace
}  // namespace glint::viewer
