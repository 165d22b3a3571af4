#include <fmt/core.h>

#include "edit/nodes.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/files.h"
#include "viewer/panels/option_rows.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

void transform_rows(Session& session, const Selected& selected) {
    const Node& node = *selected.active;
    Pose pose = selected.pose;
    ui::vector(node.id.part == 0 ? "Position" : "Moved by", pose.position, view_scale(session) / 500);
    ui::vector("Rotation", pose.degrees, 0.5F, "%.1f°");
    if (!node.is_light() && node.kind != NodeKind::Camera) {
        const float size = max(max_component(abs(to_float(pose.scale))), 1e-6F);
        ui::vector("Scale", pose.scale, size / 200);
        if (float resized = size; ui::slider("Size", resized, {0, 2 * size, 1e-6F, 1e15F, "%.4g"}))
            pose.scale = tidy(pose.scale * (user_point(splat(resized), {}).x / user_point(splat(size), {}).x));
        if (ui::button("", "Drop to the floor")) drop_selection(session);
    }
    if (pose == selected.pose || pose.scale.x * pose.scale.y * pose.scale.z == 0) return;
    edit(session, "Change pose", [&](SceneDraft& draft) { set_pose(draft, node.id, pose); });
}

/// The option picks by name, or else by number.
void option_row(Session& session, NodeId model, const char* label, const char* key, const char* otherwise,
                const std::vector<std::string>& names, const std::string& current) {
    if (names.empty()) return;
    const auto word = [&](uint32_t i) {
        return !names[i].empty() && std::ranges::count(names, names[i]) == 1 ? names[i] : std::to_string(i);
    };
    const auto name = [&](uint32_t row) { return row == 0 ? otherwise : word(row - 1); };
    ui::label(label);
    if (uint32_t row = kNone;
        ui::long_choice(key, current.empty() ? otherwise : current, uint32_t(names.size()) + 1, name, row))
        pick_in_model(session, model, key, row == 0 ? "" : json_string(word(row - 1)));
}

void model_rows(Session& session, NodeId id, const scene_file::Model& model) {
    ui::readout("File", model.file.filename().string());
    option_row(session, id, "Variant", "variant", "Default", model.scene.variant_names, model.options.variant);
    option_row(session, id, "Animation", "animation", "All", model.scene.animation_names, model.options.animation);
    if (!model.scene.animation) return;
    const float duration = max(model.scene.animation->duration_seconds(), 1e-3F);
    if (float seconds = model.options.time.value_or(0);
        ui::slider("Time", seconds, {0, duration, 0, duration, "%.2f s"}))
        edit(session, "Pose",
             [&](SceneDraft& draft) { set_model_option(draft, id, "time", scene_file::number_text(seconds)); });
    if (model.options.time && ui::button("", "Rest pose")) pick_in_model(session, id, "time", "");
}

/// It shows the first object's, and sets that of all.
void flag_row(Session& session, const Selected& selected, const char* label, const char* key, bool Object::* flag) {
    bool on = selected.scene->objects[selected.objects->front()].*flag;
    if (!ui::toggle(label, on)) return;
    edit(session, label, [&](SceneDraft& draft) {
        for (const NodeId id : selected.tops) set_for_objects(draft, id, key, on ? "true" : "false");
    });
}

void visibility_rows(Session& session, const Selected& selected) {
    if (bool visible = selected.active->visible; ui::toggle("Visible", visible)) toggle_selection(session);
    if (selected.objects->empty()) return;
    flag_row(session, selected, "Seen by the camera", "visible_to_camera", &Object::visible_to_camera);
    ui::tooltip("Without this it still casts shadows, and shows in reflections");
    flag_row(session, selected, "Shadow catcher", "shadow_catcher", &Object::shadow_catcher);
    ui::option_tooltip("shadow-catcher");
    if (selected.nodes.size() > 1 || selected.active->kind != NodeKind::Object) return;
    flag_row(session, selected, "Inside out", "inside_out", &Object::inside_out);
    ui::tooltip("Swaps front and back");
}

void geometry_rows(const Selected& selected) {
    const Vec3 size = selected.bounds.extent();
    ui::readout("Dimensions", fmt::format("{:.3g} × {:.3g} × {:.3g}", size.x, size.y, size.z));
    if (selected.objects->size() > 1) return ui::readout("Objects", std::to_string(selected.objects->size()));
    const Object& object = selected.scene->objects[selected.objects->front()];
    ui::readout("Shape", std::array{"Mesh", "Exact sphere", "Exact disk"}[size_t(object.shape)]);
    if (object.shape != Shape::Mesh) return;
    const Mesh& mesh = *selected.scene->meshes[object.mesh];
    ui::readout("Triangles", ui::si_text(double(mesh.triangles.size())));
    ui::readout("Vertices", ui::si_text(double(mesh.positions.size())));
    ui::readout("Normals", mesh.normals.empty() ? "Faceted" : "Smooth");
    ui::readout("UV sets", std::to_string(int(!mesh.uvs[0].empty()) + int(!mesh.uvs[1].empty())));
}

void label_row(Session& session, const Scene& scene, NodeId node) {
    if (std::string label = scene.origin->entry(node).label; ui::text_field("Label", label))
        edit(session, "Label", [&](SceneDraft& draft) { set_label(draft, node, label); });
    ui::tooltip("The class of the whole object");
}

void first_steps(Session& session) {
    ui::hint("Click something in the picture or the outliner.");
    const ImVec2 wide{ImGui::GetContentRegionAvail().x, 0};
    if (ImGui::Button("Add a model…", wide)) ask_for_model(session);
    if (ImGui::Button("Add a backdrop and three lights", wide)) add_studio_set(session);
}

}  // namespace

void object_panel(Session& session) {
    const std::shared_ptr<const Selected> selected = session.selected();
    if (selected->active == nullptr) return first_steps(session);
    const Scene& scene = *selected->scene;
    const Node& node = *selected->active;
    ImGui::PushID(int(node.id.entry * 65599 + node.id.part));
    if (std::string name = node.name; ui::text_field("Name", name))
        edit(session, "Rename", [&](SceneDraft& draft) { rename_node(draft, node.id, name); });
    if (selected->nodes.size() > 1) ui::readout("", fmt::format("and {} more", selected->nodes.size() - 1));
    const bool is_camera = node.kind == NodeKind::Camera;
    if (is_camera && ui::button("", "Look through it")) {
        look_through(session, node.id);
        session.tab = Tab::Camera;
    }
    if (node.is_light()) light_rows(session, *selected);
    const scene_file::Placement* placement = scene.origin->entry(node.id).placement.get();
    const bool is_solid = !is_camera && !node.is_light();
    if (is_solid && placement != nullptr && ui::section("Model"))
        model_rows(session, {node.id.entry}, *placement->model);
    ImGui::BeginDisabled(is_camera && scene.cameras[node.index].locked);
    if (ui::section("Transform")) transform_rows(session, *selected);
    ImGui::EndDisabled();
    if (is_solid && ui::section("Visibility")) visibility_rows(session, *selected);
    if (is_solid && !selected->objects->empty() && ui::section("Geometry")) geometry_rows(*selected);
    if (is_solid && ui::section("Dataset", false)) label_row(session, scene, node.id);
    ImGui::PopID();
}

}  // namespace glint::viewer
