#pragma once

#include "import/obj/mtl_textures.h"

namespace glint {

/// Adds the material and its textures to the scene, and returns its index.
uint32_t add_mtl_material(Scene& scene, const MtlUse& use, MtlTextures& textures, ImportContext& context);

}  // namespace glint
