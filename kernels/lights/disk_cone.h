// The directions to the unit disk, which fill an elliptic cone (Guillén et al. 2017, "Area-preserving parameterizations
// for spherical ellipses"). Drawing them exactly evenly takes elliptic integrals. Here an ellipse's azimuths stand in
// for the cone's, which is nearly even, and the density is exact.
#pragma once

#include "kernels/math/frame.h"
#include "kernels/sampling/warp.h"

namespace glint {

class DiskCone {
public:
    /// From further away, sampling by area is as good. Edge-on, floats are too coarse.
    static GLINT_HD bool suits(Vec3 eye) { return min(16 - length_squared(eye), fabsf(eye.z) - 0.01F) > 0; }

    GLINT_HD explicit DiskCone(Vec3 eye) : eye_(eye) {
        Vec3 outwards = unit({eye.x + copysignf(1e-9F, eye.x), eye.y, 0});
        Vec3 to_near = outwards - eye, to_far = -outwards - eye;
        const float near = root(length_squared(to_near)), far = root(length_squared(to_far));
        // The cone's axis halves the angle between the nearest and the furthest point of the rim.
        Vec3 to_middle = outwards * quotient(far - near, far + near) - eye;
        Vec3 a = quotient(to_near, near), b = quotient(to_far, far);
        cotangent2_ = {quotient(length_squared(to_middle) * sqr(far + near), 4 * far * near),
                       quotient(length_squared(a + b), length_squared(a - b))};
        stretch_ = {root(versine(cotangent2_.x)), root(versine(cotangent2_.y))};
        Vec3 axis = unit(to_middle), sideways{-outwards.y, outwards.x, 0};
        frame_ = {sideways, cross(axis, sideways), axis};
    }

    /// A point of the disk.
    GLINT_HD Vec2 sample(Vec2 u) const {
        Vec2 p = sample_disk(u);
        Vec2 towards = azimuth({p.x * stretch_.x, p.y * stretch_.y});
        const float drop = dot(p, p) * versine_towards(towards);
        Vec2 across = towards * safe_root(drop * (2 - drop));
        Vec3 direction = frame_.to_world({across.x, across.y, 1 - drop});
        Vec2 point = Vec2{eye_.x, eye_.y} - Vec2{direction.x, direction.y} * quotient(eye_.z, direction.z);
        return point * inverse_root(max(dot(point, point), 1.0F));
    }

    GLINT_HD float pdf_solid_angle(Vec2 point) const {
        Vec3 local = frame_.to_local(Vec3{point.x, point.y, 0} - eye_);
        Vec2 towards = azimuth({local.x, local.y});
        return cap_pdf(versine_towards(towards)) *
               quotient(stretch_.x * stretch_.y, sqr(stretch_.y * towards.x) + sqr(stretch_.x * towards.y));
    }

private:
    /// 1 - cos of an angle, from the square of its cotangent.
    static GLINT_HD float versine(float cotangent2) {
        return reciprocal(1 + cotangent2 + root(cotangent2 * (1 + cotangent2)));
    }

    static GLINT_HD Vec2 azimuth(Vec2 v) {
        v.x += copysignf(1e-12F, v.x);
        return v * inverse_root(dot(v, v));
    }

    GLINT_HD float versine_towards(Vec2 towards) const {
        return versine(cotangent2_.x * sqr(towards.x) + cotangent2_.y * sqr(towards.y));
    }

    Vec3 eye_;
    Frame frame_;
    Vec2 cotangent2_;  ///< Of the cone's two half angles.
    Vec2 stretch_;
};

}  // namespace glint
