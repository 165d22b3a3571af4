#include "import/obj/blender_mtl.h"

namespace glint {
namespace {

using enum Param;

constexpr Vec3 kWhite{1, 1, 1};
/// Of the Principled BSDF.
constexpr float kDefaultRoughness = 0.5F, kDefaultSpecularLevel = 0.5F, kDefaultIor = 1.5F,
                kDefaultCoatRoughness = 0.03F;
/// Pc keeps the scale of Blender 3, whose coat was a quarter as strong.
constexpr float kCoatPerPc = 0.25F;

float mean(const float* rgb) { return (rgb[0] + rgb[1] + rgb[2]) / 3; }

class Principled {
public:
    Principled(Material& material, const MtlDefinition& mtl, MtlTextures& textures)
        : material_(material),
          mtl_(mtl),
          values_(mtl.values),
          textures_(textures),
          illum_(mtl.has("illum") ? values_.illum : 1) {}

    void set_all() {
        // As in glTF, the strength of the highlight scales the reflectance head-on and leaves metal alone.
        material_.gltf_inputs = true;
        set(SpecularRoughness, roughness(), {"map_Ns", "map_Pr"});
        set(BaseMetalness, metalness(), {"refl", "map_Pm"});
        set(FuzzWeight, values_.sheen, {"map_Ps"});
        material_.set(SpecularIor, ior());
        set_transmission();
        set_highlight();
        set_coat();
        set_anisotropy();
    }

private:
    bool is_lost(std::string_view keyword) const { return textures_.is_lost(mtl_, keyword); }

    /// A map replaces the number.
    void set(Param param, float value, std::initializer_list<std::string_view> maps) {
        material_.set(param, saturate(value));
        for (const std::string_view map : maps) textures_.bind(material_[param], kWhite, mtl_, map);
    }

    float roughness() const {
        if (mtl_.has("Pr")) return values_.roughness;
        if (mtl_.has("Ns")) return 1 - sqrtf(saturate(values_.shininess / 1000));
        if (is_lost("map_Ns") || is_lost("map_Pr")) return kDefaultRoughness;
        return illum_ == 2 ? 0 : 1;
    }

    float metalness() const {
        if (is_lost("refl") || is_lost("map_Pm")) return 0;
        if (mtl_.has("Pm")) return values_.metallic;
        const bool reflects = illum_ >= 3 && illum_ <= 8;
        return !reflects ? 0 : mtl_.has("Ka") ? mean(values_.ambient) : 1;
    }

    float ior() const {
        if (mtl_.has("Ni")) return values_.ior > 0 ? values_.ior : kDefaultIor;
        return illum_ == 6 || illum_ == 7 ? 1 : kDefaultIor;
    }

    void set_transmission() {
        if (!mtl_.has("Tf")) return;
        material_.set(TransmissionWeight, saturate(mean(values_.transmittance)));
        // Cycles gives light its base colour once in and out together.
        Input& tint = material_[TransmissionColor] = material_[BaseColor];
        if (!tint.textured()) tint.value = sqrt(tint.value);
    }

    void set_highlight() {
        const float unstated = mtl_.has("map_Ks") ? kDefaultSpecularLevel : illum_ == 2 ? 1.0F : 0.0F;
        const float level = mtl_.has("Ks") ? max(mean(values_.specular), 0.0F) : unstated;
        if (textures_.bind(material_[SpecularColor], kWhite / kDefaultSpecularLevel, mtl_, "map_Ks")) return;
        if (level > 0) {
            material_.set(SpecularColor, level / kDefaultSpecularLevel);
        } else if (material_[TransmissionWeight].value.x == 0) {
            material_.set(SpecularWeight, 0);
        }
    }

    void set_coat() {
        if (values_.clearcoat_thickness <= 0) return;
        material_.set(CoatWeight, saturate(kCoatPerPc * values_.clearcoat_thickness))
            .set(CoatRoughness, mtl_.has("Pcr") ? saturate(values_.clearcoat_roughness) : kDefaultCoatRoughness)
            .set(CoatIor, kDefaultIor)
            .set(CoatDarkening, 0);
    }

    /// Blender widens the lobe one way and narrows it the other (Burley 2012); glTF's anisotropy only widens it.
    void set_anisotropy() {
        if (values_.anisotropy <= 0) return;
        Input& roughness = material_[SpecularRoughness];
        const float alpha = sqr(roughness.textured() ? kDefaultRoughness : roughness.value.x);
        const float aspect = sqrtf(1 - 0.9F * saturate(values_.anisotropy));
        const float narrow = alpha * aspect, wide = min(alpha / aspect, 1.0F);
        roughness.value = roughness.value * sqrtf(aspect);
        material_.set(SpecularAnisotropy, narrow < 1 ? safe_sqrt((wide - narrow) / (1 - narrow)) : 0)
            .set(SpecularRotation, 360 * values_.anisotropy_rotation);
    }

    Material& material_;
    const MtlDefinition& mtl_;
    const tinyobj::material_t& values_;
    MtlTextures& textures_;
    int illum_;
};

}  // namespace

void set_principled_inputs(Material& material, const MtlDefinition& mtl, MtlTextures& textures) {
    Principled(material, mtl, textures).set_all();
}

bool is_plain_principled(const Material& material, const MtlDefinition& mtl) {
    for (const Param param : {BaseMetalness, FuzzWeight, CoatWeight, SpecularAnisotropy, TransmissionWeight}) {
        if (material[param].value.x > 0) return false;
    }
    if (!mtl.has("illum") || !mtl.has("Ks") || material[SpecularColor] != Input{kWhite}) return false;
    if (material[SpecularWeight].value.x == 0) return mtl.values.illum <= 2;
    const bool states_roughness = mtl.has("Ns") || mtl.has("Pr") || material[SpecularRoughness].textured();
    return mtl.values.illum == 2 && states_roughness && material[SpecularIor].value.x > 1.01F;
}

}  // namespace glint
