// One frame on many machines. To the first rank the others are devices in a team, so time limits, adaptive sampling
// and checkpoints work as they do on one machine, and the picture is the same.
#pragma once

#include "batch/cluster.h"
#include "task/sequence.h"

namespace glint {

/// The first rank's own device, together with every other rank's.
std::unique_ptr<Device> cluster_device(Cluster& cluster, std::unique_ptr<Device> local);

/// Call before rendering each shot: the other ranks take theirs from their own copy of the scene.
void announce_shot(Cluster& cluster, size_t index, const Shot& shot);

/// What the other ranks do, until the first dismisses them. Their failures are sent to it.
void help_with_render(Cluster& cluster, const RenderTask& task);

}  // namespace glint
