#include <algorithm>

#include "edit/nodes.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/scene_cameras.h"
#include "viewer/panels/panels.h"

#include <imgui_stdlib.h>

namespace glint::viewer {
namespace {

constexpr const char* kNodesPayload = "nodes";
constexpr uint32_t kDeepestIndent = 8;

struct Row {
    ImRect whole, icon, name;
};

/// Its button leaves room for one more at the right.
Row begin_row(float indent, bool selected) {
    const float height = ImGui::GetFrameHeight();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImRect whole{corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, height)};
    const float left = corner.x + indent, right = max(whole.Max.x - height, corner.x + 1);
    ImGui::InvisibleButton("row", {right - corner.x, height});
    if (selected || ImGui::IsItemHovered())
        ImGui::GetWindowDrawList()->AddRectFilled(whole.Min, whole.Max, selected ? colors::kSelected : colors::kHeader,
                                                  scaled(3));
    return {
        whole, {left, corner.y, left + height, whole.Max.y}, {left + height + scaled(3), corner.y, right, whole.Max.y}};
}

/// A press on what is selected may be the start of a drag, so selecting waits for the release.
bool was_clicked() {
    return ImGui::IsItemDeactivated() && ImGui::IsItemHovered() &&
           !ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left);
}

void select_range(Session& session, const SceneTree& tree, uint32_t from, uint32_t to) {
    Selection range;
    for (const uint32_t row : session.outliner.nodes()) {
        if (row >= min(from, to) && row <= max(from, to) && row != from) range.nodes.push_back(tree[row].id);
    }
    range.nodes.push_back(tree[from].id);
    session.select(std::move(range));
}

void click(Session& session, const Selected& selected, uint32_t index) {
    const SceneTree& tree = *selected.scene->tree;
    const ImGuiIO& io = ImGui::GetIO();
    if (io.KeyShift && selected.active != nullptr)
        return select_range(session, tree, tree.find(selected.active->id), index);
    io.KeyCtrl ? toggle_selected(session, tree[index].id) : session.select(tree[index].id);
}

/// `parent` may be none.
void take_dropped_nodes(Session& session, NodeId parent) {
    const std::vector<NodeId> nodes = session.selected()->tops;
    const bool fits =
        std::ranges::any_of(nodes, [&](NodeId id) { return can_adopt(*session.document.scene(), parent, id); });
    if (fits && ImGui::AcceptDragDropPayload(kNodesPayload) != nullptr) {
        edit(session, "Change parent", [&](SceneDraft& draft) { set_parent(draft, nodes, parent); });
        session.reveal_selection = true;
    }
}

void drag_and_drop(Session& session, const Selected& selected, uint32_t index) {
    const Node& node = (*selected.scene->tree)[index];
    if (node.id.part == 0 && ImGui::BeginDragDropSource()) {
        if (!selected.contains(index)) session.select(node.id);
        ImGui::SetDragDropPayload(kNodesPayload, nullptr, 0);
        ui::text(selected.tops.size() > 1 ? std::to_string(selected.tops.size()) + " things" : node.name);
        ImGui::EndDragDropSource();
    }
    if (!ImGui::BeginDragDropTarget()) return;
    const bool takes_material = !node.is_light() && node.kind != NodeKind::Camera;
    if (const auto material = takes_material ? dropped_material() : std::nullopt)
        apply_material(session, *material, node.id);
    take_dropped_nodes(session, node.id);
    ImGui::EndDragDropTarget();
}

void name_field(Session& session, const Node& node, const ImRect& box) {
    static std::string typed;
    static NodeId typed_for;
    const ImVec2 next = ImGui::GetCursorScreenPos();
    ImGui::SetCursorScreenPos(box.Min);
    ImGui::SetNextItemWidth(max(box.GetWidth(), 1.0F));
    if (std::exchange(typed_for, node.id) != node.id) {
        typed = node.name;
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::InputText("##name", &typed, ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemDeactivated()) {
        edit(session, "Rename", [&](SceneDraft& draft) { rename_node(draft, node.id, typed); });
        typed_for = session.renaming = {};
    }
    ImGui::SetCursorScreenPos(next);
}

void row_switch(Session& session, const Scene& scene, const Node& node) {
    if (node.kind == NodeKind::Camera) {
        const bool locked = scene.cameras[node.index].locked;
        if (ui::icon_button(locked ? icons::kLock : icons::kUnlock, "", locked)) lock_camera(session, node.id, !locked);
    } else if (ui::icon_button(node.visible ? icons::kEye : icons::kEyeShut, "")) {
        edit(session, node.visible ? "Hide" : "Show",
             [&](SceneDraft& draft) { set_visible(draft, node.id, !node.visible); });
    }
}

/// Returns whether its context menu is wanted.
bool node_row(Session& session, const Selected& selected, uint32_t index) {
    const Scene& scene = *selected.scene;
    const SceneTree& tree = *scene.tree;
    const Node& node = tree[index];
    const bool is_selected = selected.contains(index), folds = node.end > index + 1,
               is_open = session.outliner.is_open(tree, index);
    const Row row = begin_row(scaled(14) * float(1 + min(node.depth, kDeepestIndent)), is_selected);
    const ImRect arrow{row.icon.Min - ImVec2(scaled(14), 0), {row.icon.Min.x, row.icon.Max.y}};
    const bool is_on_arrow = folds && ImGui::GetMousePos().x < arrow.Max.x + scaled(2);
    if (session.renaming == node.id) ImGui::SetItemAllowOverlap();
    if (was_clicked()) is_on_arrow ? session.outliner.set_open(tree, index, !is_open) : click(session, selected, index);
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && is_selected && !is_on_arrow)
        node.kind == NodeKind::Camera ? look_through(session, node.id) : frame_selection(session);
    const bool wants_menu = ImGui::IsItemClicked(ImGuiMouseButton_Right);
    if (wants_menu && !is_selected) session.select(node.id);
    drag_and_drop(session, selected, index);

    if (folds) ui::draw_text(arrow, is_open ? icons::kExpanded : icons::kCollapsed, colors::kDim, 0.5F);
    ui::draw_text(row.icon, icon_of(scene, node),
                  is_selected || session.through == node.id ? colors::kAccent : colors::kDim, 0.5F);
    ImGui::SameLine(0, 0);
    row_switch(session, scene, node);
    session.renaming == node.id
        ? name_field(session, node, row.name)
        : ui::draw_text(row.name, node.name, tree.is_shown(index) ? colors::kText : colors::kDim);
    return wants_menu;
}

void material_row(Session& session, const Selected& selected, uint32_t index) {
    const Scene& scene = *selected.scene;
    Row row = begin_row(scaled(4), session.selection.material && selected.material == index);
    if (was_clicked()) session.select({.material = name_of_material(scene, index)});
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) frame_selection(session);
    drag_material(session, {false, index});
    row.icon.Expand(-1);
    ui::draw_image(row.icon, session.thumbnails.material(scene, index), scaled(3));
    ui::draw_text(row.name, material_label(scene, index), colors::kText);
}

void list_rows(const char* id, const std::vector<uint32_t>& rows, const std::function<void(uint32_t)>& draw) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGui::PushID(id);
    ImGuiListClipper clipper;
    for (clipper.Begin(int(rows.size()), ImGui::GetFrameHeight()); clipper.Step();) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(int(rows[i]));
            draw(rows[i]);
            ImGui::PopID();
        }
    }
    ImGui::PopID();
    ImGui::PopStyleVar();
}

void scroll_to(const std::vector<uint32_t>& rows, uint32_t node) {
    const float pitch = ImGui::GetFrameHeight();
    const float y = ImGui::GetCursorPosY() + float(std::ranges::lower_bound(rows, node) - rows.begin()) * pitch -
                    ImGui::GetScrollY();
    if (y < 0 || y + pitch > ImGui::GetWindowHeight()) ImGui::SetScrollFromPosY(y);
}

void tree_rows(Session& session, const Selected& selected, uint32_t revealed) {
    const bool is_open = ui::section("Scene");
    if (ImGui::BeginDragDropTarget()) {
        take_dropped_nodes(session, {});
        ImGui::EndDragDropTarget();
    }
    if (!is_open) return;
    if (revealed != kNone) scroll_to(session.outliner.nodes(), revealed);
    bool wants_menu = false;
    list_rows("nodes", session.outliner.nodes(),
              [&](uint32_t index) { wants_menu |= node_row(session, selected, index); });
    if (wants_menu) ImGui::OpenPopup("context");
    if (!ImGui::BeginPopup("context")) return;
    menu_items(session, Menu::Object);
    ImGui::EndPopup();
}

}  // namespace

const char* icon_of(const Scene& scene, const Node& node) {
    if (node.kind == NodeKind::Light && scene.lights[node.index].kind == LightKind::Sun) return icons::kSun;
    if (node.kind == NodeKind::Object && scene.materials[scene.objects[node.index].material].emits())
        return icons::kBulb;
    return std::array{
        icons::kGroup, icons::kModel, icons::kCube, icons::kBulb, icons::kBulb, icons::kCamera}[size_t(node.kind)];
}

void outliner(Session& session) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##search", "Search the scene", &session.outliner.search);
    const std::shared_ptr<const Selected> selected = session.selected();
    const SceneTree& tree = *selected->scene->tree;
    const bool reveals = std::exchange(session.reveal_selection, false) && selected->active != nullptr;
    const uint32_t revealed = reveals ? tree.find(selected->active->id) : kNone;
    if (reveals) session.outliner.reveal(tree, revealed);
    session.outliner.update(*session.inventory());
    if (ImGui::BeginChild("rows")) {
        tree_rows(session, *selected, revealed);
        ImGui::Spacing();
        if (ui::section("Materials"))
            list_rows("materials", session.outliner.materials(),
                      [&](uint32_t index) { material_row(session, *selected, index); });
    }
    ImGui::EndChild();
}

}  // namespace glint::viewer
