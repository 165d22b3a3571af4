#pragma once

#include <span>
#include <vector>

#include "kernels/scene_view.h"

namespace glint {

/// Says where the triangles of objects with uneven emission glow. See `kernels/lights/emission_map.h`.
class EmissionMaps {
public:
    /// This many objects share a fixed amount of work, so the finer one's mesh, the coarser its maps.
    explicit EmissionMaps(size_t objects) : objects_(objects) {}

    /// Maps those of one object's triangles that are uneven enough, and refines their estimate of `emission`.
    void add(const SceneView& surfaces, std::span<Emitter> triangles);

    std::vector<EmissionMap> maps;
    std::vector<HistogramBin> bins;

private:
    void add_map(std::span<const double> weights, uint32_t side);

    size_t objects_;
};

}  // namespace glint
