#pragma once

#include "import/mitsuba/textures.h"

namespace glint::mitsuba {

std::optional<Medium> read_medium(const Document& document, const Plugin& medium);

struct Surface {
    uint32_t material;
    MeshNeeds needs;
};

/// Makes one material of a shape's BSDF, emitter and medium, which Mitsuba keeps apart.
class SurfaceReader {
public:
    SurfaceReader(const Document& document, Scene& scene)
        : document_(document), scene_(scene), textures_(document, scene) {}

    /// `interior` may be null.
    Surface read(const Plugin& shape, const Plugin* interior);

private:
    /// What the BSDFs around a plain one ask of it.
    struct Wrapping {
        bool two_sided = false;
        Input normal{{1, 1, 1}}, bump{{1, 1, 1}};
    };

    void read_emitter(const Plugin& emitter, Material& material);
    void fill(const Plugin& medium, Material& material) const;
    Material read_bsdf(const Plugin& bsdf, const Wrapping& wrapping);
    Material read_two_sided(const Plugin& bsdf, Wrapping wrapping);
    Material read_mask(const Plugin& bsdf, const Wrapping& wrapping);
    Material read_mixture(const Plugin& bsdf, const Wrapping& wrapping);
    Material read_coating(const Plugin& bsdf, const Wrapping& wrapping);
    Wrapping with_map(const Plugin& bsdf, Wrapping wrapping);
    Material blend(Material first, Material second, const Input& weight);
    uint32_t add_part(Material material);

    const Document& document_;
    Scene& scene_;
    TextureReader textures_;
    std::map<std::array<const Plugin*, 3>, Surface> surfaces_;
    uint64_t bsdfs_in_surface_ = 0;
    bool needs_tangents_ = false;
};

}  // namespace glint::mitsuba
