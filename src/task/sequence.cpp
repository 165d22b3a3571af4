#include "task/sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/stopwatch.h"
#include "resume/merge.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCameraField = "{camera}";

bool is_sequence(const RenderOptions& options) {
    return options.frame_range || options.turntable || options.all_cameras;
}

void warn_of_what_the_format_drops(const RenderTask& task, Diagnostics& diagnostics) {
    const RenderOptions& options = task.options;
    const std::string format = lowercase_extension(task.output);
    const auto warn_if = [&](bool dropped, const char* message) {
        if (dropped) diagnostics.warn(task.output.string(), message);
    };
    warn_if(format != ".exr" && options.aovs.size() > options.aovs.count(Aov::Alpha),
            "only .exr holds the layers of --aov");
    warn_if(format != ".exr" && format != ".png" && (options.transparent == true || options.aovs.contains(Aov::Alpha)),
            "only .exr and .png hold alpha");
    warn_if(format != ".exr" && options.half, "--half is only for .exr");
    warn_if(format != ".png" && options.png16, "--png16 is only for .png");
    warn_if(format != ".exr" && options.sample_range, "only an .exr part can be merged");
}

void refuse_same_file(const fs::path& written, const fs::path& other) {
    std::error_code ignored;
    if (fs::equivalent(written, other, ignored) ||
        fs::absolute(written).lexically_normal() == fs::absolute(other).lexically_normal()) {
        throw InputError(written.string() + ": the render also reads or writes this file for another purpose");
    }
}

/// In a sequence the names are not known yet, but the folder and the format are.
RenderTask checked(RenderTask task) {
    const RenderOptions& options = task.options;
    check_image_output(task.output);
    const bool finishes = !options.sample_range || lowercase_extension(task.output) != ".exr";
    if (options.denoise && finishes && !denoiser_problem().empty()) throw DeviceError(denoiser_problem());
    return task;
}

}  // namespace

Sequence::Sequence(RenderTask task, Diagnostics& diagnostics, ImportCache& cache, bool check_outputs)
    : task_(check_outputs ? checked(std::move(task)) : std::move(task)),
      shots_(task_.scene, task_.options, diagnostics, cache,
             lowercase_extension(task_.output) == ".png" || lowercase_extension(task_.output) == ".jpg") {
    const RenderOptions& options = task_.options;
    warn_of_what_the_format_drops(task_, diagnostics);
    frame_for(shot(0).scene, options);
    for (size_t i = 0; i < size() && check_outputs; ++i) check_files(i);
    load_seconds_ = since_start_.seconds();
}

Shot Sequence::shot(size_t index) const {
    auto [scene, options] = shots_[index];
    if (options.checkpoint) options.checkpoint = numbered(*options.checkpoint, index);
    if (options.stats) options.stats = numbered(*options.stats, index);
    return {std::move(scene), std::move(options), numbered(task_.output, index)};
}

fs::path Sequence::numbered(const fs::path& pattern, size_t index) const {
    const RenderOptions& options = task_.options;
    if (!is_sequence(options)) return pattern;
    const bool has_frames = options.frame_range || options.turntable;
    std::string name = pattern.filename().string();
    const auto has = [&](std::string_view field) { return name.find(field) != std::string::npos; };
    const auto append = [&](std::string_view field) {
        name.insert(name.size() - pattern.extension().string().size(), fmt::format(".{}", field));
    };
    if (options.all_cameras && has_frames && !has(kCameraField)) append(kCameraField);
    if (!has("#") && (has_frames || !has(kCameraField))) append("####");
    if (const size_t last = name.rfind('#'); last != std::string::npos) {
        const size_t first = name.find_last_not_of('#', last) + 1;
        const size_t width = last + 1 - first;
        name.replace(first, width, fmt::format("{:0{}}", has_frames ? shots_.frame(index) : index, width));
    }
    if (options.all_cameras && has(kCameraField)) {
        name.replace(name.find(kCameraField), kCameraField.size(), shots_.camera_label(index));
    }
    return pattern.parent_path() / name;
}

void Sequence::check_files(size_t index) const {
    std::vector<fs::path> taken = index == 0 ? input_files() : std::vector<fs::path>();
    for (const auto& pattern : {std::optional(task_.output), task_.options.checkpoint, task_.options.stats}) {
        if (!pattern) continue;
        const fs::path file = numbered(*pattern, index);
        check_writable(file);
        for (const fs::path& other : taken) refuse_same_file(file, other);
        taken.push_back(file);
    }
}

void write_shot(const Shot& shot, RenderResult& result) {
    const Stopwatch watch;
    if (shot.options.sample_range && lowercase_extension(shot.output) != ".exr")
        finish_part(result.image, shot.options);
    write_image(shot.output, result.image, image_encoding(shot.scene, shot.options));
    result.stats.seconds.write = watch.seconds();
    result.stats.seconds.total += watch.seconds();
    if (shot.options.stats) write_stats(*shot.options.stats, result.stats);
    if (!result.checkpoint_error.empty()) throw InputError(result.checkpoint_error);
}

}  // namespace glint
