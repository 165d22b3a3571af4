// How much work a path is worth: Russian roulette on its next ray and on its shadow ray.
#pragma once

#include "kernels/learning/cache.h"
#include "kernels/path/stage.h"
#include "kernels/path/vertex.h"

namespace glint {

/// A path's first cell says what its pixel is worth. The steps of a subsurface walk stay in the cell where it began.
template <class Paths>
GLINT_HD Each<Paths, PathMemory> memory_at(Paths paths, const CacheView& view, const Each<Paths, PathState>& path,
                                           const Each<Paths, Vertex>& vertex) {
    auto memory = fill(paths, PathMemory{kNone, 0});
    if (!paths) return memory;
    update(
        memory, paths,
        [](const PathState& of, const Vertex& at, uint32_t cell) {
            return PathMemory{(at.has(kVertexOnWalk) ? of.memory.cell : kNone) != kNone ? of.memory.cell : cell,
                              of.memory.pixel_worth};
        },
        path, vertex, find_cells<Vertex>(paths, view.cache, view.level, vertex));
    fetch_into(
        memory,
        where(
            paths, [](const PathState& of) { return of.memory.cell == kNone; }, path),
        [](const Cache* cache, const PathMemory& at) {
            return PathMemory{at.cell, cache->cells[at.cell].effort.pixel_worth};
        },
        view.cache, memory);
    return memory;
}

/// Refraction into glass divides throughput by the square of its index, but only until the path comes out again.
GLINT_HD float glass_allowance(const PathProgress& progress) {
    constexpr float kGlassIndex = 1.5F;
    return progress.has(kPathRefracted) ? kGlassIndex * kGlassIndex : 1;
}

GLINT_HD float stake_of(const PathState& path) {
    return max_component(path.weight.throughput) * glass_allowance(path.progress);
}

/// A cell's Effort for one path.
struct Stakes {
    float survival = 0, shadow = 0;  ///< 0 if nothing is known.
    float boost = 1;                 ///< How many times likelier the guide has made the next direction.
};

GLINT_HD Stakes stakes_at(const Effort& effort, const PathState& path, const PathMemory& memory) {
    // What the camera sees first is well stratified, which roulette would spoil.
    const float worth = memory.pixel_worth * (path.progress.has(kPathNonDelta) ? 1 : 4);
    return {effort.survival * worth, effort.shadow * worth};
}

template <class Paths>
GLINT_HD Each<Paths, Stakes> recall_stakes(Paths paths, const CacheView& view, const Each<Paths, PathState>& path,
                                           const Each<Paths, PathMemory>& memory) {
    const auto effort = gather(
        paths, [](const Cache* cache, const PathMemory& at) { return &cache->cells[at.cell].effort; }, view.cache,
        memory);
    auto stakes = fill(paths, Stakes{});
    update<stakes_at>(stakes, paths, effort, path, memory);
    return stakes;
}

/// Without a limit, a white room would keep every path to the last bounce.
GLINT_HD float most_survival(const PathProgress& progress) { return progress.bounces() > 64 ? 0.97F : 1; }

/// A cell only ever spares paths. Training misses the rare bright ones that make much of the noise, so ending more
/// paths than the throughput alone would did more harm than good.
GLINT_HD float survival_probability(Vec3 throughput, const PathProgress& progress, const Stakes& stakes) {
    // Paths that the camera sees through mirrors and glass have no other noise, so they are spared longer.
    const float plain = progress.has(kPathNonDelta) ? 1 / 0.3F : 100;
    // A likely direction is not a dim one.
    const float worth = max_component(throughput) * glass_allowance(progress) * stakes.boost;
    return min(worth * max(plain, stakes.survival), most_survival(progress));
}

GLINT_HD float light_survival_probability(Vec3 throughput, const PathProgress& progress) {
    return min(max_component(throughput) * 2, most_survival(progress));
}

GLINT_HD float shadow_probability(Vec3 radiance, const Stakes& stakes) {
    // A cell's estimate may be far too low, and this bounds the noise that roulette then adds.
    constexpr float kLeast = 0.1F;
    return min(max(average(radiance) * stakes.shadow, kLeast), 1.0F);
}

}  // namespace glint
