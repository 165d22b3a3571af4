// Which techniques to use, and how many light paths: those that promise the least error in a given time (Grittmann,
// Yazici, Georgiev and Slusallek 2022, "Efficiency-aware multiple importance sampling for bidirectional rendering").
#pragma once

#include "device/light_paths/survey.h"

namespace glint {

struct Mix {
    float light_paths = 0;  ///< For each camera path.
    bool first_joins = false, joins = false, merges = false;
    Scores merit{1, 1, 1, 1, 1};

    /// `photon_area` is that of one photon at distance 1, times the image's pixels.
    Scores trust(float photon_area) const;
};

struct MixRules {
    float photon_area;
    bool photons;
    bool must_join;  ///< Some light can be found in no other way.
};

Mix best_mix(const Survey& survey, const MixRules& rules);

/// Among about how many pixels one light path shares its noise.
float tied_pixels(const Survey& survey, const Mix& mix, float photon_area);

/// The share of the image's light that is as good as lost without photons.
float share_needing_photons(const Survey& survey);

}  // namespace glint
