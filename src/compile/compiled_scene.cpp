#include "compile/compiled_scene.h"

#include "compile/bvh/compiled_bvh.h"
#include "compile/compiled_contacts.h"
#include "compile/lights/compiled_lights.h"
#include "compile/shells/compiled_shells.h"
#include "compile/tables/tables.h"
#include "kernels/materials/encounter.h"

namespace glint {
namespace {

/// Marking a triangle's contacts takes about a microsecond.
constexpr size_t kMarkedOnce = size_t{1} << 22, kMarkedPerEdit = size_t{1} << 15;

const void* in_place(const ArrayInfo& array) { return array.data; }

}  // namespace

struct CompiledScene::Parts {
    CompiledTextures textures;
    CompiledMaterials materials;
    CompiledShells shells;
    CompiledGeometry geometry;
    CompiledBvh bvh;
    CompiledContacts contacts;
    CompiledLights lights;
    Fog fog{};
    Bounds enclosures;
    uint32_t features = 0;
    ShadeKinds shade_kinds = 0;

    /// Everything but the BVH, the contacts and the lights.
    SceneView surfaces(const PlaceArray& place) const {
        static const uint64_t tables_version = next_array_version();
        const void* tables = place({"tables", MemoryCategory::Materials, &kTables, sizeof kTables, tables_version});
        return {.geometry = geometry.view(place),
                .materials = materials.materials.place(place, "materials", MemoryCategory::Materials),
                .textures = {materials.bindings.place(place, "texture bindings", MemoryCategory::Materials),
                             textures.texels().place(place, "texels", MemoryCategory::Textures)},
                .fog = fog,
                .enclosures = enclosures,
                .tables = static_cast<const Tables*>(tables),
                .features = features,
                .shade_kinds = shade_kinds};
    }

    void note_enclosures() {
        enclosures = {};
        for (const ObjectData& object : geometry.objects.get()) {
            if ((object.flags & kObjectHidden) || !materials.reach[object.material].holds) continue;
            const Bounds own =
                object.shape == Shape::Mesh ? geometry.mesh_bounds[object.mesh] : Bounds{splat(-1), splat(1)};
            enclosures.add(transformed(own, object.to_world));
        }
        // Water may be only a surface.
        if (!enclosures.empty()) enclosures.low.y = -kInfinity;
    }

    void note_features() {
        features = fog.radius > 0 ? kSceneFog | kSceneMedia : 0;
        shade_kinds = kind_bit(ShadeKind::Miss);
        for (const ObjectData& object : geometry.objects.get()) {
            if (object.flags & kObjectHidden) continue;
            const CompiledMaterials::Reach& reach = materials.reach[object.material];
            if (reach.cutout) features |= kSceneCutouts;
            if (reach.media) features |= kSceneMedia;
            if (reach.culls || (object.flags & kObjectUnseen)) features |= kSceneCulling;
            if (reach.mirrors) features |= kSceneMirrors;
            if (materials.materials.get()[object.material].has(kMaterialPassable)) features |= kScenePassable;
            shade_kinds |= kind_bit(shade_kind_of(object.flags, materials.materials.get()[object.material].kind));
        }
        if (features & kSceneMedia) shade_kinds |= kind_bit(ShadeKind::Medium);
    }
};

CompiledScene::CompiledScene(CompileOptions options) : options_(options), parts_(std::make_unique<Parts>()) {
    if (options.keep_unused_trees) parts_->bvh.keep_unused_trees();
}
CompiledScene::~CompiledScene() = default;

void CompiledScene::update(const Scene& scene) {
    Parts& parts = *parts_;
    parts.textures.update(scene);
    parts.materials.update(scene, parts.textures);
    std::vector<uint8_t> cutouts;
    cutouts.reserve(scene.materials.size());
    for (const CompiledMaterials::Reach& reach : parts.materials.reach) cutouts.push_back(reach.cutout);
    parts.shells.update(scene, parts.materials.materials.get());
    parts.geometry.update(scene, cutouts, parts.shells.objects());
    // Contacts are found with our own BVH, whatever traces the rays.
    const bool crossed = parts.contacts.update_objects(parts.geometry, parts.materials.materials.get());
    if (options_.build_bvh || crossed)
        parts.bvh.update(parts.geometry, options_.movable_objects, options_.merge_until_moved);
    if (crossed)
        parts.contacts.mark_triangles(parts.geometry, host_view(),
                                      options_.movable_objects ? kMarkedPerEdit : kMarkedOnce);
    parts.lights.update(scene, parts.surfaces(in_place), parts.materials.reach);

    const Bounds& bounds = parts.geometry.bounds();
    parts.fog =
        scene.fog && !bounds.empty() ? Fog{compile_medium(*scene.fog), bounds.center(), bounds.radius()} : Fog{};
    parts.note_features();
    parts.note_enclosures();
}

SceneView CompiledScene::view(const PlaceArray& place) const {
    SceneView view = parts_->surfaces(place);
    view.bvh = parts_->bvh.view(place);
    view.contacts = parts_->contacts.view(place);
    view.shells = parts_->shells.view(place);
    view.lights = parts_->lights.view(place);
    view.learnt.unlearnt.lights = unlearnt_preference(/*indoors=*/true);
    return view;
}

SceneView CompiledScene::host_view() const { return view(in_place); }
const CompiledGeometry& CompiledScene::geometry() const { return parts_->geometry; }
std::span<const Shell> CompiledScene::shells() const { return parts_->shells.get(); }

}  // namespace glint
