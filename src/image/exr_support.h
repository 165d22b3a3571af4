// What reading and writing EXR have in common.
#pragma once

#include <IexBaseExc.h>
#include <ImfFrameBuffer.h>

#include <string_view>

#include "base/error.h"

namespace glint::exr {

template <class Action>
auto translating_errors(const Action& action) {
    try {
        return action();
    } catch (const Iex::BaseExc& error) {
        // The library's messages start by quoting the stream's name, which is empty.
        const std::string_view message = error.what();
        const size_t name = message.rfind("\"\". ");
        throw InputError("OpenEXR: " + std::string(message.substr(name == std::string_view::npos ? 0 : name + 4)));
    }
}

inline int64_t width_of(const Imath::Box2i& box) { return int64_t{box.max.x} - box.min.x + 1; }
inline int64_t height_of(const Imath::Box2i& box) { return int64_t{box.max.y} - box.min.y + 1; }

/// A slice in which each row of `window` lies at `row`.
inline Imf::Slice every_row(Imf::PixelType type, void* row, const Imath::Box2i& window) {
    Imf::Slice slice = Imf::Slice::Make(type, row, Imath::V2i(window.min.x, 0), width_of(window), 1);
    slice.yStride = 0;
    return slice;
}

}  // namespace glint::exr
