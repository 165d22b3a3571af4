#include "probe/triangle_pairs.h"

#include <array>
#include <cmath>
#include <optional>

#include "scene/anchor.h"

namespace glint {
namespace {

using Triangle = std::array<Vec3d, 3>;

/// A share of a triangle or an edge that rounding does not reach.
constexpr double kRim = 1e-6;

Triangle precise(const Corners<Vec3>& t) { return {to_double(t.a), to_double(t.b), to_double(t.c)}; }

bool an_edge_pierces(const Triangle& edges, const Triangle& face, double margin) {
    const Vec3d normal = (face[1] - face[0]).cross(face[2] - face[0]);
    const double area = std::sqrt(normal.dot(normal));
    for (size_t i = 0; i < 3; ++i) {
        const Vec3d from = edges[i], to = edges[(i + 1) % 3];
        const double start = normal.dot(from - face[0]) / area, end = normal.dot(to - face[0]) / area;
        if (!(std::min(start, end) < -margin && std::max(start, end) > margin)) continue;
        const Vec3d point = from + (to - from) * (start / (start - end));
        const auto is_within = [&](size_t k) {
            const Vec3d side = face[(k + 1) % 3] - face[k];
            return side.cross(point - face[k]).dot(normal) > margin * area * std::sqrt(side.dot(side));
        };
        if (is_within(0) && is_within(1) && is_within(2)) return true;
    }
    return false;
}

double plan_cross(const Vec3d& a, const Vec3d& b) { return a.x * b.z - a.z * b.x; }

/// The triangle's y straight above or below the point.
std::optional<double> level_at(const Triangle& t, const Vec3d& point) {
    const Vec3d side = t[1] - t[0], other = t[2] - t[0], offset = point - t[0];
    const double area = plan_cross(side, other), u = plan_cross(offset, other) / area,
                 v = plan_cross(side, offset) / area;
    return u > kRim && v > kRim && u + v < 1 - kRim ? std::optional(t[0].y + side.y * u + other.y * v) : std::nullopt;
}

}  // namespace

bool triangles_cross(const Corners<Vec3>& a, const Corners<Vec3>& b, double margin) {
    return an_edge_pierces(precise(a), precise(b), margin) || an_edge_pierces(precise(b), precise(a), margin);
}

double height_above(const Corners<Vec3>& a, const Corners<Vec3>& b, double ceiling) {
    // Shrunk a little, so that it lies within a triangle that it covers exactly, and clear of one beside it.
    constexpr double kShrink = 1e-4;
    Triangle upper = precise(a);
    const Triangle lower = precise(b);
    const Vec3d middle = (upper[0] + upper[1] + upper[2]) * (1.0 / 3);
    for (Vec3d& corner : upper) corner = corner + (middle - corner) * kShrink;

    double least = kInfinity;
    const auto offer = [&](std::optional<double> high, std::optional<double> low) {
        if (high && low && *low <= ceiling) least = std::min(least, *high - *low);
    };
    for (size_t i = 0; i < 3; ++i) {
        offer(upper[i].y, level_at(lower, upper[i]));
        offer(level_at(upper, lower[i]), lower[i].y);
        for (size_t k = 0; k < 3; ++k) {
            const Vec3d edge = upper[(i + 1) % 3] - upper[i], other = lower[(k + 1) % 3] - lower[k];
            const Vec3d offset = lower[k] - upper[i];
            const double turn = plan_cross(edge, other), s = plan_cross(offset, other) / turn,
                         t = plan_cross(offset, edge) / turn;
            const bool parallel = turn * turn <= kRim * edge.dot(edge) * other.dot(other) * kRim;
            if (!parallel && std::min(s, t) > kRim && std::max(s, t) < 1 - kRim)
                offer(upper[i].y + edge.y * s, lower[k].y + other.y * t);
        }
    }
    return least;
}

}  // namespace glint
