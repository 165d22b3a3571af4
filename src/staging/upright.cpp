#include "staging/upright.h"

#include "import/scene_file/origin.h"
#include "staging/adjusted_animation.h"

namespace glint {
namespace {

constexpr Affine kUpright{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, kBack{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}};

void turn(Scene& scene, const Affine& by) {
    for (Object& object : scene.objects) object.to_world = by * object.to_world;
    for (Camera& camera : scene.cameras) camera.to_world = by * camera.to_world;
    for (Light& light : scene.lights) {
        light.position = by.vector(light.position);
        light.direction = by.vector(light.direction);
    }
    scene.anchor = to_double(by).vector(scene.anchor);
}

/// So that a saved scene places its models upright, and does not list every part as moved.
std::shared_ptr<const SceneOrigin> turned(SceneOrigin origin) {
    origin.stood_upright = true;
    return std::make_shared<const SceneOrigin>(std::move(origin));
}

}  // namespace

void stand_upright(Scene& scene) {
    turn(scene, kUpright);
    if (Sky& sky = scene.sky; sky.orientation != Affine{}) {
        const float degrees = std::exchange(sky.rotation_degrees, 0.0F);
        sky.orientation = kUpright * rotation({0, 1, 0}, radians(degrees)) * sky.orientation;
    }
    if (scene.origin) scene.origin = turned(*scene.origin);
    AdjustedAnimation::wrap(scene, [](const Animation& animation, Scene& posed, float seconds) {
        turn(posed, kBack);
        animation.pose(posed, seconds);
        turn(posed, kUpright);
    });
}

bool seems_z_up(const Scene& scene) {
    const Bounds box = scene_bounds(scene);
    if (box.empty() || scene.anchor != Vec3d{}) return false;
    const Vec3 size = box.extent();
    const bool stands_on_z = size.z > 0.05F * max_component(size) && fabsf(box.low.z) < 0.03F * size.z;
    return stands_on_z && min(-box.low.y, box.high.y) > 0.1F * size.y;
}

}  // namespace glint
