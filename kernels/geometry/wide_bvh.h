// A two-level BVH of compressed 8-wide nodes, after Ylitie, Karras and Laine (2017).
//
// A long thin triangle that lies aslant fills almost none of its box. Where many such boxes overlap, the builder makes
// oriented nodes, whose boxes lie along axes of their own. Triangles are tested in their tree's space either way.
#pragma once

#include "kernels/geometry/triangle.h"
#include "kernels/math/frame.h"
#include "kernels/math/span.h"

namespace glint {

inline constexpr uint32_t kBvhWidth = 8;
inline constexpr uint32_t kMaxItemsPerSlot = 3;
/// The builder keeps each tree to this many levels of nodes, which is what bounds the traversal stack.
inline constexpr uint32_t kMaxTreeDepth = 24;

/// A set of a node's contents is one word: three bits for the items (triangles or instances) of each slot, and above
/// them one bit for each slot's child node.
inline constexpr uint32_t kChildShift = kBvhWidth * kMaxItemsPerSlot;
inline constexpr uint32_t kItemBits = (1U << kChildShift) - 1;

GLINT_HD constexpr uint32_t slot_bits(uint32_t slot) {
    return 7U << (slot * kMaxItemsPerSlot) | 1U << (kChildShift + slot);
}

/// How many members of `set` come before `position`.
GLINT_HD uint32_t rank_in(uint32_t set, uint32_t position) { return count_set_bits(set & ((1U << position) - 1)); }

/// The planes that bound the eight slots along one axis: a byte each, counting cells from the node's origin.
struct alignas(16) SlotPlanes {
    uint32_t low[2], high[2];
};

/// Placing a byte in a float's mantissa gives this plus its value, without a GPU's slow conversion unit.
inline constexpr float kPlaneBias = 32768;
inline constexpr uint32_t kOrientedBit = 1U << 31;

/// Bit k of a child's slot is set if it lies towards the high end of axis k, so a ray's signs give the order of visits.
struct alignas(16) WideNode {
    Vec3 origin;
    uint32_t first_child;  ///< Children follow each other in the order of their slots; so do items.
    /// The upper halves of four floats, lowest first: the cell's size, and kPlaneBias. The sign of y is kOrientedBit.
    uint32_t cell_xy, cell_z_and_bias;
    uint32_t first_item;
    uint32_t contents;
    SlotPlanes planes[3];

    GLINT_HD Vec3 cell() const {
        return {bits_float(cell_xy << 16), bits_float(cell_xy & 0x7fff0000U), bits_float(cell_z_and_bias << 16)};
    }
    /// If so, the origin and the planes are in the NodeSpace that is stored just before the first child.
    GLINT_HD bool is_oriented() const { return cell_xy >= kOrientedBit; }
};
static_assert(sizeof(WideNode) == 80);

/// An oriented node's axes, and the point of its tree's space from which they start.
struct NodeSpace {
    Vec3 pivot;
    Frame axes;

    /// It takes the place of a node, one with no contents.
    GLINT_HD WideNode stored() const {
        const auto row = [](Vec3 v) { return SlotPlanes{{float_bits(v.x), float_bits(v.y)}, {float_bits(v.z), 0}}; };
        return {pivot, 0, 0, 0, 0, 0, {row(axes.x), row(axes.y), row(axes.z)}};
    }

    GLINT_HD static NodeSpace stored_in(const WideNode& place) {
        const auto axis = [](SlotPlanes row) {
            return Vec3{bits_float(row.low[0]), bits_float(row.low[1]), bits_float(row.high[0])};
        };
        return {place.origin, {axis(place.planes[0]), axis(place.planes[1]), axis(place.planes[2])}};
    }
};

/// An item of the top level.
struct alignas(8) BvhInstance {
    uint32_t object;  ///< kNone for the tree of merged objects, which is in world space.
    uint32_t root;    ///< In `BvhView::nodes`; kNone for a sphere or disk.
};

struct BvhView {
    /// Empty if the tree of merged objects is the whole scene. Either way the root is the first node.
    Span<WideNode> top_nodes;
    Span<BvhInstance> instances;
    Span<WideNode> nodes;
    Span<BvhTriangle> triangles;
};

/// A box counts as hit if its entry is no later than this many times its exit. That covers the rounding that grows
/// with distance, in the box test and the triangle test; the builder pads boxes for the part that grows with size.
inline constexpr float kBoxSlack = 1 + 32 * kRoundoff;

/// A ray in the space of one tree, in as few registers as will do.
struct TreeRay {
    Vec3 origin;
    Vec3 inverse_direction;  ///< Finite, even along an axis.
    Vec2 slope;
    uint32_t axis_and_octant;

    /// Bit k is set if the ray runs towards the high end of axis k.
    GLINT_HD uint32_t octant() const { return axis_and_octant % 8; }
    GLINT_HD uint32_t main_axis() const { return axis_and_octant / 8; }
    GLINT_HD RayShear shear() const { return {main_axis(), slope, cycled(inverse_direction, main_axis()).z}; }
};

/// Boxes see no component of a direction as less than this share of the largest.
inline constexpr float kLeastDirection = 0x1p-60F;

GLINT_HD uint32_t main_axis_of(Vec3 direction) {
    Vec3 size = abs(direction);
    return max(2 * uint32_t(size.z >= max(size.x, size.y)), uint32_t(size.y >= size.x));
}

GLINT_HD TreeRay make_tree_ray(Vec3 origin, Vec3 direction) {
    Vec3 size = abs(direction);
    const float least = max_component(size) * kLeastDirection;
    const auto invert = [&](float d) { return 1 / copysignf(max(fabsf(d), least), d); };
    Vec3 inverse{invert(direction.x), invert(direction.y), invert(direction.z)};
    const uint32_t octant = uint32_t(inverse.x > 0) | uint32_t(inverse.y > 0) << 1 | uint32_t(inverse.z > 0) << 2;
    const uint32_t axis = main_axis_of(direction);
    Vec3 slope = cycled(direction, axis) * cycled(inverse, axis).z;
    return {origin, inverse, {slope.x, slope.y}, axis * 8 + octant};
}

/// kPlaneBias plus a plane's byte. A GPU's byte permutation takes only one constant, which is best spent on the
/// selector, so the bias comes from the upper half of a word of the node.
GLINT_HD float biased_plane(uint32_t planes, uint32_t index, uint32_t bias_word) {
#ifdef __CUDA_ARCH__
    return bits_float(__byte_perm(planes, bias_word, 0x7606 | index << 4));
#else
    return bits_float((bias_word & 0xff000000U) | (planes >> (8 * index) & 0xff) << 8);
#endif
}

/// Boxes have room for either rounding, so this is fused only where that is sure to be fast.
GLINT_HD float plane_distance(float plane, float step, float start) {
#ifdef GLINT_ON_GPU
    return fmaf(plane, step, start);
#else
    return plane * step + start;
#endif
}

/// Within two ulps, for which boxes have room too.
GLINT_HD Vec3 rough_inverse(Vec3 v) {
#ifdef __CUDA_ARCH__
    return {__fdividef(1, v.x), __fdividef(1, v.y), __fdividef(1, v.z)};
#else
    return splat(1) / v;
#endif
}

/// The largest component, or 0. Floats that are not negative are in the order of their bits, and sm_90 compares three
/// integers in one instruction.
GLINT_HD float last_entry(Vec3 t) {
    const int x = int(float_bits(t.x)), y = int(float_bits(t.y)), z = int(float_bits(t.z));
#ifdef __CUDA_ARCH__
    return bits_float(__vimax3_s32_relu(x, y, z));
#else
    return bits_float(max(max(x, y), max(z, 0)));
#endif
}

/// The smallest component, or if there are negative ones, one of those.
GLINT_HD float first_exit(Vec3 t) {
    const int x = int(float_bits(t.x)), y = int(float_bits(t.y)), z = int(float_bits(t.z));
#ifdef __CUDA_ARCH__
    return bits_float(__vimin3_s32(x, y, z));
#else
    return bits_float(min(min(x, y), z));
#endif
}

/// A ray as one node's boxes see it. It enters plane p at `near_start + p * step`, and leaves at `far_start + p *
/// step`.
struct NodeRay {
    Vec3 inverse_direction;
    Vec3 step, near_start, far_start;
    float t_max;
};

GLINT_HD NodeRay aligned_node_ray(const WideNode& node, const TreeRay& ray, float t_max) {
    Vec3 start = (node.origin - ray.origin) * ray.inverse_direction;
    return {ray.inverse_direction, node.cell() * ray.inverse_direction, start, start, t_max};
}

/// Turning a ray moves it sideways by at most this share of its distance, the triangle test's rounding included.
inline constexpr float kTurningError = 16 * kRoundoff;
/// The distance to a sliver is less exact than its box. So that the order of visits never decides between two slivers,
/// an oriented box is still visited this many of its node's longest cells behind the nearest hit.
inline constexpr float kSliverDepthError = 4;

GLINT_HD NodeRay oriented_node_ray(const WideNode& node, const NodeSpace& space, Vec3 origin, Vec3 inverse_direction,
                                   float t_max) {
    Vec3 direction = space.axes.to_local(rough_inverse(inverse_direction));
    const float least = max_component(abs(direction)) * kRoundoff;
    const auto away_from_zero = [&](float d) { return copysignf(max(fabsf(d), least), d); };
    Vec3 inverse =
        rough_inverse({away_from_zero(direction.x), away_from_zero(direction.y), away_from_zero(direction.z)});
    Vec3 offset = origin - space.pivot;
    Vec3 start = (node.origin - space.axes.to_local(offset)) * inverse;
    Vec3 margin = abs(inverse) * ((fabsf(offset.x) + fabsf(offset.y) + fabsf(offset.z)) * kTurningError);
    const float behind = kSliverDepthError * max_component(node.cell()) * min_component(abs(inverse));
    return {inverse, node.cell() * inverse, start - margin, start + margin, t_max + behind};
}

/// The bits of the slots whose boxes the ray meets, among the first four or the last four.
GLINT_HD uint32_t intersect_four_slots(const WideNode& node, const NodeRay& ray, uint32_t half) {
    Vec3 near_start, far_start;
    GLINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        near_start[axis] = plane_distance(-kPlaneBias, ray.step[axis], ray.near_start[axis]);
        far_start[axis] = plane_distance(-kPlaneBias, ray.step[axis], ray.far_start[axis]);
    }
    uint32_t hits = 0;
    GLINT_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
        Vec3 entries, exits;
        GLINT_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const uint32_t low = node.planes[axis].low[half];
            const uint32_t high = node.planes[axis].high[half];
            const bool rising = ray.inverse_direction[axis] > 0;
            const auto plane = [&](uint32_t planes) { return biased_plane(planes, i, node.cell_z_and_bias); };
            entries[axis] = plane_distance(plane(rising ? low : high), ray.step[axis], near_start[axis]);
            exits[axis] = plane_distance(plane(rising ? high : low), ray.step[axis], far_start[axis]);
        }
        // NaN counts as a hit. In a node over 1e18 wide, a GPU's fused distances may instead overflow and miss.
        if (!(last_entry(entries) > min(first_exit(exits), ray.t_max) * kBoxSlack)) hits |= slot_bits(4 * half + i);
    }
    return hits;
}

/// The contents of the slots whose boxes the ray meets before `t_max`.
GLINT_HD uint32_t intersect_aligned_slots(const WideNode& node, const TreeRay& ray, float t_max) {
    NodeRay node_ray = aligned_node_ray(node, ray, t_max);
    return (intersect_four_slots(node, node_ray, 0) + intersect_four_slots(node, node_ray, 1)) & node.contents;
}

/// The same for an oriented node among `nodes`. Its planes are read from there, half at a time, to spare registers.
GLINT_HD uint32_t intersect_oriented_slots(const WideNode& node, const WideNode* nodes, uint32_t index,
                                           const TreeRay& ray, float t_max) {
    NodeSpace space = NodeSpace::stored_in(nodes[node.first_child - 1]);
    NodeRay node_ray = oriented_node_ray(node, space, ray.origin, ray.inverse_direction, t_max);
    uint32_t hits = 0;
    GLINT_NO_UNROLL
    for (uint32_t half = 0; half < 2; ++half) hits += intersect_four_slots(nodes[index], node_ray, half);
    return hits & node.contents;
}

/// The children among a node's contents, each moved from its slot to `slot ^ octant`. The highest is then the nearest.
GLINT_HD constexpr uint32_t in_visiting_order(uint32_t contents, uint32_t octant) {
    const auto swap_groups = [&](uint32_t size, uint32_t lower) {
        contents = (contents >> size & lower) | (contents << size & ~lower);
    };
    swap_groups(octant & 1, 0x55555555);
    swap_groups(octant & 2, 0x33333333);
    swap_groups(octant & 4, 0x0f0f0f0f);
    return contents & ~kItemBits;
}

}  // namespace glint
