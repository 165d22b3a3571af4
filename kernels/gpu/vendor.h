// What differs between CUDA and OpenCL. Each header gives:
//
//   GLINT_DEVICE, GLINT_DEVICE_CALL    mark a function for kernels, in line or not
//   GLINT_KERNEL(blocks), GLINT_WAVE   begin a kernel of which so many blocks fit a multiprocessor, and its argument
//   GLINT_ENTRY(Name, kernel)          makes it the one that Kernel::Name launches
//   kSplitsLargeKernels                whether the vendor's compiler needs them in parts
//   warp_size(), LaneMask              a power of two from 1 to 64, and an integer with a bit for each lane
//
// and lane_index, thread_in_block, thread_index, thread_count, lanes_below, vote, from_lane, from_lane_before,
// load_streaming, store_streaming, SharedStacks and count_lane.
#pragma once

#ifdef __SPIRV__
#include "kernels/gpu/opencl/intrinsics.h"
#else
#include "kernels/gpu/cuda/intrinsics.h"
#endif
