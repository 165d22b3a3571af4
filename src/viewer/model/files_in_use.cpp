#include "viewer/model/files_in_use.h"

#include <algorithm>

#include "base/text.h"

namespace glint::viewer {

namespace fs = std::filesystem;

FilesInUse::FilesInUse(const Document& document, const Origin& origin) {
    files_.insert(origin.watcher.files().begin(), origin.watcher.files().end());
    for (const Scene* scene : document.scenes()) {
        files_.insert(scene->files.begin(), scene->files.end());
        files_.insert(scene->named_images.begin(), scene->named_images.end());
    }
    for (const fs::path& file : files_to_watch(*document.scene())) add(file);
}

bool FilesInUse::contains(const fs::path& file) const {
    return std::ranges::any_of(files_, [&](const fs::path& used) { return is_same_file(used, file); });
}

std::string in_use_message(const fs::path& file) { return file.string() + ": cannot write: the scene uses this file"; }

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code error;
    if (a.empty() || b.empty()) return false;
    if (fs::exists(a, error) || fs::exists(b, error)) return fs::equivalent(a, b, error);
    // Importers find a file in any letter case.
    return fold_name(a.filename().string()) == fold_name(b.filename().string()) &&
           fs::equivalent(fs::absolute(a).parent_path(), fs::absolute(b).parent_path(), error);
}

}  // namespace glint::viewer
