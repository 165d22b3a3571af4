#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

struct TabInfo {
    const char *icon, *name;
    void (*draw)(Session&);
};

/// In the order of Tab.
constexpr TabInfo kTabs[]{{icons::kCube, "Object", object_panel},    {icons::kMaterial, "Material", material_panel},
                          {icons::kCamera, "Camera", camera_panel},  {icons::kGlobe, "World", world_panel},
                          {icons::kSliders, "Render", render_panel}, {icons::kDisplay, "Display", display_panel}};

constexpr float kNarrowest = 170;
constexpr float kWidestShare = 0.36F;

void tab_strip(Session& session, const ImRect& strip) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(strip.Min, strip.Max, colors::kBar);
    const float width = strip.GetWidth() / float(std::size(kTabs));
    for (size_t i = 0; i < std::size(kTabs); ++i) {
        const ImRect box{{std::floor(strip.Min.x + width * float(i)), strip.Min.y},
                         {std::floor(strip.Min.x + width * float(i + 1)), strip.Max.y}};
        ImGui::SetCursorScreenPos(box.Min);
        if (ImGui::InvisibleButton(kTabs[i].name, box.GetSize())) session.tab = Tab(i);
        const bool current = session.tab == Tab(i);
        if (current) list.AddRectFilled(box.Min, box.Max, colors::kPanel, scaled(4), ImDrawFlags_RoundCornersTop);
        const ImU32 color = current || ImGui::IsItemHovered() ? colors::kText : colors::kDim;
        const float middle = box.GetCenter().y;
        ui::draw_text({box.Min.x, box.Min.y + scaled(4), box.Max.x, middle}, kTabs[i].icon,
                      current ? colors::kAccent : color, 0.5F);
        ui::draw_text({box.Min.x, middle, box.Max.x, box.Max.y - scaled(3)}, kTabs[i].name, color, 0.5F);
    }
}

/// A scrolling part of the current window.
void pane(const char* name, const ImRect& area, const std::function<void()>& contents) {
    ImGui::SetCursorScreenPos(area.Min);
    if (ImGui::BeginChild(name, area.GetSize(), false, ImGuiWindowFlags_AlwaysUseWindowPadding)) contents();
    ImGui::EndChild();
}

/// Returns how far the line between two panes has been dragged from where it is.
float splitter(const char* name, const ImRect& grip, ImGuiAxis axis) {
    ImGui::SetCursorScreenPos(grip.Min);
    ImGui::InvisibleButton(name, grip.GetSize());
    const bool hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (hot) ImGui::SetMouseCursor(axis == ImGuiAxis_X ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddRectFilled(grip.Min, grip.Max, hot ? colors::kHover : colors::kBar);
    const bool dragged = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1);
    return dragged ? (ImGui::GetMousePos() - grip.GetCenter())[axis] : 0;
}

void begin_column(const char* name, const ImRect& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ui::begin_fixed(name, area);
    ImGui::PopStyleVar();
}

float column_width(float preferred, float window_width) {
    return std::floor(min(scaled(max(preferred, kNarrowest)), kWidestShare * window_width));
}

float unscaled(float length) { return clamp(length * 100 / scaled(100), kNarrowest, 2000.0F); }

void lower_pane(Session& session, const FrameTimes& times, const ImRect& area) {
    bool& shows_timing = session.preferences.show_timing;
    const float strip_end = area.Min.y + scaled(26);
    ImGui::GetWindowDrawList()->AddRectFilled(area.Min, {area.Max.x, strip_end}, colors::kBar);
    for (const bool timing : {false, true}) {
        const char* name = timing ? "Timing" : "Library";
        const float middle = std::floor(area.GetCenter().x);
        const ImRect box{timing ? middle : area.Min.x, area.Min.y, timing ? area.Max.x : middle, strip_end};
        ImGui::SetCursorScreenPos(box.Min);
        if (ImGui::InvisibleButton(name, box.GetSize())) shows_timing = timing;
        if (shows_timing == timing)
            ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, colors::kPanel, scaled(4),
                                                      ImDrawFlags_RoundCornersTop);
        ui::draw_text(box, name, shows_timing == timing || ImGui::IsItemHovered() ? colors::kText : colors::kDim, 0.5F);
    }
    pane(shows_timing ? "timing" : "library", {{area.Min.x, strip_end}, ImMax(area.Max, {0, strip_end + 1})},
         [&] { shows_timing ? timing_panel(session, times) : library_panel(session); });
}

void left_column(Session& session, const FrameTimes& times, const ImRect& area) {
    Preferences& preferences = session.preferences;
    const float grip = scaled(4);
    const float edge = area.Max.x - grip;
    const float split = std::floor(area.Max.y - area.GetHeight() * clamp(preferences.timing_share, 0.05F, 0.85F));
    begin_column("left", area);
    pane("outliner", {area.Min, {edge, split}}, [&] { outliner(session); });
    lower_pane(session, times, {{area.Min.x, split + grip}, {edge, area.Max.y}});
    if (const float moved = splitter("rows", {area.Min.x, split, edge, split + grip}, ImGuiAxis_Y); moved != 0) {
        preferences.timing_share = saturate((area.Max.y - split - moved) / area.GetHeight());
    }
    if (const float moved = splitter("edge", {{edge, area.Min.y}, area.Max}, ImGuiAxis_X); moved != 0) {
        preferences.left_width = unscaled(area.GetWidth() + moved);
    }
    ImGui::End();
}

void right_column(Session& session, const ImRect& area) {
    const float edge = area.Min.x + scaled(4);
    const float strip_end = area.Min.y + scaled(44);
    begin_column("right", area);
    tab_strip(session, {edge, area.Min.y, area.Max.x, strip_end});
    const TabInfo& tab = kTabs[size_t(session.tab)];
    pane(tab.name, {{edge, strip_end}, area.Max}, [&] {
        if (session.has_scene) tab.draw(session);
    });
    if (const float moved = splitter("edge", {area.Min, {edge, area.Max.y}}, ImGuiAxis_X); moved != 0) {
        session.preferences.right_width = unscaled(area.GetWidth() - moved);
    }
    ImGui::End();
}

}  // namespace

void draw_interface(Session& session, const FrameTimes& times) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    menu_bar(session);
    const float bar_height = ImGui::GetFrameHeight() + scaled(6);
    ImRect middle{0, bar_height, size.x, max(size.y - bar_height, bar_height + 1)};
    if (session.preferences.show_panels && middle.GetHeight() > scaled(60) && size.x > scaled(100)) {
        const float left = column_width(session.preferences.left_width, size.x);
        const float right = size.x - column_width(session.preferences.right_width, size.x);
        left_column(session, times, {middle.Min, {left, middle.Max.y}});
        right_column(session, {{right, middle.Min.y}, middle.Max});
        middle = {left, middle.Min.y, right, middle.Max.y};
    }
    viewport(session, middle);
    status_bar(session, {0, middle.Max.y, size.x, size.y});
    notices(session, middle);
    help_overlay(session);
    search_box(session);
    render_dialog(session);
    questions(session);
    file_dialog(session);
}

}  // namespace glint::viewer
