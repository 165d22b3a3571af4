#include "viewer/model/recovery.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/files.h"
#include "edit/save_scene.h"
#include "import/scene_file/fields.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;
using namespace scene_file;

constexpr int kVersion = 1;
constexpr const char* kRecord = "source.json";

}  // namespace

fs::path recovery_folder() {
    const char* state = std::getenv("XDG_STATE_HOME");
    if (state != nullptr && state[0] == '/') return fs::path(state) / "glint/recovery";
    const char* home = std::getenv("HOME");
    return home != nullptr && home[0] == '/' ? fs::path(home) / ".local/state/glint/recovery" : fs::path();
}

RecoverySlot::RecoverySlot(const fs::path& root)
    : folder_(root / fmt::format("{}-{}", std::chrono::system_clock::now().time_since_epoch().count(), getpid())) {}

RecoverySlot::~RecoverySlot() {
    if (std::error_code is_not_empty; lock_) fs::remove(folder_, is_not_empty);
}

std::shared_ptr<RecoverySlot> RecoverySlot::find_abandoned(const fs::path& root) {
    std::vector<std::pair<fs::file_time_type, fs::path>> folders;
    std::error_code error;
    for (fs::directory_iterator it(root, error), end; it != end; it.increment(error)) {
        std::error_code holds_nothing;
        const auto written = fs::last_write_time(it->path() / kRecord, holds_nothing);
        if (!holds_nothing) folders.emplace_back(written, it->path());
    }
    std::ranges::sort(folders, std::greater{});
    for (const auto& [written, folder] : folders) {
        if (std::optional<FileLock> lock = FileLock::try_lock(folder))
            return std::shared_ptr<RecoverySlot>(new RecoverySlot(folder, std::move(*lock)));
    }
    return nullptr;
}

void RecoverySlot::write(const Scene& scene, const EditedFile& source) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (!error) fs::permissions(folder_, fs::perms::owner_all, error);
    if (error) throw InputError(folder_.string() + ": cannot write: " + error.message());
    if (std::optional<FileLock> lock = lock_ ? std::nullopt : FileLock::try_lock(folder_))
        lock_.emplace(std::move(*lock));
    save_scene(scene, scene_file());
    std::vector<std::string> folders;
    folders.reserve(source.allow_paths.size());
    for (const fs::path& allowed : source.allow_paths) folders.push_back(json_string(fs::absolute(allowed).string()));
    replace_file(folder_ / kRecord,
                 object_text({{"version", std::to_string(kVersion)},
                              {"file", json_string(source.file.empty() ? "" : fs::absolute(source.file).string())},
                              {"fingerprint", json_string(std::to_string(source.fingerprint))},
                              {"staged", source.staged ? "true" : "false"},
                              {"allow_paths", list_text(folders)}}) +
                     '\n');
}

/// The folder itself stays for now: the paths of a recovered scene lead through it.
void RecoverySlot::clear() {
    std::error_code is_missing;
    for (const fs::path& held : {folder_ / kRecord, scene_file(), scene_file().replace_extension(".data")})
        fs::remove_all(held, is_missing);
}

EditedFile RecoverySlot::source() const {
    const JsonValue json = read_json(folder_ / kRecord);
    json.version(kVersion);
    EditedFile source{json.at("file").text(), std::strtoull(json.at("fingerprint").text().c_str(), nullptr, 10),
                      json.at("staged").boolean()};
    for (const JsonValue& allowed : json.at("allow_paths").items()) source.allow_paths.emplace_back(allowed.text());
    return source;
}

}  // namespace glint::viewer
