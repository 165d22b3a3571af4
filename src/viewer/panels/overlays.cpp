#include "viewer/panels/overlays.h"

#include <fmt/core.h>

#include "base/error.h"
#include "kernels/math/color.h"

namespace glint::viewer {
namespace {

constexpr float kMargin = 12;

Vec3 unit_axis(int axis) {
    Vec3 direction{0, 0, 0};
    direction[axis] = 1;
    return direction;
}

ImU32 to_color(Vec3 encoded) { return ImColor(encoded.x, encoded.y, encoded.z); }

void shade_behind(const ImRect& box) {
    ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, colors::kShade, scaled(5));
}

std::string view_caption(const Session& session) {
    if (session.manipulation) return session.manipulation->caption;
    if (session.picking != Picking::Selection)
        return session.picking == Picking::Focus ? "Click where to focus"
                                                 : "Click where the highlight should fall; Esc ends";
    if (const Node* through = session.node(session.through))
        return through->is_light() ? through->name + " moves with the view; Esc leaves it" : through->name;
    const Node* last = session.node(session.last_camera);
    return last != nullptr ? "Free view; C returns to " + last->name + ", U updates it" : "Free view";
}

}  // namespace

void Canvas::draw_line(Vec3 from, Vec3 to, ImU32 color, float thickness) const {
    if (projector.depth(from) < projector.depth(to)) std::swap(from, to);
    const float far = projector.depth(from), near = projector.depth(to), least = 0.01F * far;
    if (near < least) to = mix(from, to, (far - least) / (far - near));
    const std::optional<ImVec2> start = project(from), end = project(to);
    if (start && end) ImGui::GetWindowDrawList()->AddLine(*start, *end, color, thickness);
}

bool grip(int id, ImVec2 center, float radius) {
    ImGui::SetCursorScreenPos(center - ImVec2(radius, radius));
    ImGui::PushID(id);
    const bool pressed = ImGui::InvisibleButton("grip", {2 * radius, 2 * radius});
    ImGui::PopID();
    return pressed;
}

void tool_bar(Session& session, const ImRect& area) {
    const float side = ImGui::GetFrameHeight(), padding = scaled(3);
    const ImVec2 corner = area.Min + ImVec2(scaled(kMargin), scaled(kMargin));
    const ImRect bar{corner, corner + ImVec2(4 * side + 2 * padding, side + 2 * padding)};
    shade_behind(bar);
    ImGui::SetCursorScreenPos(corner + ImVec2(padding, padding));
    for (const Tool tool : {Tool::Move, Tool::Rotate, Tool::Scale}) {
        const char* icon = std::array{icons::kMove, icons::kRotate, icons::kScale}[size_t(tool)];
        if (ui::icon_button(icon, kToolNames[size_t(tool)], session.tool == tool)) session.tool = tool;
        ImGui::SameLine(0, 0);
    }
    bool& snapping = session.preferences.snapping;
    if (ui::icon_button(icons::kMagnet, "Snap to round steps; Ctrl does the opposite", snapping)) snapping = !snapping;

    const std::string caption = view_caption(session);
    ImRect box{bar.Max.x + scaled(6), bar.Min.y, 0, bar.Max.y};
    box.Max.x = min(box.Min.x + ImGui::CalcTextSize(caption.c_str()).x + scaled(18), area.Max.x - scaled(100));
    if (box.GetWidth() < scaled(30)) return;
    shade_behind(box);
    box.Expand({-scaled(8), 0});
    ui::draw_text(box, caption,
                  session.manipulation || session.picking != Picking::Selection ? colors::kAccent : colors::kLabel);
}

void selection_outline(Session& session, const Canvas& canvas) {
    const std::shared_ptr<const Selected> selected = session.selected();
    if (selected->active != nullptr && selected->active->id == session.through) return;
    const Size size{uint32_t(canvas.box.GetWidth()), uint32_t(canvas.box.GetHeight())};
    // On software GL a dense outline takes as long as the picture, which comes first.
    const bool is_changing = !session.status.failed && (!session.picture_is_current() || session.picture().divisor > 1);
    const double most_seconds = is_changing ? session.preferences.frame_target_ms / 4000 : kInfinity;
    try {
        const auto [texture, low, high, uv_low, uv_high] = session.outline.draw(
            selected->scene, selected->objects, session.document.camera(), size, scaled(3) / 2, most_seconds);
        if (texture != 0)
            ui::draw_image({canvas.to_screen(low), canvas.to_screen(high)}, texture, 0, {uv_low.x, uv_low.y},
                           {uv_high.x, uv_high.y});
    } catch (const DeviceError&) {
        session.report(std::current_exception());
    }
}

void guides(Guides kind, const ImRect& box) {
    constexpr ImU32 kColor = IM_COL32(255, 255, 255, 80);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto at = [&](float share) { return ImFloor(box.Min + box.GetSize() * share); };
    if (kind == Guides::SafeAreas) {
        for (const float margin : {0.035F, 0.05F}) list.AddRect(at(margin), at(1 - margin), kColor);  // As in EBU R 95.
    } else if (kind != Guides::None) {
        const float share = kind == Guides::Thirds ? 1 / 3.0F : kind == Guides::Golden ? 0.382F : 0.5F;
        for (const ImVec2 cross : {at(share), at(1 - share)}) {
            list.AddLine({cross.x, box.Min.y}, {cross.x, box.Max.y}, kColor);
            list.AddLine({box.Min.x, cross.y}, {box.Max.x, cross.y}, kColor);
        }
    }
}

void axis_triad(const Canvas& canvas, const ImRect& area) {
    const float radius = scaled(22);
    const ImVec2 center{area.Max.x - radius - scaled(22), area.Min.y + radius + scaled(22)};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 seen = canvas.projector.camera().to_world.transposed_vector(unit_axis(axis));
        const ImVec2 tip = center + ImVec2(seen.x, -seen.y) * radius;
        const ImVec2 half{scaled(8), scaled(8)};
        list.AddLine(center, tip, colors::kAxes[axis], scaled(2));
        list.AddCircleFilled(tip, half.x, colors::kAxes[axis]);
        ui::draw_text({tip - half, tip + half}, std::array{"X", "Y", "Z"}[axis], colors::kBackdrop, 0.5F);
    }
}

void legend(View view, const ImRect& area) {
    if (view != View::Cost && view != View::FalseColor) return;
    const Ramp& ramp = view == View::Cost ? kCostRamp : kFalseColorRamp;
    const float step = scaled(32);
    const ImVec2 end = area.Max - ImVec2(scaled(kMargin), scaled(kMargin));
    const ImVec2 start = end - ImVec2(step * 9, scaled(58));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(start, end, colors::kShade, scaled(5));
    ui::draw_text({start, {end.x, start.y + scaled(26)}},
                  view == View::Cost ? "Nodes and triangles per camera ray" : "Stops from middle grey", colors::kLabel,
                  0.5F);
    for (int i = 0; i < int(ramp.size()); ++i) {
        const ImVec2 tick = start + ImVec2(step * (float(i) + 0.5F), scaled(26));
        ui::draw_text({tick + ImVec2(-step / 2, scaled(8)), tick + ImVec2(step / 2, scaled(30))},
                      std::to_string(view == View::Cost ? 1 << i : 2 * i - 8), colors::kText, 0.5F);
        if (i + 1 == int(ramp.size())) break;
        const ImU32 left = to_color(ramp[i]);
        const ImU32 right = to_color(ramp[i + 1]);
        list.AddRectFilledMultiColor(tick, tick + ImVec2(step, scaled(8)), left, right, right, left);
    }
}

void pixel_inspector(const Probe& probe, View view, const ImRect& area) {
    const PreviewPixel& pixel = probe.pixel;
    const Vec3 color = pixel.color_alpha.xyz();
    const auto three = [](Vec3 v) { return std::vector{v.x, v.y, v.z}; };
    std::vector<std::pair<const char*, std::vector<float>>> rows{{"Nodes", {color.x}}, {"Triangles", {color.y}}};
    if (view != View::Cost) {
        rows = {{"Linear RGB", three(color)},
                {"Luminance", {luminance(color)}},
                {"Noise", {std::sqrt(pixel.albedo_variance.w)}},
                {"Alpha", {pixel.color_alpha.w}},
                {"Albedo", three(pixel.albedo_variance.xyz())},
                {"Normal", three(pixel.normal_depth.xyz())},
                {"Depth", {pixel.normal_depth.w}}};
    }
    const float line = ImGui::GetTextLineHeightWithSpacing();
    const ImVec2 corner = area.Min + ImVec2(scaled(kMargin), scaled(kMargin));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, corner + ImVec2(scaled(290), line * float(rows.size() + 1) + scaled(14)), colors::kShade,
                       scaled(5));
    ImVec2 pen = corner + ImVec2(scaled(10), scaled(9));
    list.AddText(pen, colors::kAccent, fmt::format("{} {}, {}", icons::kCrosshair, probe.x, probe.y).c_str());
    for (const auto& [name, values] : rows) {
        pen.y += line;
        list.AddText(pen, colors::kLabel, name);
        for (size_t i = 0; i < values.size(); ++i) {
            list.AddText(pen + ImVec2(scaled(80 + 66 * float(i)), 0), colors::kText,
                         fmt::format("{:.4g}", values[i]).c_str());
        }
    }
}

}  // namespace glint::viewer
