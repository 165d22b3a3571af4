#include "compile/bvh/object_plan.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace glint {
namespace {

/// Entering an instance costs more than tracing a few triangles, so this many copies are worth their memory.
constexpr uint64_t kCopiesPerMesh = 1024;
constexpr uint64_t kCopiesPerScene = 65536;
/// A mesh that is used this few times, as a chair's legs are, may take more: it often spares a scene its top level.
constexpr uint64_t kFewUses = 4;

std::vector<bool> choose_merged_meshes(const CompiledGeometry& geometry) {
    std::vector<uint64_t> uses(geometry.sources.size());
    for (const ObjectData& object : geometry.objects.get()) {
        if (object.shape == Shape::Mesh && !(object.flags & kObjectHidden)) ++uses[object.mesh];
    }
    std::vector<bool> merged(uses.size());
    uint64_t spare = kCopiesPerScene;
    for (size_t mesh = 0; mesh < uses.size(); ++mesh) {
        if (uses[mesh] == 0) continue;
        const uint64_t copies = (uses[mesh] - 1) * geometry.sources[mesh]->triangles.size();
        merged[mesh] = copies <= spare && (copies <= kCopiesPerMesh || uses[mesh] <= kFewUses);
        if (merged[mesh]) spare -= copies;
    }
    return merged;
}

}  // namespace

ObjectPlan plan_objects(const CompiledGeometry& geometry, bool movable_objects) {
    const std::vector<bool> merged = choose_merged_meshes(geometry);
    const std::vector<ObjectData>& objects = geometry.objects.get();
    ObjectPlan plan;
    for (uint32_t index = 0; index < objects.size(); ++index) {
        const ObjectData& object = objects[index];
        if (object.flags & kObjectHidden) continue;
        if (object.shape != Shape::Mesh) {
            plan.quadrics.push_back(index);
        } else if (!geometry.sources[object.mesh]->triangles.empty()) {
            const bool stays = !movable_objects && !(object.flags & kObjectMovable);
            (merged[object.mesh] && stays ? plan.merged : plan.instanced).push_back(index);
        }
    }
    return plan;
}

std::vector<PlacedShape> placements(const CompiledGeometry& geometry, std::span<const uint32_t> objects) {
    std::vector<PlacedShape> result;
    result.reserve(objects.size());
    for (const uint32_t index : objects) {
        const ObjectData& object = geometry.objects.get()[index];
        result.push_back({index, object.shape, object.shape == Shape::Mesh ? geometry.sources[object.mesh] : nullptr,
                          object.to_world});
    }
    return result;
}

size_t triangle_count(std::span<const PlacedShape> meshes) {
    size_t count = 0;
    for (const PlacedShape& placement : meshes) count += placement.mesh->triangles.size();
    return count;
}

EditPlan plan_after_edit(const CompiledGeometry& geometry, std::span<const PlacedShape> merged,
                         std::span<const std::shared_ptr<const Mesh>> known_meshes, size_t triangles_when_merged) {
    std::unordered_set<const Mesh*> known;
    for (const auto& mesh : known_meshes) known.insert(mesh.get());
    // Deleting an object changes the indices of others, so they are recognized by mesh and place.
    std::unordered_map<const Mesh*, std::vector<const PlacedShape*>> unclaimed;
    for (const PlacedShape& placement : merged) unclaimed[placement.mesh.get()].push_back(&placement);

    EditPlan plan{plan_objects(geometry, false), false,
                  std::vector<uint32_t>(merged.empty() ? 0 : merged.back().object + 1, kNone)};
    std::vector<PlacedShape> unmoved, fresh;
    for (const PlacedShape& now : placements(geometry, std::exchange(plan.objects.merged, {}))) {
        std::vector<const PlacedShape*>& candidates = unclaimed[now.mesh.get()];
        const auto before = std::ranges::find(candidates, now.to_world, &PlacedShape::to_world);
        if (before != candidates.end()) {
            plan.new_indices[(*before)->object] = now.object;
            candidates.erase(before);
            unmoved.push_back(now);
        } else if (known.contains(now.mesh.get())) {
            plan.objects.instanced.push_back(now.object);
        } else {
            fresh.push_back(now);
        }
    }
    const bool merges_fresh = triangle_count(fresh) > triangle_count(unmoved);
    plan.keeps_merged_tree = !merges_fresh && 2 * triangle_count(unmoved) > triangles_when_merged;
    for (const PlacedShape& placement : unmoved) plan.objects.merged.push_back(placement.object);
    for (const PlacedShape& placement : fresh)
        (merges_fresh ? plan.objects.merged : plan.objects.instanced).push_back(placement.object);
    std::ranges::sort(plan.objects.merged);
    std::ranges::sort(plan.objects.instanced);
    return plan;
}

}  // namespace glint
