#include "image/exr_primaries.h"

#include <ImfIntAttribute.h>
#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>

#include <map>

namespace glint::exr {
namespace {

using Imath::M33d;  // Multiplies a row vector from the right.
using Imath::V2f;
using Imath::V3d;
using Imf::Chromaticities;

/// CIE XYZ as OpenEXR's Technical Introduction has it stored. Its white only sets the scale of the three axes.
Chromaticities cie_xyz() { return {{1, 0}, {0, 1}, {0, 0}, {1.0F / 3, 1.0F / 3}}; }

Chromaticities stated_primaries(const Imf::Header& header) {
    if (Imf::hasChromaticities(header)) return Imf::chromaticities(header);
    const V2f d65(0.3127F, 0.3290F), aces_white(0.32168F, 0.33767F);
    Chromaticities ap0({0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, aces_white);
    const auto* is_aces = header.findTypedAttribute<Imf::IntAttribute>("acesImageContainerFlag");
    if (is_aces != nullptr && is_aces->value() == 1) return ap0;

    // Blender 5 names the space, as the Color Interop Forum does, and mostly writes no chromaticities.
    const std::map<std::string, Chromaticities> spaces{
        {"lin_ap0_scene", ap0},
        {"lin_ap1_scene", {{0.713F, 0.293F}, {0.165F, 0.830F}, {0.128F, 0.044F}, aces_white}},
        {"lin_rec2020_scene", {{0.708F, 0.292F}, {0.170F, 0.797F}, {0.131F, 0.046F}, d65}},
        {"lin_p3d65_scene", {{0.680F, 0.320F}, {0.265F, 0.690F}, {0.150F, 0.060F}, d65}},
        {"lin_adobergb_scene", {{0.640F, 0.330F}, {0.210F, 0.710F}, {0.150F, 0.060F}, d65}},
        {"lin_ciexyzd65_scene", cie_xyz()}};
    const auto* name = header.findTypedAttribute<Imf::StringAttribute>("colorInteropID");
    const auto found = name != nullptr ? spaces.find(name->value()) : spaces.end();
    return found != spaces.end() ? found->second : Chromaticities();
}

/// Writers round the same primaries differently.
bool are_alike(const Chromaticities& a, const Chromaticities& b) {
    const auto near = [](const V2f& p, const V2f& q) { return p.equalWithAbsError(q, 1e-3F); };
    return near(a.red, b.red) && near(a.green, b.green) && near(a.blue, b.blue) && near(a.white, b.white);
}

V3d xyz_of(const V2f& xy) { return {xy.x, xy.y, 1.0 - xy.x - xy.y}; }
V3d white_of(const Chromaticities& space) { return xyz_of(space.white) / double(space.white.y); }
M33d diagonal(const V3d& v) { return {v.x, 0, 0, 0, v.y, 0, 0, 0, v.z}; }

M33d rgb_to_xyz(const Chromaticities& space) {
    const V3d r = xyz_of(space.red), g = xyz_of(space.green), b = xyz_of(space.blue);
    const M33d primaries(r.x, r.y, r.z, g.x, g.y, g.z, b.x, b.y, b.z);
    if (primaries.determinant() == 0) return M33d(0.0);
    return diagonal(white_of(space) * primaries.inverse()) * primaries;
}

/// The linear Bradford transform, which takes one white to the other.
M33d adaptation(const Chromaticities& from, const Chromaticities& to) {
    const M33d cones(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
    return cones * diagonal((white_of(to) * cones) / (white_of(from) * cones)) * cones.inverse();
}

ColorMatrix rows_of(const M33d& m) {
    const auto column = [&](int c) { return Vec3{float(m[0][c]), float(m[1][c]), float(m[2][c])}; };
    return {column(0), column(1), column(2)};
}

}  // namespace

std::optional<Conversion> to_rec709(const Imf::Header& header) {
    const Chromaticities stated = stated_primaries(header), rec709;
    if (are_alike(stated, rec709)) return std::nullopt;
    const M33d white = are_alike(stated, cie_xyz()) ? M33d() : adaptation(stated, rec709);
    const M33d matrix = rgb_to_xyz(stated) * white * rgb_to_xyz(rec709).inverse();
    const double volume = std::abs(matrix.determinant());
    if (!(volume > 1e-3 && volume < 1e3)) return std::nullopt;
    return Conversion{rows_of(matrix), rows_of(matrix.inverse())};
}

}  // namespace glint::exr
