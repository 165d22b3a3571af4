#include "import/scene_file/placement.h"

namespace glint {
namespace {

void shift(uint32_t& index, uint32_t by) {
    if (index != kNone) index += by;
}

class CombinedAnimation final : public Animation {
public:
    struct Track {
        Placement placement;
        std::vector<Affine> as_loaded;  ///< The objects' transforms, with the scene file's changes.
        std::vector<std::shared_ptr<const Mesh>> meshes_as_loaded;
    };

    explicit CombinedAnimation(std::vector<Track> tracks) : tracks_(std::move(tracks)) {}

    float duration_seconds() const override {
        float longest = 0;
        for (const Track& track : tracks_) longest = max(longest, track.placement.model->animation->duration_seconds());
        return longest;
    }

    void pose(Scene& scene, float seconds) const override {
        for (const Track& track : tracks_) pose(track, scene, seconds);
    }

private:
    static void pose(const Track& track, Scene& scene, float seconds) {
        const Placement& placement = track.placement;
        const Scene& model = *placement.model;
        Scene posed = model;
        model.animation->pose(posed, seconds);
        for (size_t i = 0; i < model.meshes.size() && placement.first_mesh + i < scene.meshes.size(); ++i) {
            const bool deformed = posed.meshes[i] != model.meshes[i];
            scene.meshes[placement.first_mesh + i] = deformed ? posed.meshes[i] : track.meshes_as_loaded[i];
        }
        for (size_t i = 0; i < model.objects.size() && placement.first_object + i < scene.objects.size(); ++i) {
            Object& object = scene.objects[placement.first_object + i];
            const bool moved = posed.objects[i].to_world != model.objects[i].to_world;
            object.to_world = moved ? placement.to_world * posed.objects[i].to_world : track.as_loaded[i];
        }
        for (size_t i = 0; i < model.lights.size() && placement.first_light + i < scene.lights.size(); ++i) {
            const Light light = placement.placed(posed.lights[i]);
            scene.lights[placement.first_light + i].position = light.position;
            scene.lights[placement.first_light + i].direction = light.direction;
        }
        for (size_t i = 0; i < model.cameras.size() && placement.first_camera + i < scene.cameras.size(); ++i) {
            scene.cameras[placement.first_camera + i].to_world = placement.placed(posed.cameras[i]).to_world;
        }
    }

    std::vector<Track> tracks_;
};

}  // namespace

Material Placement::material(size_t index) const {
    Material material = model->materials[index];
    for (Input& input : material.inputs) shift(input.texture, first_texture);
    shift(material.back, first_material);
    for (uint32_t& blended : material.blend) shift(blended, first_material);
    return material;
}

Object Placement::object(size_t index) const {
    Object object = model->objects[index];
    if (!name.empty()) object.name = model->objects.size() == 1 ? name : name + "/" + object.name;
    shift(object.mesh, first_mesh);
    object.material += first_material;
    object.to_world = to_world * object.to_world;
    return object;
}

Light Placement::placed(Light light) const {
    if (to_world == Affine{}) return light;
    light.position = to_world.point(light.position);
    light.direction = normalize_or(to_world.vector(light.direction), light.direction);
    return light;
}

Camera Placement::placed(Camera camera) const {
    const float scale = cbrtf(fabsf(to_world.determinant()));
    camera.to_world = to_world * camera.to_world;
    for (float* distance : {&camera.orthographic_size, &camera.aperture_radius, &camera.focus_distance,
                            &camera.near_clip, &camera.far_clip}) {
        if (scale > 0) *distance *= scale;
    }
    return camera;
}

void set_origin(Scene& scene, const std::filesystem::path& file, const ImportOptions& options) {
    if (scene.origin) return;
    Placement placement{std::filesystem::absolute(file), options, std::make_shared<const Scene>(scene)};
    placement.options.progress = nullptr;
    SceneOrigin origin{.placements = {placement}, .settings = scene.settings, .sky = scene.sky};
    add_unresolved(origin.unresolved, placement);
    scene.origin = std::make_shared<const SceneOrigin>(std::move(origin));
}

SceneOrigin& editable_origin(Scene& scene) {
    const auto origin = std::make_shared<SceneOrigin>(*scene.origin);
    scene.origin = origin;
    return *origin;
}

void erase_object(Scene& scene, uint32_t index) {
    scene.objects.erase(scene.objects.begin() + index);
    scene.animation = nullptr;  // It knows objects by their indices.
    if (!scene.origin) return;
    for (Placement& placement : editable_origin(scene).placements) {
        if (index < placement.first_object) {
            --placement.first_object;
        } else if (size_t part = index - placement.first_object; part < placement.object_count()) {
            for (const size_t erased : placement.erased_parts) part += erased <= part ? 1 : 0;
            placement.erased_parts.insert(part);
        }
    }
}

std::shared_ptr<const Animation> combine_animations(const Scene& scene) {
    std::vector<CombinedAnimation::Track> tracks;
    for (const Placement& placement : scene.origin->placements) {
        if (!placement.model->animation) continue;
        CombinedAnimation::Track& track = tracks.emplace_back(CombinedAnimation::Track{placement});
        for (size_t i = 0; i < placement.model->objects.size(); ++i) {
            track.as_loaded.push_back(scene.objects[placement.first_object + i].to_world);
        }
        const auto meshes = scene.meshes.begin() + placement.first_mesh;
        track.meshes_as_loaded.assign(meshes, meshes + std::ssize(placement.model->meshes));
    }
    return tracks.empty() ? nullptr : std::make_shared<CombinedAnimation>(std::move(tracks));
}

}  // namespace glint
