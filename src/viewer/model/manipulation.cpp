#include "viewer/model/manipulation.h"

#include <fmt/core.h>

#include "base/text.h"

namespace glint::viewer {
namespace {

constexpr double kSnapDegrees = 15, kSnapFactor = 0.1;
/// A plane that is seen more nearly edge-on than this would throw the pointer far away.
constexpr float kLeastCosine = 0.08F;
constexpr std::array kConstraintNames{" X", " Y", " Z", " on the floor", ""};

Vec3 unit_axis(Constraint constraint) {
    Vec3 axis{0, 0, 0};
    axis[int(constraint)] = 1;
    return axis;
}

double in_steps(double value, double step) { return tidy({std::round(value / step) * step, 0, 0}).x; }

/// 1, 2 or 5 times a power of ten, and no more than this.
double round_step(double most) {
    const double power = std::pow(10.0, std::floor(std::log10(most)));
    return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

/// From the pivot.
std::optional<Vec3> on_plane(const Manipulation& m, Vec2 position, Vec3 normal) {
    const Ray ray = m.projector.ray(position);
    const float cosine = dot(ray.direction, normal), distance = dot(m.pivot - ray.origin, normal) / cosine;
    const bool is_ahead = distance > 0 || m.projector.camera().projection == Projection::Orthographic;
    return fabsf(cosine) > kLeastCosine && is_ahead ? std::optional(ray.at(distance) - m.pivot) : std::nullopt;
}

Vec3 in_view(const Manipulation& m, Vec2 position) {
    return m.projector.unproject(position, m.projector.depth(m.pivot)) - m.pivot;
}

/// In the plane with this normal, or else in the picture's.
std::pair<Vec3, Vec3> stroke(const Manipulation& m, Vec2 pointer, Vec3 normal) {
    const std::optional<Vec3> from = on_plane(m, m.start, normal), to = on_plane(m, pointer, normal);
    return from && to ? std::pair(*from, *to) : std::pair(in_view(m, m.start), in_view(m, pointer));
}

AffineD move(Manipulation& m, Vec2 pointer, bool snaps) {
    const Vec3 back = m.projector.camera().to_world.z;
    const bool has_axis = m.constraint < Constraint::Floor;
    const Vec3 axis = has_axis ? unit_axis(m.constraint) : Vec3{1, 0, 0};
    const Vec3 normal = has_axis                            ? normalize_or(back - axis * dot(back, axis), back)
                        : m.constraint == Constraint::Floor ? Vec3{0, 1, 0}
                                                            : back;
    const auto [from, to] = stroke(m, pointer, normal);
    Vec3d offset = to_double(has_axis ? axis * dot(to - from, axis) : to - from);
    if (m.constraint == Constraint::Floor) offset.y = 0;
    const double height = 2 * std::abs(m.projector.half_extent(m.projector.depth(m.pivot)).y);
    const double step = snaps ? round_step(height / 16) : std::pow(10.0, std::floor(std::log10(height / 1000)));
    for (int i = 0; i < 3; ++i) offset[i] = step > 0 ? in_steps(offset[i], step) : 0;
    if (!m.typed.empty()) offset = to_double(axis) * parse_double(m.typed).value_or(0);
    m.caption = has_axis ? fmt::format("{:g}", offset[int(m.constraint)])
                         : fmt::format("{:g}, {:g}, {:g}", offset.x, offset.y, offset.z);
    return {.origin = offset};
}

AffineD turn(Manipulation& m, Vec2 pointer, bool snaps) {
    const Vec3 axis = unit_axis(m.constraint < Constraint::Floor ? m.constraint : Constraint::Y);
    const auto [from, to] = stroke(m, pointer, axis);
    const Vec3 normal = normalize_or(cross(from, to), axis);
    const float angle = degrees(std::atan2(length(cross(from, to)), dot(from, to))) * (dot(normal, axis) < 0 ? -1 : 1);
    m.degrees += std::remainder(angle - m.degrees, 360);
    const double amount =
        m.typed.empty() ? in_steps(m.degrees, snaps ? kSnapDegrees : 0.1) : parse_double(m.typed).value_or(0);
    m.caption = fmt::format("{:g}°", amount);
    return turn_about(to_double(axis), amount);
}

AffineD resize(Manipulation& m, Vec2 pointer, bool snaps) {
    const Vec3 from = in_view(m, m.start), to = in_view(m, pointer);
    const float height = m.projector.half_extent(m.projector.depth(m.pivot)).y;
    // From the pivot itself, it is the way to the right that counts.
    const bool is_at_pivot = length(from) < 0.05F * height;
    const double pulled = is_at_pivot ? std::exp(4 * (pointer.x - m.start.x)) : dot(to, from) / length_squared(from);
    const double step = snaps ? kSnapFactor : 0.001;
    double factor = m.typed.empty() ? std::max(in_steps(pulled, step), step) : parse_double(m.typed).value_or(1);
    if (factor == 0) factor = 1;  // It may be the start of 0.5.
    m.caption = fmt::format("× {:g}", factor);
    if (m.constraint == Constraint::Free) return precise_scaling({factor, factor, factor}).exact;
    Vec3d factors{factor, 1, factor};
    if (m.constraint != Constraint::Floor) factors = Vec3d{1, 1, 1} + to_double(unit_axis(m.constraint)) * (factor - 1);
    const AffineD axes = to_double(m.axes);
    return axes * precise_scaling(factors).exact * inverse(axes);
}

}  // namespace

AffineD Manipulation::change(Vec2 pointer, bool snaps) {
    const AffineD about_pivot = std::array{move, turn, resize}[size_t(tool)](*this, pointer, snaps);
    caption = fmt::format("{}{}  {}", kToolNames[size_t(tool)], kConstraintNames[size_t(constraint)], caption);
    return centred_on(user_point(pivot, anchor), about_pivot);
}

}  // namespace glint::viewer
