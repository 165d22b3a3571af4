// The models and images that the process has read. While a file is unchanged every scene gets the same meshes and
// bitmaps for it, and so devices keep what they built from them.
#pragma once

#include "import/scene_file/model.h"

namespace glint::api {

/// Beyond this many bytes of meshes and bitmaps, those that were least recently asked for are forgotten.
inline constexpr size_t kCachedBytes = size_t{2} << 30;

/// Its scene has its own lists of files. What reading it said is said each time.
std::shared_ptr<const scene_file::Model> cached_model(const std::filesystem::path& file, const ImportOptions& options,
                                                      Diagnostics& diagnostics);
/// Null if it cannot be decoded.
std::shared_ptr<const Bitmap> cached_bitmap(const std::filesystem::path& file);

void forget_files();

}  // namespace glint::api
