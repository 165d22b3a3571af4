#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace glint {

struct Region {
    uint32_t left = 0, top = 0, width = 0, height = 0;

    double area() const { return double(width) * height; }
};

/// Square blocks that tile an image, counted along the rows. Those at the borders may be cut short.
struct Tiling {
    uint32_t width, height;
    uint32_t size = 1;
    uint32_t shift = 0;  ///< The first block starts so far above and left of the image.

    uint32_t columns() const { return (width + shift + size - 1) / size; }
    uint32_t rows() const { return (height + shift + size - 1) / size; }
    size_t count() const { return size_t{columns()} * rows(); }
    /// This tiling and the coarser ones, up to that of a single block.
    int levels() const { return int(std::bit_width(std::bit_ceil(std::max(columns(), rows())))); }
    /// If `shifted`, its blocks are centred on the corners of those that it would otherwise have.
    Tiling coarser(bool shifted = false) const { return {width, height, 2 * size, shifted ? size : 0}; }

    size_t block_of(size_t pixel) const {
        return (pixel / width + shift) / size * columns() + (pixel % width + shift) / size;
    }
    Region region(size_t block) const {
        const uint32_t x = uint32_t(block % columns()) * size, y = uint32_t(block / columns()) * size;
        const uint32_t left = std::max(x, shift) - shift, top = std::max(y, shift) - shift;
        return {left, top, std::min(x + size - shift, width) - left, std::min(y + size - shift, height) - top};
    }

    /// Visits the blocks within `radius` of this one, but not itself.
    template <class Visit>
    void for_neighbours(size_t block, size_t radius, const Visit& visit) const {
        const size_t across = columns(), x = block % across, y = block / across;
        for (size_t v = y - std::min(y, radius); v <= std::min<size_t>(y + radius, rows() - 1); ++v) {
            for (size_t u = x - std::min(x, radius); u <= std::min(x + radius, across - 1); ++u) {
                if (u != x || v != y) visit(v * across + u);
            }
        }
    }

    /// The sums of these blocks over those of `coarser`.
    template <class Sum>
    std::vector<Sum> merged(const std::vector<Sum>& blocks, bool shifted = false) const {
        const Tiling by_twos{columns(), rows(), 2, shifted ? 1U : 0U};
        std::vector<Sum> sums(by_twos.count());
        for (size_t i = 0; i < blocks.size(); ++i) sums[by_twos.block_of(i)] += blocks[i];
        return sums;
    }
};

/// The upper one of two in the middle, or 0 of none. Reorders the values.
template <class T>
T median(std::vector<T>& values) {
    if (values.empty()) return 0;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

}  // namespace glint
