#include "viewer/preview/thumbnail_subject.h"

#include <algorithm>
#include <map>

#include "kernels/sampling/hash.h"

namespace glint::viewer {

/// From the scene's indices to the subject's.
struct ThumbnailSubject::Numbering {
    std::map<uint32_t, uint32_t> materials, textures;
};

ThumbnailSubject::ThumbnailSubject(const Scene& scene, uint32_t material) : kind_(Kind::Material) {
    Numbering numbering;
    take_material(scene, material, numbering);
}

ThumbnailSubject::ThumbnailSubject(const Texture& texture) : kind_(Kind::Texture) {
    // An image is shown whole, however it is laid on a surface.
    take_texture(texture.kind == TextureKind::Image ? Texture{.bitmap = texture.bitmap, .srgb = texture.srgb}
                                                    : texture);
}

ThumbnailSubject::ThumbnailSubject(const Sky& sky) : kind_(Kind::Sky), sky_(sky) {
    sky_.file.clear();
    if (sky.kind != SkyKind::Map) sky_.map = nullptr;
    disown(sky_.map);
    add_to_hash(sky.color * sky.strength);
    add_to_hash({float(sky.kind), sky.rotation_degrees, sky.sun_elevation_degrees});
}

uint32_t ThumbnailSubject::take_material(const Scene& scene, uint32_t index, Numbering& numbering) {
    if (index >= scene.materials.size()) return kNone;
    const auto [known, is_new] = numbering.materials.try_emplace(index, uint32_t(materials_.size()));
    if (!is_new) return known->second;
    materials_.emplace_back();

    Material material = scene.materials[index];
    material.name.clear();
    for (Input& input : material.inputs) {
        add_to_hash(input.value);
        if (!input.textured()) continue;
        const auto [texture, is_first_use] = numbering.textures.try_emplace(input.texture, uint32_t(textures_.size()));
        if (is_first_use) take_texture(scene.textures[input.texture]);
        input.texture = texture->second;
    }
    material.back = take_material(scene, material.back, numbering);
    for (uint32_t& part : material.blend)
        part = material.model == MaterialModel::Blend ? take_material(scene, part, numbering) : kNone;
    materials_[known->second] = std::move(material);
    return known->second;
}

void ThumbnailSubject::take_texture(const Texture& texture) {
    Texture& own = textures_.emplace_back(texture);
    own.file.clear();
    if (own.kind != TextureKind::Image) own.bitmap = nullptr;
    disown(own.bitmap);
    add_to_hash(own.color_a);
    add_to_hash(own.color_b);
}

void ThumbnailSubject::disown(std::shared_ptr<const Bitmap>& bitmap) {
    if (!bitmap) return;
    bitmaps_.emplace_back(bitmap);
    hash_ = glint::hash(hash_, uint32_t(std::hash<const Bitmap*>()(bitmap.get())));
    bitmap = std::shared_ptr<const Bitmap>(std::shared_ptr<void>(), bitmap.get());
}

void ThumbnailSubject::add_to_hash(Vec3 values) {
    hash_ = glint::hash(hash_, float_bits(values.x) + 3 * float_bits(values.y) + 7 * float_bits(values.z));
}

bool ThumbnailSubject::operator==(const ThumbnailSubject& other) const {
    // Addresses are not enough: a new bitmap may lie where a freed one did.
    const auto same_owner = [](const auto& a, const auto& b) { return !a.owner_before(b) && !b.owner_before(a); };
    return kind_ == other.kind_ && materials_ == other.materials_ && textures_ == other.textures_ &&
           sky_ == other.sky_ && std::ranges::equal(bitmaps_, other.bitmaps_, same_owner);
}

std::optional<Scene> ThumbnailSubject::as_scene() const {
    Scene scene{.textures = textures_, .materials = materials_, .sky = sky_};
    auto next = bitmaps_.begin();
    const auto own = [&](std::shared_ptr<const Bitmap>& bitmap) { return !bitmap || (bitmap = (next++)->lock()); };
    for (Texture& texture : scene.textures) {
        if (!own(texture.bitmap)) return {};
    }
    if (!own(scene.sky.map)) return {};
    return scene;
}

}  // namespace glint::viewer
