// What is drawn over the picture. None of it is saved with the image.
#pragma once

#include "viewer/panels/panels.h"

namespace glint::viewer {

/// The picture's place in the window.
struct Canvas {
    ImRect box;
    Projector projector;

    ImVec2 to_screen(Vec2 position) const { return box.Min + box.GetSize() * ImVec2(position.x, position.y); }
    Vec2 to_picture(ImVec2 point) const {
        return {(point.x - box.Min.x) / box.GetWidth(), (point.y - box.Min.y) / box.GetHeight()};
    }
    /// The length in the scene that this many points on the screen span at a point's depth.
    float length_at(Vec3 point, float points) const {
        return 2 * projector.half_extent(projector.depth(point)).y * scaled(points) / box.GetHeight();
    }
    /// As much of it as lies in front of the camera.
    void draw_line(Vec3 from, Vec3 to, ImU32 color, float thickness = 1) const;
    std::optional<ImVec2> project(Vec3 point) const {
        const std::optional<Vec2> position = projector.project(point);
        return position ? std::optional(to_screen(*position)) : std::nullopt;
    }
};

/// An invisible button of this radius.
bool grip(int id, ImVec2 center, float radius);

/// These take the pointer, and so come before the viewport's own button.
void tool_bar(Session& session, const ImRect& area);
void handles(Session& session, const Canvas& canvas);
void markers(Session& session, const Canvas& canvas);

void selection_outline(Session& session, const Canvas& canvas);
void guides(Guides kind, const ImRect& box);
void axis_triad(const Canvas& canvas, const ImRect& area);
/// For the cost and false colour views.
void legend(View view, const ImRect& area);
void pixel_inspector(const Probe& probe, View view, const ImRect& area);

}  // namespace glint::viewer
