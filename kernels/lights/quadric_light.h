// Spheres and disks. Both are sampled in object space, where they are round, and densities are carried to the world.
#pragma once

#include "kernels/lights/disk_cone.h"
#include "kernels/lights/triangle_light.h"

namespace glint {

/// 1 - cos of the cone that the unit sphere fills from `eye`; 0 from inside or just above it.
GLINT_HD float sphere_versine(Shape shape, Vec3 eye) {
    const float sin2 = 1 / length_squared(eye);
    return shape == Shape::Sphere && sin2 < 0.9999F ? sin2 / (1 + sqrtf(1 - sin2)) : 0;
}

/// Takes the density of a direction from an object's space to the world.
GLINT_HD float pdf_in_world(const ObjectData& object, float local_pdf, Vec3 local_direction) {
    // The cube of the stretch along the ray, over that of volumes. Either alone would overflow for a star.
    const Affine& m = object.to_world;
    const float shrink = length(local_direction) / length(m.vector(local_direction));
    return local_pdf / fabsf(Affine{m.x * shrink, m.y * shrink, m.z * shrink}.determinant());
}

/// The density of `sample_quadric` at a point of the surface.
GLINT_HD_LARGE float quadric_pdf(const ObjectData& object, Vec3 from, Vec2 uv) {
    Vec3 point = quadric_point(object.shape, uv);
    Vec3 eye = object.to_object.point(from);
    const float versine = sphere_versine(object.shape, eye);
    Vec3 normal = object.shape == Shape::Sphere ? point : Vec3{0, 0, 1};
    const float pdf_area = object.shape == Shape::Sphere ? kUniformSpherePdf : kInvPi;
    const float local = versine > 0 ? cap_pdf(versine) : area_to_solid_angle(pdf_area, eye, point, normal);
    return pdf_in_world(object, local, point - eye);
}

/// The point of the unit sphere seen along a uniform direction of its cone.
GLINT_HD Vec3 sample_visible_cap(Vec3 eye, float versine, Vec2 u) {
    const float distance = length(eye);
    Vec3 direction = sample_cap(u, versine);
    Vec2 miss = Vec2{direction.x, direction.y} * distance;
    const float depth = safe_sqrt(1 - dot(miss, miss));
    Vec2 across = miss * direction.z - Vec2{direction.x, direction.y} * depth;
    return frame_around(eye / distance)
        .to_world({across.x, across.y, dot(miss, miss) / distance + direction.z * depth});
}

GLINT_HD_LARGE EmitterPoint sample_quadric(const ObjectData& object, Vec3 from, Vec2 u) {
    Vec3 eye = object.to_object.point(from);
    const float versine = sphere_versine(object.shape, eye);
    Vec2 uv = object.shape == Shape::Disk
                  ? sample_disk(u)
                  : to_octahedral(versine > 0 ? sample_visible_cap(eye, versine, u) : sample_sphere(u));
    Surface surface = in_world(quadric_surface(object.shape, uv), object);
    return {surface.position, surface.normal, surface.error, uv, quadric_pdf(object, from, uv)};
}

/// If so, the two functions below take the place of those above.
GLINT_HD bool is_near_disk(const ObjectData& object, Vec3 from) {
    return DiskCone::suits(object.to_object.point(from) * (object.shape == Shape::Disk ? 1.0F : 0.0F));
}

GLINT_HD_LARGE float near_disk_pdf(const ObjectData& disk, Vec3 from, Vec2 uv) {
    Vec3 eye = disk.to_object.point(from);
    return pdf_in_world(disk, DiskCone(eye).pdf_solid_angle(uv), quadric_point(Shape::Disk, uv) - eye);
}

GLINT_HD_LARGE EmitterPoint sample_near_disk(const ObjectData& disk, Vec3 from, Vec2 u) {
    Vec2 uv = DiskCone(disk.to_object.point(from)).sample(u);
    Surface surface = in_world(quadric_surface(Shape::Disk, uv), disk);
    return {surface.position, surface.normal, surface.error, uv, near_disk_pdf(disk, from, uv)};
}

}  // namespace glint
