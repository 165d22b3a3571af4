// Which model files a scene was made from, so that saving it need only record what has changed.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <vector>

#include "base/json.h"
#include "import/import.h"
#include "import/precise_affine.h"
#include "import/scene_file/comments.h"
#include "import/scene_file/unresolved.h"

namespace glint {

/// One model file in a scene. The functions give its entries as the scene holds them before any change.
struct Placement {
    std::filesystem::path file;
    ImportOptions options;
    std::shared_ptr<const Scene> model;
    std::string name;
    PreciseAffine given;  ///< From the model file's coordinates to the user's.
    Affine to_world;      ///< The same, from the model's anchor to the scene's.
    /// Where the model's entries start in the scene's lists. Lights and cameras have kNone if they are left out.
    uint32_t first_mesh = 0, first_texture = 0, first_material = 0, first_object = 0, first_light = 0, first_camera = 0;
    /// The scene file's changes to what the model lacks. It may have them again once it is exported anew.
    std::vector<JsonValue> unmatched_materials, unmatched_parts;
    std::set<size_t> erased_parts;  ///< By `erase_object`. The others have closed up.

    size_t object_count() const { return model->objects.size() - erased_parts.size(); }
    Material material(size_t index) const;
    Object object(size_t index) const;
    Light placed(Light light) const;
    Camera placed(Camera camera) const;
};

struct SceneOrigin {
    std::vector<Placement> placements;
    UnresolvedMaterials unresolved;
    /// As the file has them, before options and staging.
    RenderSettings settings;
    Sky sky;

    // The rest is empty unless the scene is a scene file.
    std::filesystem::path folder;
    std::map<std::string, uint32_t> named_materials;
    std::vector<scene_file::Comment> comments;
    std::string schema;
};

/// Records that the scene is one model file, unless it has an origin already.
void set_origin(Scene& scene, const std::filesystem::path& file, const ImportOptions& options);

/// Copies of a scene share its origin, so a change goes to a new one. The scene must have one.
SceneOrigin& editable_origin(Scene& scene);

/// Removes an object, such that a saved scene still refers to the models. The scene's animation ends.
void erase_object(Scene& scene, uint32_t index);

/// Plays the animations of the scene's placed models together. Null if none has one.
std::shared_ptr<const Animation> combine_animations(const Scene& scene);

}  // namespace glint
