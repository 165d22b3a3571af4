#include "import/obj/mtl_materials.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "import/obj/blender_mtl.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

using enum Param;

constexpr Vec3 kWhite{1, 1, 1};
constexpr Vec3 kGrey{0.8F, 0.8F, 0.8F};
constexpr float kSmoothExponent = 1000;
/// How tall white is in a height map, as a share of the image's width on the surface. MTL gives it no unit.
constexpr float kBumpHeight = 0.005F;

Vec3 to_vector(const float* rgb) { return {rgb[0], rgb[1], rgb[2]}; }

/// Scaled so that its largest component is 1, to the last bit.
Vec3 hue(Vec3 color) { return color / splat(max_component(color)); }

class Conversion {
public:
    Conversion(const MtlUse& use, MtlTextures& textures, ImportContext& context)
        : use_(use),
          mtl_(*use.definition),
          values_(mtl_.values),
          textures_(textures),
          diagnostics_(context.diagnostics),
          mends_(context.mends) {}

    uint32_t add_to(Scene& scene) {
        material_.name = without_comment(mtl_.name);
        set_base_color();
        set_emission();
        set_opacity();
        set_relief();
        if (mtl_.from_blender) {
            set_principled_inputs(material_, mtl_, textures_);
            if (!is_plain_principled(material_, mtl_)) mends_.insert("blender-obj");
            return add_material(scene, material_);
        }
        set_roughness();
        set_layers();
        if (is_glass()) {
            set_glass();
        } else if (is_mirror()) {
            return add_mirror(scene);
        } else {
            set_highlight();
        }
        return add_material(scene, material_);
    }

private:
    /// "Material #25" keeps its number.
    static std::string without_comment(const std::string& name) {
        return std::string(trim(std::string_view(name).substr(0, name.find(" # "))));
    }

    bool has_any(std::initializer_list<std::string_view> keywords) const {
        return std::ranges::any_of(keywords, [&](std::string_view keyword) { return mtl_.has(keyword); });
    }
    bool has_metalness() const { return has_any({"Pm", "map_Pm", "map_ORM", "map_RMA"}); }
    int illum() const { return mtl_.has("illum") ? values_.illum : 2; }
    const Bitmap* image(std::string_view keyword) const { return textures_.bitmap(mtl_, keyword); }
    /// For a map that says where an effect lies. Its number alone would spread that over the whole surface.
    bool has_lost(std::string_view keyword) const {
        const bool lost = textures_.is_lost(mtl_, keyword);
        if (lost) mends_.insert("lost-maps");
        return lost;
    }
    bool bind(Param param, std::string_view keyword, Vec3 scale = kWhite, Channel channel = Channel::Rgb) {
        return textures_.bind(material_[param], scale, mtl_, keyword, channel);
    }
    void warn(const std::string& message) const { diagnostics_.warn(mtl_.place, quote(mtl_.name) + " " + message); }

    /// tinyobjloader has let d win over Tr already.
    float opacity() const { return !mtl_.has("d") && values_.dissolve <= 0 ? 1 : saturate(values_.dissolve); }
    bool is_glass() const {
        return !mtl_.from_blender &&
               (illum() == 6 || illum() == 7 || ((illum() == 4 || illum() == 9) && opacity() < 1));
    }
    bool is_mirror() const {
        const bool reflects = max_component(to_vector(values_.specular)) > 0 || image("map_Ks");
        return !mtl_.from_blender && (illum() == 3 || illum() == 5 || illum() == 8) && reflects && !has_metalness() &&
               !has_lost("map_Ks");
    }

    Vec3 reflectance(std::string_view keyword, const float* rgb) const {
        const Vec3 color = to_vector(rgb);
        const auto is_byte = [](float value) { return value == floorf(value) && value <= 255; };
        if (max_component(color) > 2 && is_byte(color.x) && is_byte(color.y) && is_byte(color.z)) {
            warn(fmt::format("has a {} above 1, read as sRGB from 0 to 255", keyword));
            return srgb_to_linear(saturate(color / 255));
        }
        if (color != saturate(color))
            diagnostics_.note(mtl_.place, fmt::format("clamped a {} to between 0 and 1", keyword));
        return saturate(color);
    }

    /// What a colour's map is multiplied by. Exporters write black, or nothing, beside a map that is to show as it is.
    static Vec3 map_scale(Vec3 color) { return is_black(color) ? kWhite : color; }

    /// Blender's maps replace their numbers, where others' are multiplied by them.
    Vec3 map_scale(Vec3 color, float in_blender) const {
        if (!mtl_.from_blender) return map_scale(color);
        if (map_scale(color) != splat(in_blender)) mends_.insert("blender-obj");
        return splat(in_blender);
    }

    void set_base_color() {
        const Vec3 color = mtl_.has("Kd") ? reflectance("Kd", values_.diffuse) : Vec3{0, 0, 0};
        if (image("map_Kd")) {
            bind(BaseColor, "map_Kd", map_scale(color, 1));
            if (use_.vertex_colors) diagnostics_.note(mtl_.place, "left out vertex colours where there is a map_Kd");
            return;
        }
        const bool unknown = mtl_.has("map_Kd") ? is_black(color) : !mtl_.has("Kd") && !is_mirror();
        material_.set(BaseColor, !unknown ? color : use_.vertex_colors ? kWhite : kGrey);
        material_.vertex_colors = use_.vertex_colors;
    }

    /// Ns is Phong's exponent, which Walter et al. (2007) match with alpha^2 = 2 / (Ns + 2); that is shifted to reach 0
    /// at 1000.
    float roughness_of_exponent() const {
        if (!mtl_.has("Ns")) return is_glass() || is_mirror() ? 0 : 0.5F;
        const float exponent = clamp(values_.shininess, 0.0F, kSmoothExponent);
        return sqrtf(safe_sqrt(2 / (exponent + 2) - 2 / (kSmoothExponent + 2)));
    }

    /// A map replaces its number: exporters leave any number beside it.
    void set_fraction(Param param, std::string_view keyword, float value) {
        if (mtl_.has(keyword)) material_.set(param, saturate(value));
        bind(param, "map_" + std::string(keyword));
    }

    void set_roughness() {
        material_.set(SpecularRoughness, roughness_of_exponent());
        if (const float gloss = mtl_.has("Ns") ? 1 - roughness_of_exponent() : 1;
            !mtl_.has("Pr") && bind(SpecularRoughness, "map_Ns", splat(-gloss))) {
            material_[SpecularRoughness].offset += 1;
        }
        if (!material_[SpecularRoughness].textured() || image("map_Pr")) {
            set_fraction(SpecularRoughness, "Pr", values_.roughness);
        }
        bind(SpecularRoughness, "map_ORM", kWhite, Channel::Green);
        bind(SpecularRoughness, "map_RMA", kWhite, Channel::Red);
        material_.set(SpecularAnisotropy, saturate(values_.anisotropy));
        material_.set(SpecularRotation, 360 * values_.anisotropy_rotation);
    }

    void set_layers() {
        set_fraction(BaseMetalness, "Pm", values_.metallic);
        if (!image("map_Pm") && values_.metallic > 0 &&
            (has_lost("map_Pm") || has_lost("map_ORM") || has_lost("map_RMA"))) {
            material_.set(BaseMetalness, 0);
        }
        bind(BaseMetalness, "map_ORM", kWhite, Channel::Blue);
        bind(BaseMetalness, "map_RMA", kWhite, Channel::Green);
        set_fraction(FuzzWeight, "Ps", values_.sheen);
        set_fraction(CoatWeight, "Pc", values_.clearcoat_thickness);
        set_fraction(CoatRoughness, "Pcr", values_.clearcoat_roughness);
    }

    void set_emission() {
        Vec3 radiance = max(to_vector(values_.emission), splat(0));
        if (image("map_Ke")) radiance = map_scale(radiance, max(max_component(radiance), 1.0F));
        if (is_black(radiance) || has_lost("map_Ke")) return;
        material_.set(EmissionColor, hue(radiance)).set(EmissionLuminance, max_component(radiance));
        bind(EmissionColor, "map_Ke", hue(radiance));
    }

    void set_opacity() {
        const float constant = is_glass() ? 1 : opacity();
        material_.set(Opacity, constant);
        if (const Bitmap* mask = image("map_d")) {
            const Channel channel = has_transparency(*mask) ? Channel::Alpha : Channel::Rgb;
            const bool is_opaque_color_map = mask == image("map_Kd") && channel == Channel::Rgb;
            if (!is_opaque_color_map) bind(Opacity, "map_d", map_scale(splat(constant), 1), channel);
        } else if (constant == 0 && has_lost("map_d")) {
            material_.set(Opacity, 1);
        } else if (constant == 0) {
            warn("is invisible, as its d is 0");
        } else if (image("map_Kd") && has_transparency(*image("map_Kd")) && !mtl_.has("map_d")) {
            diagnostics_.note(mtl_.place, "left out the alpha of a map_Kd; name the image as map_d too for a cut-out");
        }
    }

    void set_relief() {
        for (const char* keyword : {"disp", "bump", "norm"}) {
            const Bitmap* bitmap = image(keyword);
            if (!bitmap) continue;
            const MtlMap& map = mtl_.maps.at(keyword);
            const bool declared_normal = keyword == std::string_view("norm");
            const bool lacks_blue = !declared_normal && looks_like_normal_map_without_blue(*bitmap);
            if (lacks_blue) mends_.insert("obj-normal-maps");
            if (declared_normal || lacks_blue || looks_like_normal_map(*bitmap)) {
                bind(Normal, keyword);
                material_[Normal] = {splat(map.options.bump_multiplier), material_[Normal].texture};
                if (!declared_normal) diagnostics_.note(map.place, quote(map.file) + " is read as a normal map");
            } else {
                const float repeats = sqrtf(fabsf(map.options.scale[0] * map.options.scale[1]));
                const float width = use_.uv_length / (repeats > 0 ? repeats : 1);
                bind(Bump, keyword, splat(map.options.bump_multiplier * kBumpHeight * width));
                diagnostics_.note(map.place, quote(map.file) + " is read as a height map, for shading only");
            }
        }
    }

    void set_glass() {
        material_.set(TransmissionWeight, 1)
            .set(TransmissionColor, map_scale(reflectance("Tf", values_.transmittance)));
        if (mtl_.has("Ni") && values_.ior > 0) material_.set(SpecularIor, values_.ior);
    }

    /// Ks 0.5, the usual default, is the full highlight of a plastic.
    void set_highlight() {
        const Vec3 color = reflectance("Ks", values_.specular);
        const bool physical = has_metalness() || has_any({"Pr", "map_Pr"});
        const bool metallic = material_[BaseMetalness].value.x > 0;
        const bool glossy = illum() >= 2 && (!is_black(color) || image("map_Ks"));
        material_.set(SpecularWeight, physical ? 1 : 0);
        if (glossy && !metallic) {
            material_.set(SpecularWeight, min(2 * max_component(map_scale(color)), 1.0F));
            material_.set(SpecularColor, hue(map_scale(color)));
            bind(SpecularColor, "map_Ks", material_[SpecularColor].value);
        }
        // An index of 1, which many exporters write by default, would remove the highlight.
        if (values_.ior > 1.01F) material_.set(SpecularIor, values_.ior);
    }

    /// A metal, blended with a matte base so that they reflect Ks and Kd. Kd gives way where the sum would pass 1.
    uint32_t add_mirror(Scene& scene) {
        const Vec3 specular = map_scale(reflectance("Ks", values_.specular));
        const float shine = max_component(specular), diffuse = max_component(material_[BaseColor].value);
        const bool both_mapped = image("map_Ks") && diffuse > 0;
        const float share = both_mapped ? shine / (shine + diffuse) : shine / min(shine + diffuse, 1.0F);
        Material base = material_;
        material_.vertex_colors = false;
        material_[BaseColor] = {saturate(specular / share)};
        bind(BaseColor, "map_Ks", material_[BaseColor].value);
        material_.set(BaseMetalness, 1);
        if (share >= 1) return add_material(scene, material_);

        base.set(SpecularWeight, 0).set(BaseColor, base[BaseColor].value / max(1 - share, diffuse));
        Material blend = base;
        base.name += " (matte)";
        material_.name += " (mirror)";
        blend.model = MaterialModel::Blend;
        blend.blend = {add_material(scene, base), add_material(scene, material_)};
        return add_material(scene, blend.set(BlendWeight, share));
    }

    const MtlUse& use_;
    const MtlDefinition& mtl_;
    const tinyobj::material_t& values_;
    MtlTextures& textures_;
    Diagnostics& diagnostics_;
    std::set<std::string>& mends_;
    Material material_;
};

}  // namespace

uint32_t add_mtl_material(Scene& scene, const MtlUse& use, MtlTextures& textures, ImportContext& context) {
    return Conversion(use, textures, context).add_to(scene);
}

}  // namespace glint
