// Which pixels need more samples. The choice is made only at fixed sample counts and only from the film, so it does
// not depend on timing, on `--spp` or on where a render was interrupted.
#pragma once

#include "layers/film.h"

namespace glint {

struct AdaptiveSampling {
    float noise_target;
    uint32_t min_spp;
    float exposure;  ///< Stops. Noise is judged at the brightness that the picture is shown at.

    /// The first count above `spp` at which pixels are judged.
    uint32_t next_decision(uint32_t spp) const;

    /// Of the pixels that have `spp` samples, those that are to get more.
    std::vector<uint32_t> active_pixels(const Film& film, uint32_t spp) const;
};

}  // namespace glint
