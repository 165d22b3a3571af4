#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "import/material_needs.h"
#include "import/readers.h"
#include "import/scene_file/object_reader.h"
#include "import/scene_file/transforms.h"
#include "scene/blackbody.h"
#include "scene/lighting.h"

namespace glint {
namespace scene_file {
namespace {

namespace fs = std::filesystem;

Light read_point_light(const JsonValue& json, LightKind kind, const Vec3d& anchor) {
    Light light{.name = std::string(kLightNames[size_t(kind)]), .kind = kind};
    read_fields(json, light_fields(light), {"type", "look_at"});
    refuse_together(json, "look_at", {"direction"});
    if (const JsonValue* direction = json.find("direction")) read_direction(*direction);
    const Vec3d position = read_position(json);
    light.position = from_anchor(position, anchor);
    if (const JsonValue* target = json.find("look_at")) light.direction = read_line_of_sight(*target, position, anchor);
    if (std::abs(length_squared(light.direction) - 1) > 1e-6F)
        light.direction = normalize_or(light.direction, {0, -1, 0});
    return light;
}

/// A black shape that emits from its front.
void add_area_light(Scene& scene, const JsonValue& json, ObjectReader& objects) {
    Light light{.name = json.at("type").text() + " light"};
    Fields fields = light_fields(light);
    const Keys used{"name", "color", "intensity", "temperature", "visible"};
    std::erase_if(fields, [&](const Field& field) { return std::ranges::find(used, field.key) == used.end(); });
    read_fields(json, fields, with_transform_keys({"type", "radius", "size"}));

    Material material = matte({0, 0, 0});
    material.name = light.name;
    material.emits_on_back = false;
    material.set(Param::EmissionColor,
                 light.temperature > 0 ? light.color * blackbody_color(light.temperature) : light.color);
    material.set(Param::EmissionLuminance, light.intensity);
    Object object = objects.read_shape(json, json.at("type"));
    object.name = light.name;
    object.visible = light.visible;
    object.material = add_material(scene, material);
    scene.objects.push_back(std::move(object));
}

void add_light(Scene& scene, const JsonValue& json, ObjectReader& objects) {
    constexpr std::string_view kTypes[]{kLightNames[0], kLightNames[1], kLightNames[2], "sphere", "rectangle", "disk"};
    const size_t type = json.at("type").choice(kTypes);
    if (type >= kLightNames.size()) return add_area_light(scene, json, objects);
    scene.lights.push_back(read_point_light(json, LightKind(type), scene.anchor));
}

Sky read_sky(const JsonValue& json, const fs::path& folder, ImportContext& context) {
    Sky sky;
    read_fields(json, sky_fields(sky), {"type", "file", "orientation"});
    const JsonValue* type = json.find("type");
    sky.kind = type ? SkyKind(type->choice(kSkyNames)) : json.find("file") ? SkyKind::Map : SkyKind::Color;
    if (const JsonValue* orientation = json.find("orientation")) sky.orientation = read_matrix(*orientation).rounded;
    if (sky.kind == SkyKind::Map) {
        const JsonValue& file = json.at("file");
        sky.file = context.require(file.text(), folder, file.place());
        const DecodedBitmap decoded = context.load_bitmap(sky.file);
        if (!decoded.bitmap) file.fail(decoded.error);
        sky.map = decoded.bitmap;
    } else if (const JsonValue* file = json.find("file")) {
        file->fail(R"(only a sky of the type "map" has a file)");
    }
    return sky;
}

Camera read_camera(const JsonValue& json, const Vec3d& anchor) {
    Camera camera;
    read_fields(json, camera_fields(camera), {"position", "look_at", "up", "matrix"});
    refuse_together(json, "matrix", {"position", "look_at", "up"});
    if (camera.far_clip <= camera.near_clip) json.fail(R"("far_clip" must be beyond "near_clip")");
    if (const JsonValue* matrix = json.find("matrix")) {
        const Affine& to_world = camera.to_world = read_matrix(*matrix).about(anchor);
        const auto unit = [](Vec3 axis) { return normalize_or(axis, {0, 0, 0}); };
        if (dot(unit(to_world.x), cross(unit(to_world.y), unit(to_world.z))) == 0)
            matrix->fail("the matrix is singular");
        return camera;
    }
    const Vec3d position = read_position(json);
    const Vec3 sight = read_line_of_sight(json.at("look_at"), position, anchor);
    const Vec3 up = json.find("up") ? read_direction(json.at("up")) : Vec3{0, 1, 0};
    camera.to_world = translation(from_anchor(position, anchor)) * look_at({0, 0, 0}, sight, up);
    if (!json.find("focus_distance")) camera.focus_distance = length(sight);
    return camera;
}

uint32_t find_camera(const JsonValue& json, const std::vector<Camera>& cameras) {
    if (cameras.empty()) json.fail(R"(there are no "cameras" to choose from)");
    if (!json.is_string()) return uint32_t(json.integer(0, std::ssize(cameras) - 1));
    Keys names;
    for (const Camera& camera : cameras) names.push_back(camera.name);
    return uint32_t(json.choice(names));
}

/// The sky, fog, settings and camera are those of the first model that has any, until the file says otherwise.
void inherit_from_models(Scene& scene, const std::vector<Placement>& placements) {
    // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile the reversed views of libstdc++ 12.
    for (auto placement = placements.rbegin(); placement != placements.rend(); ++placement) {
        const Scene& model = *placement->model;
        if (model.sky.kind != SkyKind::None && placement->first_light != kNone) scene.sky = model.sky;
        if (model.fog) scene.fog = model.fog;
        if (model.settings != RenderSettings()) scene.settings = model.settings;
        if (!model.cameras.empty() && placement->first_camera != kNone) {
            scene.active_camera = placement->first_camera + model.active_camera;
        }
    }
}

void check_objects(const Scene& scene, const JsonValue& root, Diagnostics& diagnostics) {
    std::set<uint32_t> materials_without_uvs;
    for (const Object& object : scene.objects) {
        if (!is_finite(object.to_world)) root.fail("the transform of " + quote(object.name) + " overflows");
        if (object.shape != Shape::Mesh || !scene.meshes[object.mesh]->uvs[0].empty()) continue;
        if (!scene.meshes[object.mesh]->uvs[1].empty()) continue;
        if (materials_without_uvs.insert(object.material).second && material_needs(scene, object.material).uvs) {
            diagnostics.note(root.place(), quote(object.name) + " has a textured material but no texture coordinates");
        }
    }
}

Scene read_scene(std::string_view text, const fs::path& path, ImportContext& context) {
    const JsonValue root = parse_json(text, path.string());
    const fs::path folder = path.parent_path();
    if (root.is_object() && root.find("asset")) root.fail("this looks like glTF; name the file .gltf");
    root.version(kVersion);
    root.allow_keys(
        {"$schema", "version", "materials", "objects", "lights", "sky", "fog", "cameras", "camera", "settings"});
    Scene scene;
    MaterialReader materials(scene, root, folder, context);
    ObjectReader objects(scene, materials, folder, context);
    objects.add_all(items_of(root, "objects"));
    for (const JsonValue& light : items_of(root, "lights")) add_light(scene, light, objects);
    inherit_from_models(scene, objects.placements());
    if (!items_of(root, "cameras").empty()) scene.active_camera = uint32_t(scene.cameras.size());
    for (const JsonValue& camera : items_of(root, "cameras"))
        scene.cameras.push_back(read_camera(camera, scene.anchor));
    if (const JsonValue* camera = root.find("camera")) scene.active_camera = find_camera(*camera, scene.cameras);
    if (is_all_unlit(scene) && scene.settings.display == Display()) scene.settings.display.tone_map = ToneMap::Srgb;
    if (const JsonValue* settings = root.find("settings")) read_fields(*settings, settings_fields(scene.settings));
    if (const JsonValue* fog = root.find("fog")) scene.fog = read_medium(*fog);
    if (const JsonValue* sky = root.find("sky")) scene.sky = read_sky(*sky, folder, context);
    materials.load_images();
    check_objects(scene, root, context.diagnostics);
    generate_missing_tangents(scene);
    const JsonValue* schema = root.find("$schema");
    scene.origin =
        std::make_shared<const SceneOrigin>(SceneOrigin{.placements = objects.placements(),
                                                        .unresolved = std::move(materials.unresolved()),
                                                        .settings = scene.settings,
                                                        .sky = scene.sky,
                                                        .folder = fs::absolute(path).parent_path(),
                                                        .named_materials = materials.names(),
                                                        .comments = find_comments(text),
                                                        .schema = schema && schema->is_string() ? schema->text() : ""});
    scene.animation = combine_animations(scene);
    return scene;
}

}  // namespace
}  // namespace scene_file

Scene read_scene_file(const std::filesystem::path& path, ImportContext& context) {
    return scene_file::read_scene(decode_text(context.read_bytes(path, kMaxJsonBytes)), path, context);
}

}  // namespace glint
