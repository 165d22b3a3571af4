// Reading an image in order to compare it, for which no part of an EXR file may be left out.
#pragma once

#include "image/image.h"

namespace glint {

/// The most channels that a file may have in all its parts.
inline constexpr size_t kMaxComparedChannels = 16384;

enum class ExrReading {
    /// The picture's channels appear only as R, G, B and A, and pixels outside the display window are left out.
    AsSeen,
    AsStored,
};

/// As `read_image`, with the channels of all parts. Those of a part whose names are taken start with the part's name.
/// A channel of 32-bit whole numbers, which floats would round, is joined by NAME.low with its last 16 bits.
Image read_every_part(const std::filesystem::path& path, ExrReading reading = ExrReading::AsSeen);

}  // namespace glint
