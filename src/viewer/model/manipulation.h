// From the pointer, or from a typed number, to a move, turn or scaling of the selection.
#pragma once

#include "edit/pose.h"
#include "viewer/model/navigation.h"

namespace glint::viewer {

enum class Tool { Move, Rotate, Scale };
inline constexpr std::array kToolNames{"Move", "Rotate", "Scale"};

/// Along or about one axis; in the floor's plane; or in the picture's, and for scaling evenly.
enum class Constraint { X, Y, Z, Floor, Free };

/// It all goes from how things were at the start, so that rounding does not add up. Positions are in the picture.
struct Manipulation {
    Tool tool;
    Constraint constraint;
    Projector projector;
    Vec3d anchor;
    Vec3 pivot;
    Affine axes;  ///< Along which it scales. Moves and turns go by the world's.
    Vec2 start;
    bool by_key = false;  ///< It then lasts until a click or Enter.
    std::string typed;
    double degrees = 0;   ///< So far, since a turn may go past half a circle.
    std::string caption;  ///< Of the last change.

    /// In the user's coordinates.
    AffineD change(Vec2 pointer, bool snaps);
};

}  // namespace glint::viewer
