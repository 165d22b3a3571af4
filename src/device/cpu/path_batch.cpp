#include "device/cpu/path_batch.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/learning/train.h"
#include "kernels/path/bounce.h"
#include "kernels/path/shadow.h"

namespace glint {
namespace {

/// A Tracer that follows one shadow ray through boundaries. Its first hit was found with the rest of the batch.
struct SingleRayTracer {
    const BatchTracer& tracer;
    uint64_t& ray_count;
    const Hit* first_hit;

    Hit closest(const Ray& ray) {
        if (first_hit) return *std::exchange(first_hit, nullptr);
        ++ray_count;
        Hit hit;
        tracer.closest({&ray, 1}, &hit);
        return hit;
    }

    bool occluded(const Ray& ray) { return closest(ray).found(); }
};

/// Fewer paths are shaded sooner one at a time.
constexpr size_t kFewestInLanes = 6;

/// Calls `body` with the slots, kGroupSize at a time.
void in_groups(std::span<const uint16_t> slots, const auto& body) {
    for (size_t first = 0; first < slots.size(); first += kGroupSize)
        body(slots.subspan(first, std::min(kGroupSize, slots.size() - first)));
}

}  // namespace

void PathBatch::add(const PassContext& pass, std::span<const uint32_t> pixels, uint32_t sample) {
    if (size_ + pixels.size() > kCapacity) flush(pass);
    for (const uint32_t pixel : pixels) {
        requests_[size_] = {size_, pixel, sample};
        ++size_;
    }
}

void PathBatch::flush(const PassContext& pass) {
    stage_start_ = std::chrono::steady_clock::now();
    start_paths(pass);
    end_stage(CpuStage::Generate);
    if (pass.frame.traversal_cost) {
        measure_traversal(pass);
    } else {
        run_paths(pass);
    }
    fold_samples(pass);
    end_stage(CpuStage::Film);
    size_ = 0;
}

void PathBatch::train(const PassContext& pass, const Epoch& epoch, uint32_t first_pixel, uint32_t pixels) {
    stage_start_ = std::chrono::steady_clock::now();
    size_ = pixels * kTrainingSamples;
    if (trails_.size() < size_) trails_.resize(size_);
    for (uint32_t slot = 0; slot < size_; ++slot)
        requests_[slot] = {slot, first_pixel + slot / kTrainingSamples, kFirstTrainingSample + slot % kTrainingSamples};
    start_paths(pass);
    end_stage(CpuStage::Generate);
    run_paths(pass);
    for (uint32_t i = 0; i < pixels; ++i)
        train_with_pixel(epoch, &trails_[size_t{i} * kTrainingSamples], first_pixel + i);
    end_stage(CpuStage::Film);
    size_ = 0;
}

void PathBatch::start_paths(const PassContext& pass) {
    active_.size = size_;
    for (uint32_t slot = 0; slot < size_; ++slot) active_.slots[slot] = Slot(slot);
    in_groups({active_.slots.data(), size_}, [&](std::span<const Slot> group) {
        stages_for(pass.vectors).start(stage(pass), pass.vectors, requests_.data(), paths_.data(), group);
    });
    for (uint32_t slot = 0; slot < size_; ++slot) active_.rays[slot] = paths_[slot].ray;
}

void PathBatch::sort_by_kind(const PassContext& pass, std::array<SlotList, size_t(ShadeKind::Count)>& groups) {
    for (uint32_t i = 0; i < active_.size; ++i) {
        const Slot slot = active_.slots[i];
        hits_[slot] = traced_[i];
        if (in_medium(pass.scene, active_.rays[i])) cross_medium(stage(pass), paths_[slot], media_[slot], hits_[slot]);
        SlotList& group = groups[size_t(classify(pass.scene, hits_[slot].object))];
        group.slots[group.size++] = slot;
    }
}

void PathBatch::shade_hits(const PassContext& pass) {
    std::array<SlotList, size_t(ShadeKind::Count)> groups;
    sort_by_kind(pass, groups);
    const PathArrays arrays{paths_.data(), media_.data(), hits_.data(), shadows_.data(), shadow_media_.data()};
    active_.size = shadowed_.size = 0;
    for (const SlotList& list : groups) {
        in_groups({list.slots.data(), list.size}, [&](std::span<const Slot> group) {
            const Departures<uint64_t> left = stages_for(group.size() < kFewestInLanes ? VectorSet::None : pass.vectors)
                                                  .bounce(stage(pass), pass.vectors, arrays, group);
            for (uint64_t rest = left.continuing; rest != 0; rest &= rest - 1) {
                const Slot slot = group[std::countr_zero(rest)];
                active_.add(slot, paths_[slot].ray);
            }
            for (uint64_t rest = left.shadowed; rest != 0; rest &= rest - 1) {
                const Slot slot = group[std::countr_zero(rest)];
                shadowed_.add(slot, shadows_[slot].ray);
            }
        });
    }
}

void PathBatch::trace_shadows(const PassContext& pass) {
    const SampleRecords records = stage(pass).records;
    counters.shadow_rays += shadowed_.size;
    if (pass.scene.features & kSceneBoundaries) {
        pass.tracer.closest(shadowed_.span(), traced_.data());
        for (uint32_t i = 0; i < shadowed_.size; ++i) {
            const Slot slot = shadowed_.slots[i];
            SingleRayTracer tracer{pass.tracer, counters.shadow_rays, &traced_[i]};
            trace_shadow(pass.scene, pass.frame, shadows_[slot], shadow_media_[slot], records[slot], tracer);
        }
        return;
    }
    PerPath<bool> blocked;
    pass.tracer.occluded(shadowed_.span(), blocked.data());
    // Writing always and counting sometimes spares a branch that no predictor could learn.
    SlotList lit;
    for (uint32_t i = 0; i < shadowed_.size; ++i) {
        lit.slots[lit.size] = shadowed_.slots[i];
        lit.size += !blocked[i];
    }
    for (const Slot slot : std::span(lit.slots).first(lit.size))
        add_unoccluded_light(pass.scene, pass.frame, shadows_[slot], shadow_media_[slot], records[slot]);
}

void PathBatch::measure_traversal(const PassContext& pass) {
    for (uint32_t slot = 0; slot < size_; ++slot)
        colors_[slot].radiance = traversal_cost_color(pass.scene, paths_[slot].ray);
    counters.closest_rays += size_;
    end_stage(CpuStage::Trace);
}

void PathBatch::run_paths(const PassContext& pass) {
    pass.tracer.closest(active_.span(), traced_.data());
    while (active_.size > 0) {
        counters.closest_rays += active_.size;
        end_stage(CpuStage::Trace);
        shade_hits(pass);
        end_stage(CpuStage::Shade);
        trace_shadows(pass);
        end_stage(CpuStage::Shadow);
        pass.tracer.closest(active_.span(), traced_.data());
    }
}

void PathBatch::fold_samples(const PassContext& pass) {
    const FilmLayout layout = pass.frame.film;
    const SampleRecords records = stage(pass).records;
    for (uint32_t slot = 0; slot < size_; ++slot) {
        double* pixel = pass.film + size_t{requests_[slot].pixel} * layout.stride;
        const SampleRecord sample = records[slot];
        if (!fold_sample(layout, pixel, requests_[slot].sample, *sample.color, sample.features))
            ++counters.dropped_samples;
    }
}

void PathBatch::end_stage(CpuStage stage) {
    const auto now = std::chrono::steady_clock::now();
    counters.seconds[size_t(stage)] += std::chrono::duration<double>(now - stage_start_).count();
    stage_start_ = now;
}

}  // namespace glint
