// How much work a path is worth: Russian roulette on its next ray and its shadow ray, and splitting.
//
// A path that splits runs its branches one after another, so a sample never has two paths at once, needs no atomics,
// and adds its light in one order on every device.
#pragma once

#include "kernels/learning/cache.h"
#include "kernels/media/nesting.h"
#include "kernels/path/stage.h"
#include "kernels/path/vertex.h"

namespace glint {

GLINT_HD bool is_camera_ray(const PathState& path) { return path.progress.bounces() == 0; }

/// The steps of a subsurface walk stay in the cell where it began.
GLINT_HD PathMemory memory_at(const CacheView& view, const PathState& path, const Vertex& vertex) {
    if (vertex.has(kVertexOnWalk)) return path.memory;
    const uint32_t cell = find_cell(*view.cache, view.level, vertex.position, vertex.normal);
    return {cell, is_camera_ray(path) ? view.cache->cells[cell].effort.pixel_worth : path.memory.pixel_worth};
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

/// A cell only ever spares paths. Training misses the rare bright ones that make much of the noise, so ending more
/// paths than the throughput alone would did more harm than good.
GLINT_HD float survival_probability(Vec3 throughput, const PathProgress& progress, const Stakes& stakes) {
    // Paths that the camera sees through mirrors and glass have no other noise, so they are spared longer.
    const float plain = progress.has(kPathNonDelta) ? 1 / 0.3F : 100;
    // A likely direction is not a dim one.
    const float worth = max_component(throughput) * glass_allowance(progress) * stakes.boost;
    // Without a limit, a white room would keep every path to the last bounce.
    constexpr uint32_t kLongPath = 64;
    return min(worth * max(plain, stakes.survival), progress.bounces() > kLongPath ? 0.97F : 1);
}

GLINT_HD float shadow_probability(Vec3 radiance, const Stakes& stakes) {
    // A cell's estimate may be far too low, and this bounds the noise that roulette then adds.
    constexpr float kLeast = 0.1F;
    return min(max(average(radiance) * stakes.shadow, kLeast), 1.0F);
}

inline constexpr uint32_t kMostBranches = 16;

/// Whole numbers add no noise of their own. A sample has room for one Fork, and a branch traces the ray to its vertex
/// again, which would cross a medium twice.
GLINT_HD uint32_t branch_count(const Cache& cache, const PathState& path, const PathMemory& memory) {
    if (path.progress.has(kPathForked) || path.progress.has(kPathRepeats) || carries_media(path.ray)) return 1;
    const float wanted = stake_of(path) * memory.pixel_worth * cache.cells[memory.cell].effort.branches;
    return uint32_t(clamp(wanted + 0.5F, 1.0F, float(kMostBranches)));
}

GLINT_HD bool samples_light(const PathState& path, const Vertex& vertex) {
    return ((vertex.flags & kVertexUnlit) | (path.progress.flags_and_branch & kPathRepeats)) == 0;
}

GLINT_HD bool is_split(uint32_t branches) { return branches > 1; }

GLINT_HD PathState first_branch(PathState path, uint32_t branches, Fork& fork) {
    path.weight.throughput *= 1 / float(branches);
    fork = {path.ray, path.weight.throughput, branches - 1, path.progress};
    path.progress.set(kPathForked);
    return path;
}

/// Where it pays, a path becomes the first of several branches and leaves the others in its fork. Gives their number.
template <class Paths>
GLINT_HD Each<Paths, uint32_t> split(Each<Paths, PathState>& path, Paths paths, const CacheView& view,
                                     const Each<Paths, PathMemory>& memory, const PathRefs<Paths>& refs) {
    auto branches = fill(paths, 1U);
    if (!view.splits) return branches;
    fetch_into<branch_count>(branches, paths, *view.cache, path, memory);
    fetch_into<first_branch>(path, where<is_split>(paths, branches), path, branches, refs.fork);
    return branches;
}

/// The first branch's light sample stands for them all.
GLINT_HD LightSample for_all_branches(LightSample light, uint32_t branches) {
    light.radiance *= float(int(branches));
    return light;
}

/// Replaces a path that has ended by the next branch of its fork, if it has one.
GLINT_HD bool take_up_branch(PathState& path, Fork& fork) {
    if (!path.progress.has(kPathForked)) return false;
    const uint32_t number = fork.branches_left--;
    path.ray = fork.ray;
    path.weight = {fork.throughput, 0};
    path.progress = fork.progress;
    path.progress.branch_off(number);
    path.progress.set(kPathRepeats);
    path.progress.set(kPathForked, number > 1);
    return true;
}

}  // namespace glint
