#pragma once

#include <array>
#include <vector>

#include "device/gpu/queue.h"

namespace glint::gpu {

enum class TimedStage { Generate, Trace, Shade, Shadow, Fused, Film, Count };

inline constexpr std::array<const char*, size_t(TimedStage::Count)> kStageNames{"generate", "trace", "shade",
                                                                                "shadow",   "fused", "film"};

using StageSeconds = std::array<double, size_t(TimedStage::Count)>;

/// Times a sequence of stages. A Recording of the sequence times it again.
class StageTimer {
public:
    /// A capacity of 0 makes a timer that does nothing.
    StageTimer(Queue& queue, size_t capacity) : clock_(capacity != 0 ? queue.make_clock(capacity) : nullptr) {}

    void start(bool recording) {
        stages_.clear();
        if (clock_) clock_->start(recording);
    }

    void end_of(TimedStage stage) {
        if (!clock_) return;
        stages_.push_back(stage);
        clock_->mark();
    }

    /// The sequence must have finished.
    void add_to(StageSeconds& seconds) const {
        for (size_t i = 0; i < stages_.size(); ++i) seconds[size_t(stages_[i])] += clock_->seconds_to(i);
    }

private:
    std::unique_ptr<Clock> clock_;
    std::vector<TimedStage> stages_;
};

}  // namespace glint::gpu
