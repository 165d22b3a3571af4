// The viewer never writes over a file that the scene is made from.
#pragma once

#include "base/file_plan.h"
#include "viewer/model/document.h"
#include "viewer/model/origin.h"

namespace glint::viewer {

class FilesInUse {
public:
    /// With those that undo or redo would bring back, and the places of files that the scene lacks.
    FilesInUse(const Document& document, const Origin& origin);

    void add(const std::filesystem::path& file);
    /// Under any name, and whether or not it exists.
    bool contains(const std::filesystem::path& file) const { return !file.empty() && plan_.is_taken(file); }

private:
    FilePlan plan_;
};

std::string in_use_message(const std::filesystem::path& file);

}  // namespace glint::viewer
