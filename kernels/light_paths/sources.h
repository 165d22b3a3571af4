// How densely light paths set out from each point of a light and in each direction, and the Tail that this gives.
#pragma once

#include "kernels/light_paths/aim.h"
#include "kernels/light_paths/scores.h"
#include "kernels/lights/emitters.h"
#include "kernels/lights/sky.h"

namespace glint {

GLINT_HD float total_intensity(const LightNode& node) {
    return (node.intensity[0] + node.intensity[1]) + (node.intensity[2] + node.intensity[3]);
}

/// From the node that `child` names down to a leaf, by intensity alone.
GLINT_HD uint32_t descend_by_intensity(const LightNode* nodes, uint32_t child, float u) {
    EmitterChoice choice{child, 1, u};
    while (!choice.finished()) {
        const LightNode& node = nodes[choice.child];
        choice =
            choose_child(node, {{node.intensity[0], node.intensity[1], node.intensity[2], node.intensity[3]}}, choice);
    }
    return choice.emitter();
}

/// As `climb_to_root`, for `descend_by_intensity`.
GLINT_HD float climb_by_intensity(const LightNode* nodes, uint32_t& slot) {
    float probability = 1;
    for (; nodes[slot / 4].parent_slot != kNone; slot = nodes[slot / 4].parent_slot)
        probability *= quotient(nodes[slot / 4].intensity[slot % 4], total_intensity(nodes[slot / 4]));
    return probability;
}

struct LampDensity {
    uint32_t group;
    float pdf_area;  ///< Within the group. For a point or spot it is a probability.
};

GLINT_HD LampDensity lamp_density(const SceneView& scene, const LightPoint& point) {
    const LightView& lights = scene.lights;
    Emitter emitter = lights.emitters[point.emitter];
    uint32_t group = emitter.tree_slot;
    if (group == kNone) return {};
    float probability = climb_by_intensity(lights.nodes.data, group);
    if (emitter.kind >= EmitterKind::Point) return {group, probability};
    if (emitter.kind == EmitterKind::Instance) {
        uint32_t slot = lights.triangle_slots[lights.meshes[emitter.primitive].first_slot + point.primitive];
        if (slot == kNone) return {};
        probability *= climb_by_intensity(lights.mesh_nodes.data, slot);
        const LightNode& root = lights.mesh_nodes[slot / 4];
        probability *= quotient(root.intensity[slot % 4], total_intensity(root));
        emitter = triangle_emitter(scene.geometry, emitter, point.primitive);
    }
    if (emitter.kind == EmitterKind::Triangle) {
        const float area = 0.5F * fabsf(dot(cross(emitter.b - emitter.a, emitter.c - emitter.a), point.normal));
        return {group, probability * emission_map_density(lights, emitter, point.uv) / area};
    }
    const ObjectData& object = scene.geometry.objects[emitter.object];
    const bool sphere = object.shape == Shape::Sphere;
    const Frame local = frame_around(sphere ? quadric_point(object.shape, point.uv) : Vec3{0, 0, 1});
    const float stretch =
        fabsf(dot(cross(object.to_world.vector(local.x), object.to_world.vector(local.y)), point.normal));
    return {group, probability * (sphere ? kUniformSpherePdf : kInvPi) / stretch};
}

/// Of the cone that a point or spot lights.
GLINT_HD float spot_versine(const Emitter& emitter) {
    if (emitter.kind == EmitterKind::Point) return 2;
    return max(emitter.kind == EmitterKind::Spot ? 1 - emitter.c.y : 2 * sqr(unit_circle(emitter.c.y / (4 * kPi)).y),
               1e-7F);
}

/// `direction` leaves the lamp, and is one in which it shines.
GLINT_HD float unaimed_pdf(const Emitter& emitter, Vec3 normal, Vec3 direction) {
    if (emitter.kind >= EmitterKind::Point) return cap_pdf(spot_versine(emitter));
    return fabsf(dot(normal, direction)) * (emitter.two_sided ? kInvPi / 2 : kInvPi);
}

/// How densely paths set out along one line.
struct SourceDensity {
    uint32_t group;
    /// Per area of a lamp, or per solid angle of a distant light. With `singular` it is a probability.
    float pdf_point;
    float pdf_onward;   ///< Per solid angle from a lamp, or per area across distant light. Times the group's odds.
    float cosine;       ///< At the light.
    uint32_t singular;  ///< No ray can hit the light.

    /// At distance 1 from a lamp.
    GLINT_HD Tail tail() const {
        // A light sample chooses a point about as a light path does, but among all groups.
        constexpr float kSampledShare = 0.5F;
        if (!(pdf_point > 0 && pdf_onward > 0)) return {.camera = kInfinity, .direct = true};
        return {.camera = singular ? 0 : cosine / pdf_point / pdf_onward,
                .sampled = kSampledShare / pdf_onward,
                .direct = true};
    }
};

GLINT_HD SourceDensity density_from_lamp(const SceneView& scene, const Aim* aims, const LightPoint& point,
                                         Vec3 direction) {
    const Emitter& emitter = scene.lights.emitters[point.emitter];
    const LampDensity lamp = lamp_density(scene, point);
    const Aim& aim = aims[lamp.group];
    const float aimed = aim.unaimed < 1 ? aim.pdf_solid_angle(point.position, direction) : 0;
    const bool punctual = emitter.kind >= EmitterKind::Point;
    return {lamp.group, lamp.pdf_area, aim.odds * (aimed + aim.unaimed * unaimed_pdf(emitter, point.normal, direction)),
            punctual ? 1 : fabsf(dot(point.normal, direction)),
            punctual || is_on_open_shell(scene, emitter.object, point.primitive)};
}

/// Of the suns that have a size.
GLINT_HD float suns_pdf(const LightView& lights, Vec3 towards) {
    float pdf = 0;
    for (size_t i = 0; i < lights.suns.size; ++i) {
        const Sun& sun = lights.suns[i];
        // The margin keeps a sun's own samples inside it.
        if (length_squared(towards - sun.towards) < 2.02F * sun.versine) pdf += sun.probability * cap_pdf(sun.versine);
    }
    return pdf;
}

/// For a sun without a size, `pdf_point` is left at 1.
GLINT_HD SourceDensity density_from_afar(const LightView& lights, const Aim* aims, uint32_t group, bool singular,
                                         Vec3 through, Vec3 towards) {
    const float pdf = singular                    ? 1
                      : group == LightOdds::kSuns ? suns_pdf(lights, towards)
                                                  : eval_sky(OnePath{}, lights.sky, {}, towards).pdf_solid_angle;
    return {group, pdf, aims[group].odds * aims[group].pdf_area(through, towards), 1, singular};
}

}  // namespace glint
