#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/math/affine.h"

namespace glint::gltf {

class Document;

/// What an animation can set on a node.
struct NodeState {
    Vec3 translation{0, 0, 0};
    Vec4 rotation{0, 0, 0, 1};  ///< A quaternion, its real part last.
    Vec3 scale{1, 1, 1};
    std::vector<float> weights;

    Affine transform() const;
};

/// The keyframes of one property of one node.
struct Track {
    enum class Property { Translation, Rotation, Scale, Weights };
    enum class Interpolation { Step, Linear, CubicSpline };

    uint32_t node;
    Property property;
    Interpolation interpolation;
    std::shared_ptr<const std::vector<float>> times;  ///< Not empty, and never decreasing.
    /// Those of each key together. A spline's key has its incoming tangent, its value and its outgoing tangent.
    std::shared_ptr<const std::vector<float>> values;

    /// Before the first key and after the last, that key holds.
    void apply(float seconds, NodeState& state) const;
};

/// The tracks of the animation that the import options name, or else of all that can play together.
std::vector<Track> read_tracks(const Document& document);

}  // namespace glint::gltf
