#pragma once

#include "base/error.h"
#include "base/files.h"
#include "image/image.h"
#include "support/files.h"

namespace glint {

inline std::string sample_file(const std::string& name) {
    return read_file(test::source_dir() / "tests/image/data" / name);
}

/// The message, or nothing if the bytes decode.
inline std::string refusal(std::string_view bytes) {
    try {
        decode_bitmap(bytes, "name");
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

inline std::vector<float> reds(const Bitmap& bitmap) {
    std::vector<float> values;
    values.reserve(size_t{bitmap.width} * bitmap.height);
    for (uint32_t i = 0; i < bitmap.width * bitmap.height; ++i)
        values.push_back(bitmap.texel(i % bitmap.width, i / bitmap.width).x);
    return values;
}

inline float distance(Vec4 a, Vec4 b) { return length(a.xyz() - b.xyz()) + std::abs(a.w - b.w); }

}  // namespace glint
