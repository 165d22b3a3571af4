#pragma once

#include <map>
#include <utility>

#include "import/mitsuba/mesh_needs.h"
#include "import/mitsuba/xml.h"

namespace glint::mitsuba {

/// A property that must not vary over a surface: a number, a colour or a spectrum in any of its forms.
Vec3 read_color(const Document& document, const Plugin& plugin, std::string_view name, Vec3 fallback,
                Role role = Role::Reflectance);

/// Reads the properties that may be textures.
class TextureReader {
public:
    /// Decodes all the document's bitmaps at once.
    TextureReader(const Document& document, Scene& scene);

    Input read(const Plugin& plugin, std::string_view name, float fallback, Role role = Role::Reflectance);
    /// As Mitsuba reads a scalar: the luminance of a colour.
    Input read_scalar(const Plugin& plugin, std::string_view name, float fallback);
    Input read_texture(const Plugin& texture, Vec3 fallback, Role role = Role::Reflectance);
    /// If the property is an attribute of the mesh, its scale. The attribute is to become the vertex colours.
    std::optional<float> read_attribute(const Plugin& plugin, std::string_view name, Role role = Role::Reflectance);
    /// The one that has been read since the last call.
    MeshAttribute take_attribute() { return std::exchange(attribute_, {}); }

    /// The input with `function` applied to each channel; for a bitmap, to each texel of a copy.
    Input mapped(const Input& input, float (*function)(float));

private:
    std::optional<Input> convert(const Plugin& texture, Role role);
    std::optional<Input> read_bitmap(const Plugin& plugin);

    const Document& document_;
    Scene& scene_;
    std::map<const Plugin*, std::filesystem::path> files_;
    std::map<std::pair<const Plugin*, Role>, std::optional<Input>> inputs_;
    std::map<std::tuple<const Bitmap*, bool, Channel, float, uintptr_t>, std::shared_ptr<const Bitmap>> mapped_bitmaps_;
    MeshAttribute attribute_;
    uint32_t depth_ = 0;
};

}  // namespace glint::mitsuba
