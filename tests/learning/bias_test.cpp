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
    constexpr uint32_t kRuns = 64, kSamples = 4096;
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
    float unevenness = 1;          ///< Between the zones of a group of lights.
};

void PrintTo(const Nonsense& nonsense, std::ostream* out) { *out << nonsense.name; }

constexpr LightPreference kAlike{{1, 1, 1, 1, 1, 1}, 0.75F}, kUnlike{{5, 0.1F, 1, 1, 0.2F, 3}, 0.3F};

class AnyCache : public testing::TestWithParam<Nonsense> {};

TEST_P(AnyCache, LeavesTheMeanAsItIs) {
    // Behind the camera, so that all its light is sampled, and half hidden, so that it matters where.
    constexpr Vec3 kLampAt{0.3F, 0.2F, 0.99F};
    Scene scene;
    add_room(scene, matte(splat(0.6F)), 1, 0.7F);
    add(scene, square(), lamp(splat(20)), placed(kLampAt, splat(0.4F)));
    add(scene, square(), matte(splat(0)), placed(kLampAt + Vec3{0.4F, 0, -0.01F}, splat(0.4F)));
    scene.sky.kind = SkyKind::Studio;
    scene.lights.push_back(
        {.kind = LightKind::Sun, .direction = {0.3F, -1, -0.2F}, .intensity = 2, .diameter_degrees = 50});
    CompiledScene compiled;
    compiled.update(furnished(scene));
    const Camera camera = uplit_room().cameras.front();
    SceneView view = compiled.host_view();
    static const Estimate plain = estimate(view, camera);

    // Every other cell stays plain, so that paths pass from one kind to the other.
    const auto cache = std::make_unique<Cache>();
    cache->cuts[0] = {{-0.6F, -0.2F, 0.4F}, 0};
    for (uint32_t cell = 1; cell <= 4; ++cell) {
        const bool odd = cell % 2 == 1;
        cache->cells[cell] = odd ? GetParam().cell : Cell{{1}, 0, kAlike};
        cache->guides[cell] = {.lobes = {{normalize(kLampAt), 1 / length(kLampAt), 25, 0.6F},
                                         {{0, 1, 0}, 0.8F, 6, 0.2F},
                                         {{1, 0, 0}, 0, 0, 0.2F},
                                         {{1, 0, 0}}}};
        for (uint32_t group = 0; group < LightOdds::kGroups; ++group) {
            float shares[LightFocus::kZones];
            for (uint32_t zone = 0; zone < LightFocus::kZones; ++zone)
                shares[zone] = std::pow(odd ? GetParam().unevenness : 1, float(zone % 5) / 4);
            cache->focuses[cell][group] = focus_with(shares);
        }
    }
    view.learnt = {cache.get(), 1, view.learnt.unlearnt};
    const Estimate learnt = estimate(view, camera);

    const double deviation = std::sqrt(plain.variance + learnt.variance);
    EXPECT_LT(deviation, 0.005 * plain.mean);
    EXPECT_NEAR(learnt.mean, plain.mean, 4.4 * deviation);
    EXPECT_NE(learnt.mean, plain.mean);
    EXPECT_GT(learnt.rays, GetParam().least_rays * plain.rays);
    EXPECT_LT(learnt.rays, GetParam().most_rays * plain.rays);
}

INSTANTIATE_TEST_SUITE_P(Learning, AnyCache,
                         testing::Values(Nonsense{"Sparing", {{1, 50, 0}, 0, kAlike}, 1.02, 9},
                                         Nonsense{"ShadowRoulette", {{1, 0, 0.3F}, 0, kAlike}, 0, 0.97},
                                         Nonsense{"LightChoice", {{1}, 0, kUnlike}, 0.8, 1.2},
                                         Nonsense{"LightFocus", {{1}, 0, kAlike}, 0.8, 1.2, 10},
                                         Nonsense{"Guiding", {{1}, 0.56F, kAlike}, 0, 1},
                                         Nonsense{"Everything", {{1, 9, 1}, 0.56F, kUnlike}, 0, 9, 10}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace glint::test
