// How far a render had come when an image of it was written, so that an interrupted run never replaces a better one.
#pragma once

#include "image/image.h"

namespace glint {

/// The size and CRC-32, such as "5120/0a1b2c3d".
std::string content_checksum(std::string_view bytes);
/// The same of a regular file; empty if it cannot be read.
std::string file_checksum(const std::filesystem::path& file);
/// Of their contents, in order. Consecutive jobs often share a scene or a sky, which is then not read again.
std::string files_checksum(const std::vector<std::string>& files);

struct ProgressRecord {
    std::string render;  ///< One word, which is equal for images of the same render.
    uint32_t spp = 0;
};

/// Only an EXR has room for it inside.
void record_in_header(Image& image, const ProgressRecord& record);
void remove_record(Image& image);

/// For any format, as an extended attribute, if the file system has those. It lapses when the contents change.
void record_on_file(const std::filesystem::path& file, const std::string& checksum, const ProgressRecord& record);

/// Whether the file is absent, empty, or known to hold fewer samples of the same render.
bool is_superseded(const std::filesystem::path& file, const ProgressRecord& by);

/// Whether it is known to hold more samples of the same render.
bool holds_more(const std::filesystem::path& file, const ProgressRecord& than);

}  // namespace glint
