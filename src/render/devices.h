#pragma once

#include "base/diagnostics.h"
#include "device/cpu/cpu_device.h"
#include "device/opencl/opencl_backend.h"
#include "settings/options.h"

namespace glint {

/// Opens what `--device`, `--threads` and `--accel` ask for. If `auto` ends up elsewhere than on CUDA, a note says why;
/// `cuda` and `opencl` throw a DeviceError instead.
std::unique_ptr<Device> open_device(const RenderOptions& options, Diagnostics& diagnostics,
                                    const ShowCompiling& show = {});

/// Says and throws what `open_device` would about the choice, but opens nothing. Gives the kind that `auto` comes to.
DeviceChoice::Kind check_device(const RenderOptions& options, Diagnostics& diagnostics);

}  // namespace glint
