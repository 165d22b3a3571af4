// Finding what the references in a scene's text lead to, with as little reading as will do.
#pragma once

#include "base/json_draft.h"
#include "import/scene_file/sources.h"

namespace glint::api {

/// `root` is laid out as a scene file. These rewrite its paths from the working folder to `folder`, and back.
void localize_paths(JsonDraft& root, const std::filesystem::path& folder);
void expand_paths(JsonDraft& root, const std::filesystem::path& folder);

/// Looks up each reference anew, among the process's arrays and cached files. What it leaves out, the reader reports.
scene_file::Resources fresh_resources(JsonDraft& root, const std::filesystem::path& folder,
                                      const ImportOptions& options, Diagnostics& diagnostics);

/// Adds those of `known` that the text names and `resources` lacks.
void add_named(scene_file::Resources& resources, JsonDraft& root, const scene_file::Resources& known);

/// What `newer` has replaces what `resources` had under the same reference.
void take_newer(scene_file::Resources& resources, const scene_file::Resources& newer);

/// Adds the files of the scene's own resources to its lists, in an order that depends on no earlier edit.
void list_files(glint::Scene& scene);

}  // namespace glint::api
