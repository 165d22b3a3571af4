// Turns the description of a pbrt scene into a scene of ours.
#include "import/pbrt/camera.h"
#include "import/pbrt/geometry.h"
#include "import/pbrt/gzip.h"
#include "import/pbrt/lights.h"
#include "import/readers.h"
#include "scene/limits.h"
#include "scene/tree.h"

namespace glint::pbrt {
namespace {

class SceneBuilder {
public:
    SceneBuilder(const std::filesystem::path& path, ImportContext& context)
        : description_(path, context), inclusion_nodes_(description_.inclusions.size(), kNone) {}

    Scene build() && {
        const bool renders_media = read_settings(description_, scene_.settings);
        const Vec3 gain = read_film_gain(description_);
        TextureReader textures(description_, scene_);
        SurfaceReader surfaces(description_, scene_, textures, gain, renders_media);
        GeometryReader geometry(description_, scene_, textures, surfaces);
        for (const ShapeObject& shape : geometry.read(description_.shapes, false))
            place(shape, shape.to_world, node_of(shape.inclusion), shape.object.name);
        place_instances(geometry);
        anchor_objects();
        read_lights(description_, gain, scene_);
        read_camera(description_, scene_);
        for (uint32_t i = 0; const Light& light : scene_.lights)
            nodes_.push_back({light.name, NodeKind::Light, kNone, i++});
        if (!scene_.cameras.empty()) nodes_.push_back({scene_.cameras[0].name, NodeKind::Camera, kNone, 0});
        scene_.tree = std::make_shared<const SceneTree>(std::move(nodes_));
        return std::move(scene_);
    }

private:
    uint32_t add_group(std::string name, uint32_t parent) {
        nodes_.push_back({std::move(name), NodeKind::Group, parent});
        return uint32_t(nodes_.size() - 1);
    }

    /// An included file that holds shapes is a group.
    uint32_t node_of(uint32_t inclusion) {
        if (inclusion == kNone) return kNone;
        if (inclusion_nodes_[inclusion] == kNone) {
            const auto& [file, parent] = description_.inclusions[inclusion];
            inclusion_nodes_[inclusion] = add_group(bare_name(file->path), node_of(parent));
        }
        return inclusion_nodes_[inclusion];
    }

    void place(const ShapeObject& shape, const AffineD& to_world, uint32_t parent, const std::string& name) {
        Object object = shape.object;
        object.name = name;
        object.to_world = to_float(to_world);
        if (!is_finite(object.to_world) || !is_finite(inverse(object.to_world)))
            return shape.place.warn("left out a shape whose transform has no inverse");
        nodes_.push_back({name, NodeKind::Object, parent, uint32_t(scene_.objects.size())});
        scene_.objects.push_back(std::move(object));
        origins_.push_back(to_world.origin);
    }

    /// An instance of one shape is that shape, under the object's name. Any other is a group.
    void place_instances(GeometryReader& geometry) {
        Named<std::vector<ShapeObject>> objects;
        uint64_t count = scene_.objects.size();
        for (const Instance& instance : description_.instances) {
            const auto [entry, is_new] = objects.try_emplace(instance.object.name);
            if (is_new) entry->second = geometry.read(look_up(description_.objects, instance.object, "object"), true);
            instance.object.place.check_limit(count += entry->second.size(), kMaxObjects, "objects");
        }
        if (description_.instances.empty()) return;
        check_room_for_objects(description_.instances.back().object.place.text(), count);
        for (const auto& [reference, to_world, inclusion] : description_.instances) {
            const std::vector<ShapeObject>& members = objects[reference.name];
            if (members.empty()) continue;
            const bool alone = members.size() == 1;
            const uint32_t parent = alone ? node_of(inclusion) : add_group(reference.name, node_of(inclusion));
            for (const ShapeObject& member : members)
                place(member, to_world * member.to_world, parent, alone ? reference.name : member.object.name);
        }
    }

    void anchor_objects() {
        scene_.anchor = choose_anchor(visible_bounds(scene_));
        for (size_t i = 0; i < origins_.size(); ++i)
            scene_.objects[i].to_world.origin = from_anchor(origins_[i], scene_.anchor);
    }

    Description description_;
    Scene scene_;
    std::vector<Node> nodes_;
    std::vector<uint32_t> inclusion_nodes_;
    std::vector<Vec3d> origins_;  ///< One for each object.
};

}  // namespace
}  // namespace glint::pbrt

namespace glint {

Scene read_pbrt(const std::filesystem::path& path, ImportContext& context) {
    return pbrt::SceneBuilder(path, context).build();
}

}  // namespace glint
