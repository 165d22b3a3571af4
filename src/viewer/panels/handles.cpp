// The arrows, rings and boxes by which the selection is moved, turned and scaled.
#include "viewer/panels/overlays.h"

namespace glint::viewer {
namespace {

constexpr float kReach = 68, kGrip = 9;

struct Handles {
    Session& session;
    const Canvas& canvas;
    Vec3 pivot;
    ImVec2 base;
    float reach;

    /// Returns the colour to draw it in.
    ImU32 take(Constraint constraint, ImVec2 center, ImU32 color) const {
        grip(int(constraint), center, scaled(kGrip));
        if (ImGui::IsItemActivated() && !session.manipulation)
            begin_manipulation(session, session.tool, constraint, canvas.to_picture(ImGui::GetMousePos()), false);
        const bool is_held = session.manipulation && session.manipulation->constraint == constraint;
        return is_held || (ImGui::IsItemHovered() && !session.manipulation) ? colors::kText : color;
    }

    void arm(int axis, Vec3 direction) const {
        const std::optional<ImVec2> tip = canvas.project(pivot + direction * reach);
        const float length = tip ? std::sqrt(ImLengthSqr(*tip - base)) : 0;
        if (length < scaled(14)) return;  // It points at the camera.
        const ImU32 color = take(Constraint(axis), *tip, colors::kAxes[axis]);
        const ImVec2 step = (*tip - base) * (scaled(6) / length), across{-step.y * 0.8F, step.x * 0.8F},
                     half{scaled(5), scaled(5)};
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddLine(base + step * 1.6F, *tip, color, scaled(2));
        session.tool == Tool::Move
            ? list.AddTriangleFilled(*tip + step * 1.3F, *tip - step + across, *tip - step - across, color)
            : list.AddRectFilled(*tip - half, *tip + half, color, scaled(2));
    }

    void floor_square() const {
        const Vec3 back = canvas.projector.camera().to_world.z;
        const Vec3 x{std::copysign(reach, back.x), 0, 0}, z{0, 0, std::copysign(reach, back.z)};
        std::array<ImVec2, 4> corners;
        for (size_t i = 0; const Vec2 share : {Vec2{0.35F, 0.35F}, {0.65F, 0.35F}, {0.65F, 0.65F}, {0.35F, 0.65F}})
            corners[i++] = canvas.project(pivot + x * share.x + z * share.y).value_or(base);
        if (fabsf(back.y) < 0.1F) return;
        const ImU32 color = take(Constraint::Floor, (corners[0] + corners[2]) * 0.5F, colors::kAxes[1]);
        ImGui::GetWindowDrawList()->AddQuad(corners[0], corners[1], corners[2], corners[3], color, scaled(2));
    }

    void ring(int axis, const Affine& axes) const {
        constexpr int kSteps = 64;
        const Vec3 u = std::array{axes.y, axes.z, axes.x}[axis] * reach,
                   v = std::array{axes.z, axes.x, axes.y}[axis] * reach;
        const ImVec2 pointer = ImGui::GetMousePos();
        std::array<ImVec2, kSteps> points;
        ImVec2 nearest{-FLT_MAX, -FLT_MAX};
        for (int i = 0; i < kSteps; ++i) {
            const float angle = 2 * kPi * float(i) / kSteps;
            points[i] = canvas.project(pivot + u * std::cos(angle) + v * std::sin(angle)).value_or(base);
            if (i == 0 || ImLengthSqr(points[i] - pointer) < ImLengthSqr(nearest - pointer)) nearest = points[i];
        }
        const ImU32 color = take(Constraint(axis), nearest, colors::kAxes[axis]);
        ImGui::GetWindowDrawList()->AddPolyline(points.data(), kSteps, color, ImDrawFlags_Closed, scaled(2));
    }
};

}  // namespace

void handles(Session& session, const Canvas& canvas) {
    const std::shared_ptr<const Selected> selected = session.selected();
    if (selected->active == nullptr || selected->active->id == session.through || session.picking != Picking::Selection)
        return;
    const bool stays = session.manipulation && session.tool != Tool::Move;
    const Vec3 pivot = stays ? session.manipulation->pivot : selected->pivot;
    const std::optional<ImVec2> base = canvas.project(pivot);
    if (!base) return;
    const Handles drawn{session, canvas, pivot, *base, canvas.length_at(pivot, kReach)};
    const Affine axes = session.tool == Tool::Scale ? selected->axes : Affine{};
    ImGui::PushID("handles");
    for (const int axis : {1, 0, 2})
        session.tool == Tool::Rotate ? drawn.ring(axis, axes)
                                     : drawn.arm(axis, std::array{axes.x, axes.y, axes.z}[axis]);
    if (session.tool != Tool::Rotate)
        ImGui::GetWindowDrawList()->AddCircle(*base, scaled(5), drawn.take(Constraint::Free, *base, colors::kAccent), 0,
                                              scaled(2));
    if (session.tool == Tool::Move) drawn.floor_square();
    ImGui::PopID();
}

}  // namespace glint::viewer
