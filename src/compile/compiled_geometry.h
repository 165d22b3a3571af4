#pragma once

#include <memory>
#include <span>
#include <vector>

#include "compile/flat_array.h"
#include "kernels/geometry/geometry_view.h"
#include "scene/scene.h"

namespace glint {

/// The scene's meshes and objects as flat arrays.
class CompiledGeometry {
public:
    /// `cutout_materials` has a non-zero entry for each material with holes. `shell_objects` lists those with shells.
    void update(const Scene& scene, std::span<const uint8_t> cutout_materials,
                std::span<const uint32_t> shell_objects = {});
    GeometryView view(const PlaceArray& place) const;
    /// Of the objects that can be hit.
    const Bounds& bounds() const { return bounds_; }

    /// The meshes that the arrays were made from: an unchanged pointer is an unchanged mesh.
    std::vector<std::shared_ptr<const Mesh>> sources;
    std::vector<Bounds> mesh_bounds;

    FlatArray<ObjectData> objects;
    FlatArray<MeshData> meshes;
    FlatArray<TriangleIndices> triangles;
    FlatArray<Vec3> positions, normals;
    FlatArray<Vec4> tangents, colors;
    FlatArray<Vec2> uvs;
    FlatArray<uint32_t> matte_ids;

private:
    void update_meshes(const Scene& scene);
    void update_objects(const Scene& scene, std::span<const uint8_t> cutout_materials,
                        std::span<const uint32_t> shell_objects);

    Bounds bounds_;
};

}  // namespace glint
