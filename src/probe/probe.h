#pragma once

#include <optional>

#include "compile/bvh/compiled_bvh.h"
#include "kernels/scene_view.h"
#include "probe/piece.h"

namespace glint {

/// Answers questions about where a scene's surfaces are, whatever their materials. An update after a move rebuilds
/// only the top level. Points are measured from the scene's anchor.
class Probe {
public:
    struct Met {
        float distance;
        Vec3 normal;  ///< Smooth where the mesh is, and facing the ray.
        uint32_t object;
    };

    Probe() { bvh_.keep_unused_trees(); }
    void update(const Scene& scene);

    /// The direction has unit length.
    std::optional<Met> cast(Vec3 origin, Vec3 direction) const;

    /// In these two a sphere or disk is a mesh that lies within 0.02% of its radius.
    /// Whether the objects' surfaces cross, or one reaches into the other's inside. They may touch.
    bool overlap(uint32_t a, uint32_t b) const;
    /// How far the objects can move down until they meet one of the others' surfaces that is not above `ceiling`.
    std::optional<double> fall(std::span<const uint32_t> objects, std::span<const uint32_t> others,
                               float ceiling) const;

private:
    /// Nothing if it cannot be hit.
    std::optional<Piece> whole(uint32_t object) const;
    bool is_inside(Vec3 point, uint32_t object) const;
    bool reaches_into(uint32_t a, uint32_t b, float margin) const;

    CompiledGeometry geometry_;
    CompiledBvh bvh_;
    SceneView view_{};
};

}  // namespace glint
