#pragma once

#include <memory>

#include "compile/compiled_geometry.h"
#include "compile/shells/shell.h"
#include "kernels/path/frame_params.h"
#include "kernels/scene_view.h"

namespace glint {

struct CompileOptions {
    bool build_bvh = true;           ///< Embree builds its own. A scene with glass gets one anyway.
    bool movable_objects = false;    ///< For editing: moving an object then rebuilds only the top level.
    bool merge_until_moved = false;  ///< Movable objects then trace as fast as others until they are first moved.
    bool keep_unused_trees = false;  ///< See `CompiledBvh::keep_unused_trees`.
};

/// A scene as the flat arrays that kernels read.
class CompiledScene {
public:
    explicit CompiledScene(CompileOptions options = {});
    ~CompiledScene();

    /// Compares with the scene of the last call, and redoes only what differs. No device may be rendering from it.
    void update(const Scene& scene);

    /// Calls `place` once for each array.
    SceneView view(const PlaceArray& place) const;
    /// For kernels run on the host; valid until the next update.
    SceneView host_view() const;

    const CompileOptions& options() const { return options_; }
    const CompiledGeometry& geometry() const;
    /// Valid until the next update.
    std::span<const Shell> shells() const;

private:
    struct Parts;
    CompileOptions options_;
    std::unique_ptr<Parts> parts_;
};

/// For the whole image, with a film of colour alone.
FrameParams frame_params(const Camera& camera, const RenderSettings& settings);

}  // namespace glint
