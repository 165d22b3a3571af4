#pragma once

#include <functional>
#include <utility>

#include "scene/scene.h"

namespace glint {

/// Keeps a change to a scene in force while its animation plays.
class AdjustedAnimation final : public Animation {
public:
    /// Poses the scene by calling the animation that it is given, and does what it must around that.
    using Pose = std::function<void(const Animation&, Scene&, float seconds)>;

    static void wrap(Scene& scene, Pose pose) {
        if (scene.animation) scene.animation = std::make_shared<AdjustedAnimation>(scene.animation, std::move(pose));
    }

    AdjustedAnimation(std::shared_ptr<const Animation> inner, Pose pose)
        : inner_(std::move(inner)), pose_(std::move(pose)) {}

    float duration_seconds() const override { return inner_->duration_seconds(); }
    void pose(Scene& scene, float seconds) const override { pose_(*inner_, scene, seconds); }

private:
    std::shared_ptr<const Animation> inner_;
    Pose pose_;
};

}  // namespace glint
