#include "viewer/actions/files.h"
#include "viewer/panels/option_rows.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

void recent_files(Session& session) {
    if (!ImGui::BeginMenu("Open recent")) return;
    std::optional<std::filesystem::path> chosen;
    for (const std::filesystem::path& file : session.preferences.recent_files) {
        ImGui::PushID(file.c_str());
        if (ImGui::Selectable("")) chosen = file;
        ImGui::SameLine(0, 0);
        ui::text(file.filename().string());
        ImGui::SameLine();
        ui::text(file.parent_path().string(), colors::kDim);
        ImGui::PopID();
    }
    if (!session.preferences.recent_files.empty()) ImGui::Separator();
    if (ImGui::Selectable("Built-in scene")) chosen.emplace();
    ImGui::EndMenu();
    if (chosen) open_scene(session, *chosen);
}

std::string caption(const Session& session, const MenuCommand& command) {
    const std::string step = command.label == "Undo"   ? session.document.undo_name()
                             : command.label == "Redo" ? session.document.redo_name()
                                                       : "";
    return step.empty() ? command.label : command.label + ": " + step;
}

void view_switch(Session& session) {
    const float padding = scaled(10);
    float width = 0;
    for (const char* name : kViewNames) width += ImGui::CalcTextSize(name).x + 2 * padding;
    float x = std::floor(max((ImGui::GetWindowWidth() - width) / 2, ImGui::GetCursorPosX()));
    if (x + width > ImGui::GetWindowWidth()) return;
    for (size_t i = 0; i < kViewNames.size(); ++i) {
        const ImRect box{x, scaled(3), x + ImGui::CalcTextSize(kViewNames[i]).x + 2 * padding,
                         ImGui::GetWindowHeight() - scaled(3)};
        ImGui::SetCursorScreenPos(box.Min);
        if (ImGui::InvisibleButton(kViewNames[i], box.GetSize())) session.view = View(i);
        const bool current = session.view == View(i);
        if (current) ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, colors::kHeader, scaled(4));
        ui::draw_text(box, kViewNames[i],
                      current ? colors::kAccent : (ImGui::IsItemHovered() ? colors::kText : colors::kDim), 0.5F);
        x = box.Max.x;
    }
}

}  // namespace

void menu_items(Session& session, Menu menu) {
    for (const MenuCommand& command : menu_commands()) {
        if (command.menu != menu) continue;
        if (command.starts_group) ImGui::Separator();
        if (ImGui::MenuItem(caption(session, command).c_str(), shortcut_text(command.shortcut).c_str(),
                            command.checked(session), command.enabled(session))) {
            command.run(session);
        }
        if (!command.option.empty()) ui::option_tooltip(command.option);
        if (&command == &menu_commands().front()) recent_files(session);
    }
}

void menu_bar(Session& session) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding + ImVec2(0, scaled(6) / 2));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {scaled(12), scaled(6)});
    const bool visible = ImGui::BeginMainMenuBar();
    if (visible) {
        for (size_t i = 0; i < kMenuNames.size(); ++i) {
            if (!ImGui::BeginMenu(kMenuNames[i], !session.manipulation)) continue;
            menu_items(session, Menu(i));
            ImGui::EndMenu();
        }
        view_switch(session);
        ImGui::EndMainMenuBar();
    }
    ImGui::PopStyleVar(3);
}

}  // namespace glint::viewer
