#include "task/sequence_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/destination.h"
#include "base/error.h"
#include "base/files.h"
#include "resume/identity.h"
#include "resume/merge.h"
#include "settings/option_values.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

/// Each lock takes a descriptor, so a long sequence holds those of the next shots only.
constexpr size_t kLocksAhead = 64;

/// `render_identity` without the scene's files, which it would read again for every shot, and with what
/// decides how the samples are shown.
std::string checksum_of_the_rest(Shot& shot) {
    std::vector<fs::path> files = std::exchange(shot.scene.files, {});
    const std::string identity = render_identity(shot.scene, frame_for(shot.scene, shot.options), shot.options);
    shot.scene.files = std::move(files);
    const uint32_t first_sample = shot.options.sample_range.value_or(SampleRange{}).first;
    const std::string finish = shell_line(finishing_arguments(shot.scene, shot.options));
    return fmt::format("{:08x}", checksum(identity + std::to_string(first_sample) + finish));
}

}  // namespace

SequenceWriter::SequenceWriter(const Sequence& sequence) : sequence_(sequence) {
    for (size_t i = 0; i < kLocksAhead; ++i) lock_checkpoint(i);
    files_checksum_ = files_checksum(sequence.files().read);
}

Shot SequenceWriter::begin(size_t index) {
    locks_.erase(locks_.begin(), locks_.lower_bound(index));
    for (size_t i = index; i < index + kLocksAhead; ++i) lock_checkpoint(i);
    Shot shot = sequence_.shot(index);
    record_.render = files_checksum_ + checksum_of_the_rest(shot);
    return shot;
}

std::vector<WrittenImage> SequenceWriter::write(const Shot& shot, RenderResult& result) {
    const Stopwatch watch;
    RenderStats& stats = result.stats;
    record_.spp = stats.spp;
    record_in_header(result.image, record_);
    std::vector<WrittenImage> written(shot.outputs.size());
    store_images(shot.outputs, result.image, image_encoding(shot.scene, shot.options),
                 shot.options.sample_range ? &shot.options : nullptr, [&](size_t index, std::string_view bytes) {
                     written[index] = store(shot.outputs[index].path, bytes, stats.interrupted);
                 });
    stats.seconds.write = watch.seconds();
    stats.seconds.total += watch.seconds();
    if (shot.options.stats) {
        hold_open(*shot.options.stats);
        const auto is_output = [&](const WrittenImage& image) {
            return std::ranges::count(shot.outputs, image.path, &ImageOutput::path) > 0;
        };
        // They go with the image that was kept.
        const bool set_aside = !std::ranges::all_of(written, is_output) && !is_stream(*shot.options.stats);
        replace_file(set_aside ? partial_file(*shot.options.stats) : *shot.options.stats, stats_json(stats));
    }
    if (!result.checkpoint_error.empty()) throw InputError(result.checkpoint_error);
    return written;
}

void SequenceWriter::lock_checkpoint(size_t index) {
    const RenderOptions& options = sequence_.task().options;
    if (!options.checkpoint || index >= sequence_.size() || locks_.contains(index)) return;
    const fs::path file = shot_file(*options.checkpoint, options, sequence_.labels()[index]);
    std::optional<FileLock> lock = FileLock::try_lock(file);
    if (!lock) throw InputError(file.string() + ": another render is using this checkpoint; name another");
    locks_.emplace(index, std::move(*lock));
}

// The reader of a named pipe would take the end of one shot for the end of all.
void SequenceWriter::hold_open(const fs::path& stream) {
    const RenderTask& task = sequence_.task();
    const bool takes_all_shots =
        sequence_.size() > 1 && (stream == task.options.stats || std::ranges::count(task.outputs, stream) > 0);
    if (takes_all_shots && !open_streams_.contains(stream) && is_stream(stream))
        open_streams_.emplace(stream, open_stream(stream));
}

WrittenImage SequenceWriter::store(const fs::path& output, std::string_view bytes, bool interrupted) {
    if (is_stream(output)) {
        hold_open(output);
        replace_file(output, bytes);
        return {output};
    }
    WrittenImage image{interrupted && !is_superseded(output, record_) ? partial_file(output) : output,
                       content_checksum(bytes)};
    if (image.path != output && holds_more(image.path, record_)) return {image.path, file_checksum(image.path)};
    replace_file(image.path, bytes);
    record_on_file(image.path, image.checksum, record_);
    return image;
}

}  // namespace glint
