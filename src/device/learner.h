// Decides when a device trains, and what each sample may know.
//
// Each level of the cache is trained by paths of its own, just before a sample whose number depends only on the scene
// and the whole frame. So a crop, a part, a rank or a resumed render repeats the same training, and gets the same bits.
#pragma once

#include <optional>

#include "device/device.h"
#include "kernels/learning/image_estimate.h"

namespace glint {

/// The part of a CacheView that changes from epoch to epoch.
struct Recall {
    const Cache* cache = nullptr;
    uint32_t level = 0;

    SceneView applied_to(SceneView scene) const;
    bool operator==(const Recall&) const = default;
};

/// Whether training would give the same.
bool same_paths(const FrameParams& a, const FrameParams& b);

class Learner {
public:
    /// One may hold an earlier frame's while the other is trained.
    static constexpr uint32_t kCaches = 2;

    /// What it needs of a device.
    class Engine {
    public:
        /// In the device's memory. It need not be cleared.
        virtual Cache* cache(uint32_t which) = 0;
        /// Gives the epoch its sums, runs the training frame, and fits the level's cells. Nothing if it was abandoned.
        virtual std::optional<ImageEstimate> train(const FrameParams& frame, const Recall& recall, Epoch epoch,
                                                   const std::atomic<bool>* abandon) = 0;
        virtual void render_samples(const RenderPass& pass, const Recall& recall) = 0;

    protected:
        ~Engine() = default;
    };

    /// Call when the scene changes.
    void forget();
    void begin_frame(const FrameParams& frame);
    /// Trains what is due, and renders the pass an epoch at a time.
    void render(const RenderPass& pass, Engine& engine);

    /// What an earlier sample read.
    Recall recall_at(uint64_t sample, Engine& engine);

    const LearningStats& stats() const { return stats_; }
    size_t cache_bytes() const { return caches_used_ * sizeof(Cache); }

private:
    uint64_t first_sample_of(uint32_t level) const;
    bool train_next_level(Engine& engine, const std::atomic<bool>* abandon);
    Recall recall(uint32_t levels, Engine& engine);

    FrameParams frame_{};
    bool learns_ = false;
    /// The frame that `levels_` are of, and one for each level that is trained.
    FrameParams trained_for_{};
    std::vector<ImageEstimate> levels_;
    uint32_t current_ = 0;         ///< Which cache holds them.
    uint32_t earlier_levels_ = 0;  ///< In the other.
    uint32_t caches_used_ = 0;
    LearningStats stats_;
};

}  // namespace glint
