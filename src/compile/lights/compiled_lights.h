#pragma once

#include "compile/compiled_materials.h"
#include "compile/lights/compiled_sky.h"
#include "compile/lights/light_tree_builder.h"
#include "kernels/scene_view.h"

namespace glint {

/// Everything that emits, and how likely each is to be sampled.
class CompiledLights {
public:
    /// `surfaces` holds the scene's compiled geometry, materials and textures in host memory.
    void update(const Scene& scene, const SceneView& surfaces, const std::vector<CompiledMaterials::Reach>& reach);
    LightView view(const PlaceArray& place) const;

private:
    void update_emitters(const Scene& scene, const SceneView& surfaces,
                         const std::vector<CompiledMaterials::Reach>& reach);
    void update_tree(std::vector<LightBounds> bounds, std::vector<Emitter>& emitters);
    void update_distant_lights(const Scene& scene);

    CompiledSky sky_;
    FlatArray<Emitter> emitters_;
    FlatArray<LightNode> nodes_;
    FlatArray<uint32_t> first_emitter_;
    FlatArray<EmittingMesh> meshes_;
    FlatArray<LightNode> mesh_nodes_;
    FlatArray<uint32_t> triangle_slots_;
    FlatArray<EmissionMap> emission_maps_;
    FlatArray<HistogramBin> emission_bins_;
    /// What the tree was built from, and where each leaf went.
    std::vector<LightBounds> tree_leaves_;
    std::vector<uint32_t> tree_slots_;
    FlatArray<Sun> suns_;
};

}  // namespace glint
