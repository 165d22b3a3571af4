// Adding to a sample's record.
#pragma once

#include "kernels/materials/inputs.h"
#include "kernels/path/frame_params.h"
#include "kernels/path/state.h"

namespace glint {

GLINT_HD LightTarget target_after(uint32_t bounces) {
    return LightTarget(min(bounces, uint32_t(LightTarget::Indirect)));
}

GLINT_HD void record_light(const FrameParams& frame, SampleRecord record, LightTarget target, Vec3 radiance) {
    if (frame.clamp > 0 && target == LightTarget::Indirect && max_component(radiance) > frame.clamp) {
        radiance *= frame.clamp / max_component(radiance);
    }
    if (target != LightTarget::Catcher) record.color->radiance += radiance;
    if (!record.features) return;
    if (target == LightTarget::Emission) record.features->emission += radiance;
    if (target == LightTarget::Direct) record.features->direct += radiance;
    if (target == LightTarget::Catcher) record.features->catcher_lit += luminance(radiance);
}

GLINT_HD void record_sampled_light(const FrameParams& frame, SampleRecord record, LightTarget target, Vec3 radiance) {
    record_light(frame, record, target, radiance);
    if (record.trail) record.trail->add_direct(average(radiance));
}

/// The colour of a surface without its lighting, as denoisers want it: glass and bare emitters count as white.
GLINT_HD Vec3 guide_albedo(const MaterialInputs& inputs) {
    if (inputs.material.model == MaterialModel::Conductor) {
        Vec3 eta = inputs.color(Param::ConductorEta);
        Vec3 k2 = inputs.color(Param::ConductorK) * inputs.color(Param::ConductorK);
        Vec3 below = eta - splat(1);
        Vec3 above = eta + splat(1);
        return saturate((below * below + k2) / (above * above + k2) * inputs.color(Param::SpecularColor));
    }
    if (inputs.material.model == MaterialModel::Plastic) return inputs.base_color();
    if (inputs.material.model != MaterialModel::Layered) return splat(1);
    Vec3 base = inputs.base_color() * inputs.fraction(Param::BaseWeight);
    Vec3 opaque = mix(base, inputs.color(Param::SubsurfaceColor), inputs.fraction(Param::SubsurfaceWeight));
    Vec3 dielectric = mix(opaque, inputs.color(Param::TransmissionColor), inputs.fraction(Param::TransmissionWeight));
    return saturate(mix(dielectric, base, inputs.fraction(Param::BaseMetalness)));
}

/// Notes the first surface that the camera sees. UV (0, 0) is an image's bottom left here, as compositors expect.
GLINT_HD_CALL void record_first_surface(const SceneView& scene, const CameraData& camera, uint32_t material, Hit hit,
                                        Vec3 position, Vec3 normal, Vec3 direction, SampleFeatures& features) {
    TextureCoordinates at = texture_coordinates(scene.geometry, hit);
    features.albedo = guide_albedo({scene, scene.materials[material], at});
    features.normal = normal;
    features.position = position;
    features.uv = {at.uv0.x, 1 - at.uv0.y};
    features.depth = dot(camera.to_world.origin - position, camera.to_world.z);
    features.distance = features.depth / -dot(direction, camera.to_world.z);
    features.object = hit.object;
    features.matte_id = scene.geometry.matte_ids[hit.object];
    features.material = scene.geometry.objects[hit.object].material;
}

}  // namespace glint
