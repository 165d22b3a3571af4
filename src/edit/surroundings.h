// What a scene has once, and takes from its models unless it says otherwise.
#pragma once

#include "scene/scene.h"
#include "scene/tree.h"

namespace glint {

class SceneDraft;

struct Surroundings {
    Sky sky;
    std::optional<Medium> fog;
    RenderSettings settings;
    NodeId camera;  ///< The default one. If there is no such camera, the scene keeps the one that it has.
};

Surroundings surroundings_of(const Scene& scene);

/// Writes the keys in which the draft's scene differs from the surroundings that it should have.
void write_surroundings(SceneDraft& draft);

}  // namespace glint
