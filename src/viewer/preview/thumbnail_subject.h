#pragma once

#include "scene/scene.h"

namespace glint::viewer {

/// All that a thumbnail depends on, without names or a scene's numbering. It keeps no bitmap alive.
class ThumbnailSubject {
public:
    enum class Kind { Material, Texture, Sky };

    ThumbnailSubject(const Scene& scene, uint32_t material);
    explicit ThumbnailSubject(const Texture& texture);
    explicit ThumbnailSubject(const Sky& sky);

    Kind kind() const { return kind_; }
    uint32_t hash() const { return hash_; }
    bool operator==(const ThumbnailSubject& other) const;

    /// A scene that owns its bitmaps, and whose first material, first texture or sky is the subject. Nothing if a
    /// bitmap has gone.
    std::optional<Scene> as_scene() const;

private:
    struct Numbering;

    uint32_t take_material(const Scene& scene, uint32_t index, Numbering& numbering);
    void take_texture(const Texture& texture);
    void disown(std::shared_ptr<const Bitmap>& bitmap);
    void add_to_hash(Vec3 values);

    Kind kind_;
    uint32_t hash_ = 0;
    std::vector<Material> materials_;
    std::vector<Texture> textures_;
    Sky sky_;
    std::vector<std::weak_ptr<const Bitmap>> bitmaps_;  ///< The pointers above own nothing, and are only compared.
};

}  // namespace glint::viewer
