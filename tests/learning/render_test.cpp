// Whole renders that learn.
#include <algorithm>

#include "learning/rooms.h"

namespace glint::test {
namespace {

class LearningRender : public testing::Test {
protected:
    void set_scene(Scene given) {
        scene = std::move(given);
        scene.settings.width = scene.settings.height = 64;
        scene.settings.light_paths = LightPaths::Off;
        compiled.update(scene);
        frame = frame_params(scene.cameras.front(), scene.settings);
    }

    std::vector<double> film(const std::vector<SampleRange>& passes, const CpuOptions& options = {}) {
        CpuOptions own = options;
        own.accelerator = Accelerator::Glint;
        const auto device = open_cpu_device(own);
        device->upload(compiled);
        device->begin_frame(frame);
        for (const SampleRange samples : passes) device->render({samples});
        stats = device->stats();
        return device->read_film();
    }

    /// Of the green channel, over the image, from two seeds.
    struct Noise {
        double mean = 0, variance = 0;
    };

    Noise noise(Learning learning, SampleRange samples) {
        frame.learning = learning;
        std::array<std::vector<double>, 2> films;
        for (frame.seed = 0; frame.seed < 2; ++frame.seed) films[frame.seed] = film({samples});
        Noise result;
        const double pixels = frame.region.pixel_count();
        for (size_t i = FilmLayout::kRadiance + 1; i < films[0].size(); i += frame.film.stride) {
            const double a = films[0][i] / samples.count, b = films[1][i] / samples.count;
            result.mean += (a + b) / 2 / pixels;
            result.variance += (a - b) * (a - b) / 2 / pixels;
        }
        return result;
    }

    Scene scene;
    CompiledScene compiled;
    FrameParams frame{};
    DeviceStats stats;
};

TEST_F(LearningRender, HasThePlainTracersMeanWithFarLessNoise) {
    set_scene(uplit_room());
    constexpr SampleRange kLate{512, 64};
    const Noise plain = noise(Learning::Off, kLate);
    EXPECT_EQ(stats.learning.paths, 0U);
    const Noise learnt = noise(Learning::Afresh, kLate);
    EXPECT_GE(stats.learning.cells, 256U);
    EXPECT_GT(stats.learning.seconds, 0);
    EXPECT_EQ(stats.dropped_samples, 0U);
    EXPECT_LT(learnt.variance, plain.variance / 4);
    EXPECT_NEAR(learnt.mean, plain.mean,
                4.4 * std::sqrt((plain.variance + learnt.variance) / 2 / frame.region.pixel_count()));
}

TEST_F(LearningRender, SpendsLightSamplesOnALampAndNotOnASunThatIsShutOut) {
    Scene room = uplit_room();
    room.objects.pop_back();
    room.lights.push_back({.position = {0, 0.5F, 0}, .intensity = 1});
    room.settings.max_bounces = 1;
    set_scene(room);
    // One sample at a time, since choices that are stratified over many add next to no noise.
    constexpr SampleRange kLate{512, 1};
    EXPECT_LT(noise(Learning::Afresh, kLate).variance, noise(Learning::Off, kLate).variance / 5);
}

TEST_F(LearningRender, HasTheSameBitsForAnyThreadsVectorsPassesAndCrop) {
    set_scene(furnished(uplit_room()));
    const std::vector<double> whole = film({{500, 24}}, {.threads = 1});
    ASSERT_GT(stats.learning.cells, 0U);
    EXPECT_EQ(film({{500, 1}, {501, 20}, {521, 3}}, {.threads = 5}), whole);

    frame.region = {17, 40, 9, 1};
    const std::vector<double> crop = film({{500, 24}}, {.vectors = VectorSet::None});
    EXPECT_TRUE(
        std::ranges::equal(crop, std::span(whole).subspan(size_t{40 * 64 + 17} * frame.film.stride, crop.size())));
}

TEST_F(LearningRender, KeepsToItsCapOnMemory) {
    set_scene(uplit_room());
    scene.settings.max_bounces = frame.max_bounces = 1;
    film({{1'000'000, 1}});
    EXPECT_EQ(stats.learning.paths, 256U * 5461);
    EXPECT_GT(stats.memory_bytes[size_t(MemoryCategory::Learning)], 0U);
    EXPECT_LT(stats.memory_bytes[size_t(MemoryCategory::Learning)], 32'000'000U);
}

TEST_F(LearningRender, WorksAtAnyScaleAndInTheDark) {
    for (const float scale : {0.0F, 1e-12F, 1e12F}) {
        Scene room = uplit_room();
        room.lights.clear();
        room.materials.back().set(Param::EmissionLuminance, scale);
        set_scene(room);
        const Noise learnt = noise(Learning::Afresh, {512, 8}), plain = noise(Learning::Off, {512, 8});
        EXPECT_NEAR(learnt.mean, plain.mean, 0.1 * plain.mean);
        EXPECT_LE(learnt.variance, plain.variance / 2);
    }
}

}  // namespace
}  // namespace glint::test
