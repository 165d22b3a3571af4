#include "edit/save_scene.h"
#include "base/destination.h"
#include "base/files.h"
#include "base/json.h"
#include "viewer/actions/files.h"
#include "viewer/actions/scene_cameras.h"
#include "viewer/actions/writing.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;

/// Staging has set the file's cameras and lamps aside, so a staged scene belongs in another file.
bool is_own_file(const Origin& origin, const fs::path& file) {
    std::error_code is_missing;
    return is_scene_file(origin.file) && !origin.options.stage &&
           (real_path(file) == real_path(origin.file) || fs::equivalent(origin.file, file, is_missing));
}

bool is_in_use(const Session& session, const fs::path& file) {
    return !is_own_file(session.origin, file) && FilesInUse(session.document, session.origin).contains(file);
}

bool has_changed(const fs::path& file, size_t fingerprint) {
    std::error_code error;
    return fs::exists(file, error) && fingerprint_of(read_file(file, kMaxJsonBytes)) != fingerprint;
}

void adopt_file(Origin& origin, const fs::path& file, const Scene& written, const SavedScene& saved) {
    std::vector<fs::path> files = files_to_watch(written);
    // The document still lists the scene file that it was read from, on which the new one does not depend.
    if (!written.files.empty() && is_scene_file(written.files.front())) std::erase(files, written.files.front());
    files.insert(files.end(), saved.stored_files.begin(), saved.stored_files.end());
    files.push_back(file);
    origin.file = file;
    // The file now holds what the other options had changed.
    origin.options = {.allow_paths = origin.options.allow_paths};
    origin.watcher = FileWatcher(std::move(files), fs::file_time_type::max());
    origin.changed_on_disk = false;
}

void write_document(Session& session, const fs::path& file, const Task& then, bool overwrite = false) {
    const bool own = is_own_file(session.origin, file);
    if (is_in_use(session, file)) return say_in_use(session, file);
    settle_settings(session);
    settle_camera(session);
    const Document::State state = session.document.state();
    const auto written = std::make_shared<Scene>(*state.scene);
    written->settings = state.settings;
    const auto fingerprint = own ? session.origin.fingerprint : std::make_shared<size_t>();
    ++session.saves_running;
    session.in_background(session.writer, [=, &session, opening = session.openings]() -> Task {
        if (own && !overwrite && has_changed(file, *fingerprint)) {
            return [=, &session] {
                if (session.openings == opening) return void(session.save_conflict = SaveConflict{then});
                session.say(Message::Kind::Error, file.string() + " was not saved: it has changed on disk");
            };
        }
        const SavedScene saved = save_scene(*written, file);
        *fingerprint = fingerprint_of(saved.text);
        return [=, &session] {
            say_saved(session, file);
            if (!saved.kept_original.empty())
                session.say(Message::Kind::Warning,
                            "Some of its comments had no place left. The earlier file is kept as " +
                                saved.kept_original.string());
            if (session.openings != opening) return;
            adopt_file(session.origin, file, *written, saved);
            session.origin.fingerprint = fingerprint;
            session.document.mark_saved(state, written);
            session.preferences.remember(file);
            if (then) then();
        };
    });
    finish_save(session);
}

}  // namespace

void save_document(Session& session, bool ask, const Task& then) {
    const Origin& origin = session.origin;
    if (!ask && is_own_file(origin, origin.file)) return write_document(session, origin.file, then);
    session.file_request = {"Save scene",
                            {std::string(kSceneFileSuffix), ".json"},
                            suggested_name(session, kSceneFileSuffix),
                            true,
                            [&session, then](const fs::path& file) { write_document(session, file, then); },
                            [&session](const fs::path& file) { return is_in_use(session, file); }};
}

void resolve_conflict(Session& session, Resolution resolution) {
    const Task then = std::exchange(session.save_conflict, std::nullopt)->then;
    if (resolution == Resolution::Reload) reload_scene(session);
    if (resolution == Resolution::SaveAs) save_document(session, true, then);
    if (resolution == Resolution::Overwrite) write_document(session, session.origin.file, then, true);
}

}  // namespace glint::viewer
