#include "viewer/actions/writing.h"

#include <fmt/core.h>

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

void say_in_use(Session& session, const fs::path& file) { session.say(Message::Kind::Error, in_use_message(file)); }

void say_saved(Session& session, const fs::path& file) { session.say(Message::Kind::Done, "Saved " + file.string()); }

void finish_save(Session& session) {
    session.in_background(session.writer, [&session]() -> Task { return [&session] { --session.saves_running; }; });
}

}  // namespace glint::viewer
