#pragma once

#include "kernels/exec/executor.h"
#include "kernels/path/state.h"
#include "kernels/sampling/sobol.h"

namespace glint {

/// Each use has four dimensions of its own at each event, so none depends on what the others consumed.
enum class RandomUse : uint32_t {
    Camera,      ///< Pixel (x, y) and lens (z, w).
    Wavelength,  ///< x. The same at every event.
    Light,       ///< All of `sample_light`'s.
    Scatter,     ///< A lobe's x, y and z, and roulette (w).
    FreeFlight,  ///< x and y.
    Count,
};

/// A point of the sequence that `seed` picks.
struct SequencePoint {
    uint32_t shuffled_index, seed;
};

GLINT_HD SequencePoint sequence_point(const PathState& path, RandomUse use) {
    const uint32_t place = path.progress.events() * uint32_t(RandomUse::Count);
    const uint32_t seed = hash(path.key.pixel_seed, (use == RandomUse::Wavelength ? 0 : place) + uint32_t(use));
    return {shuffle_index(path.key.sample, seed), seed};
}

template <class Paths>
GLINT_HD Each<Paths, Vec4> random_numbers(Paths paths, const Tables& tables, const Each<Paths, PathState>& path,
                                          RandomUse use) {
    const auto point = compute<sequence_point>(paths, path, use);
    const auto bits = fetch(
        paths, [](const Tables& shared, SequencePoint at) { return sobol_bits(shared, at.shuffled_index); }, tables,
        point);
    return compute(
        paths, [](const Bits4& unscrambled, SequencePoint at) { return scrambled_point(unscrambled, at.seed); }, bits,
        point);
}

}  // namespace glint
