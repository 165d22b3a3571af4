#pragma once

#include <algorithm>
#include <map>

#include "edit/pose.h"
#include "scene/scene.h"
#include "scene/tree.h"

namespace glint::viewer {

/// Unlike its index, this still holds once an edit has numbered the materials anew.
struct MaterialName {
    std::string name;
    uint32_t namesakes_before = 0;

    bool operator==(const MaterialName&) const = default;
};

MaterialName name_of_material(const Scene& scene, uint32_t material);
/// kNone if there is none.
uint32_t find_material(const Scene& scene, const MaterialName& name);
/// Its own name or, if it has none, one such as "Material 12".
std::string material_label(const Scene& scene, uint32_t material);

/// Nodes, or else a material.
struct Selection {
    std::vector<NodeId> nodes;  ///< The last is the one that panels show.
    NodeId clicked;             ///< The part of a selected model whose material they show.
    std::optional<MaterialName> material;

    bool operator==(const Selection&) const = default;
};

/// What a click on this object selects: first its whole model, and once that is selected, or if it is all that the
/// scene holds, the part itself.
NodeId node_for_click(const Scene& scene, const Selection& selection, uint32_t object);

/// What a selection comes to in a scene. Panels read it in every frame, so it is worked out once.
struct Selected {
    std::shared_ptr<const Scene> scene;
    std::vector<uint32_t> nodes;  ///< Indices into the tree, in rising order.
    std::vector<NodeId> tops;     ///< Without those that lie below another.
    const Node* active = nullptr;
    uint32_t material = kNone;
    /// Those below the nodes, or that wear the selected material.
    std::shared_ptr<const std::vector<uint32_t>> objects;
    Bounds bounds;

    // These are of nodes alone.
    Pose pose;     ///< Of the active one.
    Vec3 pivot{};  ///< Its own origin if that is close by, or else the middle of the bounds.
    Affine axes;   ///< Its own, if it is alone.

    bool contains(uint32_t node) const { return std::ranges::binary_search(nodes, node); }
};

/// What is worked out once for each scene.
struct Inventory {
    std::shared_ptr<const Scene> scene;
    std::vector<uint32_t> lights, cameras;  ///< Indices into the tree.
    std::vector<uint32_t> materials;        ///< Those that can be chosen and edited.
};

class SceneSurvey {
public:
    std::shared_ptr<const Selected> selected(const std::shared_ptr<const Scene>& scene, const Selection& selection);
    void selection_changed() { selected_ = nullptr; }
    std::shared_ptr<const Inventory> inventory(const std::shared_ptr<const Scene>& scene);
    /// A mesh is measured only once.
    Bounds bounds(const Scene& scene, std::span<const uint32_t> objects);

private:
    std::shared_ptr<const Selected> selected_;
    std::shared_ptr<const Inventory> inventory_;
    std::map<const Mesh*, std::pair<std::weak_ptr<const Mesh>, Bounds>> meshes_;
};

/// From the scene's anchor. A light shines along +Z, and a camera looks down -Z.
Affine frame_of(const Scene& scene, const Node& node);

}  // namespace glint::viewer
