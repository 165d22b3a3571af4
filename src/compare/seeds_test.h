// Do two sets of independent renders, by any renderer, differ in their means? docs/comparing.md gives the method.
#pragma once

#include "compare/channels.h"
#include "compare/findings.h"
#include "compare/subject.h"

namespace glint {

/// The fewest renders on each side with which a change can be found at this false-alarm rate.
size_t fewest_seeds(double false_alarm_rate);

/// Takes two stacks of one size. Throws an InputError if they hold too few renders.
NoiseResult test_seeds(const Image& a, const Image& b, const ChosenChannels& chosen, const NoiseSettings& settings,
                       const Subject& subject);

/// Of each pixel's green, between a stack's renders.
std::vector<float> variance_between_renders(const Image& stack);

}  // namespace glint
