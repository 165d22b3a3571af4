// What one `glint render` is asked for, and the names of the files that it writes.
#pragma once

#include "base/file_plan.h"
#include "settings/options.h"

namespace glint {

/// In a sequence the outputs, the checkpoint and the statistics are patterns.
struct RenderTask {
    std::filesystem::path scene;
    std::vector<std::filesystem::path> outputs;
    RenderOptions options;
};

bool is_sequence(const RenderOptions& options);

/// What tells one image of a sequence from the others.
struct ShotLabel {
    uint32_t number = 0;  ///< Of the frame, the turntable's step or else the camera.
    std::string camera;   ///< With `--all-cameras`.

    static void fields(auto& self, auto& visit) { visit(self.number, self.camera); }
};

/// Empty if only the scene can tell: for all its cameras, or all its frames.
std::optional<std::vector<ShotLabel>> labels_without_scene(const RenderOptions& options);

/// The text as part of a pattern's file name, in which it stands for itself.
std::string escape_for_pattern(std::string_view text);

/// One shot's file. A stream keeps its name, and takes each shot in turn.
std::filesystem::path shot_file(const std::filesystem::path& pattern, const RenderOptions& options,
                                const ShotLabel& label);

/// NAME.partial.EXT, where an interrupted render goes if it may not replace its output.
std::filesystem::path partial_file(const std::filesystem::path& output);

/// Adds all that the task may write. `owner` ends each purpose, as " of jobs.jsonl:3" does. Returns whether any of
/// those files is there now.
bool plan_outputs(FilePlan& plan, const RenderTask& task, std::span<const ShotLabel> labels,
                  const std::string& owner = "");

}  // namespace glint
