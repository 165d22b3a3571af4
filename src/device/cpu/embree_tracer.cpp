#include <algorithm>
#include <limits>
#include <map>

#include "base/error.h"
#include "compile/bvh/object_plan.h"
#include "device/cpu/batch_tracer.h"
#include "device/cpu/embree_callbacks.h"
#include "device/cpu/embree_slivers.h"

namespace glint {
namespace {

using embree::GeometryHandle;
using embree::SceneHandle;

/// Embree's interval includes its start, and ours leaves out 0.
constexpr float kNearest = std::numeric_limits<float>::min();
constexpr unsigned kAllMasks = ~0U;

RTCRay to_embree(const Ray& ray) {
    const Vec3 o = ray.origin;
    const Vec3 d = ray.direction;
    return {o.x, o.y, o.z, kNearest, d.x, d.y, d.z, 0, ray.t_max, kAllMasks, ray.seed, 0};
}

/// Embree multiplies a triangle's area by its distance, which for a star overflows a float.
bool is_vast(const Bounds& box) {
    return sqr(max_component(box.extent())) * max_component(max(abs(box.low), abs(box.high))) > 1e36F;
}

class EmbreeTracer final : public BatchTracer {
public:
    EmbreeTracer() : device_(rtcNewDevice(nullptr)) {
        if (!device_) throw DeviceError("Embree cannot start on this processor; try --accel glint");
        rtcSetDeviceMemoryMonitorFunction(
            device_.get(),
            [](void* total, ssize_t bytes, bool) {
                *static_cast<std::atomic<ssize_t>*>(total) += bytes;
                return true;
            },
            &memory_bytes_);
    }

    std::string name() const override { return "Embree " RTC_VERSION_STRING; }
    size_t memory_bytes() const override { return size_t(memory_bytes_.load()); }

    void update(const CompiledScene& scene) override {
        view_ = scene.host_view();
        const CompiledGeometry& geometry = scene.geometry();
        ObjectPlan plan = plan_objects(geometry, scene.options().movable_objects);
        std::vector<uint32_t> vast;
        const auto take_if_vast = [&](uint32_t index) {
            const ObjectData& object = geometry.objects.get()[index];
            if (!is_vast(transformed(geometry.mesh_bounds[object.mesh], object.to_world))) return false;
            vast.push_back(index);
            return true;
        };
        std::erase_if(plan.merged, take_if_vast);
        std::erase_if(plan.instanced, take_if_vast);
        Contents contents{placements(geometry, plan.merged),
                          placements(geometry, plan.instanced),
                          placements(geometry, vast),
                          placements(geometry, plan.quadrics),
                          {}};
        for (const ObjectData& object : geometry.objects.get())
            contents.cutouts.push_back(object.flags & kObjectCutout);
        if (world_ && contents == contents_) return;
        world_.reset();
        contents_ = std::move(contents);
        std::vector<std::shared_ptr<const Mesh>> live = geometry.sources;
        std::ranges::sort(live);
        std::erase_if(mesh_scenes_,
                      [&](const auto& entry) { return !std::ranges::binary_search(live, entry.first.first); });
        world_ = build_world();
    }

    void set_view(const SceneView& view) override { view_ = view; }

    void closest(std::span<const Ray> rays, Hit* hits) const override {
        embree::Query query(view_);
        for (const Ray& ray : rays) {
            RTCRayHit found{to_embree(ray), {}};
            found.hit.geomID = found.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
            embree::intersect(world_.get(), query.context, found);
            const RTCHit& hit = found.hit;
            *hits++ = {found.ray.tfar, {hit.u, hit.v}, hit.primID, embree::hit_object(hit.instID[0], hit.geomID)};
        }
    }

    void occluded(std::span<const Ray> rays, bool* blocked) const override {
        embree::Query query(view_);
        for (const Ray& ray : rays) {
            RTCRay shadow = to_embree(ray);
            embree::occlude(world_.get(), query.context, shadow);
            *blocked++ = shadow.tfar != ray.t_max;
        }
    }

private:
    struct Contents {
        std::vector<PlacedShape> merged, instanced, vast, quadrics;
        std::vector<bool> cutouts;

        bool operator==(const Contents&) const = default;
    };

    SceneHandle new_scene() const {
        SceneHandle scene(rtcNewScene(device_.get()));
        check();
        rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
        return scene;
    }

    void check() const {
        const RTCError error = rtcGetDeviceError(device_.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw DeviceError("the scene's BVH does not fit in memory");
        if (error != RTC_ERROR_NONE) throw DeviceError("Embree failed with error " + std::to_string(error));
    }

    static void attach(RTCScene scene, const GeometryHandle& geometry, uint32_t id) {
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometryByID(scene, geometry.get(), id);
    }

    GeometryHandle triangles(const Mesh& mesh, const Affine& to_world, bool cutout, bool slivers) const {
        GeometryHandle geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE));
        auto* positions = static_cast<Vec3*>(rtcSetNewGeometryBuffer(
            geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3), mesh.positions.size()));
        check();
        std::ranges::transform(mesh.positions, positions, [&](Vec3 position) { return to_world.point(position); });
        rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                                   sizeof(TriangleIndices), mesh.triangles.size());
        if (slivers || cutout) {
            const RTCFilterFunctionN filter = slivers ? embree::filter_slivers_and_cutouts : embree::filter_cutouts;
            rtcSetGeometryIntersectFilterFunction(geometry.get(), filter);
            rtcSetGeometryOccludedFilterFunction(geometry.get(), filter);
        }
        return geometry;
    }

    SceneHandle scene_of(const GeometryHandle& geometry) const {
        SceneHandle scene = new_scene();
        attach(scene.get(), geometry, 0);
        rtcCommitScene(scene.get());
        check();
        return scene;
    }

    GeometryHandle instance_of(const SceneHandle& scene, const Affine& to_world) const {
        GeometryHandle geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE));
        rtcSetGeometryInstancedScene(geometry.get(), scene.get());
        rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &to_world);
        return geometry;
    }

    GeometryHandle instance(const PlacedShape& placement) {
        const bool cutout = contents_.cutouts[placement.object];
        SceneHandle& mesh_scene = mesh_scenes_[{placement.mesh, cutout}];
        if (!mesh_scene)
            mesh_scene =
                scene_of(triangles(*placement.mesh, {}, cutout, embree::has_obtuse_slivers(*placement.mesh, {})));
        return instance_of(mesh_scene, placement.to_world);
    }

    /// Traced in a copy of the world that is smaller by a power of two.
    GeometryHandle shrunk(const PlacedShape& placement) const {
        const Affine smaller = scaling(splat(0x1p-32F)) * placement.to_world;
        return instance_of(scene_of(triangles(*placement.mesh, smaller, contents_.cutouts[placement.object], false)),
                           scaling(splat(0x1p32F)));
    }

    GeometryHandle quadrics() {
        quadrics_.clear();
        for (const PlacedShape& placement : contents_.quadrics) {
            quadrics_.push_back({placement.object, quadric_bounds(view_.geometry.objects[placement.object])});
        }
        GeometryHandle geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_USER));
        rtcSetGeometryUserPrimitiveCount(geometry.get(), unsigned(quadrics_.size()));
        rtcSetGeometryUserData(geometry.get(), quadrics_.data());
        rtcSetGeometryBoundsFunction(geometry.get(), embree::bound_quadric, nullptr);
        rtcSetGeometryIntersectFunction(geometry.get(), embree::intersect_quadrics);
        rtcSetGeometryOccludedFunction(geometry.get(), embree::occlude_by_quadrics);
        return geometry;
    }

    SceneHandle build_world() {
        SceneHandle world = new_scene();
        for (const PlacedShape& merged : contents_.merged) {
            const bool slivers = embree::has_obtuse_slivers(*merged.mesh, merged.to_world);
            attach(world.get(), triangles(*merged.mesh, merged.to_world, contents_.cutouts[merged.object], slivers),
                   merged.object);
        }
        for (const PlacedShape& placement : contents_.instanced)
            attach(world.get(), instance(placement), placement.object);
        for (const PlacedShape& placement : contents_.vast) attach(world.get(), shrunk(placement), placement.object);
        if (!contents_.quadrics.empty()) attach(world.get(), quadrics(), contents_.quadrics.front().object);
        rtcCommitScene(world.get());
        check();
        return world;
    }

    std::atomic<ssize_t> memory_bytes_ = 0;
    embree::DeviceHandle device_;
    SceneView view_{};
    Contents contents_;
    std::vector<embree::Quadric> quadrics_;
    /// By mesh and whether it is cut out.
    std::map<std::pair<std::shared_ptr<const Mesh>, bool>, SceneHandle> mesh_scenes_;
    SceneHandle world_;
};

}  // namespace

std::unique_ptr<BatchTracer> make_embree_tracer() { return std::make_unique<EmbreeTracer>(); }

}  // namespace glint
