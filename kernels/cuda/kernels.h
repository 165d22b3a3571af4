// The entry points, as pointers that host code can launch without being compiled by nvcc.
// Blocks have kBlockSize threads and grids may have any size, except where a comment says otherwise.
#pragma once

#include "kernels/cuda/wave.h"
#include "kernels/learning/image_estimate.h"

namespace glint::cuda {

template <class... Arguments>
using Kernel = void (*)(Arguments...);

// schedule.cu
/// One thread.
Kernel<Control*, Batch> begin_batch_kernel();
/// One thread. Decides what the wavefront round, or with `true` the fused launch, that follows is to do.
Kernel<Wave, bool> plan_step_kernel();
/// One thread. Empties the queue of shadow rays for those of the bounce.
Kernel<Wave> end_joining_kernel();
Kernel<Wave> fold_kernel();
Kernel<FilmLayout, const double*, uint32_t, PreviewPixel*> resolve_kernel();

// learn.cu
/// Takes the place of the fold in a training frame.
Kernel<Wave> train_kernel();
/// Best with a warp for each cell of the level.
Kernel<Epoch, ImageEstimate> fit_kernel();

// trace.cu. These and the fused kernel need `shared_stack_bytes`.
Kernel<Wave> closest_kernel(bool cutouts);
Kernel<Wave> shadow_kernel(bool cutouts);
/// These two take the place of that, if `Wave::screens_shadows`.
Kernel<Wave> screening_shadow_kernel();
Kernel<Wave> transmitting_shadow_kernel();
/// Takes the place of the fused kernel.
Kernel<Wave> traversal_cost_kernel();
size_t shared_stack_bytes(uint32_t entries);

// shade.cu
/// A curved lens takes twice the registers.
Kernel<Wave> generate_kernel(bool curved);
Kernel<Wave> medium_kernel();
Kernel<Wave> sort_kernel();
/// A `tight` kernel has fewer registers, so more warps run at once, and it spills more.
Kernel<Wave> shade_kernel(ShadeKind kind, bool tight);
/// Needs a thread for each path that it takes over, and at most `Wave::path_capacity` threads.
Kernel<Wave> fused_kernel(ShadeKind richest, bool tight);

// weigh.cu
/// Takes the place of `shade_kernel` in a frame that `weighs`.
Kernel<Wave> weighing_kernel(ShadeKind kind);

// light.cu
/// Follows `generate` in a frame with kSceneCameraInside.
Kernel<Wave> enclose_kernel();
Kernel<Wave> join_kernel();
/// These take the places of `generate`, of all shading kernels and of the fused one, for light paths.
Kernel<Wave> emit_kernel();
Kernel<Wave> light_shade_kernel();
Kernel<Wave> fused_light_kernel();

}  // namespace glint::cuda
