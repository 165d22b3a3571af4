#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

constexpr std::pair<const char*, const char*> kPointer[]{{"Drag", "Orbit"},
                                                         {"Shift+drag, middle", "Pan"},
                                                         {"Wheel, Ctrl+drag", "Zoom"},
                                                         {"Right drag", "Look around"},
                                                         {"Right + WASD, Q, E", "Fly; Shift is faster"},
                                                         {"Click", "Select a model, then its part"},
                                                         {"Shift+click", "Select more"},
                                                         {"Ctrl+click", "Focus"},
                                                         {"Double-click", "Orbit about this point"}};

void entry(std::string_view keys, std::string_view meaning, float key_width) {
    ui::text(keys, colors::kAccent);
    ImGui::SameLine(key_width);
    ui::text(meaning);
}

void menu_entries(Menu menu, float key_width) {
    ui::bold(kMenuNames[size_t(menu)]);
    for (const MenuCommand& command : menu_commands()) {
        if (command.menu == menu && command.shortcut.key != 0)
            entry(shortcut_text(command.shortcut), command.label, key_width);
    }
    ImGui::Spacing();
}

}  // namespace

void help_overlay(Session& session) {
    if (!session.show_help) return;
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(20), scaled(14)});
    ImGui::Begin("Shortcuts", &session.show_help,
                 ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    ImGui::BeginGroup();
    ui::bold("In the picture");
    for (const auto& [keys, meaning] : kPointer) entry(keys, meaning, scaled(136));
    ImGui::Spacing();
    ui::bold("On a number");
    entry("Drag", "Change; Alt is finer", scaled(136));
    entry("Click", "Type", scaled(136));
    ImGui::Spacing();
    ui::bold("After G, R or S");
    entry("X, Y, Z, F", "An axis, or the floor", scaled(136));
    entry("A number", "By exactly so much", scaled(136));
    entry("Ctrl", "Snap, or do not", scaled(136));
    entry("Enter or click, Esc", "Keep, cancel", scaled(136));
    ImGui::EndGroup();
    using enum Menu;
    for (const std::vector<Menu>& column :
         {std::vector{File, Edit, Render, Help}, std::vector{Add, Object}, std::vector{View}}) {
        ImGui::SameLine(0, scaled(30));
        ImGui::BeginGroup();
        for (const Menu menu : column) menu_entries(menu, scaled(column.front() == View ? 54 : 92));
        ImGui::EndGroup();
    }
    ImGui::End();
}

}  // namespace glint::viewer
