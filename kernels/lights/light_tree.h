// Chooses an emitter by a bound on what it gives the receiver (Conty Estevez and Kulla 2018, "Importance sampling of
// many lights with adaptive tree splitting").
#pragma once

#include "kernels/exec/executor.h"
#include "kernels/lights/light_data.h"

namespace glint {

/// cos(max(a - b, 0))
GLINT_HD float cosine_of_excess(float cos_a, float cos_b, float sin_b) {
    const float difference = cos_a * cos_b + safe_root(1 - sqr(cos_a)) * sin_b;
    return cos_a > cos_b ? 1 : difference;
}

struct alignas(16) LaneWeights {
    float lane[4];

    GLINT_HD float sum() const { return ((lane[0] + lane[1]) + lane[2]) + lane[3]; }
    GLINT_HD float at(uint32_t i) const { return one_of(i, lane[0], lane[1], lane[2], lane[3]); }
};

GLINT_HD float child_importance(const LightNode& node, uint32_t i, const Receiver& receiver) {
    Vec3 offset = receiver.position - Vec3{node.center_x[i], node.center_y[i], node.center_z[i]};
    const float distance2 = max(length_squared(offset), 1e-30F);
    const float inverse_distance = inverse_root(distance2);
    // The angle that the bounding sphere spans; from inside it, every direction.
    const float ratio = node.radius[i] * inverse_distance;
    const float cos_outside = safe_root(1 - sqr(ratio));
    const float sin_span = ratio < 1 ? ratio : 0;
    const float cos_span = ratio < 1 ? cos_outside : -2;

    const float along = dot(offset, {node.axis_x[i], node.axis_y[i], node.axis_z[i]}) * inverse_distance;
    const float cos_cone = cosine_of_excess(max(along, -along * node.back[i]), node.cone_cosine[i], node.cone_sine[i]);
    const float emitted = cosine_of_excess(cos_cone, cos_span, sin_span);
    const float received = cosine_of_excess(-dot(offset, receiver.normal) * inverse_distance, cos_span, sin_span);
    const float least_incidence = length_squared(receiver.normal) == 0 ? 1 : 0;
    return quotient(node.intensity[i] * max(emitted, 0.0F) * max(received, least_incidence),
                    max(distance2, 0.5F * sqr(node.radius[i])));
}

GLINT_HD LaneWeights lane_importance(const LightNode& node, Receiver receiver) {
    LaneWeights weights;
    for (uint32_t i = 0; i < 4; ++i) weights.lane[i] = child_importance(node, i, receiver);
    return weights;
}

/// A way down the tree, so far.
struct EmitterChoice {
    uint32_t child;     ///< As in LightNode.
    float probability;  ///< 0 if no emitter can light the receiver.
    float remainder;    ///< What is left of the random number, uniform again.

    GLINT_HD bool finished() const { return child & LightNode::kLeaf; }
    GLINT_HD uint32_t emitter() const { return child & ~LightNode::kLeaf; }
};

GLINT_HD EmitterChoice choose_child(const LightNode& node, const LaneWeights& weights, EmitterChoice choice) {
    const float total = weights.sum();
    const float target = min(choice.remainder, kBelowOne - kRoundoff) * total;
    uint32_t child = node.child[0];
    float before = 0, weight = weights.lane[0], running = 0;
    GLINT_UNROLL
    for (uint32_t i = 1; i < 4; ++i) {
        running += weights.lane[i - 1];
        child = target >= running ? node.child[i] : child;
        before = target >= running ? running : before;
        weight = target >= running ? weights.lane[i] : weight;
    }
    const float probability = max(choice.probability * quotient(weight, total), 0.0F);
    return {probability > 0 ? child : LightNode::kLeaf, probability, min(quotient(target - before, weight), kBelowOne)};
}

/// Takes each path's choice from the node that it names down to a leaf.
template <class Paths>
GLINT_HD void descend(Each<Paths, EmitterChoice>& choice, Paths paths, const LightNode* nodes,
                      const Each<Paths, Receiver>& receiver) {
    while ((paths = where(paths, [](const EmitterChoice& way) { return !way.finished(); }, choice))) {
        const auto node = gather(
            paths, [](const LightNode* all, const EmitterChoice& way) { return all + way.child; }, nodes, choice);
        update(
            choice, paths,
            [](const LightNode& here, const Receiver& lit, const EmitterChoice& way) {
                const auto weigh = [&](uint32_t child) { return child_importance(here, child, lit); };
                return choose_child(here, {{weigh(0), weigh(1), weigh(2), weigh(3)}}, way);
            },
            node, receiver, choice);
    }
}

GLINT_HD float slot_probability(const LightNode* nodes, const Receiver& receiver, uint32_t slot) {
    LaneWeights weights = lane_importance(nodes[slot / 4], receiver);
    return weights.at(slot) > 0 ? quotient(weights.at(slot), weights.sum()) : 0;
}

/// Moves `slot` up to the root's slot above it, and gives how often `descend` comes back down from there.
GLINT_HD float climb_to_root(const LightNode* nodes, const Receiver& receiver, uint32_t& slot) {
    float probability = 1;
    for (; nodes[slot / 4].parent_slot != kNone; slot = nodes[slot / 4].parent_slot)
        probability *= slot_probability(nodes, receiver, slot);
    return probability;
}

/// How often `descend` ends at the leaf in this slot, starting at the root.
GLINT_HD float leaf_probability(const LightNode* nodes, const Receiver& receiver, uint32_t slot) {
    if (slot == kNone) return 0;
    const float below = climb_to_root(nodes, receiver, slot);
    return below * slot_probability(nodes, receiver, slot);
}

}  // namespace glint
