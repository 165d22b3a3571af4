#pragma once

#include "kernels/exec/executor.h"
#include "kernels/materials/encounter.h"
#include "kernels/materials/inputs.h"

namespace glint {

GLINT_HD Encounter encounter_with(const SceneView& scene, uint32_t material, uint32_t object_flags, bool front) {
    return {material, scene.materials[material].flags, scene.materials[material].model, object_flags, front};
}

/// What a material needs to know of the path that meets it.
struct Incidence {
    Vec3 wo;
    uint32_t front;
    float outside_index;    ///< Of whatever surrounds the object.
    float least_roughness;  ///< From regularisation.
    float wavelength;       ///< Nanometres, once dispersion has chosen one; else 0.
};

/// The materials that a set of paths has met.
template <class Paths>
struct ShadingPoints {
    const SceneView& scene;
    const Each<Paths, Encounter>& encounter;
    const Each<Paths, TextureCoordinates>& at;

    GLINT_HD Paths with(MaterialFlag flag, Paths paths) const {
        return where(paths, [](const Encounter& met, MaterialFlag wanted) { return met.has(wanted); }, encounter, flag);
    }

    GLINT_HD Paths of_model(MaterialModel model, Paths paths) const {
        return where(
            paths, [](const Encounter& met, MaterialModel wanted) { return met.model == wanted; }, encounter, model);
    }

    /// Fetches `Read(MaterialInputs, more...)`.
    template <auto Read, class... More>
    GLINT_HD auto read(Paths paths, const More&... more) const {
        return fetch(paths, Reader<Read>{}, scene, encounter, at, more...);
    }

private:
    template <auto Read>
    struct Reader {
        template <class... More>
        GLINT_HD auto operator()(const SceneView& view, const Encounter& met, const TextureCoordinates& coordinates,
                                 const More&... more) const {
            return Read(MaterialInputs{view, view.materials[met.material], coordinates}, more...);
        }
    };
};

}  // namespace glint
