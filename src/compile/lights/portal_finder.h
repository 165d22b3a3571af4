#pragma once

#include "compile/trace_rays.h"
#include "kernels/camera/camera_data.h"

namespace glint {

/// Finds where the sky gets into the room that a camera looks at, by probing it with a fixed set of rays. None are
/// found outdoors, or where they would not help.
Portals find_portals(const SceneView& scene, const CameraData& pinhole, const TraceRays& trace);

/// Whether most of what the camera sees has little of the sky above it.
bool is_indoors(const SceneView& scene, const CameraData& pinhole, const TraceRays& trace);

}  // namespace glint
