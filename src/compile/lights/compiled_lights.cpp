#include "compile/lights/compiled_lights.h"

#include <algorithm>

#include "base/error.h"
#include "compile/lights/emitter_list.h"
#include "compile/lights/emitting_meshes.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

constexpr size_t kMostEmitters = size_t{1} << 26;
/// Below this many, one tree over all of a mesh's copies is cheap, and chooses better.
constexpr size_t kMostCopiedTriangles = 4096;

}  // namespace

void CompiledLights::update(const Scene& scene, const SceneView& surfaces,
                            const std::vector<CompiledMaterials::Reach>& reach) {
    update_emitters(scene, surfaces, reach);
    sky_.update(scene.sky);
    update_distant_lights(scene);
}

void CompiledLights::update_emitters(const Scene& scene, const SceneView& surfaces,
                                     const std::vector<CompiledMaterials::Reach>& reach) {
    const GeometryView& geometry = surfaces.geometry;
    std::vector<uint32_t> emitting;
    std::vector<size_t> copies(geometry.meshes.size);
    for (uint32_t index = 0; index < geometry.objects.size; ++index) {
        const ObjectData& object = geometry.objects[index];
        if ((object.flags & kObjectHidden) || !reach[object.material].emits) continue;
        emitting.push_back(index);
        if (object.shape == Shape::Mesh) ++copies[object.mesh];
    }

    std::vector<uint32_t> first(geometry.objects.size, kNone);
    std::vector<Emitter> emitters;
    EmittingMeshes shared;
    const auto is_uneven = [&](uint32_t index) { return reach[geometry.objects[index].material].varies; };
    EmissionMaps maps(std::ranges::count_if(emitting, is_uneven));
    for (const uint32_t index : emitting) {
        const ObjectData& object = geometry.objects[index];
        const size_t triangles = object.shape == Shape::Mesh ? geometry.meshes[object.mesh].triangle_count : 1;
        if (emitters.size() + shared.triangle_slots.size() + triangles > kMostEmitters)
            throw InputError("the scene has more than 67 million emitting triangles");
        first[index] = uint32_t(emitters.size());
        // Each sample of a shell must ask whether that is open.
        const Emitter common = object_emitter(surfaces, index, is_uneven(index) || (object.flags & kObjectShell));
        if (triangles > 2 && copies[object.mesh] > 1 && copies[object.mesh] * triangles > kMostCopiedTriangles) {
            emitters.push_back(shared.instance(surfaces, common));
        } else {
            add_surface_emitters(surfaces, common, emitters, is_uneven(index) ? &maps : nullptr);
        }
    }
    for (const Light& light : scene.lights) {
        if (light.visible && light.kind != LightKind::Sun) emitters.push_back(punctual_emitter(light));
    }

    std::vector<LightBounds> bounds;
    bounds.reserve(emitters.size());
    for (const Emitter& emitter : emitters)
        bounds.push_back(emitter.kind == EmitterKind::Instance ? shared.bounds(geometry, emitter)
                                                               : emitter_bounds(geometry, emitter));
    update_tree(std::move(bounds), emitters);
    first_emitter_.assign(std::move(first));
    emitters_.assign(std::move(emitters));
    meshes_.assign(std::move(shared.meshes));
    mesh_nodes_.assign(std::move(shared.nodes));
    triangle_slots_.assign(std::move(shared.triangle_slots));
    emission_maps_.assign(std::move(maps.maps));
    emission_bins_.assign(std::move(maps.bins));
}

void CompiledLights::update_tree(std::vector<LightBounds> bounds, std::vector<Emitter>& emitters) {
    if (!same_bytes(bounds, tree_leaves_)) {
        tree_slots_.resize(bounds.size());
        add_light_tree(bounds, nodes_.edit() = std::vector<LightNode>(), tree_slots_);
        tree_leaves_ = std::move(bounds);
    }
    for (size_t i = 0; i < emitters.size(); ++i) emitters[i].tree_slot = tree_slots_[i];
}

void CompiledLights::update_distant_lights(const Scene& scene) {
    std::vector<Sun> suns;
    const auto add_sun = [&](const Light& light) {
        const float radius = radians(clamp(light.diameter_degrees, 0.0F, 180.0F)) / 2;
        // Directions are too coarse to tell the edge of a smaller sun.
        const float versine = radius < 1e-4F ? 0 : 2 * sqr(std::sin(radius / 2));
        const Sun sun{normalize_or(-light.direction, {0, 1, 0}), versine, emitted_color(light), 0};
        if (light.visible && !is_black(sun.irradiance)) suns.push_back(sun);
    };
    for (const Light& light : scene.lights) {
        if (light.kind == LightKind::Sun) add_sun(light);
    }
    if (const std::optional<Light> sun = sky_.sun()) add_sun(*sun);

    // Any of them may be hidden, so a share goes evenly.
    float total = 0;
    for (const Sun& sun : suns) total += average(sun.irradiance);
    for (Sun& sun : suns) sun.probability = mix(average(sun.irradiance) / total, 1 / float(suns.size()), 0.25F);
    suns_.assign(std::move(suns));
}

LightView CompiledLights::view(const PlaceArray& place) const {
    constexpr MemoryCategory kCategory = MemoryCategory::Lights;
    LightView view{emitters_.place(place, "emitters", kCategory),
                   nodes_.place(place, "light tree", kCategory),
                   first_emitter_.place(place, "first emitters", kCategory),
                   meshes_.place(place, "emitting meshes", kCategory),
                   mesh_nodes_.place(place, "mesh light trees", kCategory),
                   triangle_slots_.place(place, "triangle slots", kCategory),
                   emission_maps_.place(place, "emission maps", kCategory),
                   emission_bins_.place(place, "emission bins", kCategory),
                   suns_.place(place, "suns", kCategory),
                   sky_.view(place)};
    view.kinds = float(int(!view.nodes.empty()) + int(view.sky.irradiance > 0) + int(!view.suns.empty()));
    return view;
}

}  // namespace glint
