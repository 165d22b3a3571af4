// The kernels that end an epoch of training.
#include "kernels/gpu/warp.h"
#include "kernels/learning/fit.h"
#include "kernels/learning/train.h"

namespace glint::gpu {
namespace {

GLINT_KERNEL() train(GLINT_WAVE wave) {
    const Batch batch = wave.control->batch;
    for (uint32_t index = thread_index(); index < batch.pixel_count; index += thread_count())
        train_with_pixel(wave.epoch, wave.slots.trails + size_t(index) * kTrainingSamples, wave.pixel(batch, index));
}

GLINT_KERNEL(4) fit(GLINT_WAVE wave) {
    // Cells take different branches, and there are too few of them to fill a GPU, so each has a warp to itself.
    if (lane_index() != 0) return;
    for (uint32_t index = thread_index() / warp_size(); index < cells_on(wave.epoch.level);
         index += thread_count() / warp_size())
        fit_cell(wave.epoch, wave.image, index);
}

}  // namespace

GLINT_ENTRY(Train, train)
GLINT_ENTRY(Fit, fit)

}  // namespace glint::gpu
