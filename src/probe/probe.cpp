#include "probe/probe.h"

#include <algorithm>

#include "kernels/geometry/surface.h"
#include "kernels/geometry/tracer.h"
#include "kernels/math/circle.h"
#include "probe/triangle_pairs.h"

namespace glint {
namespace {

const void* in_place(const ArrayInfo& array) { return array.data; }

/// With a vertex at the end of each axis.
Mesh round_mesh(Shape shape) {
    constexpr uint32_t kAround = 256;
    const uint32_t rings = shape == Shape::Sphere ? kAround / 2 : 1;
    Mesh mesh;
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        const Vec2 down = shape == Shape::Sphere ? unit_circle(float(ring) / kAround) : Vec2{0, float(ring)};
        for (uint32_t i = 0; i < kAround; ++i) {
            const Vec2 around = unit_circle(float(i) / kAround) * down.y;
            mesh.positions.push_back({around.x, around.y, down.x});
            const uint32_t here = ring * kAround + i, next = ring * kAround + (i + 1) % kAround;
            if (ring > 0 && (ring < rings || rings == 1)) mesh.triangles.push_back({here - kAround, here, next});
            if (ring > 1) mesh.triangles.push_back({here - kAround, next, next - kAround});
        }
    }
    return mesh;
}

struct RoundShapes {
    CompiledBvh bvh;
    BvhView view;
    uint32_t sphere, disk;

    RoundShapes() {
        Scene scene;
        for (const Shape shape : {Shape::Sphere, Shape::Disk})
            scene.objects.push_back({.mesh = add_mesh(scene, round_mesh(shape))});
        CompiledGeometry geometry;
        geometry.update(scene, std::array<uint8_t, 1>{});
        bvh.update(geometry, true);
        view = bvh.view(in_place);
        sphere = bvh.root_of(scene.meshes[0].get());
        disk = bvh.root_of(scene.meshes[1].get());
    }
};

/// Negative if they are apart.
float common_depth(const Bounds& a, const Bounds& b) { return min_component(min(a.high - b.low, b.high - a.low)); }

}  // namespace

void Probe::update(const Scene& scene) {
    geometry_.update(scene, std::vector<uint8_t>(scene.materials.size()));
    bvh_.update(geometry_, true);
    view_.geometry = geometry_.view(in_place);
    view_.bvh = bvh_.view(in_place);
}

std::optional<Probe::Met> Probe::cast(Vec3 origin, Vec3 direction) const {
    const Hit hit = BvhTracer<false>{view_}.closest({origin, kInfinity, direction, 0});
    if (!hit.found()) return std::nullopt;
    const Surface surface = surface_at(view_.geometry, hit);
    return Met{hit.t, dot(surface.normal, direction) > 0 ? -surface.smooth_normal : surface.smooth_normal, hit.object};
}

std::optional<Piece> Probe::whole(uint32_t object) const {
    const ObjectData& data = view_.geometry.objects[object];
    if (data.flags & kObjectHidden) return std::nullopt;
    if (data.shape != Shape::Mesh) {
        static const RoundShapes round;
        return Piece::of_root(round.view, data.shape == Shape::Sphere ? round.sphere : round.disk, data.to_world);
    }
    const Mesh* mesh = geometry_.sources[data.mesh].get();
    if (mesh->triangles.empty()) return std::nullopt;
    return Piece::of_root(view_.bvh, bvh_.root_of(mesh), data.to_world);
}

/// Every way out crosses its surface an odd number of times. So nothing is inside an open sheet.
bool Probe::is_inside(Vec3 point, uint32_t object) const {
    constexpr Vec3 kWays[]{
        {0.61F, 0.55F, 0.57F}, {0.59F, -0.62F, -0.52F}, {-0.54F, 0.58F, -0.61F}, {-0.56F, -0.53F, 0.64F}};
    return std::ranges::all_of(kWays, [&](Vec3 way) {
        std::vector<std::pair<uint32_t, uint32_t>> crossings;
        const auto note = [&](uint32_t met, uint32_t primitive, Vec2 uv, const Ray&) {
            if (met == object) crossings.emplace_back(primitive, float_bits(uv.x));
            return false;
        };
        LocalStack stack;
        TraversalCost cost;
        trace_ray<HitQuery::Any>(view_, {point, kInfinity, normalize(way), 0}, stack, note, cost);
        // A triangle may be in several leaves.
        std::ranges::sort(crossings);
        return (std::ranges::unique(crossings).begin() - crossings.begin()) % 2 == 1;
    });
}

/// For surfaces that do not cross. A few of `a`'s triangles then tell, by the points just in front and behind them.
bool Probe::reaches_into(uint32_t a, uint32_t b, float margin) const {
    constexpr int kSamples = 32;
    const Piece region{.box = whole(b)->box};
    int tried = 0;
    bool reaches = false;
    search_pairs(*whole(a), region, common_depth, [&](const Corners<Vec3>& t, const Corners<Vec3>&) {
        const Vec3 middle = (t.a + t.b + t.c) / 3, step = normalize_or(cross(t.b - t.a, t.c - t.a), {0, 1, 0}) * margin;
        const bool front = is_inside(middle + step, b), back = is_inside(middle - step, b);
        reaches = (front && back) || (front && is_inside(middle + step, a)) || (back && is_inside(middle - step, a));
        return reaches || ++tried == kSamples;
    });
    return reaches;
}

bool Probe::overlap(uint32_t a, uint32_t b) const {
    const std::optional<Piece> one = whole(a), other = whole(b);
    if (!one || !other || common_depth(one->box, other->box) < 0) return false;
    const Bounds& smaller = one->box.radius() < other->box.radius() ? one->box : other->box;
    const float margin = 1e-4F * smaller.radius() + 16 * kRoundoff * max_component(abs(smaller.center()));
    const auto crosses = [&](const Corners<Vec3>& s, const Corners<Vec3>& t) { return triangles_cross(s, t, margin); };
    return search_pairs(*one, *other, common_depth, crosses) || reaches_into(a, b, margin) ||
           reaches_into(b, a, margin);
}

std::optional<double> Probe::fall(std::span<const uint32_t> objects, std::span<const uint32_t> others,
                                  float ceiling) const {
    constexpr double kUnlimited = 1e38;
    double least = kUnlimited;
    const auto promise = [&](const Bounds& a, const Bounds& b) -> double {
        const Vec3 common = min(a.high - b.low, b.high - a.low);
        const double gap = double(a.low.y) - min(b.high.y, ceiling);
        // Smaller gaps first.
        return min(common.x, common.z) < 0 || b.low.y > ceiling || gap >= least ? -1 : 2 - std::atan(gap);
    };
    const auto measure = [&](const Corners<Vec3>& a, const Corners<Vec3>& b) {
        least = std::min(least, height_above(a, b, ceiling));
        return false;
    };
    std::vector<Piece> falling;
    for (const uint32_t object : objects) {
        if (const std::optional<Piece> piece = whole(object)) falling.push_back(*piece);
    }
    for (const uint32_t other : others) {
        const std::optional<Piece> beneath = whole(other);
        for (size_t i = 0; beneath && i < falling.size(); ++i) search_pairs(falling[i], *beneath, promise, measure);
    }
    return least < kUnlimited ? std::optional(least) : std::nullopt;
}

}  // namespace glint
