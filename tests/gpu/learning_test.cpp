// Training, and all that it teaches, on any back end for GPUs.
#include "gpu/fixtures.h"
#include "learning/rooms.h"

namespace glint::test {
namespace {

using Gpu = NeedsGpu;

/// Late enough for four levels, and early enough for the emulation.
constexpr SampleRange kLate{1024, 4};

class LearningJob {
public:
    explicit LearningJob(Scene scene) {
        scene.settings.width = 32;
        scene.settings.height = 24;
        compiled_.update(scene);
        frame_ = frame_params(scene.cameras.front(), scene.settings);
    }

    std::vector<double> film_from(Device& device, SampleRange samples = kLate) const {
        device.upload(compiled_);
        device.begin_frame(frame_);
        device.render({samples});
        EXPECT_GT(device.stats().learning.cells, 0U);
        return device.read_film();
    }

    double mean(const std::vector<double>& film) const {
        double light = 0, samples = 0;
        for (size_t pixel = 0; pixel < film.size(); pixel += frame_.film.stride) {
            light += film[pixel + FilmLayout::kRadiance + 1];
            samples += film[pixel + FilmLayout::kSamples];
        }
        return light / samples;
    }

private:
    CompiledScene compiled_;
    FrameParams frame_{};
};

TEST_F(Gpu, LearnsWhatTheCpuDoesOnEverySchedule) {
    for (const Scene& scene : {uplit_room(), furnished(uplit_room())}) {
        const LearningJob job(scene);
        const auto cpu = open_cpu_device({.accelerator = Accelerator::Glint});
        const std::vector<double> film = job.film_from(*open_tuned("schedule=wavefront,paths=2048,tail=4"));
        EXPECT_TRUE(same_bits(job.film_from(*open_tuned("schedule=fused,steps=3")), film));
        if (is_emulated()) {
            EXPECT_TRUE(same_bits(film, job.film_from(*cpu)));
            continue;
        }
        const SampleRange late{1024, is_a_card() ? 4096U : 256U};
        const double expected = job.mean(job.film_from(*cpu, late));
        EXPECT_NEAR(job.mean(job.film_from(*open_tuned(""), late)), expected, 0.02 * expected);
    }
}

}  // namespace
}  // namespace glint::test
