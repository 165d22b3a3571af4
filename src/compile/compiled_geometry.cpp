#include "compile/compiled_geometry.h"

#include <unordered_map>

#include "base/error.h"

namespace glint {
namespace {

/// Joins one attribute of all meshes, and notes in `first(data)` where each starts.
template <class T, class Attribute, class First>
void join(std::vector<T>& joined, const Scene& scene, std::vector<MeshData>& meshes, Attribute attribute, First first) {
    size_t total = joined.size();
    for (const auto& mesh : scene.meshes) total += attribute(*mesh).size();
    if (total >= kNone) throw InputError("the scene has more than 4 billion vertices or triangles");
    joined.reserve(total);
    for (size_t i = 0; i < meshes.size(); ++i) {
        const std::vector<T>& values = attribute(*scene.meshes[i]);
        first(meshes[i]) = values.empty() ? kNone : uint32_t(joined.size());
        joined.insert(joined.end(), values.begin(), values.end());
    }
}

template <class T>
std::vector<T>& emptied(FlatArray<T>& array) {
    return array.edit() = std::vector<T>();
}

// These work in doubles: in floats a shear's products would cancel, and a star's volume overflow.

double cofactor(const Affine& m, int axis, int row) {
    const Vec3 axes[3]{m.x, m.y, m.z};
    const Vec3 a = axes[(axis + 1) % 3], b = axes[(axis + 2) % 3];
    const int i = (row + 1) % 3, j = (row + 2) % 3;
    return double(a[i]) * double(b[j]) - double(a[j]) * double(b[i]);
}

double precise_determinant(const Affine& m) {
    double sum = 0;
    for (int row = 0; row < 3; ++row) sum += double(m.x[row]) * cofactor(m, 0, row);
    return sum;
}

/// Each entry is rounded once, as `Surface::error` counts on.
Affine precise_inverse(const Affine& m) {
    const double scale = 1 / precise_determinant(m);
    const auto column = [&](int row) {
        const auto entry = [&](int axis) { return float(cofactor(m, axis, row) * scale); };
        return Vec3{entry(0), entry(1), entry(2)};
    };
    Affine result{column(0), column(1), column(2)};
    result.origin = -result.vector(m.origin);
    return result;
}

bool has_own_tangents(const Scene& scene, const Object& object) {
    if (object.fixed_tangents) return true;
    return object.shape == Shape::Mesh && !scene.meshes[object.mesh]->tangents.empty() &&
           !scene.meshes[object.mesh]->generated_tangents;
}

std::vector<uint32_t> first_with_each_name(const std::vector<Object>& objects) {
    std::unordered_map<std::string_view, uint32_t> first;
    std::vector<uint32_t> matte_ids(objects.size());
    for (uint32_t i = 0; i < objects.size(); ++i)
        matte_ids[i] = objects[i].name.empty() ? i : first.try_emplace(objects[i].name, i).first->second;
    return matte_ids;
}

}  // namespace

void CompiledGeometry::update(const Scene& scene, std::span<const uint8_t> cutout_materials,
                              std::span<const uint32_t> shell_objects) {
    if (sources != scene.meshes) update_meshes(scene);
    update_objects(scene, cutout_materials, shell_objects);
}

void CompiledGeometry::update_meshes(const Scene& scene) {
    sources.clear();
    std::vector<MeshData>& data = meshes.edit();
    data.assign(scene.meshes.size(), {});
    join(emptied(triangles), scene, data, std::mem_fn(&Mesh::triangles), std::mem_fn(&MeshData::first_triangle));
    join(emptied(positions), scene, data, std::mem_fn(&Mesh::positions), std::mem_fn(&MeshData::first_position));
    join(emptied(normals), scene, data, std::mem_fn(&Mesh::normals), std::mem_fn(&MeshData::first_normal));
    join(emptied(tangents), scene, data, std::mem_fn(&Mesh::tangents), std::mem_fn(&MeshData::first_tangent));
    join(emptied(colors), scene, data, std::mem_fn(&Mesh::colors), std::mem_fn(&MeshData::first_color));
    std::vector<Vec2>& all_uvs = emptied(uvs);
    for (const int set : {0, 1}) {
        join(
            all_uvs, scene, data, [set](const Mesh& mesh) -> auto& { return mesh.uvs[set]; },
            [set](MeshData& mesh) -> auto& { return mesh.first_uv[set]; });
    }
    mesh_bounds.clear();
    for (size_t i = 0; i < data.size(); ++i) {
        data[i].triangle_count = uint32_t(scene.meshes[i]->triangles.size());
        mesh_bounds.push_back(scene.meshes[i]->bounds());
    }
    sources = scene.meshes;
}

void CompiledGeometry::update_objects(const Scene& scene, std::span<const uint8_t> cutout_materials,
                                      std::span<const uint32_t> shell_objects) {
    std::vector<ObjectData> data;
    data.reserve(scene.objects.size());
    bounds_ = {};
    for (const Object& object : scene.objects) {
        const Bounds bounds = object.shape == Shape::Mesh ? transformed(mesh_bounds[object.mesh], object.to_world)
                                                          : object_bounds(scene, object);
        const Affine to_object = precise_inverse(object.to_world);
        uint32_t flags = 0;
        if (!object.visible || bounds.empty() || !is_finite(to_object)) flags |= kObjectHidden;
        if (cutout_materials[object.material]) flags |= kObjectCutout | kObjectHoles;
        if (precise_determinant(object.to_world) < 0) flags |= kObjectMirrored;
        if (object.to_world == Affine{}) flags |= kObjectUntransformed;
        if (object.shadow_catcher) flags |= kObjectShadowCatcher;
        if (object.shape == Shape::Mesh && scene.meshes[object.mesh]->faceted_shadows) flags |= kObjectFacetedShadows;
        if (has_own_tangents(scene, object)) flags |= kObjectOwnTangents;
        if (!object.visible_to_camera) flags |= kObjectUnseen;
        if (object.movable) flags |= kObjectMovable;
        if (object.inside_out) flags |= kObjectInsideOut;
        if (!(flags & kObjectHidden)) bounds_.add(bounds);
        data.push_back({object.shape, object.mesh, object.material, flags, object.to_world, to_object});
    }
    for (const uint32_t index : shell_objects) data[index].flags |= kObjectCutout | kObjectShell;
    objects.assign(std::move(data));
    matte_ids.assign(first_with_each_name(scene.objects));
}

GeometryView CompiledGeometry::view(const PlaceArray& place) const {
    constexpr MemoryCategory kCategory = MemoryCategory::Geometry;
    return {objects.place(place, "objects", kCategory),     meshes.place(place, "meshes", kCategory),
            triangles.place(place, "triangles", kCategory), positions.place(place, "positions", kCategory),
            normals.place(place, "normals", kCategory),     tangents.place(place, "tangents", kCategory),
            colors.place(place, "colors", kCategory),       uvs.place(place, "uvs", kCategory),
            matte_ids.place(place, "matte_ids", kCategory)};
}

}  // namespace glint
