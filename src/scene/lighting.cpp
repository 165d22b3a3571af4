#include "scene/lighting.h"

#include <algorithm>

namespace glint {
namespace {

bool emits_within(const Scene& scene, uint32_t index, int depth) {
    if (index >= scene.materials.size() || depth < 0) return false;
    const Material& material = scene.materials[index];
    const auto part_emits = [&](uint32_t part) { return emits_within(scene, part, depth - 1); };
    return material.emits() || part_emits(material.back) || std::ranges::any_of(material.blend, part_emits);
}

}  // namespace

bool gives_light(const Scene& scene, uint32_t material) {
    constexpr int kDeepestBlend = 16;
    return emits_within(scene, material, kDeepestBlend);
}

bool has_lamp(const Scene& scene) {
    const auto glows = [&](const Object& object) { return object.visible && gives_light(scene, object.material); };
    return std::ranges::any_of(scene.lights, &Light::visible) || std::ranges::any_of(scene.objects, glows);
}

bool is_all_unlit(const Scene& scene) {
    const auto lit = [&](const Object& object) { return object.visible && !scene.materials[object.material].unlit; };
    return std::ranges::any_of(scene.objects, &Object::visible) && std::ranges::none_of(scene.objects, lit);
}

}  // namespace glint
