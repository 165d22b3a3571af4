// Whatever the cache holds, a picture converges to what the plain tracer's does.
#include "kernels/path/trace_path.h"
#include "learning/rooms.h"

namespace glint::test {
namespace {

struct Estimate {
    double mean, variance;  ///< The second is that of the first.
    double rays;
};

struct CountingTracer {
    BvhTracer<> bvh;
    double rays = 0;

    Hit closest(const Ray& ray) { return ++rays, bvh.closest(ray); }
    bool occluded(const Ray& ray) { return ++rays, bvh.occluded(ray); }
};

/// Pixels that show the same, so that their spread gives the error.
Estimate estimate(const SceneView& scene, const Camera& camera) {
    constexpr uint32_t kRuns = 64, kSamples = 2048;
    FrameParams frame = frame_params(camera, {.width = 1, .height = 1, .max_bounces = 6, .filter = PixelFilter::Box});
    CountingTracer tracer{{scene}};
    SampleColor color;
    double sum = 0, squares = 0;
    for (frame.seed = 0; frame.seed < kRuns; ++frame.seed) {
        double mean = 0;
        for (uint32_t sample = 0; sample < kSamples; ++sample) {
            trace_path({scene, frame, {&color}}, {0, 0, sample}, tracer);
            mean += color.radiance.y / kSamples;
        }
        sum += mean / kRuns;
        squares += mean * mean / kRuns;
    }
    return {sum, (squares - sum * sum) / (kRuns - 1), tracer.rays};
}

struct Nonsense {
    const char* name;
    Cell cell;
    double least_rays, most_rays;  ///< To the plain tracer's, which shows that the cell is obeyed.
};

void PrintTo(const Nonsense& nonsense, std::ostream* out) { *out << nonsense.name; }

constexpr LightPreference kAlike{{1, 1, 1, 1, 1, 1}, 0.75F};

class AnyCache : public testing::TestWithParam<Nonsense> {};

TEST_P(AnyCache, LeavesTheMeanAsItIs) {
    Scene scene;
    add_room(scene, matte(splat(0.6F)), 1, 0.7F);
    add(scene, square(), lamp(splat(3)), placed({0.3F, 0.2F, -0.95F}, splat(0.4F)));
    scene.sky.kind = SkyKind::Studio;
    scene.lights.push_back(
        {.kind = LightKind::Sun, .direction = {0.3F, -1, -0.2F}, .intensity = 2, .diameter_degrees = 50});
    CompiledScene compiled;
    compiled.update(furnished(scene));
    const Camera camera = uplit_room().cameras.front();
    SceneView view = compiled.host_view();
    const Estimate plain = estimate(view, camera);

    // Every other cell stays plain, so that paths pass from one kind to the other.
    const auto cache = std::make_unique<Cache>();
    cache->cuts[0] = {{-0.6F, -0.2F, 0.4F}, 0};
    for (uint32_t cell = 1; cell <= 4; ++cell) {
        cache->cells[cell] = cell % 2 == 1 ? GetParam().cell : Cell{{1}, kAlike};
        cache->guides[cell] = {
            .lobes = {{{0, 1, 0}, 0.8F, 6, 0.5F}, {{0, 0, -1}, 0, 2, 0.3F}, {{1, 0, 0}, 0, 0, 0.2F}, {{1, 0, 0}}}};
    }
    view.learnt = {cache.get(), 1, true, view.learnt.unlearnt};
    const Estimate learnt = estimate(view, camera);

    const double deviation = std::sqrt(plain.variance + learnt.variance);
    EXPECT_LT(deviation, 0.005 * plain.mean);
    EXPECT_NEAR(learnt.mean, plain.mean, 4.4 * deviation);
    EXPECT_NE(learnt.mean, plain.mean);
    EXPECT_GT(learnt.rays, GetParam().least_rays * plain.rays);
    EXPECT_LT(learnt.rays, GetParam().most_rays * plain.rays);
}

INSTANTIATE_TEST_SUITE_P(
    Learning, AnyCache,
    testing::Values(Nonsense{"Splitting", {{1, 5, 0, 0}, kAlike}, 1.3, 9},
                    Nonsense{"Sparing", {{1, 0, 50, 0}, kAlike}, 1.02, 9},
                    Nonsense{"ShadowRoulette", {{1, 0, 0, 0.3F}, kAlike}, 0, 0.97},
                    Nonsense{"LightChoice", {{1}, {{5, 0.1F, 1, 1, 0.2F, 3}, 0.3F}}, 0.8, 1.2},
                    Nonsense{"Guiding", {{1}, kAlike, 0.56F}, 0, 1},
                    Nonsense{"Everything", {{1, 3, 9, 1}, {{5, 0.1F, 1, 1, 0.2F, 3}, 0.3F}, 0.56F}, 0, 9}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace glint::test
