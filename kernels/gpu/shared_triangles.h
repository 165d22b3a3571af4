// A node leaves a few lanes with several triangles each and the rest with none. So the warp lines up all their
// triangles, lane after lane, and each lane tests one of the first for the lane that owns it.
#pragma once

#include "kernels/geometry/traversal.h"
#include "kernels/gpu/warp.h"

namespace glint::gpu {

/// The crossing of another lane's ray with a triangle, if it is ahead and no farther than that lane's hit.
template <HitQuery Query>
GLINT_DEVICE Crossing cross_for_lane(uint32_t owner, const Traversal<Query>& traversal, const BvhTriangle* triangle) {
    const RayShear own = traversal.tree_ray().shear();
    const Vec3 origin = from_lane(owner, traversal.tree_ray().origin);
    const RayShear shear{from_lane(owner, own.axis), from_lane(owner, own.slope), from_lane(owner, own.t_per_unit)};
    const float t_max = from_lane(owner, traversal.hit.t);
    const Crossing crossing = triangle != nullptr ? cross_triangle(*triangle, origin, shear) : no_crossing();
    return {crossing.t <= t_max ? crossing.t : -1, crossing.uv};
}

/// All lanes call this at the same step. Triangles for which no lane is left stay with their owners.
template <HitQuery Query, class WorldRay, class Stack, class Filter>
GLINT_DEVICE void share_triangles(const BvhView& bvh, Traversal<Query>& traversal, const WorldRay& ray, Stack& stack,
                                  const Filter& filter) {
    const TriangleGroup own = traversal.triangles();
    const uint32_t own_count = count_set_bits(own.bits);
    const uint32_t own_end = running_total(own_count);
    const uint32_t own_start = own_end - own_count;

    const uint32_t owner = first_lane_above(own_end, lane_index());
    TriangleGroup group{from_lane(owner, own.first), from_lane(owner, own.contents), from_lane(owner, own.bits)};
    for (uint32_t earlier = from_lane(owner, own_start); earlier < lane_index() && group.bits != 0; ++earlier)
        group.take();
    const bool has_test = group.bits != 0;
    const uint32_t triangle = group.take();
    count_lane(Query == HitQuery::Closest ? "closest triangles" : "shadow triangles", has_test);
    const Crossing crossing = cross_for_lane(owner, traversal, has_test ? &bvh.triangles[triangle] : nullptr);

    const uint32_t left_by_last_lane = from_lane(warp_size() - 1, group.bits);
    const bool served = own_count != 0 && own_start < warp_size();
    if (served) traversal.keep_triangles(own_end > warp_size() ? left_by_last_lane : 0);

    // Each owner fetches the crossings that were found for it, of which there is seldom more than one.
    const LaneMask finders = vote(crossing.t > 0);
    LaneMask own_finders = served ? finders & ((LaneMask{1} << own_count) - 1) << own_start : 0;
    while (vote(own_finders != 0) != 0) {
        const uint32_t finder = highest_set_bit(own_finders | 1);
        const Crossing found{from_lane(finder, crossing.t), from_lane(finder, crossing.uv)};
        const uint32_t found_triangle = from_lane(finder, triangle);
        if (own_finders != 0) traversal.offer_crossing(bvh.triangles[found_triangle], found, ray, stack, filter);
        own_finders &= ~(LaneMask{1} << finder);
    }
}

}  // namespace glint::gpu
