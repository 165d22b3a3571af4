#pragma once

#include "device/light_paths/aiming.h"
#include "device/light_paths/engine.h"

namespace glint {

/// The arrays that a plan names, in a device's memory. Making one loses those of the last.
class LightArrays {
public:
    enum class For { Film, Pilot };

    LightArrays() = default;
    LightArrays(const FrameParams& frame, For use, const Aims& aims, LightEngine& engine);

    /// With its plan completed.
    const FrameParams& frame() const { return frame_; }
    /// Fills them with the light paths of samples that do not reach past a multiple of `samples_held`.
    void trace(const RenderPass& pass, LightEngine& engine) const;
    std::vector<Findings> findings(LightEngine& engine) const;

private:
    size_t findings_count() const { return size_t{frame_.region.pixel_count()} + frame_.plan.count; }
    size_t splat_words_in_sample() const;
    size_t lay_out(For use, std::byte* block);

    FrameParams frame_{};
};

}  // namespace glint
