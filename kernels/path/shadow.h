#pragma once

#include "kernels/path/crossing.h"
#include "kernels/path/record.h"

namespace glint {

GLINT_HD Vec3 segment_transmittance(const SceneView& scene, const MediumStack& stack, const Ray& ray, float length) {
    MediumSegment segment = medium_segment(scene, stack, ray, length);
    return transmittance(segment.medium, segment.length);
}

/// Completes a shadow ray that met no surface. Enough for scenes without kSceneBoundaries.
GLINT_HD void add_unoccluded_light(const SceneView& scene, const FrameParams& frame, const ShadowRay& shadow,
                                   const MediumStack& media, SampleRecord record) {
    Vec3 radiance = shadow.payload.radiance;
    if (in_medium(scene, shadow.ray))
        radiance *= segment_transmittance(scene, media_of(shadow.ray, media), shadow.ray, shadow.ray.t_max);
    record_sampled_light(frame, record, shadow.payload.target, radiance);
}

/// If the hit is on an invisible boundary that touches no other kind of surface, moves the ray and its stack past it.
GLINT_HD_CALL bool pass_boundary(const SceneView& scene, Hit hit, Ray& ray, MediumStack& stack) {
    Contact contact{false, hit, surface_at(scene.geometry, hit)};
    ContactSide side = contact_side(scene, ray, hit, contact.surface);
    if (side.rank != ContactSide::kBoundary) return false;
    const Contact found = may_touch(scene.contacts, hit) ? find_contact(scene, ray, hit, contact.surface) : Contact{};
    if (found.found) {
        contact = found;
        side = contact_side(scene, ray, contact.hit, contact.surface);
        if (side.rank != ContactSide::kBoundary) return false;
    }
    const Encounter met = encounter_with(scene, side.material, 0, side.front);
    stack = media_beyond(scene, stack, met, contact.joint, texture_coordinates(scene.geometry, contact.hit), false);
    Vec3 origin = contact.surface.position - contact.surface.normal * (met.side() * contact.surface.error);
    const uint32_t seed = ray_seed(hash(ray.seed, 2), false);
    if (ray.t_max == kInfinity) {
        ray = {origin, kInfinity, ray.direction, seed};
    } else {
        // Aiming at the old end again keeps the offset from carrying the ray into the light's own surface.
        Vec3 rest = ray.at(ray.t_max) - origin;
        const float slack = 4 * kRoundoff * max_component(abs(origin) + abs(rest));
        ray = {origin, dot(rest, ray.direction) > 0 ? max(length(rest) - slack, 0.0F) : 0,
               normalize_or(rest, ray.direction), seed};
    }
    return true;
}

/// Traces and completes a shadow ray. It must run before the path's next `bounce`, so that all devices add a sample's
/// terms in the same order. Without `Media`, the scene has none.
template <bool Media = true, class Tracer>
GLINT_HD void trace_shadow(const SceneView& scene, const FrameParams& frame, const ShadowRay& shadow,
                           const MediumStack& media, SampleRecord record, Tracer& tracer) {
    if (!Media || !(scene.features & kSceneBoundaries)) {
        if (tracer.occluded(shadow.ray)) return;
        return Media ? add_unoccluded_light(scene, frame, shadow, media, record)
                     : record_sampled_light(frame, record, shadow.payload.target, shadow.payload.radiance);
    }
    Ray ray = shadow.ray;
    MediumStack stack = media_of(ray, media);
    Vec3 radiance = shadow.payload.radiance;
    for (uint32_t crossed = 0; crossed < PathProgress::kMostEvents; ++crossed) {
        Hit hit = tracer.closest(ray);
        radiance *= segment_transmittance(scene, stack, ray, hit.found() ? hit.t : ray.t_max);
        if (!hit.found()) return record_sampled_light(frame, record, shadow.payload.target, radiance);
        if (!pass_boundary(scene, hit, ray, stack)) return;
    }
}

}  // namespace glint
