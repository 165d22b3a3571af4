#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/error.h"

namespace glint {

/// One file is wanted for two things.
struct FileClash : InputError {
    using InputError::InputError;
};

/// All that a command will read and write. A file may be read any number of times, or written once; any other use
/// throws a FileClash that names both. Files are told apart by what they are, not by their spelling, and need not
/// exist. Each call takes constant time.
class FilePlan {
public:
    /// What else may go into a stream.
    enum class Content {
        Document,  ///< Nothing: an image or a report.
        Lines,     ///< Other lines, as in a log.
    };

    /// `purpose` completes a sentence, as "the checkpoint" or "a file of chair.obj" do.
    void read(const std::filesystem::path& file, const std::string& purpose);
    /// Returns whether a file is there now. One that is not cannot be among the files that a scene reads today.
    bool write(const std::filesystem::path& file, const std::string& purpose, Content content = Content::Document);
    /// A missing file that would be read if it appeared, with its name in any letter case.
    void seek(const std::filesystem::path& file, const std::string& purpose);

    /// Whether `write` would find a clash.
    bool is_taken(const std::filesystem::path& file) const;
    /// At any depth.
    bool writes_documents_into(const std::filesystem::path& folder) const;

private:
    enum class Access { Read, Write, Append };
    struct Use {
        std::string file, purpose;
        Access access;
    };

    using Uses = std::unordered_map<std::string, Use>;

    void add(std::string key, Use use);

    Uses uses_;
    Uses sought_, created_;  ///< By folder and folded name.
    std::unordered_set<std::string> document_folders_;
};

}  // namespace glint
