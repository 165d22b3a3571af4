// The render dialog's work. It saves the scene to a temporary file, and renders that as `glint render` does.
#pragma once

#include "viewer/session.h"

namespace glint::viewer {

void open_render_dialog(Session& session);
void ask_for_render_output(Session& session);

/// The selection, or else the product.
std::vector<uint32_t> turntable_nodes(const Session& session);
/// With which `glint render` of the saved scene gives the same files.
RenderOptions final_options(const Session& session);

/// If any of its files exists, the first call only says so. A cancelled image is not written.
void start_final_render(Session& session);

}  // namespace glint::viewer
