#include "edit/floor.h"

#include "edit/nodes.h"
#include "edit/posing.h"
#include "edit/product.h"
#include "edit/surfaces.h"
#include "scene/extent.h"

namespace glint {
namespace {

/// The lowest point in each cell of a grid over the objects' footprint.
std::vector<Vec3> underside(const Scene& alone, const Bounds& bounds) {
    constexpr int kCells = 12;
    std::vector<Vec3> lowest(size_t{kCells} * kCells, splat(kInfinity));
    const auto offer = [&](Vec3 point) {
        const auto cell = [&](int axis) {
            const float share = (point[axis] - bounds.low[axis]) / max(bounds.extent()[axis], 1e-30F);
            return int(clamp(share * kCells, 0.0F, kCells - 1.0F));
        };
        Vec3& kept = lowest[cell(0) * kCells + cell(2)];
        if (point.y < kept.y) kept = point;
    };
    for (const Object& object : alone.objects) {
        if (!object.visible) continue;
        if (object.shape == Shape::Mesh) {
            for (const Vec3 vertex : used_vertices(*alone.meshes[object.mesh])) offer(object.to_world.point(vertex));
            continue;
        }
        Vec3 down = object.to_world.transposed_vector({0, -1, 0});
        if (object.shape == Shape::Disk) down.z = 0;
        offer(object.to_world.point(normalize_or(down, {0, 0, 0})));
    }
    std::erase(lowest, splat(kInfinity));
    return lowest;
}

std::optional<double> fall_of(const Scene& scene, const std::vector<uint32_t>& objects,
                              const std::vector<uint32_t>& others) {
    const Scene alone = only_objects(scene, objects);
    const Bounds bounds = tight_bounds(alone);
    if (bounds.empty()) return std::nullopt;
    const Surfaces beneath(scene, others, {{bounds.low.x, -kInfinity, bounds.low.z}, bounds.high});
    float fall = kInfinity;
    for (const Vec3 point : underside(alone, bounds)) {
        const float start = max(point.y, bounds.center().y);
        if (const auto met = beneath.first_along({point.x, start, point.z}, {0, -1, 0}))
            fall = min(fall, point.y - start + met->distance);
    }
    // Two surfaces in one plane would flicker.
    const float gap = 1e-4F * bounds.radius();
    return is_finite(fall) ? fall - gap : double(bounds.low.y) + scene.anchor.y;
}

}  // namespace

void drop_to_floor(SceneDraft& draft, std::span<const NodeId> nodes) {
    const Scene& scene = draft.scene();
    const SceneTree& tree = draft.tree();
    const std::vector<uint32_t> falling = contents_of(tree, indices_of(tree, nodes)).objects;
    std::vector<uint32_t> others;
    for (const Node& node : tree.nodes()) {
        const bool is_solid = node.kind == NodeKind::Object && scene.objects[node.index].visible;
        if (is_solid && !std::ranges::binary_search(falling, node.index)) others.push_back(node.index);
    }
    std::vector<std::pair<NodeId, double>> falls;
    for (const NodeId id : topmost(tree, nodes)) {
        if (const auto fall = fall_of(scene, contents_of(tree, {tree.find(id)}).objects, others))
            falls.emplace_back(id, *fall);
    }
    for (const auto& [id, fall] : falls) move_nodes(draft, {&id, 1}, {.origin = {0, -fall, 0}});
}

}  // namespace glint
