#pragma once

#include "base/descriptor.h"

namespace glint {

/// A new file that takes the place of another in one step, with its owner, group, mode and access lists as far as
/// those may be given. Until then it has no name, so nothing is left of it however the process ends.
class Replacement {
public:
    enum class Naming {
        Late,
        /// What a file system without O_TMPFILE gets. If a kill leaves the file, the next replacement removes it.
        AtOnce,
    };

    /// `name` is for messages, and `target` is where its links lead. Throws an InputError if it cannot be written.
    Replacement(std::filesystem::path name, std::filesystem::path target, Naming naming = Naming::Late);
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement();

    void commit(std::string_view bytes);

private:
    bool link_as(const std::filesystem::path& path) const;
    bool create_as(const std::filesystem::path& path);
    void take_temporary_name();
    void copy_access() const;

    std::filesystem::path name_, target_, temporary_;
    Descriptor file_;
    struct stat old_{};
    bool replaces_ = false;
};

}  // namespace glint
