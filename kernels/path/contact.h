// Surfaces that touch. A ray that goes through one starts again beyond it, and so beyond anything that lies within
// rounding of it, whichever of the two the tracer happened to report. So before a surface is crossed, a short ray along
// its normal looks for another, and the two become one.
#pragma once

#include "kernels/geometry/tracer.h"
#include "kernels/materials/shading_points.h"

namespace glint {

/// A second surface that is crossed together with the one that is shaded.
struct Joint {
    enum Kind : uint32_t {
        kNothing,
        kEnters,
        kLeaves,
        kBehind,  ///< The shaded surface lies against an opaque one that the ray has just left, so it is not there.
    };

    Kind kind;
    uint32_t material;
};

struct Contact {
    uint32_t found;
    Hit hit;
    Surface surface;  ///< Its error clears both.
    Joint joint;
};

inline constexpr float kLeastContactCosine = 0.9F;

/// The gap between two surfaces along the second's normal, or infinity if they are not in contact.
GLINT_HD float contact_gap(const Surface& one, const Surface& other) {
    const float gap = fabsf(dot(other.position - one.position, other.normal));
    return fabsf(dot(one.normal, other.normal)) > kLeastContactCosine && gap <= 2 * (one.error + other.error)
               ? gap
               : kInfinity;
}

/// A Filter for surfaces that touch a given one.
struct ContactFilter {
    const SceneView& scene;
    Hit hit;
    Surface surface;

    GLINT_HD bool operator()(uint32_t object, uint32_t primitive, Vec2 uv, const Ray& ray) const {
        return (object != hit.object || primitive != hit.primitive) && touches({0, uv, primitive, object}, ray);
    }

private:
    GLINT_HD_CALL bool touches(Hit candidate, const Ray& ray) const {
        Surface other = surface_at(scene.geometry, candidate);
        if (contact_gap(surface, other) == kInfinity) return false;
        // Within one mesh only two solids face each other. Anything else is a neighbour, or a face stored twice.
        const bool solid = scene.materials[scene.geometry.objects[hit.object].material].has(kMaterialSolid);
        if (candidate.object == hit.object && !(solid && dot(other.normal, surface.normal) < 0)) return false;
        return CutoutFilter{scene}(candidate.object, candidate.primitive, candidate.uv, ray);
    }
};

/// One of two surfaces in contact.
struct ContactSide {
    Hit hit;
    Surface surface;
    uint32_t material;
    bool front;

    enum Rank : uint32_t { kBoundary, kSheet, kSolidLeft, kSolidEntered, kSubsurface, kOpaque };
    Rank rank;  ///< The higher is shaded.
    bool has_inside;
};

GLINT_HD_CALL ContactSide contact_side(const SceneView& scene, const Ray& ray, Hit hit, Surface surface) {
    const bool front = dot(surface.normal, ray.direction) <= 0;
    uint32_t index = scene.geometry.objects[hit.object].material;
    if (scene.materials[index].has(kMaterialChooses))
        index = choose_material(scene, index, front, texture_coordinates(scene.geometry, hit),
                                hit_seed(scene, ray.seed, hit));
    const MaterialData& material = scene.materials[index];
    const bool has_inside =
        material.has(kMaterialEncloses) || material.has(kMaterialSolid) || material.has(kMaterialSubsurface);
    const ContactSide::Rank rank = material.has(kMaterialSubsurface)           ? ContactSide::kSubsurface
                                   : !material.has(kMaterialTransmits)         ? ContactSide::kOpaque
                                   : material.model == MaterialModel::Boundary ? ContactSide::kBoundary
                                   : !has_inside                               ? ContactSide::kSheet
                                   : front                                     ? ContactSide::kSolidEntered
                                                                               : ContactSide::kSolidLeft;
    return {hit, surface, index, front, rank, has_inside};
}

/// Gives the same whichever of the two the ray met first.
GLINT_HD Contact join(const Ray& ray, const ContactSide& met, const ContactSide& other) {
    const bool earlier = other.hit.object != met.hit.object ? other.hit.object < met.hit.object
                                                            : other.hit.primitive < met.hit.primitive;
    bool swaps = other.rank != met.rank ? other.rank > met.rank : earlier;
    Joint joint{};
    const float height = dot(ray.origin - other.surface.position, other.surface.normal);
    if (other.rank == ContactSide::kOpaque && height * dot(ray.direction, other.surface.normal) > 0) {
        swaps = false;
        joint.kind = Joint::kBehind;
    } else if (const ContactSide& unshaded = swaps ? met : other;
               unshaded.has_inside && max(uint32_t(met.rank), uint32_t(other.rank)) != ContactSide::kOpaque) {
        joint = {unshaded.front ? Joint::kEnters : Joint::kLeaves, unshaded.material};
    }
    Contact contact{true, swaps ? other.hit : met.hit, swaps ? other.surface : met.surface, joint};
    contact.hit.t = met.hit.t;
    contact.surface.error = contact_gap(met.surface, other.surface) + met.surface.error + other.surface.error;
    return contact;
}

GLINT_HD bool may_touch(const ContactView& contacts, const Hit& hit) {
    const uint32_t first = contacts.first_marks[hit.object];
    return first == kNone || contacts.marks[first + hit.primitive] != 0;
}

/// How far the short ray goes on each side of the surface.
GLINT_HD float probe_reach(float scene_reach, float error, Vec3 position) {
    return scene_reach + 4 * error + 16 * kRoundoff * max_component(abs(position));
}

GLINT_HD_CALL Contact find_contact(const SceneView& scene, Ray ray, Hit hit, Surface surface) {
    const float reach = probe_reach(scene.contacts.reach, surface.error, surface.position);
    const Ray probe{surface.position + surface.normal * reach, 2 * reach, -surface.normal, ray.seed};
    LocalStack stack;
    TraversalCost cost;
    const Hit other = trace_ray<HitQuery::Closest>(scene, probe, stack, ContactFilter{scene, hit, surface}, cost);
    if (!other.found()) return {};
    return join(ray, contact_side(scene, ray, hit, surface),
                contact_side(scene, ray, other, surface_at(scene.geometry, other)));
}

}  // namespace glint
