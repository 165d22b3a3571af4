// OpenCV's models of a lens (calib3d, "Camera Calibration and 3D Reconstruction" and "Fisheye camera model"). Both
// move a point of the ideal image plane, on which y points down.
#pragma once

#include "kernels/math/vector.h"

namespace glint {

struct Distortion {
    Vec4 radial;      ///< The factors of r^2 to r^8 in the numerator.
    Vec3 divisor;     ///< Those of r^2 to r^6 in the denominator.
    Vec2 tangential;  ///< p1 and p2.
    Vec4 prism;       ///< s1 to s4.
    Vec3 sensor[3];   ///< The rows of a homography that comes last: the sensor's tilt and skew.
    float widest;     ///< The ideal radius beyond which the lens shows nothing, as where its polynomial turns back.

    bool operator==(const Distortion&) const = default;
};

/// A number with its derivatives by the ideal point's two coordinates.
struct Jet {
    float value, dx, dy;

    GLINT_HD Jet operator+(Jet b) const { return {value + b.value, dx + b.dx, dy + b.dy}; }
    GLINT_HD Jet operator+(float b) const { return {value + b, dx, dy}; }
    GLINT_HD Jet operator*(float b) const { return {value * b, dx * b, dy * b}; }
    GLINT_HD Jet operator*(Jet b) const {
        return {value * b.value, dx * b.value + value * b.dx, dy * b.value + value * b.dy};
    }
    GLINT_HD Jet operator/(Jet b) const {
        const float ratio = value / b.value;
        return {ratio, (dx - ratio * b.dx) / b.value, (dy - ratio * b.dy) / b.value};
    }
};

struct Distorted {
    Jet x, y;

    GLINT_HD Vec2 point() const { return {x.value, y.value}; }
    /// By how much an area grows.
    GLINT_HD float stretch() const { return x.dx * y.dy - x.dy * y.dx; }
};

GLINT_HD Distorted distort(const Distortion& lens, Vec2 ideal) {
    const Jet x{ideal.x, 1, 0}, y{ideal.y, 0, 1}, r2 = x * x + y * y, xy = x * y * 2;
    const Vec4 k = lens.radial, s = lens.prism;
    const Vec3 d = lens.divisor;
    const Vec2 p = lens.tangential;
    const Jet scale = ((((r2 * k.w + k.z) * r2 + k.y) * r2 + k.x) * r2 + 1) / (((r2 * d.z + d.y) * r2 + d.x) * r2 + 1);
    const Jet u = x * scale + xy * p.x + (r2 + x * x * 2) * p.y + (r2 * s.y + s.x) * r2;
    const Jet v = y * scale + xy * p.y + (r2 + y * y * 2) * p.x + (r2 * s.w + s.z) * r2;
    const auto times = [&](Vec3 row) { return u * row.x + v * row.y + row.z; };
    const Jet w = times(lens.sensor[2]);
    return {times(lens.sensor[0]) / w, times(lens.sensor[1]) / w};
}

struct Undistorted {
    Vec2 ideal;
    bool exists;
};

/// Newton's method from the centre. A step is halved until it comes nearer, so none crosses a fold.
GLINT_HD Undistorted undistort(const Distortion& lens, Vec2 target) {
    constexpr int kMostSteps = 48;
    constexpr float kExact = 1.5e-7F, kNearEnough = 1e-5F;
    const float size = dot(target, target) + 1e-8F;
    Vec2 ideal{0, 0}, step = target;
    float error = dot(target, target);
    GLINT_NO_UNROLL
    for (int i = 0; i < kMostSteps && error > sqr(kExact) * size; ++i) {
        const Vec2 trial = ideal + step;
        const Distorted at = distort(lens, trial);
        const Vec2 miss = target - at.point();
        if (dot(trial, trial) <= sqr(lens.widest) && at.stretch() > 0 && dot(miss, miss) < error) {
            ideal = trial;
            error = dot(miss, miss);
            step = Vec2{at.y.dy * miss.x - at.x.dy * miss.y, at.x.dx * miss.y - at.y.dx * miss.x} * (1 / at.stretch());
        } else if (dot(step, step) < sqr(kExact) * dot(ideal, ideal)) {
            break;
        } else {
            step = step * 0.5F;
        }
    }
    return {ideal, error <= sqr(kNearEnough) * size};
}

}  // namespace glint
