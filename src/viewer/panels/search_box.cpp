// Any command, node or library material by a few letters of its name.
#include "base/text.h"
#include "viewer/model/material_library.h"
#include "viewer/panels/panels.h"

#include <imgui_stdlib.h>

namespace glint::viewer {
namespace {

constexpr size_t kMostResults = 10;

struct Result {
    std::string label, detail;
    std::function<void(Session&)> run;
};

std::vector<Result> find(const Session& session, const std::string& typed) {
    const std::string wanted = fold_name(typed);
    // Those that start with it come first.
    std::array<std::vector<Result>, 2> found;
    const auto offer = [&](const std::string& label, const std::string& detail, const auto& run) {
        const size_t at = fold_name(label).find(wanted);
        if (at != std::string::npos && found[at > 0].size() < kMostResults)
            found[at > 0].push_back({label, detail, run});
    };
    for (const Node& node : session.document.scene()->tree->nodes()) {
        if (wanted.empty()) break;
        offer(node.name, "Select", [id = node.id](Session& s) {
            s.select(id);
            s.reveal_selection = true;
        });
    }
    for (const MenuCommand& command : menu_commands()) {
        if (command.enabled(session))
            offer(command.label, std::string(kMenuNames[size_t(command.menu)]) + "  " + shortcut_text(command.shortcut),
                  command.run);
    }
    const Node* active = session.selected()->active;
    for (uint32_t i = 0; active != nullptr && i < library_scene().materials.size(); ++i)
        offer(library_scene().materials[i].name, "Material",
              [i, id = active->id](Session& s) { apply_material(s, {true, i}, id); });
    found[0].insert(found[0].end(), found[1].begin(), found[1].end());
    found[0].resize(std::min(found[0].size(), kMostResults));
    return found[0];
}

}  // namespace

void search_box(Session& session) {
    static std::string typed;
    static std::vector<Result> results;
    static size_t current = 0;
    const bool opens = std::exchange(session.show_search, false);
    if (opens) ImGui::OpenPopup("search");
    if (!ImGui::IsPopupOpen("search")) return;
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * ImVec2(0.5F, 0.2F), ImGuiCond_Always, {0.5F, 0});
    ImGui::SetNextWindowSize({scaled(440), 0});
    if (!ImGui::BeginPopup("search")) return;
    if (opens) typed.clear();
    if (opens) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##typed", "A command, a name or a material", &typed) || opens) {
        results = find(session, typed);
        current = 0;
    }
    if (ui::pressed(ImGuiKey_DownArrow) && current + 1 < results.size()) ++current;
    if (ui::pressed(ImGuiKey_UpArrow) && current > 0) --current;
    size_t chosen = ui::pressed(ImGuiKey_Enter) ? current : results.size();
    for (size_t i = 0; i < results.size(); ++i) {
        ImGui::PushID(int(i));
        if (ImGui::Selectable("", i == current)) chosen = i;
        ImRect row{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
        row.Expand({-scaled(6), 0});
        ui::draw_text(row, results[i].label, colors::kText);
        ui::draw_text(row, results[i].detail, colors::kDim, 1);
        ImGui::PopID();
    }
    if (chosen < results.size() || ui::pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (chosen < results.size()) results[chosen].run(session);
}

}  // namespace glint::viewer
