// Walks a glTF file's nodes, and adds what hangs from them to a scene.
#include <fmt/core.h>

#include "import/choice.h"
#include "import/gltf/accessor.h"
#include "import/gltf/budget.h"
#include "import/gltf/cameras_and_lights.h"
#include "import/gltf/nodes.h"
#include "import/gltf/primitive.h"
#include "import/readers.h"
#include "mesh/doubled_faces.h"

namespace glint::gltf {
namespace {

std::vector<std::string> variant_names(const Document& document) {
    const tinygltf::Value* variants =
        find_member(find_extension(document.model.extensions, "KHR_materials_variants"), "variants");
    std::vector<std::string> names;
    for (size_t i = 0; variants && variants->IsArray() && i < variants->ArrayLen(); ++i) {
        const tinygltf::Value* name = find_member(&variants->Get(int(i)), "name");
        names.push_back(name ? name->Get<std::string>() : "");
    }
    return names;
}

int chosen_variant(const Document& document) {
    const std::string& wanted = document.context.options.variant;
    return wanted.empty() ? -1 : int(choose(wanted, variant_names(document), "variant", document.path.string()));
}

int material_of(const tinygltf::Primitive& primitive, int variant) {
    const tinygltf::Value* mappings =
        find_member(find_extension(primitive.extensions, "KHR_materials_variants"), "mappings");
    for (size_t i = 0; mappings && i < mappings->ArrayLen(); ++i) {
        const tinygltf::Value& mapping = mappings->Get(int(i));
        for (const tinygltf::Value& listed : mapping.Get("variants").Get<tinygltf::Value::Array>()) {
            if (listed.GetNumberAsInt() == variant) return integer_member(&mapping, "material");
        }
    }
    return primitive.material;
}

class SceneBuilder {
public:
    SceneBuilder(const std::filesystem::path& path, ImportContext& context)
        : document_(path, context),
          model_(document_.model),
          context_(context),
          materials_(document_, scene_),
          variant_(chosen_variant(document_)) {}

    Scene build() && {
        read_hierarchy(document_, *rig_);
        rig_->tracks = read_tracks(document_);
        for (const Track& track : rig_->tracks) {
            if (track.property == Track::Property::Weights) morphing_nodes_.insert(track.node);
        }
        add_nodes();
        context_.progress("Decoding textures", 0.6F);
        materials_.decode_textures();

        const std::string name = document_.path.string();
        scene_.anchor = rig_->choose_anchor(scene_, context_.options.time);
        if (const size_t hidden = rig_->place(scene_, context_.options.time, context_.diagnostics)) {
            context_.diagnostics.note(name, "hid an object whose transform has a scale of 0 or is not finite", hidden);
        }
        if (scene_.objects.empty()) context_.diagnostics.warn(name, "the scene has no triangles");
        std::vector<std::optional<std::string>> names;
        names.reserve(model_.nodes.size());
        for (const tinygltf::Node& node : model_.nodes) names.emplace_back(node.name);
        scene_.tree = std::make_shared<const SceneTree>(hierarchy(names, *rig_, scene_, std::move(hanging_)));
        scene_.variant_names = variant_names(document_);
        if (!scene_.variant_names.empty()) {
            for (const tinygltf::Material& each : model_.materials) scene_.other_variants_materials.insert(each.name);
        }
        for (const tinygltf::Animation& animation : model_.animations) scene_.animation_names.push_back(animation.name);
        rig_->has_doubled_faces = settle_doubled_faces(scene_, name, context_.diagnostics);
        if (rig_->has_doubled_faces) context_.mends.insert("doubled-faces");
        if (!rig_->tracks.empty()) {
            rig_->forget_the_still();
            scene_.animation = std::move(rig_);
        }
        return std::move(scene_);
    }

private:
    /// A primitive, read once however many nodes show it.
    struct Part {
        uint32_t material;
        uint32_t shared_mesh = kNone;
        std::shared_ptr<const RestShape> shape;  ///< Null if it cannot deform.
        std::string label;                       ///< Among its mesh's others, whatever the variant.
    };

    void add_nodes() {
        const std::vector<bool> in_scene = nodes_in_scene(document_, *rig_);
        std::vector<bool> hidden(model_.nodes.size());
        Budget budget(document_);
        for (const uint32_t index : rig_->order) {
            const tinygltf::Node& node = model_.nodes[index];
            const tinygltf::Value* visible =
                find_member(find_extension(node.extensions, "KHR_node_visibility"), "visible");
            const uint32_t parent = rig_->nodes[index].parent;
            hidden[index] = (visible && !visible->Get<bool>()) || (parent != kNone && hidden[parent]);
            if (!in_scene[index] || hidden[index] || node.mesh < 0) continue;
            budget.add_node(index, node.skin >= 0 || has_own_weights(index));
        }
        budget.check_room();
        for (const uint32_t index : rig_->order) {
            if (!in_scene[index]) continue;
            if (model_.nodes[index].camera >= 0) add_camera(index);
            if (hidden[index]) continue;
            if (model_.nodes[index].mesh >= 0) add_objects(index);
            add_light(index);
        }
    }

    /// The node's own name, else that of what it holds, else its number.
    std::string name_of(uint32_t node, const std::string& held) const {
        const std::string& own = model_.nodes[node].name;
        return !own.empty() ? own : !held.empty() ? held : fmt::format("node {}", node);
    }

    void add_camera(uint32_t node) {
        const int index = model_.nodes[node].camera;
        Camera camera = read_camera(document_, index);
        camera.name = name_of(node, camera.name);
        if (scene_.cameras.empty()) fit_image_to_camera(model_.cameras[index], scene_.settings);
        hanging_.push_back({camera.name, NodeKind::Camera, node, uint32_t(scene_.cameras.size())});
        rig_->cameras.push_back({node, uint32_t(scene_.cameras.size())});
        scene_.cameras.push_back(std::move(camera));
    }

    void add_light(uint32_t node) {
        const int index = integer_member(find_extension(model_.nodes[node].extensions, "KHR_lights_punctual"), "light");
        if (index < 0) return;
        Light light = read_light(document_, index);
        light.name = name_of(node, light.name);
        hanging_.push_back({light.name, NodeKind::Light, node, uint32_t(scene_.lights.size())});
        rig_->lights.push_back({node, uint32_t(scene_.lights.size())});
        scene_.lights.push_back(std::move(light));
    }

    void add_objects(uint32_t index) {
        const tinygltf::Node& node = model_.nodes[index];
        const Instances instances(document_, node);
        for (Part& part : parts_of(node.mesh)) {
            const bool skinned = node.skin >= 0 && part.shape && !part.shape->influences.empty();
            Object object{.name = name_of(index, model_.meshes[node.mesh].name),
                          .mesh = mesh_for(part, index, skinned),
                          .material = part.material};
            // A skin's joints place the mesh in the world, wherever its own node is.
            for (size_t i = 0; i < (skinned ? 1 : instances.size()); ++i) {
                if (!skinned) rig_->objects.push_back({index, uint32_t(scene_.objects.size()), instances[i]});
                const std::string& name = parts_of(node.mesh).size() > 1 ? part.label : object.name;
                hanging_.push_back({name, NodeKind::Object, index, uint32_t(scene_.objects.size())});
                scene_.objects.push_back(object);
            }
        }
    }

    bool has_own_weights(uint32_t node) const {
        return morphing_nodes_.contains(node) || !model_.nodes[node].weights.empty();
    }

    /// Nodes share a mesh unless they deform it differently.
    uint32_t mesh_for(Part& part, uint32_t node, bool skinned) {
        const bool shared = !part.shape || (!skinned && !has_own_weights(node));
        if (shared && part.shared_mesh != kNone) return part.shared_mesh;
        const uint32_t mesh = add_mesh(scene_, {});
        rig_->deformers.push_back(
            {node, mesh, skinned ? read_skin(model_.nodes[node].skin, *part.shape) : kNone, part.shape});
        if (shared) part.shared_mesh = mesh;
        return mesh;
    }

    uint32_t read_skin(int index, const RestShape& shape) {
        const tinygltf::Skin& source = model_.skins[index];
        if (shape.joints_needed > source.joints.size()) {
            fail(shape.place, fmt::format("uses joint {}, but skin {} has {}", shape.joints_needed - 1, index,
                                          source.joints.size()));
        }
        const auto [entry, is_new] = rig_->skins.try_emplace(index);
        if (!is_new) return index;
        Rig::Skin& skin = entry->second;
        skin.joints.assign(source.joints.begin(), source.joints.end());
        skin.inverse_bind_matrices.resize(skin.joints.size());
        if (source.inverseBindMatrices < 0) return index;
        const Accessor matrices(document_, source.inverseBindMatrices, {16});
        if (matrices.size() < skin.joints.size())
            fail(matrices.place(), fmt::format("has {} matrices for {} joints", matrices.size(), skin.joints.size()));
        for (size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_bind_matrices[i] = matrices.matrix(i);
        return index;
    }

    std::vector<Part>& parts_of(int mesh) {
        const auto [entry, is_new] = parts_.try_emplace(mesh);
        if (!is_new) return entry->second;
        context_.progress("Reading meshes", 0.2F + 0.4F * float(parts_.size()) / float(model_.meshes.size()));
        const std::vector<tinygltf::Primitive>& primitives = model_.meshes[mesh].primitives;
        for (size_t i = 0; i < primitives.size(); ++i) {
            const std::string place = fmt::format("{}.primitives[{}]", document_.place("meshes", mesh), i);
            std::optional<Part> part = read_part(primitives[i], place);
            if (!part) continue;
            if (const auto worn = size_t(primitives[i].material); worn < model_.materials.size())
                part->label = model_.materials[worn].name;
            if (part->label.empty()) part->label = "part";
            entry->second.push_back(std::move(*part));
        }
        return entry->second;
    }

    std::optional<Part> read_part(const tinygltf::Primitive& primitive, const std::string& place) {
        const int index = material_of(primitive, variant_);
        const MaterialEntry& material = materials_[index];
        std::optional<RestShape> shape = read_primitive(document_, primitive, material, place);
        if (!shape || shape->mesh.triangles.empty()) return std::nullopt;
        if (!shape->mesh.colors.empty()) {
            Material& colored = scene_.materials[material.index];
            colored.vertex_colors = true;
            colored.vertex_alpha =
                index >= 0 && (model_.materials[index].alphaMode == "BLEND" || colored.alpha_cutoff > 0);
        }
        if (!shape->targets.empty() || !shape->influences.empty()) {
            return Part{material.index, kNone, std::make_shared<const RestShape>(std::move(*shape))};
        }
        Mesh mesh = rigid_mesh(std::move(*shape), context_.diagnostics);
        if (mesh.triangles.empty()) return std::nullopt;
        return Part{material.index, add_mesh(scene_, std::move(mesh))};
    }

    Document document_;
    const tinygltf::Model& model_;
    ImportContext& context_;
    Scene scene_;
    MaterialTable materials_;
    int variant_;
    std::shared_ptr<Rig> rig_ = std::make_shared<Rig>();
    std::map<int, std::vector<Part>> parts_;
    std::set<uint32_t> morphing_nodes_;
    std::vector<Node> hanging_;
};

}  // namespace
}  // namespace glint::gltf

namespace glint {

Scene read_gltf(const std::filesystem::path& path, ImportContext& context) {
    return gltf::SceneBuilder(path, context).build();
}

}  // namespace glint
