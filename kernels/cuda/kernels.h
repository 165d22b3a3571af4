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
Kernel<Wave> boundary_shadow_kernel();
/// Takes the place of the fused kernel.
Kernel<Wave> traversal_cost_kernel();
size_t shared_stack_bytes(uint32_t entries);

// shade.cu
Kernel<Wave> generate_kernel();
Kernel<Wave> medium_kernel();
Kernel<Wave> sort_kernel();
/// A `tight` kernel has fewer registers, so more warps run at once, and it spills more.
Kernel<Wave> shade_kernel(ShadeKind kind, bool tight);
/// Needs a thread for each path that it takes over, and at most `Wave::path_capacity` threads.
Kernel<Wave> fused_kernel(ShadeKind richest, bool tight);

}  // namespace glint::cuda
