// What one path leaves for the film.
#pragma once

#include "kernels/learning/trail.h"
#include "kernels/light_paths/records.h"

namespace glint {

struct alignas(16) SampleColor {
    Vec3 radiance;
    float alpha;  ///< 0 where the camera sees a transparent background.
};

/// Written only if the film asks for it. All zero, with kNone for the indices, where the camera sees no surface.
struct alignas(16) SampleFeatures {
    Vec3 albedo, normal, position;
    Vec2 uv;
    float depth;     ///< See `camera_depth`.
    float distance;  ///< Along the ray.
    uint32_t object, matte_id, material;
    uint32_t primitive;  ///< This and the next are as in Hit.
    Vec2 hit_uv;
    Vec3 emission, direct;  ///< The parts of the radiance that scattered never and once. The sky counts as emission.
    /// On a shadow catcher the colour is the background's, and these are the luminance of its direct light without
    /// and with the other objects. The film turns the ratio of their sums into the shadow.
    float catcher_coverage, catcher_unshadowed, catcher_lit;
    Vec3 catcher_background;
};

/// One path owns its record from start to finish, so adding to it needs no atomics.
struct SampleRecord {
    SampleColor* color;
    SampleFeatures* features;  ///< May be null.
    Trail* trail;              ///< Null but for a training path.
    CameraEnd* camera_end;     ///< Null unless it is weighed against light paths.
    LightEnd* light_end;       ///< Null but for a light path, which uses nothing else.
};

/// One record for each sample in flight. Paths name theirs by its slot.
struct SampleRecords {
    SampleColor* colors;
    SampleFeatures* features;  ///< Null unless the film needs them.
    Trail* trails;             ///< Null but in a training frame.
    CameraEnd* camera_ends;
    LightEnd* light_ends;

    GLINT_HD SampleRecord operator[](uint32_t slot) const {
        const auto entry = [&](auto* array) { return array != nullptr ? array + slot : nullptr; };
        return {colors + slot, entry(features), entry(trails), entry(camera_ends), entry(light_ends)};
    }
};

}  // namespace glint
