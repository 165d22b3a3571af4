#include "viewer/model/material_library.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

constexpr const char* kMaterialPayload = "material";

void tile(Session& session, uint32_t index, float side) {
    const Scene& library = library_scene();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImRect picture{corner, corner + ImVec2(side, side)};
    ImGui::InvisibleButton("tile", {side, side + ImGui::GetFontSize() + scaled(2)});
    if (!ImGui::IsItemVisible()) return;
    const bool is_hovered = ImGui::IsItemHovered();
    const Node* active = session.selected()->active;
    if (is_hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && active != nullptr)
        apply_material(session, {true, index}, active->id);
    ui::tooltip(library.materials[index].name +
                "\nDrag it onto an object, or double-click to give it to the selection");
    ui::draw_image(picture, session.thumbnails.material(library, index), scaled(4));
    if (is_hovered) ImGui::GetWindowDrawList()->AddRect(picture.Min, picture.Max, colors::kAccent, scaled(4));
    ui::draw_text({{corner.x, picture.Max.y}, ImGui::GetItemRectMax()}, library.materials[index].name,
                  is_hovered ? colors::kText : colors::kLabel, 0.5F);
    drag_material(session, {true, index});
}

}  // namespace

void drag_material(Session& session, DraggedMaterial material) {
    if (!ImGui::BeginDragDropSource()) return;
    ImGui::SetDragDropPayload(kMaterialPayload, &material, sizeof material);
    const Scene& scene = material.from_library ? library_scene() : *session.document.scene();
    ImGui::Dummy({scaled(40), scaled(40)});
    if (material.index < scene.materials.size())
        ui::draw_image({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()},
                       session.thumbnails.material(scene, material.index), scaled(4));
    ImGui::EndDragDropSource();
}

std::optional<DraggedMaterial> dropped_material() {
    const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(kMaterialPayload);
    return payload != nullptr ? std::optional(*static_cast<const DraggedMaterial*>(payload->Data)) : std::nullopt;
}

void library_panel(Session& session) {
    // The scene's first picture comes before the library's.
    if (session.picture().revision == 0) return;
    const float gap = ImGui::GetStyle().ItemSpacing.x, width = ImGui::GetContentRegionAvail().x + gap;
    const uint32_t columns = max(uint32_t(width / scaled(72)), 1U);
    for (uint32_t i = 0; i < library_scene().materials.size(); ++i) {
        if (i % columns != 0) ImGui::SameLine();
        ImGui::PushID(int(i));
        tile(session, i, max(std::floor(width / float(columns) - gap), 1.0F));
        ImGui::PopID();
    }
}

}  // namespace glint::viewer
