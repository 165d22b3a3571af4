// What a pilot found: a small image that was made by every technique at once.
#pragma once

#include <span>
#include <vector>

#include "kernels/path/frame_params.h"

namespace glint {

/// Light is counted over the brightness of its part of the image.
struct SurveyedPath {
    Technique technique;
    Scores scores;
    float light;  ///< The share of the image that it stands for.
    /// What it would add to a sample if only one technique made it, times that technique's score and trust.
    float bulk;
    bool direct;
    Departure departure;
};

struct Survey {
    std::vector<SurveyedPath> paths;
    /// How much better each technique does than its scores say, beside the camera's.
    Scores merit{1, 1, 1, 1, 1};
    float brightness = 0;  ///< Of scattered light, not relative.
    /// For each path.
    float camera_vertices = 0, light_vertices = 0, first_joins = 0, joins = 0;
    float splats = 1;  ///< Of a light path that makes any, counted by what they bring.
    std::vector<Vec3> reached, reached_sharp;
};

Survey survey_of(const FrameParams& pilot, std::span<const Findings> findings);

}  // namespace glint
