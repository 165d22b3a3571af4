// The files that a scene is made from.
#pragma once

#include "base/file_plan.h"
#include "settings/options.h"

namespace glint {

struct SceneFiles {
    std::vector<std::string> read;
    std::vector<std::string> sought;  ///< Where a file would be taken for one that the scene has lost.
    std::vector<std::string> named;   ///< Images that belong to it, whether or not this render reads them.
};

/// Those that are known without opening any: the scene's own, and the sky's.
SceneFiles named_files(const std::filesystem::path& scene, const RenderOptions& options);

SceneFiles files_of(const Scene& scene);

/// Imports the scene without decoding its images. All that are named count as read. Throws an InputError if it
/// is bad.
SceneFiles survey_files(const std::filesystem::path& scene, const RenderOptions& options);

/// Equal for two surveys that must find the same files.
std::string survey_key(const std::filesystem::path& scene, const RenderOptions& options);

/// False if the scene could not take any new file of the plan for one that it lacks. That needs no import to tell.
bool may_seek_outputs(const FilePlan& plan, const std::filesystem::path& scene, const RenderOptions& options);

void plan_inputs(FilePlan& plan, const std::filesystem::path& scene, const SceneFiles& files);

}  // namespace glint
