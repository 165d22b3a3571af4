// What is done to the selection, and what is added to the scene.
#pragma once

#include "viewer/session.h"

namespace glint::viewer {

void add_to_scene(Session& session, Addition addition);
void add_model_file(Session& session, const std::filesystem::path& file);
void add_studio_set(Session& session);
/// See `set_model_option`.
void pick_in_model(Session& session, NodeId model, const std::string& key, const std::string& value);

void select_all(Session& session);
void duplicate_selection(Session& session);
void delete_selection(Session& session);
void group_selection(Session& session);
void ungroup_selection(Session& session);
void drop_selection(Session& session);
/// Goes by the active node.
void toggle_selection(Session& session);
void show_all(Session& session);

/// Aims the selected lights at the rest of the selection, or at the product if there is no rest.
void aim_selected_lights(Session& session);
/// Places the active light by a click in the picture.
void highlight_at(Session& session, Vec2 position);

/// What can be dragged onto an object.
struct DraggedMaterial {
    bool from_library;
    uint32_t index;
};

/// To the whole selection if the node is part of it.
void apply_material(Session& session, DraggedMaterial material, NodeId node);
/// To the part that is at this position in the picture.
void apply_material_at(Session& session, DraggedMaterial material, Vec2 position);

}  // namespace glint::viewer
