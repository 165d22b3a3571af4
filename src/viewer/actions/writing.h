// What saving a scene, saving an image and rendering share.
#pragma once

#include "viewer/model/files_in_use.h"
#include "viewer/session.h"

namespace glint::viewer {

/// Beside the scene's file and named after it, but none that the scene uses.
std::filesystem::path suggested_name(const Session& session, std::string_view suffix);

bool has_size_in_file(const Session& session);
/// Turns what only the window knew into settings: a model takes the pane's size, and metering gives an exposure.
void settle_settings(Session& session);

void say_in_use(Session& session, const std::filesystem::path& file);
void say_saved(Session& session, const std::filesystem::path& file);
/// Counts a save as running until all that the writer has been given is done.
void finish_save(Session& session);

}  // namespace glint::viewer
