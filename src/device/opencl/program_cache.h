// What drivers have compiled, kept between runs.
//
// An entry is code that will run, so only a folder and files that nobody else may write are used. Each holds its whole
// key and a checksum, and replaces the last in one step: a damaged or foreign one counts as missing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/file_lock.h"

namespace glint::opencl {

class ProgramCache {
public:
    struct Key {
        std::string name;      ///< Begins the file's.
        std::string identity;  ///< Of the driver and the source.
    };

    /// Creates the folder.
    explicit ProgramCache(std::filesystem::path folder = usual_folder());
    /// In $XDG_CACHE_HOME, or else in ~/.cache. Empty if there is neither.
    static std::filesystem::path usual_folder();

    const std::filesystem::path& folder() const { return folder_; }
    /// Why nothing is read or kept; empty if all is well.
    const std::string& problem() const { return problem_; }

    std::optional<std::string> read(const Key& key) const;
    /// Throws an InputError if it cannot.
    void write(const Key& key, std::string_view binary) const;
    /// Empty while another process holds it, to compile that entry.
    std::optional<FileLock> try_lock(const Key& key) const;
    /// Removes what has not been read for two months, such as an earlier driver's.
    void prune() const;

private:
    std::filesystem::path file_of(const Key& key) const;

    std::filesystem::path folder_;
    std::string problem_;
};

uint32_t checksum(std::string_view bytes);

}  // namespace glint::opencl
