#include "device/learner.h"

#include <gtest/gtest.h>

#include <map>

namespace glint::test {
namespace {

/// Notes what it is asked, and reports the same of every epoch.
class NotingEngine final : public Learner::Engine {
public:
    Cache* cache(uint32_t which) override { return &caches[which]; }

    std::optional<ImageEstimate> train(const FrameParams& frame, const Recall& /*recall*/, Epoch /*epoch*/,
                                       const std::atomic<bool>* /*abandon*/) override {
        training_paths += double(frame.region.pixel_count()) * kTrainingSamples;
        return image;
    }

    void render_samples(const RenderPass& pass, const Recall& recall) override {
        for (uint32_t sample = pass.samples.first; sample < pass.samples.end(); ++sample) known[sample] = recall;
    }

    std::vector<Cache> caches{Learner::kCaches};
    ImageEstimate image{.brightness = 1, .variance = 1, .cost = 4, .gain = 1.5F};
    double training_paths = 0;
    std::map<uint32_t, Recall> known;
};

FrameParams frame_of(uint32_t width, uint32_t height, Learning learning = Learning::Afresh) {
    FrameParams frame = frame_params({}, {.width = width, .height = height});
    frame.learning = learning;
    return frame;
}

TEST(Learner, TrainsNothingForOneSampleAndLittleWhereItDoesNotHelp) {
    for (const uint32_t width : {64U, 640U, 7680U}) {
        NotingEngine engine;
        engine.image = {.brightness = 1, .variance = 50, .cost = 4, .gain = 1};
        Learner learner;
        learner.begin_frame(frame_of(width, width / 2));
        for (uint32_t sample = 0; sample < 3000; ++sample) {
            learner.render({{sample, 1}}, engine);
            ASSERT_LE(engine.training_paths, 0.0191 * sample * width * width / 2);
            ASSERT_EQ(engine.known[sample], Recall{});
        }
        EXPECT_GT(engine.training_paths, 0);
    }
}

TEST(Learner, TrainsSoonerInAHardSceneAndThenStops) {
    const auto paths_by = [](uint32_t samples, float variance) {
        NotingEngine engine;
        engine.image.variance = variance;
        Learner learner;
        learner.begin_frame(frame_of(200, 100));
        learner.render({{0, samples}}, engine);
        return engine.training_paths;
    };
    EXPECT_GT(paths_by(100, 20), 4 * paths_by(100, 1));
    EXPECT_EQ(paths_by(20'000, 1), 256 * kCacheCells);
}

TEST(Learner, GivesASampleTheSameKnowledgeHoweverItIsReached) {
    NotingEngine engine;
    Learner whole;
    whole.begin_frame(frame_of(300, 200));
    whole.render({{0, 600}}, engine);
    const auto expected = engine.known;
    EXPECT_GE(expected.at(599).level, 4U);

    Learner part;
    FrameParams crop = frame_of(300, 200);
    crop.region = {5, 5, 1, 1};
    part.begin_frame(crop);
    for (const SampleRange range : {SampleRange{377, 223}, SampleRange{0, 5}, SampleRange{5, 372}})
        part.render({range}, engine);
    EXPECT_EQ(engine.known, expected);
}

TEST(Learner, KeepsWhatItKnowsOverAMoveOfTheCameraOnlyIfAsked) {
    for (const Learning learning : {Learning::Afresh, Learning::Onward}) {
        NotingEngine engine;
        Learner learner;
        FrameParams frame = frame_of(300, 200, learning);
        learner.begin_frame(frame);
        learner.render({{0, 600}}, engine);
        const Recall before = engine.known[599];
        for (int move = 0; move < 3; ++move) {
            frame.camera.to_world.origin.x += 1;
            learner.begin_frame(frame);
            learner.render({{0, 1}}, engine);
            EXPECT_EQ(engine.known[0].cache, learning == Learning::Onward ? before.cache : nullptr);
            EXPECT_EQ(learner.stats().paths, 0U);
        }
        learner.render({{1, 599}}, engine);
        EXPECT_EQ(engine.known[599].cache != before.cache, learning == Learning::Onward);

        learner.forget();
        learner.begin_frame(frame);
        learner.render({{0, 1}}, engine);
        EXPECT_EQ(engine.known[0], Recall{});
    }
}

TEST(Learner, IsOffUnderAClampOrIfToldSo) {
    EXPECT_EQ(frame_params({}, {}).learning, Learning::Afresh);
    EXPECT_EQ(frame_params({}, {.clamp = 5}).learning, Learning::Off);
    EXPECT_EQ(frame_params({}, {.learning = false}).learning, Learning::Off);
}

}  // namespace
}  // namespace glint::test
