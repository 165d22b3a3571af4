// Scenes in which there is something to learn.
#pragma once

#include "path/staging.h"

namespace glint::test {

/// A closed room under a sun that cannot reach it. Its one lamp shines up at the ceiling from close by, so nearly all
/// light comes from a small patch that light samples cannot find.
inline Scene uplit_room() {
    Scene scene;
    add(scene, cube(), matte(splat(0.6F))).inside_out = true;
    Material glow = lamp(splat(400));
    glow.emits_on_back = false;
    add(scene, square(), glow, look_at({0.4F, 0.9F, -0.3F}, {0.4F, 0, -0.3F}, {0, 0, 1}) * scaling(splat(0.04F)));
    scene.lights.push_back({.kind = LightKind::Sun, .direction = {0.3F, -1, 0.2F}, .intensity = 50});
    scene.cameras.push_back({.to_world = look_at({0, 0, 0.95F}, {0, -0.6F, -1}, {0, 1, 0}), .fov_degrees = 60});
    scene.settings.filter = PixelFilter::Box;
    return scene;
}

/// Adds a ball of each kind of material, one of them murky inside.
inline Scene furnished(Scene scene) {
    const auto ball = [&](const Material& material, float x, float z) {
        add(scene, Shape::Sphere, material, placed({x, -0.7F, z}, splat(0.28F)));
    };
    Material plastic, metal, murky = glass(1.2F);
    plastic.model = MaterialModel::Plastic;
    metal.model = MaterialModel::Conductor;
    murky.interior = Medium{splat(0.3F), splat(4), 0.4F};
    ball(plastic.set(Param::SpecularRoughness, 0), -0.65F, -0.6F);
    ball(metal.set(Param::SpecularRoughness, 0.4F), 0, -0.6F);
    ball(Material().set(Param::CoatWeight, 1), 0.65F, -0.6F);
    ball(murky, -0.35F, 0);
    ball(lamp(splat(0.1F), splat(0.5F)), 0.35F, 0);
    return scene;
}

}  // namespace glint::test
