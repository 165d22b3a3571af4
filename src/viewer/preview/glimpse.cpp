#include "viewer/preview/glimpse.h"

#include "kernels/sampling/hash.h"

namespace glint::viewer {

/// Roberts' R2 sequence, any run of which covers the pixel evenly.
Vec2 Glimpse::jitter() const {
    return {unit_float(number * 0xc13fa9a9U) - 0.5F, unit_float(number * 0x91e10da5U) - 0.5F};
}

FrameParams Glimpse::applied_to(FrameParams frame) const {
    frame.seed = hash(frame.seed, number);
    frame.filter = exact ? PixelFilter::Center : PixelFilter::Box;
    frame.camera.shift = frame.camera.shift + Vec2{jitter().x / float(frame.width), -jitter().y / float(frame.height)};
    return frame;
}

}  // namespace glint::viewer
