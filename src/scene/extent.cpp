#include "scene/extent.h"

#include <algorithm>
#include <map>

namespace glint {
namespace {

float furthest_corner(const Bounds& box, Vec3 direction) {
    return dot(max(box.low * direction, box.high * direction), splat(1));
}

/// A mesh's vertices. For a mesh with many instances they become a tree of boxes, so that each visits few of them.
class Points {
public:
    explicit Points(const Mesh& mesh) : points_(used_vertices(mesh)) {}

    /// The largest dot product, or `least` if that is larger.
    float furthest(Vec3 direction, float least) {
        constexpr size_t kSearchesWorthATree = 64;
        if (++searches_ == kSearchesWorthATree) split(1, points_);
        return search(1, points_, direction, least);
    }

private:
    static constexpr size_t kLeaf = 32;

    /// Node n has the children 2n and 2n + 1, each with half of its points.
    void split(size_t node, std::span<Vec3> points) {
        if (points.size() <= kLeaf) return;
        boxes_.resize(std::max(boxes_.size(), node + 1));
        for (const Vec3& point : points) boxes_[node].add(point);
        const Vec3 extent = boxes_[node].extent();
        const int axis = extent.x == max_component(extent) ? 0 : extent.y > extent.z ? 1 : 2;
        const size_t half = points.size() / 2;
        std::ranges::nth_element(points, points.begin() + std::ptrdiff_t(half), {},
                                 [&](const Vec3& point) { return point[axis]; });
        split(2 * node, points.first(half));
        split(2 * node + 1, points.subspan(half));
    }

    float search(size_t node, std::span<const Vec3> points, Vec3 direction, float best) const {
        if (points.size() <= kLeaf || boxes_.empty()) {
            for (const Vec3& point : points) best = max(best, dot(point, direction));
            return best;
        }
        if (furthest_corner(boxes_[node], direction) <= best) return best;
        const size_t half = points.size() / 2;
        best = max(best, dot(points[half], direction));
        best = search(2 * node, points.first(half), direction, best);
        return search(2 * node + 1, points.subspan(half), direction, best);
    }

    std::vector<Vec3> points_;
    std::vector<Bounds> boxes_;
    size_t searches_ = 0;
};

class Reach {
public:
    explicit Reach(const Scene& scene) : scene_(scene), boxes_(local_bounds(scene)) {}

    float along(Vec3 direction) {
        float best = -kInfinity;
        for (size_t i = 0; i < boxes_.size(); ++i) {
            const Object& object = scene_.objects[i];
            if (!object.visible || boxes_[i].empty()) continue;
            const Vec3 local = object.to_world.transposed_vector(direction);
            const float offset = dot(object.to_world.origin, direction);
            if (offset + furthest_corner(boxes_[i], local) > best)
                best = max(best, offset + furthest(object, local, best - offset));
        }
        return best;
    }

private:
    float furthest(const Object& object, Vec3 local, float least) {
        if (object.shape == Shape::Sphere) return std::hypot(local.x, local.y, local.z);
        if (object.shape == Shape::Disk) return std::hypot(local.x, local.y);
        return meshes_.try_emplace(object.mesh, *scene_.meshes[object.mesh]).first->second.furthest(local, least);
    }

    const Scene& scene_;
    std::vector<Bounds> boxes_;
    std::map<uint32_t, Points> meshes_;
};

}  // namespace

std::vector<Vec3> used_vertices(const Mesh& mesh) {
    std::vector<uint8_t> used(mesh.positions.size());
    for (const auto& [a, b, c] : mesh.triangles) used[a] = used[b] = used[c] = 1;
    std::vector<Vec3> points;
    for (size_t i = 0; i < used.size(); ++i) {
        if (used[i] != 0) points.push_back(mesh.positions[i]);
    }
    return points;
}

float furthest_along(const Scene& scene, Vec3 direction) { return Reach(scene).along(direction); }

Bounds tight_bounds(const Scene& scene) {
    Reach reach(scene);
    Bounds bounds;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 direction{0, 0, 0};
        direction[axis] = 1;
        bounds.high[axis] = reach.along(direction);
        bounds.low[axis] = 0 - reach.along(-direction);
    }
    return bounds;
}

Bounds tight_bounds(const Scene& scene, const Object& object) {
    const Affine& m = object.to_world;
    if (object.shape != Shape::Mesh) {
        const Vec3 third = object.shape == Shape::Sphere ? m.z : splat(0);
        const Vec3 reach = sqrt(m.x * m.x + m.y * m.y + third * third);
        return {m.origin - reach, m.origin + reach};
    }
    Bounds bounds;
    for (const Vec3 vertex : used_vertices(*scene.meshes[object.mesh])) bounds.add(m.point(vertex));
    return bounds;
}

}  // namespace glint
