// Which channels of two images are compared, and what kind of thing each holds.
#pragma once

#include "image/image.h"

namespace glint {

inline bool is_color(std::string_view channel) { return channel == "R" || channel == "G" || channel == "B"; }
inline bool is_picture(std::string_view channel) { return is_color(channel) || channel == "A"; }
/// One that tells of the picture's noise: the variance, the sample count, the denoiser's input, a stack's renders.
bool is_statistic(std::string_view channel);

enum class LayerKind {
    PartOfLight,  ///< Emission, direct or indirect light, which add up to the picture.
    Albedo,
    Normal,
    Matte,     ///< Cryptomatte.
    Position,  ///< This and the next two come from one ray through the pixel's centre, and have no noise.
    Measure,   ///< Depth, distance or texture coordinates.
    Id,
    OtherColor,
    Other,
};

struct Layer {
    std::string name;
    LayerKind kind;
    std::vector<std::string> channels;

    bool is_light() const { return kind == LayerKind::PartOfLight || kind == LayerKind::OtherColor; }
    bool is_ground_truth() const { return kind >= LayerKind::Position && kind <= LayerKind::Id; }
};

struct ChosenChannels {
    std::vector<std::string> picture;               ///< Of R, G, B and A. An image without alpha is opaque.
    std::vector<Layer> layers;                      ///< The channels that both images have.
    std::vector<std::string> only_in_a, only_in_b;  ///< Layers, or channels of a layer that both have.

    /// The picture's and the layers'.
    std::vector<std::string> names() const;
};

/// `wanted` has names of channels or layers, which may hold `*` and `?`; none stands for all. Statistics are chosen
/// only `with_statistics`. Throws an InputError for a name that matches nothing.
ChosenChannels choose_channels(const Image& a, const Image& b, const std::vector<std::string>& wanted,
                               bool with_statistics);

/// A Cryptomatte layer as red, green and blue between 0 and 1: a colour for each name, blended by its coverage.
std::array<std::vector<float>, 3> matte_colors(const Image& image, const Layer& layer);

/// Such as "the sizes differ: 8x8 and 4x4". Empty if the images cover the same pixels.
std::string region_clash(const Image& a, const Image& b);

/// Such as "(3, 0)".
std::string place(const Image& image, size_t pixel);

}  // namespace glint
