#include "edit/pose.h"

#include <fmt/core.h>

#include <numbers>

#include "base/text.h"
#include "import/scene_file/transforms.h"

namespace glint {
namespace {

constexpr double kDegrees = 180 / std::numbers::pi;

Vec3d unit_or(const Vec3d& v, const Vec3d& otherwise) {
    const double length = std::sqrt(v.dot(v));
    return length > 0 ? v * (1 / length) : otherwise;
}

Vec3d wound_near(Vec3d degrees, const Vec3d& like) {
    for (int axis = 0; axis < 3; ++axis) degrees[axis] = like[axis] + std::remainder(degrees[axis] - like[axis], 360);
    return degrees;
}

Vec3d euler_degrees(const Vec3d& x, const Vec3d& y, const Vec3d& z, const Vec3d& like) {
    const double cos_pitch = std::hypot(x.x, x.y), pitch = std::atan2(-x.z, cos_pitch) * kDegrees;
    if (cos_pitch < 1e-7) {  // Only the sum or difference of the other two counts.
        return wound_near({std::atan2(-z.y, y.y) * kDegrees + (pitch > 0 ? like.z : -like.z), pitch, like.z}, like);
    }
    const double roll = std::atan2(y.z, z.z) * kDegrees, yaw = std::atan2(x.y, x.x) * kDegrees;
    const Vec3d first = wound_near({roll, pitch, yaw}, like),
                second = wound_near({roll + 180, 180 - pitch, yaw + 180}, like);
    // A turn about Y alone should read as one, however far it goes.
    const auto distance = [&](const Vec3d& a) {
        return 2 * std::abs(a.x - like.x) + std::abs(a.y - like.y) + 2 * std::abs(a.z - like.z);
    };
    return distance(second) < distance(first) ? second : first;
}

double ratio(double a, double b) { return b != 0 ? a / b : 0; }

}  // namespace

Pose decompose(const AffineD& map, const Pose& like) {
    const auto sign = [](double value) { return value < 0 ? -1.0 : 1.0; };
    const Vec3d x = unit_or(map.x * sign(like.scale.x), unit_or(map.y.cross(map.z), {1, 0, 0}));
    const Vec3d any_across = unit_or(Vec3d{0, 0, 1}.cross(x), {0, 1, 0});
    const Vec3d y = unit_or((map.y - x * map.y.dot(x)) * sign(like.scale.y), unit_or(map.z.cross(x), any_across));
    const Vec3d z = x.cross(y);
    const Vec3d scale{map.x.dot(x), map.y.dot(y), map.z.dot(z)};
    const Vec3d shear{ratio(map.y.dot(x), scale.x), ratio(map.z.dot(x), scale.x), ratio(map.z.dot(y), scale.y)};
    return {map.origin, euler_degrees(x, y, z, like.degrees), scale, shear};
}

AffineD compose(const Pose& pose) {
    const AffineD shear{{1, 0, 0}, {pose.shear.x, 1, 0}, {pose.shear.y, pose.shear.z, 1}};
    AffineD map = scene_file::euler_rotation(pose.degrees).exact * precise_scaling(pose.scale).exact * shear;
    map.origin = pose.position;
    return map;
}

AffineD turn_about(const Vec3d& axis, double degrees) {
    const double c = std::cos(degrees / kDegrees), s = std::sin(degrees / kDegrees);
    const Vec3d k = unit_or(axis, {0, 1, 0});
    const auto turn = [&](const Vec3d& v) { return v * c + k.cross(v) * s + k * (k.dot(v) * (1 - c)); };
    return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1})};
}

Vec3d tidy(const Vec3d& value) {
    // Nine decimals still turn a model at a survey's coordinates to within a millimetre.
    const double size = std::max({std::abs(value.x), std::abs(value.y), std::abs(value.z)});
    if (!std::isfinite(size)) return value;
    const int decimals = size > 1e4 ? 6 : size > 1e-3 ? 9 : 13;
    Vec3d rounded;
    for (int axis = 0; axis < 3; ++axis)
        rounded[axis] = parse_double(fmt::format("{:.{}f}", value[axis], decimals)).value_or(value[axis]) + 0;
    return rounded;
}

}  // namespace glint
