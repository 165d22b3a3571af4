#include "device/cpu/path_batch.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/learning/train.h"
#include "kernels/light_paths/emit.h"
#include "kernels/light_paths/join.h"
#include "kernels/path/bounce.h"
#include "kernels/path/finish.h"
#include "kernels/path/shadow.h"

namespace glint {
namespace {

/// A Tracer that follows one shadow ray from surface to surface. Its first hit was found with the rest of the batch.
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
};

const CpuStages& stages_for(const PassContext& pass, std::span<const uint16_t> group) {
    // Fewer paths are shaded sooner one at a time.
    constexpr size_t kFewestInLanes = 6;
    return stages_for(group.size() < kFewestInLanes ? VectorSet::None : pass.vectors);
}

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
    if (pass.frame.from_lights) {
        for (uint32_t slot = 0; slot < size_; ++slot)
            paths_[slot] = start_light_path(stage(pass), requests_[slot], media_[slot]);
    } else {
        in_groups({active_.slots.data(), size_}, [&](std::span<const Slot> group) {
            stages_for(pass.vectors).start(stage(pass), pass.vectors, requests_.data(), paths_.data(), group);
        });
        for (uint32_t slot = 0; slot < size_; ++slot) start_in_media(pass.scene, paths_[slot].ray, media_[slot]);
    }
    for (uint32_t slot = 0; slot < size_; ++slot) active_.rays[slot] = paths_[slot].ray;
}

void PathBatch::sort_by_kind(const PassContext& pass, KindLists& groups) {
    for (uint32_t i = 0; i < active_.size; ++i) {
        const Slot slot = active_.slots[i];
        hits_[slot] = traced_[i];
        if (in_medium(pass.scene, active_.rays[i])) cross_medium(stage(pass), paths_[slot], media_[slot], hits_[slot]);
        SlotList& group = groups[size_t(classify(pass.scene, hits_[slot].object))];
        group.slots[group.size++] = slot;
    }
}

void PathBatch::queue_shadows(uint64_t lanes, std::span<const Slot> group) {
    for (; lanes != 0; lanes &= lanes - 1) {
        const Slot slot = group[std::countr_zero(lanes)];
        shadowed_.add(slot, shadows_[slot].ray);
    }
}

void PathBatch::join_light_paths(const PassContext& pass, const KindLists& groups) {
    SlotList joining;
    for (const SlotList& list : groups) {
        for (const Slot slot : std::span(list.slots).first(list.size)) {
            if (may_join(stage(pass), paths_[slot], hits_[slot])) joining.slots[joining.size++] = slot;
        }
    }
    shadowed_.size = 0;
    in_groups({joining.slots.data(), joining.size}, [&](std::span<const Slot> group) {
        queue_shadows(stages_for(pass, group).join(stage(pass), pass.vectors, arrays(), group), group);
    });
    end_stage(CpuStage::Shade);
    trace_shadows(pass);
    end_stage(CpuStage::Shadow);
}

void PathBatch::shade_hits(const PassContext& pass) {
    KindLists groups;
    sort_by_kind(pass, groups);
    if (pass.frame.weighs() && pass.frame.plan.joins()) join_light_paths(pass, groups);
    active_.size = shadowed_.size = 0;
    for (const SlotList& list : groups) {
        in_groups({list.slots.data(), list.size}, [&](std::span<const Slot> group) {
            const CpuStages& stages = stages_for(pass, group);
            const Departures<uint64_t> left = (pass.frame.from_lights ? stages.light_bounce : stages.bounce)(
                stage(pass), pass.vectors, arrays(), group);
            for (uint64_t rest = left.continuing; rest != 0; rest &= rest - 1) {
                const Slot slot = group[std::countr_zero(rest)];
                active_.add(slot, paths_[slot].ray);
            }
            queue_shadows(left.shadowed, group);
        });
    }
}

void PathBatch::trace_shadows(const PassContext& pass) {
    const SampleRecords records = stage(pass).records;
    counters.shadow_rays += shadowed_.size;
    if (shadows_may_pass(pass.scene, pass.frame)) {
        pass.tracer.closest(shadowed_.span(), traced_.data());
        for (uint32_t i = 0; i < shadowed_.size; ++i) {
            const Slot slot = shadowed_.slots[i];
            SingleRayTracer tracer{pass.tracer, counters.shadow_rays, &traced_[i]};
            transmit_shadow(stage(pass), shadows_[slot], shadow_media_[slot], records[slot], tracer);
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
        add_unoccluded_light<true>(pass.scene, pass.frame, shadows_[slot], shadow_media_[slot], records[slot]);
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
    const SampleRecords records = stage(pass).records;
    for (uint32_t slot = 0; slot < size_; ++slot) {
        if (!finish_path(pass.frame, pass.film, requests_[slot], records[slot])) ++counters.dropped_samples;
    }
}

void PathBatch::end_stage(CpuStage stage) {
    const auto now = std::chrono::steady_clock::now();
    counters.seconds[size_t(stage)] += std::chrono::duration<double>(now - stage_start_).count();
    stage_start_ = now;
}

}  // namespace glint
