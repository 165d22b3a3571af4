#include "viewer/model/file_watcher.h"

#include <set>
#include <utility>

namespace glint::viewer {

namespace fs = std::filesystem;

FileWatcher::FileWatcher(std::vector<fs::path> files, fs::file_time_type read_at)
    : files_(std::move(files)), reported_(stamps()), last_(reported_) {
    const fs::file_time_type present = fs::file_time_type::clock::now();
    for (Stamp& stamp : reported_) {
        if (stamp.written > read_at && stamp.written <= present) stamp = {};
    }
}

void FileWatcher::add(const std::vector<std::filesystem::path>& files) {
    std::set<std::filesystem::path> known(files_.begin(), files_.end());
    for (const std::filesystem::path& file : files) {
        if (known.insert(file).second) files_.push_back(file);
    }
    const std::vector<Stamp> now = stamps();
    for (std::vector<Stamp>* list : {&reported_, &last_})
        list->insert(list->end(), now.begin() + std::ssize(*list), now.end());
}

bool FileWatcher::poll() {
    const bool settled = std::exchange(last_, stamps()) == last_;
    return settled && std::exchange(reported_, last_) != last_;
}

std::vector<FileWatcher::Stamp> FileWatcher::stamps() const {
    std::vector<Stamp> result;
    result.reserve(files_.size());
    std::error_code missing;  // A missing file has a stamp of its own.
    for (const fs::path& file : files_)
        result.push_back({fs::last_write_time(file, missing), fs::file_size(file, missing)});
    return result;
}

}  // namespace glint::viewer
