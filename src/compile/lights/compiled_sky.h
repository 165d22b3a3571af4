#pragma once

#include <optional>
#include <span>

#include "compile/flat_array.h"
#include "kernels/lights/light_data.h"
#include "scene/light.h"

namespace glint {

/// The sky as a map, with the histograms that sample it.
class CompiledSky {
public:
    /// Turning the sky or changing its strength recomputes nothing.
    void update(const Sky& sky);
    SkyView view(const PlaceArray& place) const;

    /// A daylight sky's.
    std::optional<Light> sun() const;

private:
    void make_map(const Sky& sky);
    void make_histograms();

    Sky sky_;
    SkyView layout_{};
    float mean_radiance_ = 1;
    FlatArray<Vec3> texels_;
    FlatArray<HistogramBin> bins_;
};

}  // namespace glint
