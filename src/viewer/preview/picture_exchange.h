#pragma once

#include <mutex>

#include "viewer/preview/display_pipeline.h"

namespace glint::viewer {

struct Picture {
    gl::Texture texture{GL_RGBA8};
    uint64_t revision = 0;  ///< Of the request that it shows; 0 before the first picture.
    uint32_t samples = 0;
    uint32_t divisor = 1;  ///< Of each side.
    bool finished = false;
    bool has_history = false;  ///< It holds light from earlier pictures, and is then not one to save.
    Meter meter;
};

/// Triple buffering between the render thread and the interface, so that the interface never waits.
class PictureExchange : gl::Immovable {
public:
    ~PictureExchange();

    /// For the render thread, whose GL commands on the picture must have finished before it publishes.
    Picture& back();
    void publish();

    /// For the interface. Returns whether there was a newer picture, which is then the front one.
    bool take();
    const Picture& front() const { return front_->picture; }

private:
    struct Slot {
        Picture picture;
        GLsync last_drawn = nullptr;
    };

    std::mutex mutex_;
    Slot slots_[3];
    Slot *front_ = &slots_[0], *middle_ = &slots_[1], *back_ = &slots_[2];
    bool middle_is_new_ = false;
};

}  // namespace glint::viewer
