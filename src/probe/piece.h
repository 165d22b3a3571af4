// A BVH as boxes within boxes in the world, so that two can be walked together.
#pragma once

#include <functional>
#include <vector>

#include "kernels/geometry/surface.h"
#include "kernels/geometry/wide_bvh.h"
#include "kernels/math/bounds.h"

namespace glint {

struct Piece {
    Bounds box;
    const BvhView* bvh = nullptr;
    const Affine* to_world = nullptr;
    uint32_t node = kNone;  ///< kNone for a triangle.
    Corners<Vec3> corners{};

    static Piece of_root(const BvhView& bvh, uint32_t root, const Affine& to_world);
    bool is_triangle() const { return node == kNone; }
    std::vector<Piece> parts() const;
};

/// `promise` is negative for two boxes that hold nothing of interest, and else larger for those to try first. `visit`
/// takes two triangles, and returns true to end the search, as this then does.
bool search_pairs(const Piece& a, const Piece& b, const std::function<double(const Bounds&, const Bounds&)>& promise,
                  const std::function<bool(const Corners<Vec3>&, const Corners<Vec3>&)>& visit);

}  // namespace glint
