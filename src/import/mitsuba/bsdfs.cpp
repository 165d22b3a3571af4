#include "import/mitsuba/bsdfs.h"

#include <algorithm>

#include "base/text.h"
#include "kernels/math/color.h"
#include "scene/metals.h"

namespace glint::mitsuba {
namespace {

using enum Param;

struct NamedIor {
    std::string_view name;
    float ior;
};

/// Mitsuba's names and values, mostly from Hecht's Optics, at 589 nm.
constexpr NamedIor kNamedIors[] = {
    {"vacuum", 1},         {"helium", 1.000036F},        {"hydrogen", 1.000132F},
    {"air", 1.000277F},    {"carbon dioxide", 1.00045F}, {"water", 1.333F},
    {"acetone", 1.36F},    {"ethanol", 1.361F},          {"carbon tetrachloride", 1.461F},
    {"glycerol", 1.4729F}, {"benzene", 1.501F},          {"silicone oil", 1.52045F},
    {"bromine", 1.661F},   {"water ice", 1.31F},         {"fused quartz", 1.458F},
    {"pyrex", 1.47F},      {"acrylic glass", 1.49F},     {"polypropylene", 1.49F},
    {"bk7", 1.5046F},      {"sodium chloride", 1.544F},  {"amber", 1.55F},
    {"pet", 1.575F},       {"diamond", 2.419F},
};

float read_ior(const Plugin& bsdf, std::string_view name, std::string_view fallback) {
    const Property* property = bsdf.find(name);
    if (property && !property->get<std::string>()) return bsdf.number(name, 1, 1e-3F, 1e3F);
    const std::string material = lowercase(bsdf.text(name, fallback));
    std::vector<std::string_view> names;
    for (const NamedIor& entry : kNamedIors) {
        if (entry.name == material) return entry.ior;
        names.push_back(entry.name);
    }
    bsdf.place.fail("no index of refraction is known for " + quote(material) + suggestion(material, names));
}

float square_root(float x) { return safe_sqrt(x); }

class BsdfConverter {
public:
    BsdfConverter(const Document& document, TextureReader& textures, const Plugin& bsdf)
        : document_(document), textures_(textures), bsdf_(bsdf) {}

    Material convert() && {
        const std::string& type = bsdf_.type;
        material_.reflects_on_back = false;
        if (type == "diffuse" || type == "roughdiffuse") {
            read_diffuse();
        } else if (type == "conductor" || type == "roughconductor") {
            read_conductor();
        } else if (type == "dielectric" || type == "roughdielectric" || type == "thindielectric") {
            read_dielectric();
        } else if (type == "plastic" || type == "roughplastic") {
            read_plastic();
        } else if (type == "principled" || type == "principledthin") {
            read_principled();
        } else if (type == "phong" || type == "ward") {
            read_phong_or_ward();
        } else if (type == "difftrans") {
            material_.set(SpecularWeight, 0);
            transmit_diffusely({splat(1)}, textures_.read(bsdf_, "transmittance", 0.5F));
        } else if (type == "null") {
            material_.model = MaterialModel::Boundary;
        } else {
            document_.unsupported(bsdf_, "it is rendered as grey and diffuse");
            material_.set(BaseColor, 0.5F).set(SpecularWeight, 0);
        }
        bsdf_.visited = true;
        return std::move(material_);
    }

private:
    void approximate(const std::string& how) const {
        document_.warn(bsdf_.place, bsdf_.description() + " is approximated by " + how);
    }

    void read_base_color(std::string_view name) {
        const std::optional<float> scale = textures_.read_attribute(bsdf_, name);
        material_.vertex_colors = scale.has_value();
        material_[BaseColor] = scale ? Input{splat(*scale)} : textures_.read(bsdf_, name, 0.5F);
    }

    void read_diffuse() {
        read_base_color(bsdf_.find("diffuse_reflectance") ? "diffuse_reflectance" : "reflectance");
        material_.set(SpecularWeight, 0);
        if (bsdf_.type == "diffuse") return;
        approximate("OpenPBR's rough diffuse");
        bsdf_.ignore({"use_fast_approx"});
        material_[BaseDiffuseRoughness] =
            textures_.mapped(textures_.read_scalar(bsdf_, "alpha", 0.2F), [](float alpha) { return saturate(alpha); });
    }

    /// Inverts OpenPBR's mapping, in which the roughness to the fourth is the mean of the two squared alphas.
    void read_alphas() {
        const bool anisotropic = bsdf_.find("alpha_u") != nullptr;
        const Input u = textures_.read_scalar(bsdf_, anisotropic ? "alpha_u" : "alpha", 0.1F);
        const Input v = anisotropic ? textures_.read_scalar(bsdf_, "alpha_v", 0.1F) : u;
        if (u == v || u.textured() || v.textured()) {
            if (u != v) document_.warn(bsdf_.place, "two alphas cannot differ by a texture: alpha_u is used for both");
            material_[SpecularRoughness] = textures_.mapped(u, square_root);
            return;
        }
        const float alpha_u = u.value.x, alpha_v = v.value.x;
        material_.set(SpecularRoughness, sqrtf(sqrtf((sqr(alpha_u) + sqr(alpha_v)) / 2)));
        material_.set(SpecularAnisotropy, 1 - min(alpha_u, alpha_v) / max(alpha_u, alpha_v));
        material_.set(SpecularRotation, alpha_u < alpha_v ? 90.0F : 0.0F);
    }

    void read_interface(MaterialModel model) {
        material_.model = model;
        material_[SpecularColor] = textures_.read(bsdf_, "specular_reflectance", 1);
        material_.set(SpecularRoughness, 0);
        if (!bsdf_.type.starts_with("rough")) return;
        bsdf_.ignore({"sample_visible"});
        const size_t distribution = bsdf_.choice("distribution", {"beckmann", "ggx", "phong", "as"});
        if (distribution > 1) document_.note(bsdf_.place, "Beckmann's distribution stands in for Phong's");
        material_.microfacets = distribution == 1 ? Microfacets::Ggx : Microfacets::Beckmann;
        read_alphas();
    }

    void read_conductor() {
        read_interface(MaterialModel::Conductor);
        const bool old = bsdf_.place.file->before_version_2;
        const std::string name = bsdf_.text("material", old && !bsdf_.find("eta") ? "Cu" : "none");
        if (lowercase(name) != "none") set_metal(name);
        if (bsdf_.find("eta")) material_[ConductorEta] = textures_.read(bsdf_, "eta", 0, Role::Index);
        if (bsdf_.find("k")) material_[ConductorK] = textures_.read(bsdf_, "k", 1, Role::Index);
        const float outside = read_ior(bsdf_, "ext_eta", "vacuum");
        for (const Param param : {ConductorEta, ConductorK}) material_[param].value *= 1 / outside;
    }

    void set_metal(const std::string& name) {
        // Mitsuba has a second copy of most measurements, under this suffix.
        const Metal* metal = find_metal(name.substr(0, name.rfind("_palik")));
        if (!metal) {
            std::vector<std::string_view> formulas;
            for (const Metal& known : metal_table()) formulas.push_back(known.formula);
            bsdf_.place.fail("no conductor is known as " + quote(name) + suggestion(name, formulas));
        }
        material_.set(ConductorEta, metal->eta).set(ConductorK, metal->k);
    }

    void read_dielectric() {
        read_interface(bsdf_.type == "thindielectric" ? MaterialModel::ThinDielectric : MaterialModel::Dielectric);
        material_.set(SpecularIor, read_ior(bsdf_, "int_ior", "bk7") / read_ior(bsdf_, "ext_ior", "air"));
        material_[TransmissionColor] = textures_.read(bsdf_, "specular_transmittance", 1);
    }

    void read_plastic() {
        read_interface(MaterialModel::Plastic);
        read_base_color("diffuse_reflectance");
        material_.set(SpecularIor, read_ior(bsdf_, "int_ior", "polypropylene") / read_ior(bsdf_, "ext_ior", "air"));
        material_.nonlinear = bsdf_.flag("nonlinear", false);
    }

    void transmit_diffusely(const Input& weight, const Input& color) {
        material_.thin_walled = material_.reflects_on_back = true;
        material_[SubsurfaceWeight] = weight;
        material_[SubsurfaceColor] = color;
        material_.set(SubsurfaceScatterAnisotropy, 1);
    }

    Input scaled_scalar(std::string_view name, float factor) {
        Input input = textures_.read_scalar(bsdf_, name, 0);
        input.value *= factor;
        return input;
    }

    /// The base colour's hue, by the share that a "tint" property gives.
    Vec3 tint(std::string_view name) {
        const Input share = textures_.read_scalar(bsdf_, name, 0);
        const Input& base = material_[BaseColor];
        if (share.textured() || base.textured() || is_black(base.value)) return splat(1);
        return mix(splat(1), base.value / luminance(base.value), saturate(share.value.x));
    }

    /// Burley's model of 2012 and 2015.
    void read_principled() {
        approximate("OpenPBR");
        bsdf_.ignore({"flatness", "main_specular_sampling_rate", "clearcoat_sampling_rate",
                      "diffuse_reflectance_sampling_rate", "diffuse_transmittance_sampling_rate",
                      "specular_reflectance_sampling_rate", "specular_transmittance_sampling_rate"});
        read_base_color("base_color");
        material_[SpecularRoughness] = textures_.read_scalar(bsdf_, "roughness", 0.5F);
        material_[SpecularAnisotropy] = scaled_scalar("anisotropic", 0.9F);
        material_[TransmissionWeight] = scaled_scalar("spec_trans", 1);
        material_[FuzzWeight] = scaled_scalar("sheen", 0.25F);
        material_.set(FuzzColor, saturate(tint("sheen_tint"))).set(SpecularColor, tint("spec_tint"));
        const float reflectance = 0.08F * bsdf_.number("specular", 0.5F, 0, 12);
        material_.set(SpecularIor, bsdf_.number("eta", 2 / (1 - sqrtf(reflectance)) - 1, 1e-3F, 1e3F));
        const bool transmits = material_[TransmissionWeight].value.x > 0;
        if (bsdf_.type == "principledthin") {
            material_[TransmissionColor] = material_[BaseColor];
            return transmit_diffusely(scaled_scalar("diff_trans", 0.5F), material_[BaseColor]);
        }
        // A ray is tinted on its way in and again on its way out.
        if (transmits) material_[TransmissionColor] = textures_.mapped(material_[BaseColor], square_root);
        material_[BaseMetalness] = scaled_scalar("metallic", 1);
        // Mitsuba's clear coat reflects 1 to 3%, by the angle: half of what a real one does head-on.
        material_[CoatWeight] = scaled_scalar("clearcoat", 0.5F);
        // Burley's highlights lie on top of the whole base colour, where OpenPBR's take their share out of it.
        const float taken = min(reflectance, 0.2F) * (1 - saturate(material_[BaseMetalness].value.x)) +
                            0.04F * saturate(material_[CoatWeight].value.x);
        Input& base = material_[BaseColor];
        base.value = base.value / (1 - taken);
        if (!base.textured()) base.value = saturate(base.value);
        material_[CoatRoughness] = textures_.mapped(scaled_scalar("clearcoat_gloss", 1),
                                                    [](float gloss) { return safe_sqrt(mix(0.1F, 0.001F, gloss)); });
        material_.set(CoatIor, 1.5F).set(CoatDarkening, 0);
    }

    void read_phong_or_ward() {
        approximate("OpenPBR");
        bsdf_.ignore({"variant"});
        read_base_color("diffuse_reflectance");
        // The index whose reflectance, head-on, is the brightest channel's.
        Input specular = textures_.read(bsdf_, "specular_reflectance", 0.2F);
        const float reflectance = clamp(max_component(specular.value), 1e-6F, 0.9F);
        specular.value = saturate(specular.value / reflectance);
        material_[SpecularColor] = specular;
        material_.set(SpecularIor, 2 / (1 - sqrtf(reflectance)) - 1);
        if (bsdf_.type == "ward") return read_alphas();
        material_[SpecularRoughness] = textures_.mapped(textures_.read_scalar(bsdf_, "exponent", 30),
                                                        [](float exponent) { return powf(2 / (exponent + 2), 0.25F); });
    }

    const Document& document_;
    TextureReader& textures_;
    const Plugin& bsdf_;
    Material material_;
};

}  // namespace

Material read_plain_bsdf(const Document& document, TextureReader& textures, const Plugin& bsdf) {
    return BsdfConverter(document, textures, bsdf).convert();
}

}  // namespace glint::mitsuba
