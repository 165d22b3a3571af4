#include "compile/lights/studio.h"

namespace glint {
namespace {

float smoothstep(float low, float high, float x) {
    const float t = saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

/// 1 inside a round softbox, fading to 0 at its edge.
float softbox(Vec3 direction, Vec3 towards, float radius_degrees) {
    const float radius = radians(radius_degrees);
    return smoothstep(std::cos(radius), std::cos(0.7F * radius), dot(direction, normalize(towards)));
}

}  // namespace

Vec3 studio_radiance(Vec3 direction) {
    const Vec3 room = mix(Vec3{0.16F, 0.16F, 0.165F}, Vec3{0.34F, 0.35F, 0.37F}, smoothstep(-0.6F, 0.5F, direction.y));
    return room + Vec3{9.5F, 9, 8.3F} * softbox(direction, {-0.45F, 0.8F, 0.6F}, 19) +
           Vec3{1.1F, 1.2F, 1.35F} * softbox(direction, {1, 0.35F, 0.1F}, 30) +
           splat(4) * softbox(direction, {-0.35F, 0.75F, -0.8F}, 15);
}

}  // namespace glint
