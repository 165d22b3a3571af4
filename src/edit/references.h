// The places where a scene file names other files.
#pragma once

#include <filesystem>

#include "base/json_draft.h"

namespace glint {

enum class ReferenceKind { Model, Mesh, Image, Schema };

/// `visit` gets the string, and the object that it stands in. Changes that match nothing in their model count too.
void for_each_reference(JsonDraft& root,
                        const std::function<void(ReferenceKind, JsonDraft& reference, JsonDraft& owner)>& visit);

/// How a scene file in `folder` names the file.
std::string relative_reference(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace glint
