// Moving the view, and asking what lies under the pointer.
#pragma once

#include "viewer/session.h"

namespace glint::viewer {

/// It leaves a camera that was looked through where it is, but takes a light along.
void move_to(Session& session, const Viewpoint& viewpoint);
/// Takes this camera's view, and finds a pivot for it.
void adopt_camera(Session& session, const Camera& camera);
/// A camera or a light.
void look_through(Session& session, NodeId node);
/// Back from a light, to the view before it.
void leave_light(Session& session);
/// Keeps the view where it was in the user's coordinates, once the scene's anchor is no longer `earlier`.
void follow_anchor(Session& session, const Vec3d& earlier);
/// Keeps it that of the camera or light, which may have changed or gone.
void follow_through(Session& session);
/// In the user's coordinates.
Sight sight_of_view(const Session& session);

/// A factor below 1 goes closer.
void zoom(Session& session, float factor);
/// The product, without its lights and backdrop.
void frame_all(Session& session);
void frame_selection(Session& session);

/// Positions run from (0, 0) at the picture's top left to (1, 1). The answer comes a moment later.
void pick_at(Session& session, Vec2 position, std::function<void(const std::optional<Pick>&)> then);
enum class Click { Replace, Toggle, Part };
void select_at(Session& session, Vec2 position, Click click = Click::Replace);
void focus_at(Session& session, Vec2 position);
void pivot_at(Session& session, Vec2 position);
void probe_at(Session& session, Vec2 position);

/// Adds the node to the selection, or takes it out.
void toggle_selected(Session& session, NodeId node);

}  // namespace glint::viewer
