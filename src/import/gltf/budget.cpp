#include "import/gltf/budget.h"

#include <utility>

#include "base/free_memory.h"
#include "import/gltf/nodes.h"
#include "import/gltf/primitive.h"
#include "scene/limits.h"

namespace glint::gltf {

void Budget::add_node(uint32_t index, bool has_own_pose) {
    const tinygltf::Node& node = document_.model.nodes[index];
    const std::string place = document_.place("nodes", index);
    objects_ += Instances(document_, node).size() * document_.model.meshes[node.mesh].primitives.size();
    check_limit(place, objects_, kMaxObjects, "objects");
    MeshUse& use = use_mesh(node.mesh);
    if (has_own_pose || !std::exchange(use.has_shared_pose, true)) spend(use.deforming, place);
}

void Budget::check_room() const {
    constexpr uint64_t kLeastBytesPerTriangle = 100;  // At the peak of a render.
    const std::string place = document_.path.string();
    check_room_for_objects(place, objects_);
    glint::check_room(place, total_.vertices, "vertices", sizeof(Vec3));
    glint::check_room(place, total_.triangles, "triangles", kLeastBytesPerTriangle);
}

Budget::MeshUse& Budget::use_mesh(int mesh) {
    const auto [entry, is_new] = meshes_.try_emplace(mesh);
    if (!is_new) return entry->second;
    const std::string place = document_.place("meshes", mesh);
    for (const tinygltf::Primitive& primitive : document_.model.meshes[mesh].primitives) {
        const PrimitiveSize size = primitive_size(document_, primitive);
        spend({size.vertices * (1 + size.deformations), size.triangles}, place);
        if (size.deformations == 0) continue;
        entry->second.deforming.vertices += size.vertices;
        entry->second.deforming.triangles += size.triangles;
    }
    return entry->second;
}

void Budget::spend(Geometry geometry, const std::string& place) {
    check_limit(place, total_.vertices += geometry.vertices, kMaxVertices, "vertices");
    check_limit(place, total_.triangles += geometry.triangles, kMaxTriangles, "triangles");
}

}  // namespace glint::gltf
