#pragma once

#include "kernels/materials/inputs.h"

namespace glint {

/// The opacity of an object's material, which holds for both sides. For a blend, the lesser of its own and its part's.
GLINT_HD float opacity_at(const SceneView& scene, uint32_t material, const TextureCoordinates& at, uint32_t seed) {
    const uint32_t chosen = choose_material(scene, material, true, at, seed);
    const float own = MaterialInputs{scene, scene.materials[material], at}.opacity();
    return chosen == material ? own : min(own, MaterialInputs{scene, scene.materials[chosen], at}.opacity());
}

/// A blend's two parts count by their weights. Going deeper would make traversal spill registers.
GLINT_HD bool is_half_opaque(const MaterialInputs& inputs) {
    if (inputs.opacity() < 0.5F) return false;
    if (inputs.material.model != MaterialModel::Blend) return true;
    const auto part = [&](uint32_t index) {
        return MaterialInputs{inputs.scene, inputs.scene.materials[index], inputs.at}.opacity();
    };
    const float weight = inputs.fraction(Param::BlendWeight);
    const float first = (1 - weight) * part(inputs.material.blend[0]);
    return first + weight * part(inputs.material.blend[1]) >= 0.5F;
}

/// Whether the ray with this seed stops at a candidate hit on an object with kObjectCutout.
/// The answer does not depend on the order in which candidates are found.
GLINT_HD_CALL bool is_solid_at(const SceneView& scene, uint32_t object, uint32_t primitive, Vec2 uv, uint32_t seed) {
    if (!(seed & kRaySeesOpenShells) && is_on_open_shell(scene, object, primitive)) return false;
    const ObjectData& data = scene.geometry.objects[object];
    if (!(data.flags & kObjectHoles)) return true;
    Hit hit{0, uv, primitive, object};
    TextureCoordinates at{};
    if (scene.materials[data.material].has(kMaterialTextured)) at = texture_coordinates(scene.geometry, hit);
    if (scene.features & kSceneGroundTruth) return is_half_opaque({scene, scene.materials[data.material], at});
    const uint32_t choice = hit_seed(scene, seed, hit);
    // A ray can meet one sphere twice, and must decide afresh each time.
    const uint32_t face = data.shape == Shape::Sphere ? float_bits(uv.x) >> 18 : 0;
    return unit_float(hash(choice + face)) < opacity_at(scene, data.material, at, choice);
}

}  // namespace glint
