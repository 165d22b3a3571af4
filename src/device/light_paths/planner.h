// Decides whether a frame gets light paths, and runs them before the camera paths of the same samples.
//
// As with learning, pilots run just before samples whose numbers depend only on the scene and the whole frame. Each
// sample's light paths are those of the whole image too, so crops, parts, ranks and resumed renders get the same bits.
#pragma once

#include "device/light_paths/arrays.h"
#include "device/light_paths/mix.h"

namespace glint {

class LightPlanner {
public:
    using Engine = LightEngine;

    /// Call when the scene changes.
    void reset(const CompiledScene& scene);
    void begin_frame(const FrameParams& frame, const SceneView& scene);
    /// Runs the pilots that are due, and renders a pass that lies within one of the learner's epochs.
    void render(const RenderPass& pass, const Recall& recall, Engine& engine);

    const LightPathStats& stats() const { return stats_; }

private:
    /// What follows from one more pilot.
    struct Verdict {
        Mix mix;
        Aims aims;
        float brightness;
        float missed, ties;
        uint64_t pilot_paths;  ///< So far, counted as plain camera paths.
    };

    uint32_t pilot_side(uint32_t level) const;
    uint64_t first_sample_of(uint32_t level) const;
    std::optional<Survey> survey(uint32_t side, const Aims& aims, bool with_light_paths, const Recall& recall,
                                 const RenderPass& pass, Engine& engine);
    bool run_next_pilot(const RenderPass& pass, Engine& engine);
    FrameParams planned(FrameParams frame, const Mix& mix, float brightness) const;
    void render_with(uint32_t level, const RenderPass& pass, const Recall& recall, Engine& engine);

    LightGroups groups_;
    Bounds bounds_;
    bool has_unfound_light_ = false;  ///< A camera path alone would leave some out.

    FrameParams frame_{}, surveyed_for_{};
    bool plans_ = false;
    std::vector<Survey> surveys_;
    std::vector<Verdict> verdicts_;

    /// The level that the device's memory is laid out for, and the samples whose light paths it holds.
    std::optional<uint32_t> held_level_;
    LightArrays held_;
    SampleRange held_samples_{};
    LightPathStats stats_;
};

}  // namespace glint
