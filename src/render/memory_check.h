// A render that would run out of memory while it is finished or written is refused before its time is spent.
#pragma once

#include "device/device.h"
#include "settings/options.h"

namespace glint {

/// The most host memory that the frame takes at any moment, from its first sample to its file, beyond the scene's.
uint64_t frame_memory(const FrameParams& frame, const RenderOptions& options, bool film_on_host);

/// Throws a DeviceError that says how much is needed, and how much there is. The device has the scene already.
void check_memory(const FrameParams& frame, const RenderOptions& options, const Device& device);

}  // namespace glint
