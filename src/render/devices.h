#pragma once

#include "base/diagnostics.h"
#include "device/cpu/cpu_device.h"
#include "settings/options.h"

namespace glint {

/// Opens what `--device`, `--threads` and `--accel` ask for. If `auto` ends up on the CPU, a note says why; `cuda`
/// throws a DeviceError instead.
std::unique_ptr<Device> open_device(const RenderOptions& options, Diagnostics& diagnostics);

/// Says and throws what `open_device` would about the choice, but opens nothing.
void check_device(const RenderOptions& options, Diagnostics& diagnostics);

}  // namespace glint
