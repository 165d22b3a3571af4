// Edits of materials, wherever a scene file has them: named, in place, or as changes to a model's.
#pragma once

#include "edit/draft.h"

namespace glint {

/// Good until the draft's next `update`. Names are JSON text, as `assign_material` takes them.
class MaterialEditor {
public:
    /// The materials of `wanted` are those of the draft's scene, perhaps changed, and perhaps more.
    MaterialEditor(SceneDraft& draft, const Scene& wanted) : draft_(draft), wanted_(wanted) {}
    explicit MaterialEditor(SceneDraft& draft) : MaterialEditor(draft, draft.scene()) {}

    /// Makes each material what is wanted.
    void take_all();
    /// One that has no name yet moves to the named ones, and all that wear it still share it.
    std::string name_of(uint32_t index);
    std::string copy(uint32_t index);
    void set_metal(uint32_t index, std::string_view metal);
    /// The input no longer names a texture that is missing.
    void forget_texture(uint32_t index, Param param);

private:
    const MaterialHome& home(uint32_t index) const { return draft_.origin().homes[index]; }
    bool is_new(uint32_t index) const { return index >= draft_.scene().materials.size(); }
    /// One for each placement, where several share a model's material.
    std::vector<JsonDraft*> places(uint32_t index);
    std::vector<JsonDraft*> model_places(uint32_t index);
    std::string definition(uint32_t index);
    std::string model_definition(uint32_t index);
    void write_links(JsonDraft& json, const Material& shown, const Material& wanted);

    SceneDraft& draft_;
    const Scene& wanted_;
    std::map<uint32_t, std::string> names_;
};

/// Adds a named material, under another name if this one is taken by a different material.
std::string define_material(SceneDraft& draft, const std::string& name, std::string_view json);

/// To all that is at or below the node, but for lights.
void assign_material(SceneDraft& draft, NodeId node, const std::string& name);

/// A model's material that a named one has replaced is a copy of that one. This gives the named one.
uint32_t original_material(const Scene& scene, uint32_t material);
/// Those that a user can choose and edit: neither such copies, nor the materials of area lights.
std::vector<uint32_t> editable_materials(const Scene& scene);

}  // namespace glint
