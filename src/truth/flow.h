#pragma once

#include <vector>

#include "import/precise_affine.h"
#include "kernels/geometry/ray.h"
#include "kernels/path/frame_params.h"
#include "scene/scene.h"

namespace glint {

/// Where surfaces are in `Scene::next`. An object there is the same one if it has the same place in the tree.
class Flow {
public:
    /// Throws an InputError if an object has another mesh there whose vertices cannot be matched.
    Flow(const Scene& scene, const FrameParams& frame);

    /// In pixels, rightwards and downwards. NaN if the surface is gone, or the next camera cannot look its way.
    Vec2 of_surface(const Hit& hit, Vec3 position) const;
    Vec2 of_sky(Vec3 direction) const;

private:
    struct Motion {
        const Object* later = nullptr;
        Affine change;                                  ///< Of a rigid one, from this scene's space to the next's.
        const Mesh* deformed = nullptr;                 ///< The next frame's, if it is another.
        const std::vector<TriangleIndices>* triangles;  ///< Into that, as this frame numbers them.
    };

    Motion motion(const Scene& scene, const Object& now, const Object& later) const;
    /// Both are measured from their camera's position.
    Vec2 between(Vec3 now, Vec3 later) const;

    const Scene& next_;
    CameraData camera_, next_camera_;
    Affine to_camera_, to_next_camera_, sky_turn_;
    Vec2 size_, next_size_;
    std::vector<Motion> motions_;
};

}  // namespace glint
