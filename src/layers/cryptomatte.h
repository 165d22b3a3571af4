// ID mattes as in the Cryptomatte specification (Friedman and Jones 2015).
#pragma once

#include <array>

#include "image/image.h"
#include "kernels/film/film.h"

namespace glint {

uint32_t murmur3(std::string_view text);
/// The name's hash as the bits of a float, which is never subnormal, infinite or NaN.
float cryptomatte_id(std::string_view name);

/// Adds a layer's empty channels, and its manifest to the header. Returns each name's ID.
std::vector<float> add_cryptomatte(Image& image, const std::string& layer, const std::vector<std::string>& names);
bool has_cryptomatte(const Image& image, const std::string& layer);

struct Coverage {
    float id, fraction;
};

/// A view of a layer's channels: pairs of ID and coverage, the largest coverage first.
class CryptomatteLayer {
public:
    CryptomatteLayer(Image& image, const std::string& layer);

    /// Appends the pixel's pairs, with their coverage scaled.
    void load(size_t pixel, float weight, std::vector<Coverage>& pairs) const;
    /// Sums the pairs of equal ID, and keeps the largest.
    void store(size_t pixel, std::vector<Coverage>& pairs);

private:
    std::array<float*, size_t{2} * kMatteSlots> channels_{};
};

}  // namespace glint
