// Which medium a path is in where shapes overlap (Schmidt and Budge 2002, "Simple nested dielectrics in ray traced
// images").
#pragma once

#include "kernels/media/interior.h"
#include "kernels/media/medium.h"
#include "kernels/media/medium_stack.h"

namespace glint {

/// A full stack forgets its outermost entry.
GLINT_HD Nesting with(Nesting nesting, uint32_t entry) {
    for (int i = Nesting::kDepth - 1; i > 0; --i) nesting.entered[i] = nesting.entered[i - 1];
    nesting.entered[0] = entry;
    return nesting;
}

/// Takes out the latest such entry.
GLINT_HD Nesting without(Nesting nesting, uint32_t entry) {
    bool found = false;
    for (int i = 0; i < Nesting::kDepth; ++i) {
        found = found || nesting.entered[i] == entry;
        if (found) nesting.entered[i] = i + 1 < Nesting::kDepth ? nesting.entered[i + 1] : kNone;
    }
    return nesting;
}

/// Priority 0 neither outranks nor is outranked.
GLINT_HD bool outranks(const MaterialData& one, const MaterialData& other) {
    return other.priority > 0 && one.priority > other.priority;
}

/// The material that fills the space, or kNone: the one entered last, unless another outranks it.
GLINT_HD uint32_t filling_material(const SceneView& scene, const Nesting& nesting) {
    uint32_t best = kNone;
    for (const uint32_t entry : nesting.entered) {
        if (entry >= Nesting::kSubsurface) continue;
        if (best == kNone || outranks(scene.materials[entry], scene.materials[best])) best = entry;
    }
    return best;
}

/// A surface is not there for light if the same material fills both its sides: one that outranks it, or a solid that
/// overlaps it and was entered later.
GLINT_HD bool is_overridden(const SceneView& scene, const Nesting& nesting, uint32_t material, bool front) {
    const MaterialData& own = scene.materials[material];
    const uint32_t filling = filling_material(scene, nesting);
    if (filling == kNone || filling == material || !own.has(kMaterialEncloses)) return false;
    if (outranks(scene.materials[filling], own)) return true;
    bool within = false;
    for (const uint32_t entry : nesting.entered) within = within || entry == material;
    return !front && within && own.has(kMaterialNests) && scene.materials[filling].has(kMaterialNests);
}

GLINT_HD float interior_index(const MaterialData& material) {
    return max(material.input(Param::SpecularIor).value.x, 0.01F);
}

/// The index of refraction that a surface of `material` borders on.
GLINT_HD float surrounding_index(const SceneView& scene, const Nesting& nesting, uint32_t material, bool front) {
    const MaterialData& own = scene.materials[material];
    // Its index is already the ratio of the two sides'.
    if (own.model == MaterialModel::Dielectric && own.priority == 0) return 1;
    if (own.hollow) return 1;
    const uint32_t around = filling_material(scene, front ? nesting : without(nesting, material));
    return around != kNone && scene.materials[around].has(kMaterialNests) ? interior_index(scene.materials[around]) : 1;
}

/// Notes that the path went into or out of `entry`, a material's index or kSubsurface, at the point `at`.
GLINT_HD_CALL void cross_into(const SceneView& scene, MediumStack& stack, uint32_t entry, bool entering,
                              TextureCoordinates at) {
    // A hollow lies before its surface.
    if (entry != Nesting::kSubsurface && scene.materials[entry].hollow) entering = !entering;
    const uint32_t before = stack.nesting.walking() ? kNone : filling_material(scene, stack.nesting);
    stack.nesting = entering ? with(stack.nesting, entry) : without(stack.nesting, entry);
    const uint32_t after = filling_material(scene, stack.nesting);
    // A walk goes on until it leaves its own surface.
    if (stack.nesting.walking()) return;
    if (after == kNone || scene.materials[after].hollow) {
        stack.current = {};
    } else if (after != before) {
        stack.current = transmission_medium({scene, scene.materials[after], at});
    }
}

GLINT_HD bool in_medium(const SceneView& scene, const Ray& ray) {
    return carries_media(ray) || (scene.features & kSceneFog);
}

/// The part of a ray, up to `length`, that lies in a medium.
struct MediumSegment {
    MediumData medium;
    float start, length;
};

GLINT_HD MediumSegment medium_segment(const SceneView& scene, const MediumStack& stack, const Ray& ray, float length) {
    if (!stack.nesting.empty()) return {stack.current, 0, length};
    const Fog& fog = scene.fog;
    const float nearest = dot(fog.center - ray.origin, ray.direction);
    const float half_chord = safe_sqrt(sqr(fog.radius) - length_squared(ray.at(nearest) - fog.center));
    const float start = max(nearest - half_chord, 0.0F);
    return {fog.medium, start, max(min(nearest + half_chord, length) - start, 0.0F)};
}

}  // namespace glint
