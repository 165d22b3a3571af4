// Where each group of lights sends its paths.
#pragma once

#include <array>

#include "device/light_paths/survey.h"
#include "kernels/light_paths/aim.h"
#include "kernels/scene_view.h"

namespace glint {

using Aims = std::array<Aim, LightOdds::kGroups>;

/// What the planner knows of a scene's lights.
struct LightGroups {
    LightGroups() = default;
    /// `scene` lies in the host's memory.
    explicit LightGroups(const SceneView& scene);

    std::array<bool, LightOdds::kGroups> present{};
    std::array<bool, LightOdds::kGroups> singular{};  ///< It has a light that no ray can hit.
    Vec3 towards_sun{};                               ///< 0 unless there is one sun.
    bool peaked_sky = false;
};

/// Most paths go the ways by which the surveys' light came that a camera path finds badly. The rest go towards what
/// camera paths reached, and anywhere. With `singular_only`, other groups send none.
Aims aim_lights(const LightGroups& groups, const Bounds& scene, std::span<const Survey> surveys, bool photons,
                bool singular_only);

}  // namespace glint
