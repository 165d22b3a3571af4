#pragma once

#include <filesystem>
#include <vector>

namespace glint::viewer {

/// Notices changes to a scene's files by polling, which also works on network drives.
class FileWatcher {
public:
    FileWatcher() = default;
    /// Files written since `read_at` count as changed, since the reader may have missed that.
    FileWatcher(std::vector<std::filesystem::path> files, std::filesystem::file_time_type read_at);

    /// True once for each change, at the first poll that finds the files as the one before did: they are then whole.
    bool poll();
    /// Those that are new are watched from now on.
    void add(const std::vector<std::filesystem::path>& files);
    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    struct Stamp {
        std::filesystem::file_time_type written;
        uintmax_t bytes = 0;

        bool operator==(const Stamp&) const = default;
    };

    std::vector<Stamp> stamps() const;

    std::vector<std::filesystem::path> files_;
    std::vector<Stamp> reported_, last_;
};

}  // namespace glint::viewer
