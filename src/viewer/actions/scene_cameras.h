// The scene's own cameras. Only these actions change them: moving the view never does.
#pragma once

#include "viewer/session.h"

namespace glint::viewer {

/// Of the camera that is looked through, or else of the free view.
void change_lens(Session& session, const Camera& lens);
/// Keeps the view as a new camera, and looks through that.
void add_camera_from_view(Session& session);
/// Gives the camera the view's place and lens.
void update_camera(Session& session, NodeId camera);
void lock_camera(Session& session, NodeId camera, bool locked);
/// For `glint render`.
void make_default_camera(Session& session, NodeId camera);
void next_camera(Session& session);

/// Before saving or rendering: a scene without a camera takes the view, and one that options made joins the scene's.
void settle_camera(Session& session);

}  // namespace glint::viewer
