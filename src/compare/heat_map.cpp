#include "compare/heat_map.h"

#include "kernels/math/color.h"

namespace glint {

Vec3 heat_color(float heat) {
    constexpr Vec3 kStops[] = {{0, 0, 0}, {0.2F, 0.08F, 0.42F}, {0.8F, 0.18F, 0.3F}, {1, 0.6F, 0.15F}, {1, 1, 0.75F}};
    const float position = saturate(heat) * 4;
    const int below = min(int(position), 3);
    return mix(kStops[below], kStops[below + 1], position - float(below));
}

Image heat_map(const Comparison& comparison) {
    Image image{comparison.width, comparison.height};
    for (const char* name : {"R", "G", "B"}) image.add(name);
    for (size_t i = 0; i < image.pixel_count(); ++i) {
        const Vec3 color = srgb_to_linear(heat_color(comparison.heat[i]));
        for (int c = 0; c < 3; ++c) image.channels[c].values[i] = color[c];
    }
    return image;
}

}  // namespace glint
