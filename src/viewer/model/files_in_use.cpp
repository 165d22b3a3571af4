#include "viewer/model/files_in_use.h"

#include <set>

namespace glint::viewer {

namespace fs = std::filesystem;

FilesInUse::FilesInUse(const Document& document, const Origin& origin) {
    std::set<fs::path> files(origin.watcher.files().begin(), origin.watcher.files().end());
    for (const Scene* scene : document.scenes()) {
        files.insert(scene->files.begin(), scene->files.end());
        files.insert(scene->named_images.begin(), scene->named_images.end());
    }
    for (const fs::path& file : files_to_watch(*document.scene())) files.insert(file);
    for (const fs::path& file : files) add(file);
}

void FilesInUse::add(const fs::path& file) {
    if (file.empty()) return;
    constexpr const char* kPurpose = "a file of the scene";
    std::error_code is_missing;
    fs::exists(file, is_missing) ? plan_.read(file, kPurpose) : plan_.seek(file, kPurpose);
}

std::string in_use_message(const fs::path& file) { return file.string() + ": cannot write: the scene uses this file"; }

}  // namespace glint::viewer
