// The media round a point where a path starts.
#pragma once

#include "kernels/geometry/tracer.h"
#include "kernels/media/nesting.h"

namespace glint {

/// An open surface without a medium of its own, such as a pane of one face, holds nothing.
GLINT_HD bool may_hold_a_point(const MaterialData& material) {
    const bool filled = material.has(kMaterialGivenInterior) || material.textured(Param::TransmissionDepth) ||
                        material.input(Param::TransmissionDepth).value.x > 0;
    return material.has(kMaterialEncloses) && (filled || material.has(kMaterialSolid) || material.hollow);
}

/// The nearest surface of each such material along a ray. The ray started inside those that it leaves there.
struct Enclosures {
    static constexpr uint32_t kMost = 12;

    struct Entry {
        Hit hit;
        uint32_t material;
        bool leaves;
    } entries[kMost];
    uint32_t count = 0;

    GLINT_HD uint32_t find(uint32_t material) const {
        uint32_t i = 0;
        while (i < count && entries[i].material != material) ++i;
        return i;
    }

    GLINT_HD bool holds(uint32_t material) const { return find(material) < count && entries[find(material)].leaves; }

    /// A full list gives up one that does not hold the point.
    GLINT_HD void offer(const Entry& entry) {
        uint32_t i = find(entry.material);
        if (i < count && entries[i].hit.t <= entry.hit.t) return;
        if (i == kMost) {
            for (i = 0; i < kMost && entries[i].leaves;) ++i;
            if (i == kMost) return;
        }
        entries[i] = entry;
        count = max(count, i + 1);
    }
};

/// A Filter that takes no hit, and so sees them all. Surfaces that touch would hide each other from closest hits.
struct EnclosureFilter {
    const SceneView& scene;
    Enclosures& found;

    GLINT_HD bool operator()(uint32_t object, uint32_t primitive, Vec2 uv, const Ray& ray) const {
        if (scene.materials[scene.geometry.objects[object].material].has(kMaterialCrossed))
            note({0, uv, primitive, object}, ray);
        return false;
    }

private:
    GLINT_HD_CALL void note(Hit hit, const Ray& ray) const {
        // The middle of the range picks a blend's heavier part.
        const uint32_t material = choose_material(scene, scene.geometry.objects[hit.object].material, true,
                                                  texture_coordinates(scene.geometry, hit), 1U << 31);
        if (!may_hold_a_point(scene.materials[material])) return;
        const Surface surface = surface_at(scene.geometry, hit);
        hit.t = dot(surface.position - ray.origin, ray.direction);
        found.offer(
            {hit, material, (dot(surface.normal, ray.direction) > 0) != bool(scene.materials[material].hollow)});
    }
};

GLINT_HD_CALL void probe_enclosures(const SceneView& scene, Vec3 point, Vec3 direction, Enclosures& found) {
    LocalStack stack;
    TraversalCost cost;
    trace_ray<HitQuery::Closest>(scene, {point, kInfinity, normalize(direction), 0}, stack,
                                 EnclosureFilter{scene, found}, cost);
}

/// Two rays must agree. Both lead upwards, so that water which is only a surface holds what lies beneath it.
GLINT_HD_CALL MediumStack enclosing_media(const SceneView& scene, Vec3 point) {
    MediumStack stack{outside_everything()};
    if (!scene.enclosures.contains(point)) return stack;
    Enclosures first, second;
    probe_enclosures(scene, point, {0.3712F, 1, 0.2143F}, first);
    for (bool confirmed = false;;) {
        Enclosures::Entry* outermost = nullptr;
        for (uint32_t i = 0; i < first.count; ++i) {
            Enclosures::Entry& entry = first.entries[i];
            if (entry.leaves && (outermost == nullptr || entry.hit.t > outermost->hit.t)) outermost = &entry;
        }
        if (outermost == nullptr) return stack;
        if (!confirmed) probe_enclosures(scene, point, {-0.2917F, 1, -0.4361F}, second);
        confirmed = true;
        if (second.holds(outermost->material))
            cross_into(scene, stack, outermost->material, !scene.materials[outermost->material].hollow,
                       texture_coordinates(scene.geometry, outermost->hit));
        outermost->leaves = false;
    }
}

/// For a frame with kSceneCameraInside.
GLINT_HD MediumStack camera_media(const SceneView& scene, Vec3 origin) {
    return scene.camera_media.nesting.empty() ? enclosing_media(scene, origin) : scene.camera_media;
}

}  // namespace glint
