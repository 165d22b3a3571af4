#include "regression/failure_files.h"

#include "compare/render_stack.h"
#include "kernels/math/color.h"

namespace glint {

FailureFiles::FailureFiles(const SuiteTest& test, const std::filesystem::path& folder)
    : overview(folder / (file_stem(test.name) + ".overview.png")),
      heat_map(folder / (file_stem(test.name) + ".heat.png")),
      render(folder / (file_stem(test.name) + ".render" + test.reference.extension().string())) {}

Image side_by_side(std::span<const Image* const> pictures, const Display& display) {
    constexpr uint32_t kGap = 8, kLeastSide = 320, kMostSide = 2048;
    uint32_t longest = 1;
    for (const Image* picture : pictures) longest = max(longest, max(picture->width, picture->height));
    const uint32_t zoom = max(kLeastSide / longest, 1U), step = (longest + kMostSide - 1) / kMostSide;
    const auto shown = [&](uint32_t side) { return (side * zoom + step - 1) / step; };
    Image row;
    for (const Image* picture : pictures) {
        row.width += shown(picture->width) + (row.width > 0 ? kGap : 0);
        row.height = max(row.height, shown(picture->height));
    }
    for (const char* name : {"R", "G", "B"}) std::ranges::fill(row.add(name), 0.03F);
    uint32_t left = 0;
    for (const Image* picture : pictures) {
        const ColorView color(*picture);
        const bool is_displayed = render_precision(*picture) == Precision::Integer;
        for (size_t y = 0; y < shown(picture->height); ++y) {
            for (size_t x = 0; x < shown(picture->width); ++x) {
                const Vec3 value = color[y * step / zoom * picture->width + x * step / zoom];
                const Vec3 linear = is_displayed ? value : srgb_to_linear(to_display(value, display));
                for (int c = 0; c < 3; ++c) row.channels[c].values[y * row.width + left + x] = linear[c];
            }
        }
        left += shown(picture->width) + kGap;
    }
    return row;
}

}  // namespace glint
