#include "device/light_paths/arrays.h"

#include <algorithm>
#include <bit>

#include "device/carver.h"
#include "kernels/light_paths/splats.h"

namespace glint {

size_t LightArrays::splat_words_in_sample() const {
    return size_t{frame_.region.pixel_count()} * splat_words(frame_.film);
}

size_t LightArrays::lay_out(For use, std::byte* block) {
    LightPathPlan& plan = frame_.plan;
    const size_t places = size_t{plan.count} * plan.samples_held;
    const size_t photons = plan.trust.merge > 0 ? places : 0;
    Carver carver(block);
    carver.cut(plan.aims, LightOdds::kGroups);
    carver.cut(plan.splats, use == For::Film ? splat_words_in_sample() * plan.samples_held : 0);
    carver.cut(plan.vertices, plan.trust.join > 0 ? places : 0);
    carver.cut(plan.photons, photons);
    carver.cut(plan.links, photons);
    carver.cut(plan.buckets, photons);
    carver.cut(plan.findings, use == For::Pilot ? findings_count() : 0);
    return carver.used();
}

LightArrays::LightArrays(const FrameParams& frame, For use, const Aims& aims, LightEngine& engine) : frame_(frame) {
    constexpr size_t kMostSamples = 256, kMostPlaces = size_t{1} << 30;
    LightPathPlan& plan = frame_.plan;
    plan.samples_held = 1;
    if (use == For::Film) {
        const size_t fitting = std::min(engine.light_budget() / lay_out(use, nullptr), kMostPlaces / plan.count);
        plan.samples_held = uint32_t(std::bit_floor(std::clamp<size_t>(fitting, 1, kMostSamples)));
    }
    std::byte* block = engine.light_memory(lay_out(use, nullptr));
    lay_out(use, block);
    engine.write_memory(block, aims.data(), sizeof aims);
    if (use == For::Pilot) engine.fill_memory(plan.findings, 0, findings_count() * sizeof(Findings));
}

void LightArrays::trace(const RenderPass& pass, LightEngine& engine) const {
    const LightPathPlan& plan = frame_.plan;
    const auto [first, count] = pass.samples;
    if (plan.splats != nullptr) {
        engine.fill_memory(splats_of(frame_, first & (plan.samples_held - 1), 0), 0,
                           splat_words_in_sample() * count * sizeof *plan.splats);
    }
    if (plan.buckets != nullptr)
        engine.fill_memory(plan.buckets + plan.first_place(first), 0xff,
                           size_t{plan.count} * count * sizeof *plan.buckets);
    FrameParams lights = frame_;
    lights.from_lights = true;
    engine.run_paths(lights, pass, {});
}

std::vector<Findings> LightArrays::findings(LightEngine& engine) const {
    std::vector<Findings> all(findings_count());
    engine.read_memory(all.data(), frame_.plan.findings, all.size() * sizeof(Findings));
    return all;
}

}  // namespace glint
