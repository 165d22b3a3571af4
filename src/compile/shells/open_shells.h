#pragma once

#include "compile/shells/shell.h"
#include "compile/trace_rays.h"
#include "kernels/camera/camera_data.h"

namespace glint {

/// For each shell, 1 if the camera sees it from outside, and else 0. The camera need not be turned towards it.
std::vector<uint8_t> find_open_shells(const SceneView& scene, std::span<const Shell> shells, const CameraData& camera,
                                      const TraceRays& trace);

}  // namespace glint
