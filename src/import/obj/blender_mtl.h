// Blender writes the inputs of its Principled BSDF under MTL's keywords, with meanings of its own.
#pragma once

#include "import/obj/mtl_textures.h"

namespace glint {

/// Sets the highlight, roughness, metalness, layers and transmission as Blender's importer does. The base colour must
/// be set already.
void set_principled_inputs(Material& material, const MtlDefinition& mtl, MtlTextures& textures);

/// Whether those are the inputs of a plain plastic or a matte surface, which MTL from anywhere would describe alike.
bool is_plain_principled(const Material& material, const MtlDefinition& mtl);

}  // namespace glint
