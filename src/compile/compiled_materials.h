#pragma once

#include "compile/compiled_textures.h"
#include "compile/solids.h"
#include "kernels/materials/material_data.h"

namespace glint {

/// The scene's materials as flat arrays, with what follows from their inputs.
class CompiledMaterials {
public:
    /// What holds for a material or any that it may choose through `back` and `blend`.
    struct Reach {
        bool cutout = false, emits = false, media = false;
        bool holds = false;  ///< A camera or a lamp may be inside it.
        bool culls = false, mirrors = false;
        bool classic = false, layers = false;  ///< Which lobes it needs, beyond Lambert's.
        bool varies = false;  ///< Its emission is not the same at every point and on both sides that emit.
    };

    void update(const Scene& scene, const CompiledTextures& textures);

    FlatArray<MaterialData> materials;
    FlatArray<TextureBinding> bindings;
    std::vector<Reach> reach;

private:
    SolidFinder solids_;
};

MediumData compile_medium(const Medium& medium);

}  // namespace glint
