// Opening and saving. All reading and writing is done in the background, and a failure changes nothing.
#pragma once

#include "viewer/session.h"

namespace glint::viewer {

using Finish = std::function<void(Session&, Loaded&)>;
/// With `drops_edits`, the user is asked about any that were made while it loaded.
void start_loading(Session& session, const std::filesystem::path& file, const RenderOptions& options,
                   const Finish& finish, bool drops_edits = true);
void replace_document(Session& session, Loaded& loaded);
/// Shows the job's progress, and ends it once it is cancelled.
ImportProgress progress_of(Session& session, const std::shared_ptr<Loading>& job);
/// Prints what the import report does not hold yet, and points to it if there is a warning.
void add_to_report(Session& session, const std::vector<Diagnostic>& diagnostics);

/// The scene and options of the command line.
void open_first_scene(Session& session);
/// An empty path is the built-in scene.
void open_scene(Session& session, const std::filesystem::path& file);
void reload_scene(Session& session);
/// Opens the scene afresh, with its options changed. Edited settings stay.
void restage(Session& session, const std::function<void(RenderOptions&)>& change);
void cancel_loading(Session& session);
/// A scene is opened, a model is added to any but the built-in scene, and an image becomes the sky.
void open_dropped(Session& session, const std::filesystem::path& file);
/// Call about twice a second.
void watch_files(Session& session);
/// Goes on at once, or after asking what is to become of unsaved edits.
void unless_edits_are_lost(Session& session, Task proceed);

void ask_to_open(Session& session);
void ask_for_model(Session& session);
void ask_for_sky(Session& session);
void ask_for_texture(Session& session, uint32_t material, Param param);
void ask_to_save_image(Session& session);
/// Asks for a name if told to, or if the scene is staged or did not come from a scene file. `then` runs once it is
/// saved. A file that has been changed outside is left alone, and sets `Session::save_conflict`.
void save_document(Session& session, bool ask, const Task& then = {});

enum class Resolution { Reload, SaveAs, Overwrite, Cancel };
void resolve_conflict(Session& session, Resolution resolution);

/// Call each frame: an image waits for a picture of the current view at full size.
void save_image_when_ready(Session& session);
/// A PNG holds exactly these values.
void write_pixels(const std::filesystem::path& path, const Pixels& pixels, bool transparent = false);

void copy_render_command(Session& session);
void switch_device(Session& session, const RenderOptions& options);

}  // namespace glint::viewer
