// The text of the options whose values have parts. Each `to_text` is read back by its parser.
#pragma once

#include <array>

#include "settings/options.h"

namespace glint {

/// In the order of Aov, then the name for all of them.
inline constexpr auto kAovNames = std::to_array<std::string_view>(
    {"alpha",       "albedo",       "normal",        "position", "uv",          "depth",    "distance", "object-id",
     "material-id", "cryptomatte",  "emission",      "direct",   "indirect",    "variance", "samples",  "instance",
     "class",       "world-normal", "camera-normal", "flow",     "annotations", "all"});

ImageSize parse_size(std::string_view text);
PixelRegion parse_crop(std::string_view text);
SampleRange parse_sample_range(std::string_view text);
FrameRange parse_frame_range(std::string_view text);
DeviceChoice parse_device(std::string_view text);
std::set<Aov> parse_aovs(std::string_view text);

std::string to_text(Vec3 vector);
std::string to_text(const Vec3d& point);
std::string to_text(ImageSize size);
std::string to_text(PixelRegion region);
std::string to_text(SampleRange range);
std::string to_text(const FrameRange& range);
std::string to_text(const DeviceChoice& device);
std::string to_text(const std::set<Aov>& aovs);

}  // namespace glint
