#include "task/sequence.h"

#include <algorithm>
#include <utility>

#include "base/destination.h"
#include "base/error.h"
#include "base/files.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

/// Before the scene is loaded. In a sequence the names are not known yet, but the folders and the formats are.
RenderTask checked(RenderTask task) {
    const RenderOptions& options = task.options;
    for (const fs::path& output : task.outputs) check_image_destination(output);
    if (options.checkpoint && is_stream(*options.checkpoint)) {
        throw InputError(options.checkpoint->string() + ": a checkpoint is read back, so it must be a regular file");
    }
    const bool finishes =
        !options.sample_range || !std::ranges::all_of(image_outputs(task.outputs, options), &ImageOutput::is_exr);
    if (options.denoise && finishes && !denoiser_problem().empty()) throw DeviceError(denoiser_problem());
    return task;
}

}  // namespace

Sequence::Sequence(RenderTask task, Diagnostics& diagnostics, ImportCache& cache, bool check_outputs)
    : task_(check_outputs ? checked(std::move(task)) : std::move(task)),
      outputs_(image_outputs(task_.outputs, task_.options)),
      shots_(task_.scene, task_.options, diagnostics, cache,
             std::ranges::any_of(outputs_, &ImageOutput::is_tone_mapped)),
      files_(files_of(shots_.scene())) {
    label_shots();
    warn_of_what_formats_drop(outputs_, task_.options, diagnostics);
    frame_for(shot(0).scene, task_.options);
    if (check_outputs) check_files();
    load_seconds_ = since_start_.seconds();
}

Sequence::Sequence(Scene prepared, RenderTask task, Diagnostics& diagnostics, ImportCache& cache)
    : task_(checked(std::move(task))),
      shots_(std::move(prepared), task_.scene, task_.options, diagnostics, cache, true),
      files_(files_of(shots_.scene())) {
    label_shots();
    if (task_.options.checkpoint || task_.options.stats) check_files();
    load_seconds_ = since_start_.seconds();
}

void Sequence::label_shots() {
    const RenderOptions& options = task_.options;
    for (size_t i = 0; i < size(); ++i) {
        labels_.push_back({options.frame_range || options.turntable ? shots_.frame(i) : uint32_t(i),
                           options.all_cameras ? shots_.camera_label(i) : ""});
    }
}

Shot Sequence::shot(size_t index) const {
    auto [scene, options] = shots_[index];
    const auto fill_in = [&](fs::path& pattern) { pattern = shot_file(pattern, task_.options, labels_[index]); };
    if (options.checkpoint) fill_in(*options.checkpoint);
    if (options.stats) fill_in(*options.stats);
    std::vector<ImageOutput> outputs = outputs_;
    for (ImageOutput& output : outputs) fill_in(output.path);
    return {std::move(scene), std::move(options), std::move(outputs)};
}

void Sequence::check_files() const {
    const RenderOptions& options = task_.options;
    FilePlan plan;
    plan_inputs(plan, task_.scene, named_files(task_.scene, options));
    plan_inputs(plan, task_.scene, files_);
    plan_outputs(plan, task_, labels_);
    std::vector<fs::path> patterns = task_.outputs;
    if (options.checkpoint) patterns.push_back(*options.checkpoint);
    if (options.stats) patterns.push_back(*options.stats);
    for (const fs::path& pattern : patterns) {
        for (const ShotLabel& label : labels_) {
            // A pattern's files share a folder, so one new file shows that all can be made.
            const fs::path file = shot_file(pattern, options, label);
            std::error_code failure;
            const bool is_new = fs::symlink_status(file, failure).type() == fs::file_type::not_found;
            if (!is_new || &label == &labels_.back()) check_writable(file);
        }
    }
}

}  // namespace glint
