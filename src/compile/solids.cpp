#include "compile/solids.h"

#include <array>
#include <cmath>

#include "kernels/geometry/surface.h"

namespace glint {
namespace {

/// By the divergence theorem, over a closed surface the normal integrates to 0, and x_i n_j to the volume if i = j and
/// else to 0. Unlike matching edges, this forgives seams, T-junctions and pinholes.
int closure_of(const Mesh& mesh) {
    constexpr double kTolerance = 0.02;
    const Bounds bounds = mesh.bounds();
    // In the unit cube, a thin slab is judged as a thick one is.
    const Vec3 scale = splat(1) / max(bounds.extent(), splat(1e-30F));
    const auto local = [&](uint32_t vertex) { return (mesh.positions[vertex] - bounds.center()) * scale; };
    std::array<std::array<double, 4>, 3> moments{};
    for (const TriangleIndices& triangle : mesh.triangles) {
        const Corners<Vec3> p{local(triangle.a), local(triangle.b), local(triangle.c)};
        const Vec3 area = cross(p.b - p.a, p.c - p.a) * 0.5F;
        const Vec3 centroid = (p.a + p.b + p.c) / 3;
        for (int j = 0; j < 3; ++j) {
            for (int i = 0; i < 4; ++i) moments[j][i] += double(area[j]) * (i < 3 ? centroid[i] : 1);
        }
    }
    const double volume = (moments[0][0] + moments[1][1] + moments[2][2]) / 3;
    for (int j = 0; j < 3; ++j) {
        for (int i = 0; i < 4; ++i) {
            if (!(std::abs(moments[j][i] - (i == j ? volume : 0)) < kTolerance * std::abs(volume))) return 0;
        }
    }
    return volume > 0 ? 1 : -1;
}

}  // namespace

std::vector<int> SolidFinder::closures(const Scene& scene, std::vector<bool> candidates) {
    decltype(closures_) in_use;
    const auto closure = [&](const Object& object) {
        if (object.shape != Shape::Mesh) return int{object.shape == Shape::Sphere};
        const std::shared_ptr<const Mesh>& mesh = scene.meshes[object.mesh];
        const auto [entry, is_new] = in_use.try_emplace(mesh);
        if (is_new) entry->second = closures_.contains(mesh) ? closures_.at(mesh) : closure_of(*mesh);
        return entry->second;
    };
    std::vector<int> found(candidates.size());
    for (const Object& object : scene.objects) {
        if (!object.visible || !candidates[object.material]) continue;
        const int own = closure(object) * (object.inside_out ? -1 : 1);
        int& all = found[object.material];
        all = all == 0 || all == own ? own : 0;
        candidates[object.material] = all != 0;
    }
    closures_ = std::move(in_use);
    return found;
}

}  // namespace glint
