#include "import/gltf/textures.h"

#include <bit>

#include "import/gltf/uri.h"

namespace glint::gltf {
namespace {

Wrap to_wrap(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::Clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::Mirror : Wrap::Repeat;
}

/// What stands in for an input whose image is lost. Most keep their factor, as if the image were white. But exporters
/// leave a factor of 1 beside a map that says where a surface glows, or is metal, glass or a mirror.
Vec3 without_image(Param param, const Input& input) {
    switch (param) {
        case Param::EmissionColor:
        case Param::BaseMetalness:
        case Param::TransmissionWeight: return {0, 0, 0};
        case Param::SpecularColor: return min(input.value, splat(1));
        case Param::SpecularRoughness: {
            const bool is_glossiness = input.value.x < 0;
            return input.value * (is_glossiness ? 0.5F : 1.0F) + splat(input.offset);
        }
        default: return input.value + splat(input.offset);
    }
}

void drop_missing_textures(Scene& scene, ImportContext& context) {
    std::vector<Texture> kept;
    std::vector<uint32_t> new_index;
    for (Texture& texture : scene.textures) {
        const bool missing = !texture.bitmap;
        new_index.push_back(missing ? kNone : uint32_t(kept.size()));
        if (!missing) kept.push_back(std::move(texture));
    }
    scene.textures = std::move(kept);
    for (Material& material : scene.materials) {
        for (const ParamInfo& info : param_table()) {
            Input& input = material[info.param];
            if (!input.textured()) continue;
            input.texture = new_index[input.texture];
            if (input.textured()) continue;
            const Vec3 value = without_image(info.param, input);
            if (value != input.value + splat(input.offset)) context.mends.insert("lost-maps");
            input = {value};
        }
    }
}

}  // namespace

int TextureTable::image_of(int texture) const {
    const tinygltf::Texture& entry = document_.model.textures[texture];
    return integer_member(find_extension(entry.extensions, "EXT_texture_webp"), "source", entry.source);
}

uint32_t TextureTable::add(const TextureUse& use, bool srgb, uint8_t uv_set) {
    const Key key{use.texture, srgb, uv_set, std::bit_cast<std::array<float, 6>>(use.transform)};
    const auto [entry, is_new] = indices_.try_emplace(key, uint32_t(scene_.textures.size()));
    if (!is_new) return entry->second;

    Texture texture{.srgb = srgb, .uv_set = uv_set, .transform = use.transform};
    if (const int index = document_.model.textures[use.texture].sampler; index >= 0) {
        const tinygltf::Sampler& sampler = document_.model.samplers[index];
        texture.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
        texture.wrap_u = to_wrap(sampler.wrapS);
        texture.wrap_v = to_wrap(sampler.wrapT);
    }
    if (const int image = image_of(use.texture); image >= 0) {
        textures_of_image_[image].push_back(entry->second);
    } else {
        document_.context.diagnostics.warn(document_.place("textures", use.texture),
                                           "left out a texture that has no image in a format that glint reads");
    }
    return add_texture(scene_, texture);
}

std::optional<BitmapSource> TextureTable::locate(int image) {
    const auto& [uri, view] = document_.images[image];
    const std::string place = document_.place("images", image);
    if (view >= 0) return BitmapSource{.bytes = document_.views[view], .name = place};
    if (is_data_uri(uri)) {
        if (auto bytes = decode_data_uri(uri))
            return BitmapSource{.bytes = document_.keep(std::move(*bytes)), .name = place};
        fail(place, "the data URI is malformed");
    }
    if (uri.empty()) fail(place, "has neither a URI nor a buffer view");
    if (auto file = document_.files.find_image(document_.reference(uri, place)))
        return BitmapSource{.file = std::move(*file)};
    return std::nullopt;
}

void TextureTable::decode() {
    for (const auto& [uri, view] : document_.images) {
        if (view < 0 && !is_data_uri(uri)) document_.files.expect_image(document_.reference(uri, ""));
    }
    std::vector<BitmapSource> sources;
    std::vector<int> images;
    for (const auto& [image, textures] : textures_of_image_) {
        if (auto source = locate(image)) {
            sources.push_back(std::move(*source));
            images.push_back(image);
        }
    }
    const std::vector<DecodedBitmap> decoded = document_.context.load_bitmaps(sources);
    for (size_t i = 0; i < decoded.size(); ++i) {
        if (!decoded[i].bitmap)
            document_.context.diagnostics.warn(document_.path.string(), "left out a texture: " + decoded[i].error);
        for (const uint32_t texture : textures_of_image_[images[i]]) {
            scene_.textures[texture].bitmap = decoded[i].bitmap;
            scene_.textures[texture].file = sources[i].file;
        }
    }
    drop_missing_textures(scene_, document_.context);
}

}  // namespace glint::gltf
