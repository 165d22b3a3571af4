#include "compare/independence.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "compare/render_stack.h"

namespace glint {
namespace {

size_t repeated_renders(const Image& stack) {
    const auto before = [](const auto& x, const auto& y) {
        const auto bytes = [](std::span<const float> values) {
            return std::string_view(reinterpret_cast<const char*>(values.data()), values.size_bytes());
        };
        return std::ranges::lexicographical_compare(x, y, {}, bytes, bytes);
    };
    const std::array colors{stacked_channel(stack, "R"), stacked_channel(stack, "G"), stacked_channel(stack, "B")};
    std::set<std::array<std::span<const float>, 3>, decltype(before)> distinct;
    for (size_t k = 0; k < colors[0].size(); ++k) distinct.insert({colors[0][k], colors[1][k], colors[2][k]});
    return colors[0].size() - distinct.size();
}

/// Whether, in each four renders, the first less the third tends to have the sign of the second less the fourth. The
/// offsets are in pixels.
bool share_noise(const std::vector<std::span<const float>>& renders, size_t offset_of_odd, size_t offset_of_even) {
    constexpr double kPixelsOfAFilter = 9, kDeviations = 4.5;
    double agreement = 0, count = 0;
    for (size_t k = 0; k + 4 <= renders.size(); k += 4) {
        for (size_t i = 0; i + std::max(offset_of_odd, offset_of_even) < renders[k].size(); ++i) {
            const size_t even = i + offset_of_even, odd = i + offset_of_odd;
            const double product =
                double(renders[k][even] - renders[k + 2][even]) * (renders[k + 1][odd] - renders[k + 3][odd]);
            agreement += int(product > 0) - int(product < 0);
            count += int(product > 0 || product < 0);
        }
    }
    return agreement > std::max(0.1 * count, kDeviations * std::sqrt(kPixelsOfAFilter * count));
}

}  // namespace

std::string doubt_of_independence(const Image& stack) {
    if (const size_t repeats = repeated_renders(stack)) {
        return fmt::format("{} of its {} renders repeat another, as they would if the seed were not used", repeats,
                           stacked_renders(stack));
    }
    const auto renders = stacked_channel(stack, "G");
    for (const size_t offset : {size_t{0}, size_t{1}, size_t{stack.width}}) {
        if (!share_noise(renders, offset, 0) && !share_noise(renders, 0, offset)) continue;
        return "its renders seem to share their noise, as stages of one render do, or in some renderers seeds that are "
               "close together";
    }
    return "";
}

}  // namespace glint
