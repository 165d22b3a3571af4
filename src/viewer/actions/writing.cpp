#include "viewer/actions/writing.h"

#include <fmt/core.h>

#include "viewer/model/settings_edits.h"

namespace glint::viewer {

namespace fs = std::filesystem;

fs::path suggested_name(const Session& session, std::string_view suffix) {
    const fs::path& file = session.origin.file;
    std::string stem = file.empty() ? "still-life" : file.stem().string();
    if (stem.ends_with(".glint")) stem = fs::path(stem).stem();
    const FilesInUse in_use(session.document, session.origin);
    fs::path name = file.parent_path() / (stem + std::string(suffix));
    for (int number = 2; in_use.contains(name); ++number)
        name.replace_filename(fmt::format("{}-{}{}", stem, number, suffix));
    return name;
}

bool has_size_in_file(const Session& session) {
    const auto& read = session.document.scene()->origin->as_opened;
    return is_scene_file(session.origin.file) || (!session.origin.file.empty() && read->settings != RenderSettings());
}

void settle_settings(Session& session) {
    const Document& document = session.document;
    const auto size = [](const RenderSettings& settings) { return Size{settings.width, settings.height}; };
    const bool has_size = has_size_in_file(session) || session.framing != Framing::Fill ||
                          size(document.settings()) != size(document.saved_settings());
    if (!has_size) session.document.give_size(session.viewport);
    if (!session.live_metering) return;
    RenderSettings settings = document.settings();
    set_exposure(settings, session.exposure());
    session.document.edit_settings(settings);
    session.live_metering = false;
}

void say_in_use(Session& session, const fs::path& file) { session.say(Message::Kind::Error, in_use_message(file)); }

void say_saved(Session& session, const fs::path& file) { session.say(Message::Kind::Done, "Saved " + file.string()); }

void finish_save(Session& session) {
    session.in_background(session.writer, [&session]() -> Task { return [&session] { --session.saves_running; }; });
}

}  // namespace glint::viewer
