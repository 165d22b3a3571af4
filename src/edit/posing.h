// Moving, turning, scaling and aiming nodes. All points are in the user's coordinates.
#pragma once

#include "edit/draft.h"
#include "edit/pose.h"

namespace glint {

/// Relative to its parent, with the angles that were typed. A model's part has no origin of its own: it turns about
/// its middle, and its position is how far that has moved.
Pose pose_of(const Scene& scene, NodeId node);
/// A light that is aimed at a point stays so while only its position changes.
void set_pose(SceneDraft& draft, NodeId node, const Pose& pose);

/// From the coordinates that the node's position is in.
AffineD parent_frame(const Scene& scene, NodeId id);
/// From the node's own coordinates. A light shines along +Z, and a camera looks down -Z.
AffineD world_frame(const Scene& scene, NodeId node);

enum class Aiming { Follows, Stays };
/// Applies a change of the world's coordinates to the nodes and all below them.
void move_nodes(SceneDraft& draft, std::span<const NodeId> nodes, const AffineD& change, Aiming aim = Aiming::Follows);
/// Changes an entry's pose so that it would be where it is under this other parent.
void keep_place_under(SceneDraft& draft, NodeId entry, NodeId parent);

struct Sight {
    Vec3d from, at;
    Vec3 up{0, 1, 0};       ///< Of a camera.
    bool mirrored = false;  ///< So too.
};

/// Of a light or camera. It looks at its target if it has one, and else at a point this far away.
Sight sight_of(const Scene& scene, NodeId node, double distance);
void aim_node(SceneDraft& draft, NodeId node, const Sight& sight);

}  // namespace glint
