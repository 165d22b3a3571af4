// The viewer never writes over a file that the scene is made from.
#pragma once

#include <set>

#include "viewer/model/document.h"
#include "viewer/model/origin.h"

namespace glint::viewer {

class FilesInUse {
public:
    /// With those that undo or redo would bring back, and the places of files that the scene lacks.
    FilesInUse(const Document& document, const Origin& origin);

    void add(const std::filesystem::path& file) { files_.insert(file); }
    /// Under any name, and whether or not it exists.
    bool contains(const std::filesystem::path& file) const;

private:
    std::set<std::filesystem::path> files_;
};

std::string in_use_message(const std::filesystem::path& file);

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace glint::viewer
