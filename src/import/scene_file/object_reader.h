#pragma once

#include <deque>

#include "import/scene_file/material_reader.h"
#include "import/scene_file/placement.h"

namespace glint::scene_file {

/// Adds the entries of a scene file's "objects" to the scene.
class ObjectReader {
public:
    /// `nodes` has one for each entry; this fills in their kinds and indices.
    ObjectReader(Scene& scene, MaterialReader& materials, Sources& sources, std::vector<Entry>& entries,
                 std::vector<Node>& nodes)
        : scene_(scene), materials_(materials), sources_(sources), entries_(entries), nodes_(nodes) {}

    /// Chooses the scene's anchor first.
    void add_all(std::span<const JsonValue> jsons);
    /// A shape of the kind that `kind` names, sized by `json`, with no material yet.
    Object read_shape(const JsonValue& json, const JsonValue& kind, const PreciseAffine& world);

    /// The sky, fog, settings and camera are those of the first model that has any.
    void inherit_from_models();
    /// The entries' nodes, with their models' below them.
    SceneTree take_tree();
    /// Null if no model has one.
    std::shared_ptr<const Animation> take_animation();

private:
    struct Placing {
        uint32_t entry;
        std::shared_ptr<Placement> placement;
        std::optional<PartPlan> plan;
        uint32_t first_mesh = 0, first_texture = 0;
        bool has_lights = false;
        uint32_t active_camera = kNone;
    };

    Vec3d find_anchor(std::span<const JsonValue> jsons) const;
    void add_shape(const JsonValue& json, uint32_t entry);
    void add_model(const JsonValue& json, Placing& placing);
    void add_materials(const JsonValue& json, Placing& placing);
    /// These give the index in the scene of each of the model's, or kNone.
    std::vector<uint32_t> add_parts(const JsonValue& json, const Placing& placing);
    std::vector<uint32_t> add_lights(const Placing& placing);
    std::vector<uint32_t> add_cameras(const JsonValue& json, const Placing& placing);
    uint32_t shared_mesh(const std::shared_ptr<const Mesh>& mesh);

    Scene& scene_;
    MaterialReader& materials_;
    Sources& sources_;
    std::vector<Entry>& entries_;
    std::vector<Node>& nodes_;
    std::deque<Placing> placings_;
    std::vector<Node> part_nodes_;  ///< Those at the top of a model have no parent yet.
    std::vector<CombinedAnimation::Track> tracks_;
    std::map<const Model*, const Placing*> first_placing_;
    std::map<std::pair<const Model*, std::string>, const Placing*> with_materials_;
    std::map<const Mesh*, uint32_t> shared_meshes_;
    std::map<const JsonValue*, uint32_t> part_materials_;
    uint32_t default_material_ = kNone;
};

/// Of a shape or an area light: its radius or size, as a scale.
Vec3 read_shape_size(const JsonValue& json, std::string_view shape);

}  // namespace glint::scene_file
