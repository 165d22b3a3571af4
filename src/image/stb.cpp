#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "image/codecs.h"

namespace glint {
namespace {

/// stb pads a short file with zeros and says nothing. Feeding it through callbacks shows when it has done so.
struct WatchedSource {
    std::string_view rest;
    const char* stb_buffer = nullptr;
    bool overrun = false;

    static int read(void* self, char* target, int wanted) {
        auto& source = *static_cast<WatchedSource*>(self);
        if (!source.stb_buffer) source.stb_buffer = target;
        const size_t count = source.rest.copy(target, wanted);
        source.rest.remove_prefix(count);
        // Filling its own buffer, stb needs one byte; reading to anywhere else, it needs all that it asks for.
        source.overrun |= count < size_t(target == source.stb_buffer ? 1 : wanted);
        return int(count);
    }
    static void skip(void* self, int count) {
        std::string_view& rest = static_cast<WatchedSource*>(self)->rest;
        rest.remove_prefix(std::min(size_t(count), rest.size()));
    }
    static int at_end(void* self) { return static_cast<WatchedSource*>(self)->rest.empty(); }
};

void append(void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
}

/// stb truncates mantissas, which would darken the picture; adding half a step first makes it round.
Vec3 rounded_for_rgbe(Vec3 color) {
    color = min(max(color, splat(0)), splat(1e38F));
    const float peak = max_component(color);
    if (peak == 0) return color;
    const auto half_step = [](float value) { return std::ldexp(1.0F, std::ilogb(value) - 8); };
    return color + splat(half_step(peak + half_step(peak)));  // Rounding the peak may carry into the exponent.
}

}  // namespace

Bitmap decode_with_stb(std::string_view bytes) {
    if (bytes.size() > INT_MAX) throw InputError("a file of this format is limited to 2 GB");
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    int width = 0, height = 0, channels = 0;
    if (!stbi_info_from_memory(data, int(bytes.size()), &width, &height, &channels)) {
        throw InputError("not an image of a known format, or its header is damaged or its size over the limit");
    }
    check_image_size(width, std::abs(int64_t{height}), channels);  // A top-down BMP has a negative height.
    check_density(width, std::abs(int64_t{height}), bytes.size());

    const bool deep = stbi_is_16_bit_from_memory(data, int(bytes.size()));
    // stb holds the pixels twice while it unfilters a PNG, and so does the copy below.
    return needing_memory(int64_t{width} * std::abs(int64_t{height}) * channels * (deep ? 4 : 2), [&] {
        const stbi_io_callbacks callbacks{WatchedSource::read, WatchedSource::skip, WatchedSource::at_end};
        WatchedSource source{bytes};
        const std::unique_ptr<void, void (*)(void*)> pixels(
            deep ? static_cast<void*>(stbi_load_16_from_callbacks(&callbacks, &source, &width, &height, &channels, 0))
                 : stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 0),
            stbi_image_free);
        if (source.overrun) throw truncated_file();
        if (!pixels) {
            const char* reason = stbi_failure_reason();
            throw InputError(std::string("cannot decode the image: ") + (reason ? reason : "it is damaged"));
        }
        const SampleType type = deep ? SampleType::U16 : SampleType::U8;
        Bitmap bitmap{uint32_t(width), uint32_t(height), uint32_t(channels), type};
        const auto* first = static_cast<const uint8_t*>(pixels.get());
        bitmap.bytes.assign(first, first + size_t(width) * height * channels * bitmap.sample_bytes());
        return bitmap;
    });
}

std::string encode_jpeg(const Bitmap& bitmap) {
    if (std::max(bitmap.width, bitmap.height) > 65535) throw InputError("JPEG is limited to 65535 pixels a side");
    constexpr int kQuality = 95;  // Above 90, stb keeps the colour at full resolution.
    std::string file;
    stbi_write_jpg_to_func(append, &file, int(bitmap.width), int(bitmap.height), int(bitmap.channels),
                           bitmap.bytes.data(), kQuality);
    return file;
}

std::string encode_radiance(const Image& image) {
    const ColorView color(image);
    std::vector<Vec3> pixels(image.pixel_count());
    for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = rounded_for_rgbe(color[i]);
    std::string file;
    stbi_write_hdr_to_func(append, &file, int(image.width), int(image.height), 3, &pixels.front().x);
    return file;
}

}  // namespace glint
