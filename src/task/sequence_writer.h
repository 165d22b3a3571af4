#pragma once

#include <map>

#include "base/file_lock.h"
#include "task/progress_record.h"
#include "task/sequence.h"

namespace glint {

struct WrittenImage {
    std::filesystem::path path;  ///< An output, or NAME.partial.EXT.
    std::string checksum;        ///< See `content_checksum`; empty for a stream.
};

/// Writes the files of a sequence's shots, and keeps other renders from their checkpoints.
class SequenceWriter {
public:
    /// Throws an InputError if another render is using one of the checkpoints. The sequence must outlive the writer.
    explicit SequenceWriter(const Sequence& sequence);

    /// The shot to render next.
    Shot begin(size_t index);

    /// Writes that shot's images and statistics, with `stats.seconds.write` filled in and added to the total.
    /// Afterwards it throws if the last checkpoint could not be written.
    std::vector<WrittenImage> write(const Shot& shot, RenderResult& result);

private:
    void lock_checkpoint(size_t index);
    void hold_open(const std::filesystem::path& stream);
    WrittenImage store(const std::filesystem::path& output, std::string_view bytes, bool interrupted);

    const Sequence& sequence_;
    std::string files_checksum_;
    ProgressRecord record_;
    std::map<size_t, FileLock> locks_;  ///< By shot.
    std::map<std::filesystem::path, Descriptor> open_streams_;
};

}  // namespace glint
