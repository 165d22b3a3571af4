// What a film can hold. Its layout, the image's channels, the merging of parts and the checkpoint derive from one
// table.
#pragma once

#include <initializer_list>

#include "kernels/math/portable.h"

namespace glint {

/// How a channel's values from two sets of samples make the value of both.
enum class Combine {
    Sum,
    Last,   ///< Either will do.
    Matte,  ///< Pairs of index and count: the counts of equal indices add up.
};

/// Which part of a sample's record a channel is folded from.
enum class FoldedFrom { Color, Features };

inline constexpr uint32_t kMatteSlots = 6;

// The columns are: enumerator, name, doubles in a pixel, Combine, FoldedFrom, and the image's channels that show it.
// Checkpoints hold the name, so a released name keeps its width and meaning; the order after the third row is free.
// A checkpoint that lacks a channel resumes with zeros in it.
// clang-format off
#define GLINT_FILM_CHANNELS(X)                                                                                        \
    X(Radiance,      "radiance",       3,               Sum,   Color,    "R G B")                                     \
    X(Alpha,         "alpha",          1,               Sum,   Color,    "A")                                         \
    X(Samples,       "samples",        1,               Sum,   Color,    "")                                          \
    X(Squares,       "squares",        3,               Sum,   Color,    "")                                          \
    X(Albedo,        "albedo",         3,               Sum,   Features, "albedo.R albedo.G albedo.B")                \
    X(Normal,        "normal",         3,               Sum,   Features, "normal.X normal.Y normal.Z")                \
    X(Depth,         "depth",          1,               Sum,   Features, "")                                          \
    X(Emission,      "emission",       3,               Sum,   Features, "emission.R emission.G emission.B")          \
    X(Direct,        "direct",         3,               Sum,   Features, "direct.R direct.G direct.B")                \
    X(Catcher,       "catcher",        3,               Sum,   Features, "catcher.R catcher.G catcher.B")             \
    X(Background,    "background",     3,               Sum,   Features,                                              \
      "catcher_background.R catcher_background.G catcher_background.B")                                               \
    X(ObjectMatte,   "object-matte",   2 * kMatteSlots, Matte, Features, "CryptoObject")                              \
    X(MaterialMatte, "material-matte", 2 * kMatteSlots, Matte, Features, "CryptoMaterial")                            \
    X(Hit,           "hit",            4,               Last,  Features, "")                                          \
    X(Surface,       "surface",        9,               Last,  Features,                                              \
      "position.X position.Y position.Z uv.U uv.V Z distance object_id material_id")

#define GLINT_ENUMERATOR(id, ...) id,
enum class FilmChannel : uint32_t { GLINT_FILM_CHANNELS(GLINT_ENUMERATOR) Count };
#undef GLINT_ENUMERATOR
// clang-format on

struct FilmChannelInfo {
    FilmChannel channel;
    const char* name;
    uint32_t width;
    Combine combine;
    FoldedFrom source;
    const char* shown_as;  ///< Apart by spaces, one for each value. A matte has one, for its Cryptomatte layer.
};

#define GLINT_ROW(id, name, width, combine, source, shown_as) \
    {FilmChannel::id, name, width, Combine::combine, FoldedFrom::source, shown_as},
inline constexpr FilmChannelInfo kFilmChannels[] = {GLINT_FILM_CHANNELS(GLINT_ROW)};
#undef GLINT_ROW
#undef GLINT_FILM_CHANNELS

/// Where each channel lies in a pixel's row of doubles. Every film holds the first three, at fixed places.
struct FilmLayout {
    static constexpr uint32_t kRadiance = 0, kAlpha = 3, kSamples = 4;

    uint32_t stride = kSamples + 1;
    bool folds_features = false;
    /// Only the radiance lies at 0: any other channel there is absent.
    uint32_t offsets[uint32_t(FilmChannel::Count)] = {kRadiance, kAlpha, kSamples};

    GLINT_HD uint32_t offset(FilmChannel channel) const { return offsets[uint32_t(channel)]; }
    GLINT_HD bool has(FilmChannel channel) const { return channel == FilmChannel::Radiance || offset(channel) != 0; }
    GLINT_HD bool needs_features() const { return folds_features; }

    void add(FilmChannel channel) {
        if (has(channel)) return;
        const FilmChannelInfo& info = kFilmChannels[uint32_t(channel)];
        offsets[uint32_t(channel)] = stride;
        stride += info.width;
        folds_features = folds_features || info.source == FoldedFrom::Features;
    }
    void add(std::initializer_list<FilmChannel> channels) {
        for (const FilmChannel channel : channels) add(channel);
    }
};

}  // namespace glint
