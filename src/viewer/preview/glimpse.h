#pragma once

#include "kernels/path/frame_params.h"
#include "viewer/pixels.h"

namespace glint::viewer {

/// A film of one sample for the history. Each has noise of its own, and looks between the samples of those before.
struct Glimpse {
    uint32_t number = 0;
    /// Its rays go through the middles of its pixels, so that the history knows where they fell. Such a film can have
    /// no light paths.
    bool exact = true;
    Size history;  ///< What it is merged into.

    /// How far right and down its pixels lie, up to half of one.
    Vec2 jitter() const;
    FrameParams applied_to(FrameParams frame) const;
};

}  // namespace glint::viewer
