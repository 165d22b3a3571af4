#include "compile/compiled_contacts.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "compile/bvh/nearby_shapes.h"
#include "kernels/geometry/quadrics.h"
#include "kernels/path/contact.h"

namespace glint {
namespace {

Vec3 furthest(const Corners<Vec3>& p) { return max(max(abs(p.a), abs(p.b)), abs(p.c)); }

Bounds bounds_of(const CompiledGeometry& geometry, const ObjectData& object) {
    return object.shape == Shape::Mesh ? transformed(geometry.mesh_bounds[object.mesh], object.to_world)
                                       : quadric_bounds(object);
}

/// With room for the rounding of whatever lies in `place`.
bool comes_near(const Bounds& box, float margin, const Bounds& place) {
    const float rounding = 64 * kRoundoff * max_component(max(abs(place.low), abs(place.high)));
    return !(max_component(max(box.low - place.high, place.low - box.high)) > 2 * margin + rounding);
}

/// In doubles, which give even a sliver its true normal.
struct Plane {
    explicit Plane(const Corners<Vec3>& p)
        : point(to_double(p.a)), normal((to_double(p.b) - point).cross(to_double(p.c) - point)) {}

    double scale() const { return std::sqrt(normal.dot(normal)); }

    bool is_clear_of(const Corners<Vec3>& p, double margin) const {
        const auto height = [&](Vec3 corner) { return normal.dot(to_double(corner) - point); };
        const auto [lowest, highest] = std::minmax({height(p.a), height(p.b), height(p.c)});
        return std::max(lowest, -highest) > margin * scale();
    }

    Vec3d point, normal;
};

/// A looser `ContactFilter`, for every point of one triangle at once.
struct MayTouch {
    uint32_t own_object;
    bool solid;
    Corners<Vec3> own;
    float margin;
    Plane plane{own};

    bool operator()(uint32_t /*quadric*/) const { return true; }

    bool operator()(uint32_t object, const Corners<Vec3>& corners) const {
        if (object == own_object && !solid) return false;
        const Plane other(corners);
        const double alignment = plane.normal.dot(other.normal);
        if (object == own_object && alignment > 0) return false;
        if (std::abs(alignment) < 0.9 * kLeastContactCosine * plane.scale() * other.scale()) return false;
        const double apart = margin + 32 * kRoundoff * max_component(furthest(corners));
        return !plane.is_clear_of(corners, apart) && !other.is_clear_of(own, apart);
    }
};

}  // namespace

bool CompiledContacts::update_objects(const CompiledGeometry& geometry, const std::vector<MaterialData>& materials) {
    std::vector<Crossing> crossings;
    float largest = 0;
    for (const ObjectData& object : geometry.objects.get()) {
        const MaterialData& material = materials[object.material];
        const bool crossed = !(object.flags & kObjectHidden) && material.has(kMaterialCrossed);
        crossings.push_back(!crossed                       ? Crossing::None
                            : material.has(kMaterialSolid) ? Crossing::Solid
                                                           : Crossing::Sheet);
        if (crossed) largest = max(largest, bounds_of(geometry, object).radius());
    }
    const Bounds& all = geometry.bounds();
    // The limit keeps one far object, such as a sun, from making every search long.
    reach_ = largest > 0 ? min(32 * kRoundoff * max_component(max(abs(all.low), abs(all.high))), 1e-2F * largest) : 0;

    crossings_ = std::move(crossings);
    if (largest > 0) return true;
    first_marks_.assign({});
    marks_.assign({});
    marked_reach_ = 0;
    marked_objects_.clear();
    return false;
}

bool CompiledContacts::has_changed(const CompiledGeometry& geometry, size_t object) const {
    if (object >= marked_objects_.size() || crossings_[object] != marked_crossings_[object]) return true;
    const ObjectData &now = geometry.objects.get()[object], &then = marked_objects_[object];
    return now.shape != then.shape || now.mesh != then.mesh || now.flags != then.flags || now.to_world != then.to_world;
}

std::optional<std::vector<Bounds>> CompiledContacts::changed_places(const CompiledGeometry& geometry) const {
    constexpr size_t kMostPlaces = 256;
    if (reach_ > marked_reach_ ||
        marked_meshes_ != std::array{geometry.positions.version(), geometry.triangles.version()})
        return std::nullopt;
    std::vector<Bounds> places;
    for (size_t object = 0; object < crossings_.size() && places.size() <= kMostPlaces; ++object) {
        if (has_changed(geometry, object)) places.push_back(bounds_of(geometry, geometry.objects.get()[object]));
    }
    return places.size() <= kMostPlaces ? std::optional(places) : std::nullopt;
}

void CompiledContacts::mark_triangles(const CompiledGeometry& geometry, const SceneView& scene, size_t most_triangles) {
    const std::optional<std::vector<Bounds>> places = changed_places(geometry);
    if (places && places->empty() && marked_objects_.size() == crossings_.size()) return;
    // A little more than is needed, so that the marks outlast a small growth of the scene.
    if (!places) marked_reach_ = 1.25F * reach_;
    std::vector<uint32_t> first(crossings_.size(), kNone);
    size_t count = 0;
    for (size_t index = 0; index < first.size(); ++index) {
        const ObjectData& object = geometry.objects.get()[index];
        if (crossings_[index] == Crossing::None || object.shape != Shape::Mesh) continue;
        const size_t triangles = geometry.meshes.get()[object.mesh].triangle_count;
        if (count + triangles <= most_triangles) first[index] = uint32_t(std::exchange(count, count + triangles));
    }
    // A large triangle's box may hold much of the scene. This keeps the whole search linear.
    const size_t most_nodes = 64 + 4 * scene.bvh.nodes.size / std::max<size_t>(count, 1);
    std::vector<uint8_t> marks(count);
    widest_margins_.resize(first.size());
    tbb::parallel_for(uint32_t{0}, uint32_t(first.size()), [&](uint32_t index) {
        if (first[index] == kNone) return;
        const ObjectData& object = scene.geometry.objects[index];
        const MeshData& mesh = scene.geometry.meshes[object.mesh];
        const bool known = places && !has_changed(geometry, index) && first_marks_.get()[index] != kNone;
        std::vector<Bounds> near;
        if (known) {
            std::copy_n(marks_.get().begin() + first_marks_.get()[index], mesh.triangle_count,
                        marks.begin() + first[index]);
            const Bounds box = bounds_of(geometry, object);
            std::ranges::copy_if(*places, std::back_inserter(near),
                                 [&](const Bounds& place) { return comes_near(box, widest_margins_[index], place); });
            if (near.empty()) return;
        }
        std::atomic<float> widest = 0;
        tbb::parallel_for(uint32_t{0}, mesh.triangle_count, [&](uint32_t primitive) {
            const Corners<Vec3> local = corners(scene.geometry.positions, mesh.first_position,
                                                scene.geometry.triangles[mesh.first_triangle + primitive]);
            const Affine& m = object.to_world;
            const Corners<Vec3> world{m.point(local.a), m.point(local.b), m.point(local.c)};
            const auto disturbs = [&](const Bounds& place) {
                return comes_near(Neighbourhood{world, splat(0)}.bounds(), widest_margins_[index], place);
            };
            if (known && std::ranges::none_of(near, disturbs)) return;
            const float margin = 2 * probe_reach(marked_reach_, largest_error(local, object), furthest(world));
            for (float seen = widest; seen < margin && !widest.compare_exchange_weak(seen, margin);) continue;
            const MayTouch may_touch{index, crossings_[index] == Crossing::Solid, world, margin};
            marks[first[index] + primitive] =
                NearbyShapes(scene.bvh, scene.geometry.objects, may_touch).any({world, splat(margin)}, most_nodes);
        });
        if (!known) widest_margins_[index] = widest;
    });
    first_marks_.assign(std::move(first));
    marks_.assign(std::move(marks));
    marked_crossings_ = crossings_;
    marked_objects_ = geometry.objects.get();
    marked_meshes_ = {geometry.positions.version(), geometry.triangles.version()};
}

ContactView CompiledContacts::view(const PlaceArray& place) const {
    return {first_marks_.place(place, "first contact marks", MemoryCategory::Geometry),
            marks_.place(place, "contact marks", MemoryCategory::Geometry), reach_};
}

}  // namespace glint
