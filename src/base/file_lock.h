#pragma once

#include <optional>

#include "base/descriptor.h"

namespace glint {

/// The sole use of a file's name, whether or not the file exists and however often it is replaced. It ends with this
/// object or with the process.
class FileLock {
public:
    enum class Method {
        /// On a local disk, a lock on the folder, which leaves nothing behind. Elsewhere, a lock file.
        Best,
        /// `.NAME.lock` beside the file, which other machines see too. If a kill leaves it, the next holder removes it.
        LockFile,
    };

    /// Empty if another holds it. Where the file system has no locks, everyone gets it.
    static std::optional<FileLock> try_lock(const std::filesystem::path& file, Method method = Method::Best);

    FileLock(FileLock&&) = default;
    FileLock& operator=(FileLock&&) = delete;
    ~FileLock();

private:
    FileLock(Descriptor held, std::filesystem::path lock_file)
        : held_(std::move(held)), lock_file_(std::move(lock_file)) {}

    Descriptor held_;
    std::filesystem::path lock_file_;
};

}  // namespace glint
