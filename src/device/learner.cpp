#include "device/learner.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/stopwatch.h"
#include "kernels/sampling/hash.h"

namespace glint {
namespace {

/// The first level's training frame. Each further one is twice as wide and as high, as it has four times the cells.
constexpr uint32_t kFirstWidth = 16, kFirstHeight = 8;
/// Fewer levels know too little to be of use, so these are trained together, as a pilot.
constexpr uint32_t kFewestLevels = 3;
/// Training paths so far, over the film's. One costs up to 2.6 of those.
constexpr float kIdleShare = 0.019F, kLeastShare = 0.05F, kMostShare = 0.3F;
/// A sample's relative variance beyond which a scene is hard, and worth more training.
constexpr float kOrdinaryVariance = 2.5F;

/// Reading the cache takes up to a tenth of a path's time.
bool pays(const ImageEstimate& image) { return image.gain > 1.1F; }

uint64_t paths_up_to(uint32_t level) {
    return uint64_t{kFirstWidth} * kFirstHeight * kTrainingSamples * first_cell_on(level + 1);
}

FrameParams training_frame(FrameParams frame, uint32_t level) {
    frame.region = {0, 0, kFirstWidth << level, kFirstHeight << level};
    frame.seed = hash(frame.seed, level + 1);
    frame.learning = Learning::Training;
    frame.film = {};
    return frame;
}

}  // namespace

bool same_paths(const FrameParams& a, const FrameParams& b) {
    return a.camera == b.camera && a.width == b.width && a.height == b.height && a.filter == b.filter &&
           a.seed == b.seed && a.max_bounces == b.max_bounces && a.regularization == b.regularization;
}

SceneView Recall::applied_to(SceneView scene) const {
    scene.learnt = {cache, level, scene.learnt.unlearnt};
    return scene;
}

void Learner::forget() {
    levels_.clear();
    earlier_levels_ = 0;
}

void Learner::begin_frame(const FrameParams& frame) {
    frame_ = frame;
    stats_ = {};
    learns_ = frame.learning != Learning::Off && !frame.traversal_cost && frame.filter != PixelFilter::Center;
    if (!learns_) return;
    if (!same_paths(frame, trained_for_)) {
        if (frame.learning == Learning::Onward && levels_.size() >= std::max(earlier_levels_, kFewestLevels) &&
            pays(levels_.back())) {
            earlier_levels_ = uint32_t(levels_.size());
            current_ ^= 1;
        }
        levels_.clear();
        trained_for_ = frame;
    }
    if (frame.learning != Learning::Onward) earlier_levels_ = 0;
}

/// Epochs start at powers of two, where a pixel's samples are best stratified. The levels before must be trained.
uint64_t Learner::first_sample_of(uint32_t level) const {
    float share = kIdleShare;
    if (level >= kFewestLevels && pays(levels_[level - 1]))
        share = clamp(kLeastShare * sqr(levels_[level - 1].variance / kOrdinaryVariance), kLeastShare, kMostShare);
    const auto paths = double(paths_up_to(std::max(level, kFewestLevels - 1)));
    return std::bit_ceil(uint64_t(std::ceil(paths / share / (double(frame_.width) * frame_.height))));
}

bool Learner::train_next_level(Engine& engine, const std::atomic<bool>* abandon) {
    const Stopwatch watch;
    const auto level = uint32_t(levels_.size());
    const FrameParams frame = training_frame(frame_, level);
    Cache* cache = engine.cache(current_);
    caches_used_ = std::max(caches_used_, current_ + 1);
    const std::optional<ImageEstimate> image = engine.train(
        frame, level > 0 ? Recall{cache, level - 1} : Recall{},
        {.cache = cache, .level = level, .brightness = level > 0 ? levels_.back().brightness : 0}, abandon);
    stats_.seconds += watch.seconds();
    if (!image) return false;
    stats_.paths += uint64_t{frame.region.pixel_count()} * kTrainingSamples;
    levels_.push_back(*image);
    return true;
}

Recall Learner::recall(uint32_t levels, Engine& engine) {
    // A view that the cache was not made for is worth about as much as one with a sixteenth of the cells.
    if (earlier_levels_ > 0 && (levels < kFewestLevels || levels + 2 < earlier_levels_))
        return {engine.cache(current_ ^ 1), earlier_levels_ - 1};
    earlier_levels_ = 0;
    if (levels < kFewestLevels || !pays(levels_[levels - 1])) return {};
    return {engine.cache(current_), levels - 1};
}

Recall Learner::recall_at(uint64_t sample, Engine& engine) {
    uint32_t levels = 0;
    while (learns_ && levels < levels_.size() && first_sample_of(levels) <= sample) ++levels;
    return learns_ ? recall(levels, engine) : Recall{};
}

void Learner::render(const RenderPass& pass, Engine& engine) {
    if (pass.samples.count == 0) return;
    if (!learns_) return engine.render_samples(pass, {});
    const uint64_t end = uint64_t{pass.samples.first} + pass.samples.count;
    uint32_t levels = 0;
    for (uint64_t first = pass.samples.first; first < end && !abandoned(pass);) {
        for (; levels < kCacheLevels && first_sample_of(levels) <= first; ++levels) {
            if (levels == levels_.size() && !train_next_level(engine, pass.abandon)) return;
        }
        const uint64_t stop = levels < kCacheLevels ? std::min(end, first_sample_of(levels)) : end;
        const Recall known = recall(levels, engine);
        stats_.cells = known.cache != nullptr ? cells_on(known.level) : 0;
        engine.render_samples({{uint32_t(first), uint32_t(stop - first)}, pass.pixels, pass.abandon}, known);
        first = stop;
    }
}

}  // namespace glint
