// Each panel draws itself from the session, and changes it, once a frame. Each is defined in the file of its name.
#pragma once

#include "viewer/actions/commands.h"
#include "viewer/actions/editing.h"
#include "viewer/actions/staging.h"
#include "viewer/panels/widgets.h"

namespace glint::viewer {

/// What only the frame loop knows.
struct FrameTimes {
    std::array<float, 120> milliseconds{};  ///< A ring, from a frame's start until its buffers have been swapped.
    size_t count = 0;
    double gl_seconds = 0;
    std::string gl_renderer;
};

/// Lays out and draws all of them.
void draw_interface(Session& session, const FrameTimes& times);

// These open their own windows.
void menu_bar(Session& session);
void viewport(Session& session, const ImRect& area);
void status_bar(Session& session, const ImRect& area);
void compiling_card(const CompileProgress& progress, const ImRect& area);
void notices(Session& session, const ImRect& viewport_area);
void questions(Session& session);
void file_dialog(Session& session);
void render_dialog(Session& session);
void search_box(Session& session);
void help_overlay(Session& session);

// These fill the current window.
void outliner(Session& session);
void library_panel(Session& session);
void timing_panel(const Session& session, const FrameTimes& times);
void object_panel(Session& session);
void material_panel(Session& session);
void camera_panel(Session& session);
void world_panel(Session& session);
void render_panel(Session& session);
void display_panel(Session& session);

// Parts of panels.
void menu_items(Session& session, Menu menu);
void light_rows(Session& session, const Selected& selected);
/// The final picture's shape, as one of the usual ones.
void aspect_row(Session& session);
void size_rows(RenderSettings& settings);
const char* icon_of(const Scene& scene, const Node& node);
/// The last item can be dragged onto an object; or takes such a drop.
void drag_material(Session& session, DraggedMaterial material);
std::optional<DraggedMaterial> dropped_material();
/// The button beside a material's input, and the popup in which its texture is chosen and edited.
void texture_button(Session& session, uint32_t material, Param param);
/// The box that says whether there is a medium, and its rows. A new one has this mean free path.
bool medium_rows(const char* caption, std::optional<Medium>& medium, float free_path);
/// A list of the scene's materials, after "None" if that is allowed.
bool material_choice(const char* name, const Inventory& inventory, uint32_t& material, bool allow_none,
                     float reserved = 0);
/// How large things are in this view, for the speed of dragging.
inline float view_scale(const Session& session) { return session.viewpoint.distance(); }

}  // namespace glint::viewer
