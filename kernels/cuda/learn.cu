// The kernels that end an epoch of training.
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/warp.h"
#include "kernels/learning/fit.h"
#include "kernels/learning/train.h"

namespace glint::cuda {
namespace {

__global__ void __launch_bounds__(kBlockSize) train(const __grid_constant__ Wave wave) {
    const Batch batch = wave.control->batch;
    for (uint32_t index = thread_index(); index < batch.pixel_count; index += thread_count())
        train_with_pixel(wave.epoch, wave.slots.trails + size_t(index) * kTrainingSamples, batch.pixel(index));
}

__global__ void __launch_bounds__(kBlockSize, 4) fit(const Epoch epoch, const ImageEstimate image) {
    // Cells take different branches, and there are too few of them to fill a GPU, so each has a warp to itself.
    if (lane_index() != 0) return;
    for (uint32_t index = thread_index() / kWarpSize; index < cells_on(epoch.level);
         index += thread_count() / kWarpSize)
        fit_cell(epoch, image, index);
}

}  // namespace

Kernel<Wave> train_kernel() { return train; }
Kernel<Epoch, ImageEstimate> fit_kernel() { return fit; }

}  // namespace glint::cuda
