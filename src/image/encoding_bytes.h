#pragma once

#include <cstdint>
#include <filesystem>

namespace glint {

/// An upper estimate of the memory that writing an image takes, beyond the image itself and its attributes. The
/// extension picks the format; any other name gets the costliest. Throws an InputError if the size is over a limit.
size_t encoding_bytes(const std::filesystem::path& path, uint32_t width, uint32_t height, size_t channels);

}  // namespace glint
