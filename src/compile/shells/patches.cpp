#include "compile/shells/patches.h"

#include <array>
#include <bit>
#include <cmath>

#include "compile/shells/disjoint_sets.h"
#include "kernels/geometry/surface.h"
#include "kernels/sampling/hash.h"
#include "kernels/sampling/warp.h"

namespace glint {
namespace {

constexpr uint32_t kMostPoints = 32, kPointsPerTriangle = 4;
/// A mesh with more flat parts than this is foliage or the like, unless they close around a space.
constexpr size_t kMostFlatPatches = 256;

double magnitude(const Vec3d& v) { return std::sqrt(v.dot(v)); }

/// A point of Roberts' R2 sequence.
Vec2 spread_point(size_t index) {
    const auto fraction = [&](double step) { return float(std::fmod(0.5 + step * double(index + 1), 1)); };
    return {fraction(0.7548776662), fraction(0.5698402910)};
}

/// For each vertex, the first one at its position.
std::vector<uint32_t> weld(const std::vector<Vec3>& positions) {
    std::vector<uint32_t> table(std::bit_ceil(2 * positions.size() + 1), kNone), welded(positions.size());
    for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        const Vec3 p = positions[vertex] + splat(0);  // Adding 0 turns -0 into 0.
        welded[vertex] = vertex;
        if (!is_finite(p)) continue;
        size_t slot = hash(hash(hash(float_bits(p.x)), float_bits(p.y)), float_bits(p.z)) & (table.size() - 1);
        while (table[slot] != kNone && positions[table[slot]] != p) slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == kNone) table[slot] = vertex;
        welded[vertex] = table[slot];
    }
    return welded;
}

class PatchFinder {
public:
    PatchFinder(const Mesh& mesh, bool inside_out)
        : mesh_(mesh), side_(inside_out ? -1 : 1), of_vertex_(weld(mesh.positions)), imbalance_(of_vertex_.size()) {}

    Patches find() && {
        std::vector<Moments> moments(connect());
        for (const TriangleIndices& triangle : mesh_.triangles) moments[of_vertex_[triangle.a]] += moments_of(triangle);
        keep_candidates(moments);
        if (patches_.list.empty()) return {};
        for (size_t vertex = 0; vertex < of_vertex_.size(); ++vertex) {
            if (of_vertex_[vertex] == kNone) continue;
            Patch& patch = patches_.list[of_vertex_[vertex]];
            patch.bounds.add(mesh_.positions[vertex]);
            if (imbalance_[vertex] != 0) patch.rim.push_back(mesh_.positions[vertex]);
        }
        for (const TriangleIndices& triangle : mesh_.triangles) patches_.of_triangle.push_back(of_vertex_[triangle.a]);
        spread_points();
        if (std::ranges::all_of(patches_.of_triangle, [](uint32_t patch) { return patch == 0; }))
            patches_.of_triangle = std::vector<uint32_t>();
        return std::move(patches_);
    }

private:
    Corners<Vec3> corners_of(const TriangleIndices& t) const {
        return {mesh_.positions[t.a], mesh_.positions[t.b], mesh_.positions[t.c]};
    }

    Moments moments_of(const TriangleIndices& triangle) const {
        const Corners<Vec3> p = corners_of(triangle);
        const Vec3d a = to_double(p.a), b = to_double(p.b), c = to_double(p.c);
        const Vec3d normal = (b - a).cross(c - a) * (side_ / 2), centroid = (a + b + c) * (1.0 / 3);
        const double area = magnitude(normal);
        return {area, normal, centroid * area, centroid.dot(normal)};
    }

    /// Turns `of_vertex_` from welded vertices into connected parts, and counts those.
    uint32_t connect() {
        DisjointSets sets(of_vertex_.size());
        for (const TriangleIndices& triangle : mesh_.triangles) {
            const std::array corner{of_vertex_[triangle.a], of_vertex_[triangle.b], of_vertex_[triangle.c]};
            sets.join(corner[0], corner[1]);
            sets.join(corner[0], corner[2]);
            for (size_t i = 0; i < 3; ++i)
                imbalance_[corner[i]] += hash(corner[(i + 1) % 3]) - hash(corner[(i + 2) % 3]);
        }
        uint32_t count = 0;
        for (uint32_t vertex = 0; vertex < of_vertex_.size(); ++vertex) {
            const uint32_t root = sets.root(of_vertex_[vertex]);
            of_vertex_[vertex] = root == vertex ? count++ : of_vertex_[root];
        }
        return count;
    }

    /// Turns `of_vertex_` from connected parts into patches.
    void keep_candidates(const std::vector<Moments>& moments) {
        std::vector<uint32_t> kept, flat;
        for (uint32_t part = 0; part < moments.size(); ++part) {
            const int bend = moments[part].bend();
            if (moments[part].area > 0 && bend <= 0) (bend < 0 ? kept : flat).push_back(part);
        }
        std::ranges::stable_sort(flat, std::greater(), [&](uint32_t part) { return moments[part].area; });
        Moments all;
        for (const auto* parts : {&kept, &flat}) {
            for (const uint32_t part : *parts) all += moments[part];
        }
        if (!all.encloses_inwards()) flat.resize(std::min(flat.size(), kMostFlatPatches));
        kept.insert(kept.end(), flat.begin(), flat.end());
        std::vector<uint32_t> patch_of_part(moments.size(), kNone);
        for (const uint32_t part : kept) {
            patch_of_part[part] = uint32_t(patches_.list.size());
            patches_.list.push_back({moments[part]});
        }
        for (uint32_t& part : of_vertex_) part = patch_of_part[part];
    }

    void spread_points() {
        std::vector<size_t> wanted(patches_.list.size());
        for (const uint32_t patch : patches_.of_triangle) {
            if (patch != kNone) wanted[patch] = std::min<size_t>(wanted[patch] + kPointsPerTriangle, kMostPoints);
        }
        std::vector<double> covered(wanted.size());
        for (size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
            const uint32_t index = patches_.of_triangle[triangle];
            if (index == kNone) continue;
            Patch& patch = patches_.list[index];
            covered[index] += moments_of(mesh_.triangles[triangle]).area / patch.moments.area;
            while (double(patch.points.size()) + 0.5 < covered[index] * double(wanted[index])) {
                const Vec2 uv = sample_triangle(spread_point(patch.points.size()));
                patch.points.push_back(corners_of(mesh_.triangles[triangle]).at(uv));
            }
        }
    }

    const Mesh& mesh_;
    double side_;
    std::vector<uint32_t> of_vertex_;
    /// For each welded vertex, the edges that leave it less those that arrive. They cancel unless it is on a rim.
    std::vector<uint32_t> imbalance_;
    Patches patches_;
};

}  // namespace

Moments& Moments::operator+=(const Moments& other) {
    return *this = {area + other.area, normal + other.normal, position + other.position, flux + other.flux};
}

Moments Moments::transformed(const Affine& m) const {
    const Vec3d x = to_double(m.x), y = to_double(m.y), z = to_double(m.z), origin = to_double(m.origin);
    const double determinant = x.dot(y.cross(z));
    const Vec3d turned =
        (y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z) * (determinant < 0 ? -1 : 1);
    const double scaled = magnitude(turned) + (area - magnitude(normal)) * std::cbrt(determinant * determinant);
    const Vec3d centroid = (x * position.x + y * position.y + z * position.z) * (1 / area) + origin;
    return {scaled, turned, centroid * scaled, flux * std::abs(determinant) + origin.dot(turned)};
}

int Moments::bend() const {
    // The share of the area whose normals cancel: 1/2 for a hemisphere, and 0.29 for a floor with one wall.
    constexpr double kLeastWrap = 0.2;
    // A face that is stored for both sides holds no volume.
    constexpr double kLeastVolume = 1e-5;
    if (!(magnitude(normal) < (1 - kLeastWrap) * area)) return 0;
    const double volume = (flux - position.dot(normal) / area) / 3;
    if (!(std::abs(volume) > kLeastVolume * area * std::sqrt(area))) return 0;
    return volume > 0 ? 1 : -1;
}

bool Moments::encloses_inwards() const {
    // The volume over the area to the power of 3/2 is 0.094 for a ball, 0.068 for a cube and about 0.03 for a person.
    constexpr double kMostGaps = 0.05, kLeastVolume = 0.015;
    const double volume = (flux - position.dot(normal) / area) / 3;
    return magnitude(normal) < kMostGaps * area && volume < -kLeastVolume * area * std::sqrt(area);
}

Patches find_patches(const Mesh& mesh, bool inside_out) { return PatchFinder(mesh, inside_out).find(); }

Patches hollow_sphere() {
    Patch patch{.moments = {.area = 4 * kPi, .flux = -4 * kPi}, .bounds = {splat(-1), splat(1)}};
    for (size_t i = 0; i < kMostPoints; ++i) patch.points.push_back(sample_sphere(spread_point(i)));
    return {{patch}};
}

}  // namespace glint
