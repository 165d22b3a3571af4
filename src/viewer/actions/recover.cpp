#include "viewer/actions/recover.h"

#include "base/error.h"
#include "viewer/actions/files.h"
#include "viewer/clock.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;

constexpr double kLeastPause = 2;
/// It takes no more than this share of the time, however large the scene.
constexpr double kShare = 0.1;

void clear_slot(Session& session) {
    session.autosave.kept.reset();
    session.writer.run([slot = session.autosave.slot] { slot->clear(); });
}

/// The recovered scene stands for the file that was being edited, and is as unsaved as it was.
void take_recovered(Session& session, Loaded& loaded, const std::shared_ptr<RecoverySlot>& slot,
                    const EditedFile& source) {
    const auto is_kept = [&](const fs::path& file) {
        return file == slot->scene_file() || file.parent_path().stem() == slot->scene_file().stem();
    };
    std::vector<fs::path> files = files_to_watch(loaded.scene);
    std::erase_if(files, is_kept);
    if (!source.file.empty()) files.push_back(source.file);
    Origin& origin = loaded.origin;
    origin.file = source.file;
    origin.options.stage = source.staged;
    origin.fingerprint = std::make_shared<size_t>(source.fingerprint);
    origin.watcher = FileWatcher(std::move(files), fs::file_time_type::max());
    replace_document(session, loaded);
    session.document.mark_unsaved();
    clear_slot(session);
    session.autosave.slot = slot;
    session.autosave.kept = session.document.state();
}

}  // namespace

void start_autosave(Session& session, const fs::path& root) {
    if (root.empty()) return;
    session.autosave = {std::make_shared<RecoverySlot>(root), RecoverySlot::find_abandoned(root)};
    if (!session.autosave.offered) return;
    try {
        const fs::path file = session.autosave.offered->source().file;
        session.autosave.offered_name = file.empty() ? "the built-in scene" : file.string();
    } catch (const InputError& error) {
        session.autosave.offered = nullptr;
        session.say(Message::Kind::Warning,
                    std::string("Edits from an earlier run cannot be recovered: ") + error.what());
    }
}

void autosave(Session& session) {
    Autosave& autosave = session.autosave;
    const Document::State& state = session.document.state();
    if (!autosave.slot) return;
    if (!session.document.modified()) return autosave.kept ? clear_slot(session) : void();
    const bool is_kept =
        autosave.kept && autosave.kept->scene == state.scene && autosave.kept->settings == state.settings;
    if (is_kept || now() < autosave.next) return;
    autosave.kept = state;
    autosave.next = kInfinity;
    const Origin& origin = session.origin;
    const EditedFile source{origin.file, 0, origin.options.stage, origin.options.allow_paths};
    session.in_background(
        session.writer, [=, &session, slot = autosave.slot, fingerprint = origin.fingerprint]() -> Task {
            const double start = now();
            Scene scene = *state.scene;
            scene.settings = state.settings;
            EditedFile edited = source;
            edited.fingerprint = fingerprint ? *fingerprint : 0;
            try {
                slot->write(scene, edited);
            } catch (const InputError& error) {
                return [&session, text = std::string(error.what())] {
                    session.say(Message::Kind::Error, "Edits cannot be kept for recovery, so save often: " + text);
                };
            }
            return [&session, pause = std::max(kLeastPause, (now() - start) / kShare)] {
                session.autosave.next = now() + pause;
            };
        });
}

void end_autosave(Session& session) {
    if (session.autosave.slot) clear_slot(session);
}

void answer_recovery(Session& session, Recovery answer) {
    const std::shared_ptr<RecoverySlot> slot = std::exchange(session.autosave.offered, nullptr);
    if (answer == Recovery::Discard) slot->clear();
    if (answer != Recovery::Recover) return;
    const EditedFile source = slot->source();
    start_loading(session, slot->scene_file(), {.allow_paths = source.allow_paths},
                  [slot, source](Session& s, Loaded& loaded) { take_recovered(s, loaded, slot, source); });
}

}  // namespace glint::viewer
