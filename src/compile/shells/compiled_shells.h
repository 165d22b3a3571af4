#pragma once

#include <map>
#include <memory>
#include <span>

#include "compile/flat_array.h"
#include "compile/shells/patches.h"
#include "compile/shells/shell.h"
#include "kernels/geometry/shells.h"
#include "kernels/materials/material_data.h"
#include "scene/scene.h"

namespace glint {

/// Finds a scene's shells. Patches whose rims meet make one surface, as the walls of a room do, and that is a shell
/// if it faces inwards.
class CompiledShells {
public:
    void update(const Scene& scene, const std::vector<MaterialData>& materials);
    /// None is open.
    ShellView view(const PlaceArray& place) const;

    std::span<const Shell> get() const { return shells_; }
    /// Those that hold some of a shell.
    std::span<const uint32_t> objects() const { return objects_; }

private:
    /// A single-sided object that has patches.
    struct Placement {
        uint32_t object;
        std::shared_ptr<const Patches> patches;
        Affine to_world;

        bool operator==(const Placement&) const = default;
    };

    std::vector<Placement> find_placements(const Scene& scene, const std::vector<MaterialData>& materials);
    /// `shell_of_patch` runs over the patches of all placements.
    void fill_arrays(const std::vector<uint32_t>& shell_of_patch);

    /// By mesh, which is null for the sphere, and whether it is inside out.
    std::map<std::pair<std::shared_ptr<const Mesh>, bool>, std::shared_ptr<const Patches>> known_;
    std::vector<Placement> placements_;
    std::vector<Shell> shells_;
    std::vector<uint32_t> objects_;

    FlatArray<ObjectPatches> object_patches_;
    FlatArray<uint32_t> triangle_patches_, patch_shells_;
};

}  // namespace glint
