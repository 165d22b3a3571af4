#include "import/scene_file/material_writer.h"

#include "base/error.h"

namespace glint::scene_file {
namespace {

std::string value_text(Vec3 value, const ParamInfo& info) {
    return info.type == ParamType::Color ? color_text(value) : number_text(value.x);
}

/// `file` is JSON text, or empty for a pattern.
std::string texture_with_file(const Texture& texture, const std::string& file, const ParamInfo& info) {
    Members members = write_fields(texture, Texture{.srgb = takes_srgb(info)}, texture_fields);
    if (file.empty()) return object_text(members);
    if (members.empty()) return file;
    members.emplace(members.begin(), "file", file);
    return object_text(members);
}

}  // namespace

std::string MaterialWriter::name_of(uint32_t index) {
    if (index == kNone) return "null";
    const auto [entry, is_new] = names_.try_emplace(index, scene_.materials.at(index).name);
    std::string& name = entry->second;
    if (is_new) {
        if (name.empty()) name = "material";
        while (!taken_.insert(json_string(name)).second) name += " " + std::to_string(index);
        named_.push_back(index);
    }
    return json_string(name);
}

Members MaterialWriter::definitions() {
    Members members;
    while (members.size() < named_.size()) {  // Writing one may name more.
        const uint32_t index = named_[members.size()];
        const std::string name = names_[index];
        members.emplace_back(name, object_text(whole(index, name)));
    }
    std::ranges::sort(members);
    return members;
}

Members MaterialWriter::changes(const Placement& placement, uint32_t index) {
    const Scene& model = *placement.model;
    const uint32_t in_scene = placement.first_material + index;
    const UnresolvedMaterial* unresolved = find_unresolved(scene_, in_scene);
    const bool has_source = unresolved && unresolved->model;
    const bool is_own = has_source ? unresolved->model->model == placement.model && unresolved->model_material == index
                                   : !has_lost_files(model);
    if (is_own) return differences(in_scene, placement.material(index), model.textures, placement.first_texture);
    // It was replaced, so a texture that returns to the model's material has no place on it.
    Members members = whole(in_scene, model.materials[index].name);
    if (members.empty() || members.front().first != "like") members.emplace(members.begin(), "like", "null");
    return members;
}

Members MaterialWriter::whole(uint32_t index, const std::string& name) {
    const UnresolvedMaterial* unresolved = find_unresolved(scene_, index);
    const Placement* source = unresolved ? unresolved->model.get() : nullptr;
    if (source && !data_.can_refer_to(*source)) source = nullptr;
    Material base = source ? unresolved->start() : Material();
    base.name = name;
    if (!source) return differences(index, base);
    Members members(1, {"like", like_text(*unresolved)});
    append(members, differences(index, base, source->model->textures));
    return members;
}

std::string MaterialWriter::like_text(const UnresolvedMaterial& material) {
    const Placement& placement = *material.model;
    const auto [keys, is_new] = model_keys_.try_emplace(placement.model.get());
    if (is_new) keys->second = entry_keys(placement.model->materials);
    const uint32_t index = material.model_material;
    Members members{{"model", data_.reference(placement.file)},
                    {"material", json_string(index == kNone ? material.unmatched_name : keys->second[index])}};
    append(members, write_options(placement.options));
    return object_text(members);
}

Members MaterialWriter::differences(uint32_t index, const Material& base, std::span<const Texture> base_textures,
                                    uint32_t first_texture) {
    const Material& material = scene_.materials[index];
    const UnresolvedMaterial* unresolved = find_unresolved(scene_, index);
    Members members = write_fields(material, base, material_fields);
    for (const ParamInfo& info : param_table()) {
        const Input &input = material[info.param], &base_input = base[info.param];
        if (unresolved && !input.textured() && unresolved->inputs.contains(info.param)) {
            members.emplace_back(info.name, unresolved_text(unresolved->inputs.at(info.param), input.value, info));
            continue;
        }
        const bool keeps_texture =
            input.textured() && base_input.textured() &&
            scene_.textures.at(input.texture) == base_textures[base_input.texture - first_texture];
        if (input == base_input && keeps_texture == input.textured()) continue;
        // A plain value would remove a texture that the model has lost for now. But in the other form, light given to
        // what was dark would be taken for that of a lost map, and put out.
        const bool may_regain_texture = unresolved && unresolved->model && !input.textured() &&
                                        !base_input.textured() &&
                                        !(is_emission(info.param) && base_input.value == splat(0));
        const std::string text = input_text(input, info, keeps_texture);
        members.emplace_back(info.name, may_regain_texture ? object_text(Members(1, {"value", text})) : text);
    }
    if (material.interior != base.interior) members.emplace_back("interior", medium_text(material.interior));
    if (material.back != base.back) members.emplace_back("back", name_of(material.back));
    if (material.model == MaterialModel::Blend && material.blend != base.blend) {
        members.emplace_back("blend", list_text({name_of(material.blend[0]), name_of(material.blend[1])}));
    }
    return members;
}

std::string MaterialWriter::input_text(const Input& input, const ParamInfo& info, bool keeps_texture) {
    std::string value = value_text(input.value, info);
    if (!input.textured()) return value;
    Members members;
    if (!keeps_texture) members.emplace_back("texture", texture_text(scene_.textures.at(input.texture), info));
    if (keeps_texture || input.value != splat(1)) members.emplace_back("value", value);
    if (keeps_texture || input.channel != Channel::Rgb) {
        members.emplace_back("channel", json_string(kChannelNames[size_t(input.channel)]));
    }
    if (keeps_texture || input.offset != 0) members.emplace_back("offset", number_text(input.offset));
    return object_text(members);
}

std::string MaterialWriter::unresolved_text(const UnresolvedInput& input, Vec3 value, const ParamInfo& info) {
    using Kind = UnresolvedInput::Kind;
    if (input.kind == Kind::RemovesTexture) return value_text(value, info);
    Members members;
    if (input.kind == Kind::LostTexture)
        members.emplace_back("texture", texture_with_file(input.texture, data_.reference(input.file), info));
    if (const std::optional<Vec3> factor = value == input.stand_in ? input.value : value)
        members.emplace_back("value", value_text(*factor, info));
    if (input.channel) members.emplace_back("channel", json_string(kChannelNames[size_t(*input.channel)]));
    if (input.offset) members.emplace_back("offset", number_text(*input.offset));
    return object_text(members);
}

std::string MaterialWriter::texture_text(const Texture& texture, const ParamInfo& info) {
    if (texture.kind != TextureKind::Image) return texture_with_file(texture, "", info);
    if (!texture.bitmap) throw InputError("cannot save an image texture that has no image");
    return texture_with_file(texture, data_.reference(*texture.bitmap, texture.file), info);
}

std::string medium_text(const std::optional<Medium>& medium) {
    return medium ? object_text(write_fields(*medium, Medium(), medium_fields)) : "null";
}

}  // namespace glint::scene_file
