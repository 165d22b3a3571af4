#pragma once

#include <string>

namespace glint::mitsuba {

struct MeshAttribute {
    std::string name;  ///< Such as "vertex_color"; empty for none.
    bool raw = false;  ///< Integers are taken as they stand, as Mitsuba does, and not as sRGB.

    auto operator<=>(const MeshAttribute&) const = default;
};

/// What a shape's BSDF and emitter ask of its mesh.
struct MeshNeeds {
    bool tangents = false;
    MeshAttribute colors;
};

}  // namespace glint::mitsuba
