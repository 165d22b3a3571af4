#pragma once

#include "kernels/geometry/geometry_view.h"
#include "kernels/geometry/shells.h"
#include "kernels/geometry/wide_bvh.h"
#include "kernels/learning/cache.h"
#include "kernels/materials/material_data.h"
#include "kernels/media/medium_stack.h"
#include "kernels/textures/texture_data.h"

namespace glint {

struct Tables;

/// What a scene uses, so that schedulers and kernels can leave out the rest.
enum SceneFeature : uint32_t {
    kSceneCutouts = 1,    ///< `is_solid_at` may say no.
    kSceneMedia = 2,      ///< Paths and shadow rays may carry a MediumStack.
    kScenePassable = 4,   ///< Shadow rays may pass through surfaces, so an any-hit query does not settle them.
    kSceneFog = 8,        ///< Every ray is in a medium.
    kSceneCulling = 64,   ///< Camera rays may pass through surfaces.
    kSceneMirrors = 128,  ///< Some light may be turned as by a mirror or smooth glass.
    // A device sets these for one frame.
    kSceneOpenShells = 16,
    kSceneGroundTruth = 32,    ///< Nothing is left to chance: a surface is there if it is at least half opaque.
    kSceneCameraInside = 256,  ///< Camera rays may start in a medium.
};

struct Fog {
    MediumData medium;
    Vec3 center;
    float radius;  ///< 0 if there is none.
};

/// Where a surface that paths go through may touch another.
struct ContactView {
    Span<uint32_t> first_marks;  ///< For each object; kNone if any of it may.
    Span<uint8_t> marks;         ///< For each triangle; 0 if it touches nothing.
    float reach;                 ///< How far apart rounding can put two such surfaces.
    uint32_t padding;
};

/// The whole compiled scene as kernels read it. Passed to them by value.
struct SceneView {
    GeometryView geometry;
    BvhView bvh;
    Span<MaterialData> materials;
    TextureView textures;
    LightView lights;
    CacheView learnt;  ///< A device sets this for each epoch.
    ContactView contacts;
    ShellView shells;
    Fog fog;
    Bounds enclosures;  ///< No point outside this is in a solid or a volume.
    /// With kSceneCameraInside, those of all camera rays; empty if they differ.
    MediumStack camera_media;
    const Tables* tables;
    uint32_t features;
    ShadeKinds shade_kinds;  ///< Those that `classify` can give.
};

GLINT_HD bool is_on_open_shell(const SceneView& scene, uint32_t object, uint32_t primitive) {
    if (!(scene.features & kSceneOpenShells) || !(scene.geometry.objects[object].flags & kObjectShell)) return false;
    const uint32_t shell = scene.shells.shell_of(object, primitive);
    return shell != kNone && scene.shells.open[shell] != 0;
}

}  // namespace glint
