#pragma once

#include "scene/scene.h"

namespace glint {

/// The surfaces of some objects within a box, for a few rays. It needs no BVH, and so is ready at once.
class Surfaces {
public:
    struct Met {
        float distance;
        Vec3 normal;  ///< Smooth where the mesh is, and facing the ray.
    };

    Surfaces(const Scene& scene, std::span<const uint32_t> objects, const Bounds& region);

    /// The direction has unit length.
    std::optional<Met> first_along(Vec3 origin, Vec3 direction) const;

private:
    struct Triangle {
        std::array<Vec3, 3> corners, normals;
    };
    struct Round {
        Shape shape;
        Affine to_object;
    };

    std::vector<Triangle> triangles_;
    std::vector<Round> rounds_;
};

}  // namespace glint
