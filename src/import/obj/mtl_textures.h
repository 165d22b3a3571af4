#pragma once

#include <map>
#include <span>

#include "import/model_files.h"
#include "import/obj/mtl_library.h"

namespace glint {

/// A definition, and what its meaning depends on in the surfaces that use it.
struct MtlUse {
    const MtlDefinition* definition;
    bool vertex_colors = false;
    float uv_length = 1;  ///< Of one unit of UV on those surfaces, in scene units.
};

/// The images of MTL definitions, and the scene's textures made of them.
class MtlTextures {
public:
    /// Finds and decodes every image that will be needed, and warns of those it cannot.
    MtlTextures(Scene& scene, const MtlLibrary& library, std::span<const MtlUse> uses, ModelFiles& files,
                ImportContext& context);

    /// Null if the definition has no such map, or its image could not be read.
    const Bitmap* bitmap(const MtlDefinition& definition, std::string_view keyword) const;

    /// Whether it has such a map, but the image is missing, refused or damaged.
    bool is_lost(const MtlDefinition& definition, std::string_view keyword) const;

    /// Makes `input` the map times `scale`, if `bitmap` has one. The map's own options override `channel`.
    bool bind(Input& input, Vec3 scale, const MtlDefinition& definition, std::string_view keyword,
              Channel channel = Channel::Rgb);

private:
    struct Image {
        std::filesystem::path file;
        std::shared_ptr<const Bitmap> bitmap;
    };
    const Image* image(const MtlDefinition& definition, std::string_view keyword) const;
    uint32_t add_once(const Texture& texture);

    Scene& scene_;
    std::map<const MtlMap*, Image> images_;
    std::multimap<const Bitmap*, uint32_t> textures_;
};

/// Judged from a sample of its texels, as are the next.
bool looks_like_normal_map(const Bitmap& bitmap);
/// One that holds only X and Y, as game engines store them.
bool looks_like_normal_map_without_blue(const Bitmap& bitmap);
bool has_transparency(const Bitmap& bitmap);

}  // namespace glint
