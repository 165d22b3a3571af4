// The kernels around the paths: those that plan a batch's steps, and those that touch the film.
#include "kernels/cuda/kernels.h"
#include "kernels/cuda/warp.h"
#include "kernels/path/finish.h"

namespace glint::cuda {
namespace {

__global__ void begin_batch(Control* control, const Batch batch) {
    control->batch = batch;
    control->side = 0;
    control->totals = {};
    control->next_slot.value = control->survivors.value = control->shadow_count.value = 0;
}

GLINT_DEVICE void empty_shadow_queue(Control& control) {
    control.totals.shadow += control.shadow_count.value;
    control.shadow_count.value = 0;
    control.shadows.next.value = control.shadows.doubtful.value = control.shadows.next_doubtful.value = 0;
}

__global__ void end_joining(const __grid_constant__ Wave wave) { empty_shadow_queue(*wave.control); }

GLINT_DEVICE void end_round(Control& control) {
    empty_shadow_queue(control);
    for (Counter& count : control.kind_counts) count.value = 0;
    control.closest.next.value = control.closest.doubtful.value = control.closest.next_doubtful.value = 0;
}

__global__ void plan_step(const __grid_constant__ Wave wave, const bool fused) {
    Control& control = *wave.control;
    end_round(control);

    // The fused kernel takes tickets past the last slot.
    const uint32_t next_slot = min(control.next_slot.value, control.batch.slot_count());
    const uint32_t waiting = control.batch.slot_count() - next_slot;
    const uint32_t carried = control.survivors.value;
    const bool fused_is_due = wave.always_fused || (waiting == 0 && carried <= wave.tail_paths);
    if (fused != fused_is_due || control.finished()) {
        control.step = {};
        return;
    }
    const uint32_t fresh = fused ? 0 : min(waiting, wave.path_capacity - carried);
    control.step = {fused, carried, fresh, next_slot};
    control.side ^= 1;
    control.survivors.value = 0;
    control.next_slot.value = next_slot + fresh;
    if (!fused) control.totals.closest += carried + fresh;
}

/// One thread adds all of a pixel's samples, in order, so the sums do not depend on timing.
__global__ void __launch_bounds__(kBlockSize) fold(const __grid_constant__ Wave wave) {
    const Batch batch = wave.control->batch;
    uint32_t dropped = 0;
    for (uint32_t index = thread_index(); index < batch.pixel_count; index += thread_count()) {
        const uint32_t pixel = batch.pixel(index);
        for (uint32_t i = 0; i < batch.sample_count; ++i) {
            const uint32_t slot = index * batch.sample_count + i;
            if (!finish_path(wave.frame, wave.film, {slot, pixel, batch.first_sample + i}, wave.slots[slot])) ++dropped;
        }
    }
    add_to_total(wave.control->totals.dropped_samples, dropped);
}

__global__ void __launch_bounds__(kBlockSize)
    resolve(const __grid_constant__ FilmLayout layout, const double* film, const uint32_t count, PreviewPixel* pixels) {
    for (uint32_t pixel = thread_index(); pixel < count; pixel += thread_count()) {
        pixels[pixel] = resolve_preview(layout, film + size_t(pixel) * layout.stride);
    }
}

}  // namespace

Kernel<Control*, Batch> begin_batch_kernel() { return begin_batch; }
Kernel<Wave, bool> plan_step_kernel() { return plan_step; }
Kernel<Wave> end_joining_kernel() { return end_joining; }
Kernel<Wave> fold_kernel() { return fold; }
Kernel<FilmLayout, const double*, uint32_t, PreviewPixel*> resolve_kernel() { return resolve; }

}  // namespace glint::cuda
