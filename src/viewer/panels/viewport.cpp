#include "viewer/actions/camera.h"
#include "viewer/panels/overlays.h"
#include "viewer/window/glfw_library.h"
#include "viewer/window/imgui_input.h"

namespace glint::viewer {
namespace {

constexpr float kOrbitRadiansPerPoint = 0.007F, kLookRadiansPerPoint = 0.003F;

/// In the middle of the area, pixel for pixel if it fits.
ImRect placed(Size size, const ImRect& area) {
    const ImVec2 full{float(size.width), float(size.height)};
    const ImVec2 shown = ImFloor(full * min(min(area.GetWidth() / full.x, area.GetHeight() / full.y), 1.0F));
    const ImVec2 corner = ImFloor(area.GetCenter() - shown * 0.5F);
    return {corner, corner + ImMax(shown, {1, 1})};
}

void checkerboard(const ImRect& box) {
    const float side = scaled(16);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.Min, box.Max, colors::kHeader);
    for (int row = 0; float(row) * side < box.GetHeight(); ++row) {
        for (int column = row % 2; float(column) * side < box.GetWidth(); column += 2) {
            const ImVec2 corner = box.Min + ImVec2(float(column), float(row)) * side;
            list.AddRectFilled(corner, ImMin(corner + ImVec2(side, side), box.Max), colors::kHover);
        }
    }
}

void draw_picture(const Session& session, const ImRect& box, const ImRect& area) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const GLuint texture = session.picture().texture.id();
    if (texture == 0 || !box.Contains(area)) list.AddRectFilled(area.Min, area.Max, colors::kBackdrop);
    if (texture == 0) return;
    if (session.document.settings().transparent_background) checkerboard(box);
    ui::draw_image(box, texture);
}

void fly(Session& session) {
    const ImGuiIO& io = ImGui::GetIO();
    const auto axis = [](int positive, int negative) {
        return float(imgui_input::is_held(positive)) - float(imgui_input::is_held(negative));
    };
    const Vec3 heading{axis(GLFW_KEY_D, GLFW_KEY_A), axis(GLFW_KEY_E, GLFW_KEY_Q), axis(GLFW_KEY_S, GLFW_KEY_W)};
    if (heading == splat(0)) return;
    const float speed = session.viewpoint.distance() * (io.KeyShift ? 1.6F : 0.4F);
    move_to(session, travel(session.viewpoint, heading * (speed * min(io.DeltaTime, 0.1F))));
}

void drag(Session& session, const Canvas& canvas, ImVec2 pixels) {
    const ImGuiIO& io = ImGui::GetIO();
    const Vec2 points = Vec2{pixels.x, pixels.y} * (100 / scaled(100));
    const Viewpoint& view = session.viewpoint;
    if (io.MouseDown[ImGuiMouseButton_Right]) {
        move_to(session, look_around(view, points * kLookRadiansPerPoint));
    } else if (io.MouseDown[ImGuiMouseButton_Middle] || io.KeyShift) {
        const float per_pixel = 2 * canvas.projector.half_extent(view.distance()).y / canvas.box.GetHeight();
        move_to(session, travel(view, Vec3{-pixels.x, pixels.y, 0} * per_pixel));
    } else if (io.KeyCtrl) {
        zoom(session, std::exp(points.y / 200));
    } else {
        move_to(session, orbit(view, points * kOrbitRadiansPerPoint));
    }
}

void click(Session& session, Vec2 position, bool second) {
    const ImGuiIO& io = ImGui::GetIO();
    if (session.picking == Picking::Highlight) return highlight_at(session, position);
    if (std::exchange(session.picking, Picking::Selection) == Picking::Focus || io.KeyCtrl)
        return focus_at(session, position);
    if (second) return pivot_at(session, position);
    select_at(session, position, io.KeyShift ? Click::Toggle : io.KeyAlt ? Click::Part : Click::Replace);
}

/// One by a handle ends when that is let go; one by a key, with a click. A right click cancels either.
void go_on_manipulating(Session& session, const Canvas& canvas) {
    Manipulation& manipulation = *session.manipulation;
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_first = manipulation.by_key && manipulation.caption.empty();
    if (is_first) manipulation.start = ImGui::IsMousePosValid() ? canvas.to_picture(io.MousePos) : Vec2{0.5F, 0.5F};
    manipulate(session, ImGui::IsMousePosValid() ? canvas.to_picture(io.MousePos) : manipulation.start,
               session.preferences.snapping != io.KeyCtrl);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) return end_manipulation(session, false);
    if (manipulation.by_key ? ImGui::IsMouseClicked(ImGuiMouseButton_Left) : !io.MouseDown[ImGuiMouseButton_Left])
        end_manipulation(session, true);
}

/// A press becomes a drag once it has moved a few pixels, and is a click if it never does.
void take_pointer(Session& session, const Canvas& canvas, const ImRect& area) {
    static bool dragging = false;
    static bool second_click = false;
    const ImGuiIO& io = ImGui::GetIO();
    ImGui::SetCursorScreenPos(area.Min);
    ImGui::InvisibleButton("picture", area.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
    if (ImGui::BeginDragDropTarget()) {
        if (const auto material = dropped_material())
            apply_material_at(session, *material, canvas.to_picture(io.MousePos));
        ImGui::EndDragDropTarget();
    }
    if (ImGui::IsItemActivated()) {
        dragging = !io.MouseDown[ImGuiMouseButton_Left];
        second_click = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    if (ImGui::IsItemActive()) {
        ImVec2 moved = io.MouseDelta;
        if (!dragging) moved = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, scaled(4));
        dragging |= ImLengthSqr(moved) > 0;
        if (ImLengthSqr(moved) > 0) drag(session, canvas, moved);
        if (io.MouseDown[ImGuiMouseButton_Right]) fly(session);
    }
    if (ImGui::IsItemDeactivated() && !dragging && canvas.box.Contains(io.MousePos)) {
        click(session, canvas.to_picture(io.MousePos), second_click);
    }
    if (!ImGui::IsItemHovered()) return;
    if (io.MouseWheel != 0) zoom(session, std::pow(0.88F, io.MouseWheel));
    if (session.picking != Picking::Selection) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
}

void inspect(Session& session, const Canvas& canvas, const ImRect& area) {
    static std::tuple<float, float, uint64_t, uint32_t, uint32_t> asked;
    const ImVec2 pointer = ImGui::GetMousePos();
    if (!ImGui::IsWindowHovered() || !canvas.box.Contains(pointer)) return;
    const Picture& picture = session.picture();
    const std::tuple question{pointer.x, pointer.y, picture.revision, picture.samples, picture.divisor};
    if (std::exchange(asked, question) != question) probe_at(session, canvas.to_picture(pointer + ImVec2(0.5F, 0.5F)));
    if (session.probe) pixel_inspector(*session.probe, session.view, area);
}

}  // namespace

void viewport(Session& session, const ImRect& area) {
    session.viewport = {uint32_t(max(area.GetWidth(), 1.0F)), uint32_t(max(area.GetHeight(), 1.0F))};
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ui::begin_fixed("viewport", area);
    ImGui::PopStyleVar();
    const ImRect box = placed(session.picture_size(), area);
    draw_picture(session, box, area);
    if (session.has_scene) {
        const Canvas canvas{box, session.projector()};
        if (session.preferences.show_overlays) {
            guides(session.preferences.guides, box);
            selection_outline(session, canvas);
            tool_bar(session, area);
            handles(session, canvas);
            markers(session, canvas);
            axis_triad(canvas, area);
            legend(session.view, area);
        }
        session.manipulation ? go_on_manipulating(session, canvas) : take_pointer(session, canvas, area);
        if (session.preferences.inspector) inspect(session, canvas, area);
    }
    ImGui::End();
}

}  // namespace glint::viewer
