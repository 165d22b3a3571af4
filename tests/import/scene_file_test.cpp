#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/files.h"
#include "import/importing.h"
#include "import/material_needs.h"
#include "import/save_scene.h"
#include "import/scene_file/field_tables.h"
#include "import/scene_file/placement.h"

namespace glint::test {
namespace {

using enum Param;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

const std::string kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n";

void expect_same_texture(Texture a, const Texture& b) {
    ASSERT_EQ(a.bitmap == nullptr, b.bitmap == nullptr);
    if (a.bitmap) {
        EXPECT_EQ(a.bitmap->texel(0, 0), b.bitmap->texel(0, 0));
    }
    a.bitmap = b.bitmap;
    a.file = b.file;
    EXPECT_EQ(a, b);
}

/// Equal but for how materials and textures are numbered.
void expect_same_material(const Scene& first, uint32_t i, const Scene& second, uint32_t j) {
    ASSERT_EQ(i == kNone, j == kNone);
    if (i == kNone) return;
    Material a = first.materials[i];
    const Material& b = second.materials[j];
    for (uint32_t p = 0; p < kParamCount; ++p) {
        ASSERT_EQ(a.inputs[p].textured(), b.inputs[p].textured());
        if (a.inputs[p].textured())
            expect_same_texture(first.textures[a.inputs[p].texture], second.textures[b.inputs[p].texture]);
        a.inputs[p].texture = b.inputs[p].texture;
    }
    expect_same_material(first, std::exchange(a.back, b.back), second, b.back);
    for (size_t k = 0; k < 2; ++k)
        expect_same_material(first, std::exchange(a.blend[k], b.blend[k]), second, b.blend[k]);
    EXPECT_EQ(a, b) << a.name;
}

void expect_same_scene(const Scene& first, const Scene& second) {
    ASSERT_EQ(first.objects.size(), second.objects.size());
    for (size_t i = 0; i < first.objects.size(); ++i) {
        Object a = first.objects[i];
        const Object& b = second.objects[i];
        expect_same_material(first, std::exchange(a.material, b.material), second, b.material);
        if (a.shape == Shape::Mesh) {
            const Mesh &one = *first.meshes[std::exchange(a.mesh, b.mesh)], &other = *second.meshes[b.mesh];
            EXPECT_EQ(std::tie(one.positions, one.normals, one.tangents, one.uvs, one.colors),
                      std::tie(other.positions, other.normals, other.tangents, other.uvs, other.colors));
            EXPECT_EQ(area(one), area(other));
            EXPECT_EQ(one.faceted_shadows, other.faceted_shadows);
        }
        EXPECT_EQ(a, b) << a.name;
    }
    EXPECT_EQ(std::tie(first.lights, first.fog, first.cameras, first.active_camera, first.settings),
              std::tie(second.lights, second.fog, second.cameras, second.active_camera, second.settings));
    Sky sky = first.sky;
    expect_same_texture({.bitmap = std::exchange(sky.map, second.sky.map)}, {.bitmap = second.sky.map});
    sky.file = second.sky.file;
    EXPECT_EQ(sky, second.sky);
}

class SceneFile : public Importing {
protected:
    Scene version_1() { return open(source_dir() / "tests/import/data/version-1.glint.json"); }

    Scene painted_triangle() {
        folder.write("work/model/paint.png", png({1, 2, 3}));
        folder.write("work/model/a.mtl", "newmtl paint\nmap_Kd paint.png\n");
        return open("work/model/a.obj", kTriangle);
    }

    /// Returns the saved text.
    std::string expect_round_trip(const Scene& scene, const std::string& name = "saved.glint.json") {
        save_scene(scene, folder / name);
        expect_same_scene(scene, open(folder / name));
        EXPECT_THAT(said, Not(HasSubstr("warning")));
        return read_file(folder / name);
    }

    std::string refusal_of(const std::string& members) {
        return refusal("a.json", "{\"version\": 1,\n" + members + "}");
    }
};

TEST_F(SceneFile, Version1KeepsItsMeaning) {
    const Scene scene = version_1();
    EXPECT_EQ(said, "");
    const auto object = [&](const char* name) { return *std::ranges::find(scene.objects, name, &Object::name); };
    const auto material = [&](const char* name) { return scene.materials[object(name).material]; };
    ASSERT_EQ(scene.objects.size(), 12);
    EXPECT_EQ(material("left-wall")[BaseColor].value, (Vec3{0, 0, 1}));
    EXPECT_EQ(material("left-wall")[SpecularWeight].value.x, 0);
    EXPECT_EQ(material("right-wall")[BaseMetalness].value.x, 1);
    EXPECT_GT(material("right-wall")[BaseColor].value.x, 2 * material("right-wall")[BaseColor].value.z);
    EXPECT_EQ(material("right-wall")[SpecularRoughness].value.x, 0.6F);
    EXPECT_FALSE(object("ceiling").visible);
    EXPECT_EQ(object_bounds(scene, object("short-block")).low.y, 1);
    EXPECT_EQ(material("short-block").model, MaterialModel::Blend);
    EXPECT_EQ(object_bounds(scene, object("sphere")).high, (Vec3{1.5F, 2.5F, 3.5F}));
    EXPECT_EQ(material("sphere").interior->scattering, splat(9));
    EXPECT_EQ(object_bounds(scene, object("ground")).high, (Vec3{4, 0, 2}));
    EXPECT_EQ(object("ground").to_world.z, (Vec3{0, 1, 0}));
    const Mesh& box = *scene.meshes[object("box").mesh];
    for (const TriangleIndices& t : box.triangles) EXPECT_EQ(dot(area_vector(box, t), box.positions[t.a]), 0.25F);
    EXPECT_THAT(scene.textures[material("box")[BaseColor].texture].color_a, Near(splat(0.132868F)));
    EXPECT_EQ(object("disk light").to_world.z, (Vec3{0, -2, 0}));
    EXPECT_EQ(material("disk light")[EmissionLuminance].value.x, 7);
    EXPECT_FALSE(material("disk light").emits_on_back);
    EXPECT_EQ(scene.lights.at(0).direction, (Vec3{0, 0, 1}));
    EXPECT_EQ(scene.lights.at(1).direction, (Vec3{0, -1, 0}));
    EXPECT_EQ(scene.sky.kind, SkyKind::Daylight);
    EXPECT_EQ(scene.cameras.at(0).focus_distance, 8);
    EXPECT_EQ(scene.active_camera, 1);
    EXPECT_EQ(scene.settings.filter, PixelFilter::Tent);
}

TEST_F(SceneFile, MistakesGetTheirLineAndASuggestion) {
    const std::pair<std::string, std::string> cases[]{
        {R"("ligths": [])", R"(a.json:2: unknown key "ligths"; did you mean "lights"?)"},
        {R"("materials": {"a": {"base_colour": 1}})", R"(did you mean "base_color"?)"},
        {R"("materials": {"a": {"roughness": 1}})", R"(_roughness"?)"},
        {R"("materials": {"a": {"metal": "coper"}})", R"(did you mean "copper"?)"},
        {R"("materials": {"a": {"back": "b"}, "b": {"like": "a"}})", "defined by itself"},
        {R"("materials": {"a": {"model": "blend"}})", "a blend needs"},
        {R"("materials": {"oak": {}}, "objects": [{"shape": "box", "material": "oka"}])", R"(did you mean "oak"?)"},
        {R"("objects": [{"modle": "a.obj"}])", R"(did you mean "model"?)"},
        {R"("objects": [{"model": "lost.obj"}])", R"(a.json:2: cannot find "lost.obj")"},
        {R"("objects": [{"model": "a.json"}])", "places itself"},
        {R"("objects": [{"shape": "sphere", "size": 1}])", R"(a sphere has a "radius")"},
        {R"("objects": [{"shape": "box", "position": [1, 2]}])", "a list of 3 numbers, not a list of 2"},
        {R"("objects": [{"shape": "box", "scale": 0}])", "a scale cannot be 0"},
        {R"("cameras": [{"look_at": [0, 0, 0]}])", "must differ from the position"},
        {R"("settings": {"spp": 0})", R"("spp" must be a whole number from 1)"}};
    for (const auto& [members, message] : cases) EXPECT_THAT(refusal_of(members), HasSubstr(message));
    EXPECT_THAT(refusal("a.json", R"({"version": 2, "novelty": 1})"), HasSubstr("version 2 needs a newer glint"));
}

TEST_F(SceneFile, NestingIsLimited) {
    for (int i = 0; i < 40; ++i) {
        folder.write(fmt::format("{}.json", i),
                     fmt::format(R"({{"version": 1, "objects": [{{"model": "{}.json"}}]}})", i + 1));
    }
    EXPECT_THAT(refusal_of(R"("objects": [{"model": "0.json"}])"), HasSubstr("over the limit of 32"));
}

TEST_F(SceneFile, PlacementsShareAModelButNotTheirChanges) {
    painted_triangle();
    const Scene scene = open("work/a.json", R"({"version": 1, "objects": [
        {"model": "model/a.obj", "materials": {"paint": {"base_color": {"value": 0.5}}, "piant": {}}},
        {"model": "model/a.obj"}, {"model": "model/a.obj", "position": [1, 0, 0]}]})");
    EXPECT_EQ(scene.meshes.size(), 1);
    ASSERT_EQ(scene.materials.size(), 2);
    EXPECT_EQ(scene.materials[0][BaseColor], (Input{splat(0.5F), 0}));
    EXPECT_EQ(scene.materials[scene.objects[2].material][BaseColor], (Input{splat(1), 0}));
    EXPECT_THAT(said, HasSubstr(R"(a.json:2: the model has no material "piant"; did you mean "paint"?)"));
    save_scene(scene, folder / "saved.json");
    expect_same_scene(scene, open(folder / "saved.json"));
    EXPECT_THAT(said, HasSubstr(R"(the model has no material "piant")"));
}

TEST_F(SceneFile, APlacedModelKeepsItsAnimation) {
    // A triangle's corners, the times 0 and 2, and a move from the origin to x = 4.
    const float numbers[]{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 4, 0, 0};
    folder.write("a.bin", {reinterpret_cast<const char*>(numbers), sizeof numbers});
    folder.write("a.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "buffers": [{"uri": "a.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"samplers": [{"input": 1, "output": 2}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
    Scene scene = open("a.json", R"({"version": 1, "objects": [
        {"shape": "box"}, {"model": "a.gltf", "scale": 10, "time": 0.5}]})");
    EXPECT_EQ(scene.objects[1].to_world.origin.x, 10);
    ASSERT_EQ(scene.animation->duration_seconds(), 2);
    scene.animation->pose(scene, 1.5F);
    EXPECT_EQ(scene.objects[0].to_world.origin.x, 0);
    EXPECT_EQ(scene.objects[1].to_world.origin.x, 30);
    expect_round_trip(scene);
    EXPECT_EQ(open(folder / "a.json", {.time = 1.0F}).objects[1].to_world.origin.x, 20);
}

TEST_F(SceneFile, SavingRecordsOnlyTheEditsAndSurvivesAMove) {
    Scene scene = painted_triangle();
    scene.materials[0].set(BaseColor, {0.1F, 0.2F, 1.0F / 3}).set(SpecularAnisotropy, 0.5F).name = "a \"name\"\n";
    scene.objects[0].to_world = rotation({1, 2, 3}, 0.7F);
    scene.lights.push_back({.position = {1, 2, 3}});
    generate_missing_tangents(scene);
    const std::string text = expect_round_trip(scene, "work/look.glint.json");
    EXPECT_THAT(text, HasSubstr(R"("model": "model/a.obj")"));
    EXPECT_THAT(text, Not(HasSubstr("paint.png")));
    EXPECT_FALSE(fs::exists(folder / "work/look.glint.data"));
    fs::rename(folder / "work", folder / "moved");
    expect_same_scene(scene, open(folder / "moved/look.glint.json"));
}

TEST_F(SceneFile, SavingAgainChangesNothing) {
    const std::string text = expect_round_trip(version_1());
    EXPECT_EQ(expect_round_trip(open(folder / "saved.glint.json")), text);
}

TEST_F(SceneFile, RemovedAndReorderedObjectsAreSaved) {
    Scene scene = version_1();
    std::swap(scene.objects[0], scene.objects[6]);
    expect_round_trip(scene);
    scene.objects.erase(scene.objects.begin() + 2);
    expect_round_trip(scene);
}

TEST_F(SceneFile, AFileThatWasPlacedCanBeSavedOver) {
    expect_round_trip(version_1(), "inner.json");
    expect_round_trip(open("outer.json", R"({"version": 1, "objects": [{"model": "inner.json"}]})"), "inner.json");
}

TEST_F(SceneFile, ASceneMadeInMemoryIsSavedWhole) {
    Scene scene;
    Mesh mesh{.positions = {{0, 0, 0}, {0.1F, 0, 0}, {0, 1e-3F, 0}}, .triangles = {{0, 1, 2}}};
    mesh.normals.assign(3, normalize({0.1F, 0.2F, 1}));
    mesh.tangents.assign(3, {1, 0, 0, -1});
    mesh.uvs[1].assign(3, {0.3F, 0.7F});
    mesh.colors.assign(3, {0.1F, 0.2F, 0.3F, 0.4F});
    const auto bitmap = [](SampleType type, const std::vector<uint8_t>& bytes) {
        return std::make_shared<const Bitmap>(Bitmap{1, 1, 1, type, bytes});
    };
    add_texture(scene,
                {.bitmap = bitmap(SampleType::U16, {1, 2}), .nearest = true, .wrap_v = Wrap::Mirror, .uv_set = 1});
    Material material;
    for (const ParamInfo& info : param_table()) material[info.param] = {splat(0.37F), 0, Channel::Green, 0.1F};
    material.unlit = material.thin_walled = material.gltf_inputs = material.vertex_alpha = material.nonlinear = true;
    material.culls_back = true;
    mesh.faceted_shadows = true;
    scene.objects.push_back(
        {.mesh = add_mesh(scene, mesh), .material = add_material(scene, material), .inside_out = true});
    scene.sky = {
        .kind = SkyKind::Map, .map = bitmap(SampleType::F32, {1, 2, 3, 0x44}), .orientation = rotation({1, 1, 0}, 1)};
    scene.cameras.push_back({.to_world = look_at({1, 2, 3}, {0, 0, 0}), .fov_axis = FovAxis::Larger, .far_clip = 9});
    expect_round_trip(scene);
}

TEST_F(SceneFile, ShiftSkyScalesAndAutomaticExposureAreReadAndSaved) {
    const Scene scene = open("a.json", R"({"version": 1, "settings": {"exposure": "auto"},
        "sky": {"type": "daylight", "sun_scale": 0, "sky_scale": 3},
        "cameras": [{"look_at": [0, 0, -1], "shift": [0.25, -0.5]}]})");
    EXPECT_TRUE(scene.settings.auto_exposure);
    EXPECT_EQ(std::pair(scene.sky.sun_scale, scene.sky.sky_scale), std::pair(0.0F, 3.0F));
    EXPECT_EQ(scene.cameras.at(0).shift, (Vec2{0.25F, -0.5F}));
    EXPECT_THAT(expect_round_trip(scene), HasSubstr(R"("exposure": "auto")"));
}

TEST_F(SceneFile, ALostTextureIsSavedAndShowsOnceItIsBack) {
    folder.write("damaged.png", "not an image");
    const Scene lacking = open("a.json", R"({"version": 1, "objects": [{"shape": "box", "material": {
        "base_color": {"texture": {"file": "maps/wood.png", "scale": 4}, "value": 0.5},
        "specular_roughness": {"texture": "damaged.png", "channel": "green", "offset": 0.1},
        "emission_color": "maps/wood.png", "emission_luminance": 3}}]})");
    EXPECT_FALSE(lacking.materials.at(0).emits());
    EXPECT_THAT(lost_paths(lacking), testing::ElementsAre(folder / "damaged.png", folder / "maps/wood.png"));
    fs::create_directory(folder / "elsewhere");
    for (const char* name : {"b.json", "elsewhere/b.json"}) save_scene(lacking, folder / name);

    for (const char* name : {"maps/wood.png", "damaged.png"}) folder.write(name, png({1, 2, 3}));
    const Scene whole = open(folder / "a.json");
    EXPECT_TRUE(whole.materials.at(0).emits());
    for (const char* name : {"b.json", "elsewhere/b.json"}) expect_same_scene(whole, open(folder / name));
}

TEST_F(SceneFile, EditsAndCopiesOfAModelsMaterialRegainItsLostTexture) {
    folder.write("model.json", R"({"version": 1, "materials": {"paint": {"base_color": "paint.png"}},
        "objects": [{"shape": "box", "material": "paint"}]})");
    Scene scene = open("a.json", R"({"version": 1, "objects": [{"model": "model.json"}, {"shape": "box"},
        {"model": "model.json", "materials": {"paint": {"base_color": 0.8}}}]})");
    const uint32_t paint = scene.objects[0].material;
    scene.objects[1].material = add_material(scene, scene.materials[paint]);
    copy_unresolved(scene, paint, scene.objects[1].material);
    scene.materials[paint].set(BaseColor, 0.25F);
    save_scene(scene, folder / "a.json");
    save_scene(open(folder / "a.json"), folder / "a.json");

    folder.write("paint.png", png({1, 2, 3}));
    scene = open(folder / "a.json");
    const auto color = [&](size_t object) { return scene.materials[scene.objects[object].material][BaseColor]; };
    EXPECT_EQ(std::pair(color(0).textured(), color(0).value.x), std::pair(true, 0.25F));
    EXPECT_EQ(std::pair(color(1).textured(), color(1).value.x), std::pair(true, 1.0F));
    EXPECT_EQ(color(2), Input{splat(0.8F)}) << "the file had taken its texture off";
}

TEST_F(SceneFile, ModelsThatLackFilesOfOneNameEachRegainTheirs) {
    for (const fs::path& model : {folder / "first", folder / "second"}) {
        folder.write(model / "a.mtl", "newmtl paint\nmap_Kd paint.png\n");
        folder.write(model / "a.obj", kTriangle);
    }
    Scene scene = open("a.json", R"({"version": 1, "objects": [{"model": "first/a.obj"}, {"model": "second/a.obj"}]})");
    scene.materials[scene.objects[1].material].set(BaseColor, 0.25F);
    save_scene(scene, folder / "a.json");
    folder.write("second/paint.png", png({1, 2, 3}));
    scene = open(folder / "a.json");
    EXPECT_EQ(scene.materials[scene.objects[1].material][BaseColor], (Input{splat(0.25F), 0}));
}

TEST_F(SceneFile, ChangesToWhatAModelLacksAreSaved) {
    folder.write("a.obj", kTriangle);
    folder.write("wood.png", png({1, 2, 3}));
    const Scene lacking = open("a.json", R"({"version": 1, "materials": {"red": {"base_color": [1, 0, 0]}},
        "objects": [{"model": "a.obj", "materials": {"oak": {"base_color": "wood.png", "back": "red"}},
                     "parts": {"lid": {"position": [0, 0.1, 0], "material": "red"}}},
                    {"shape": "box", "material": {"like": {"model": "a.obj", "material": "oak"}}}]})");
    fs::create_directory(folder / "elsewhere");
    save_scene(lacking, folder / "elsewhere/b.json");

    folder.write("a.mtl", "newmtl paint\nnewmtl oak\nKd 0.1 0.2 0.3\n");
    folder.write("a.obj", "mtllib a.mtl\n" + kTriangle + "usemtl oak\no leg\nf 1/1 3/3 2/2\no lid\nf 2/2 3/3 1/1\n");
    const Scene whole = open(folder / "a.json");
    EXPECT_THAT(said, Not(HasSubstr("warning")));
    expect_same_scene(whole, open(folder / "elsewhere/b.json"));
}

TEST_F(SceneFile, AModelOrSkyThatHasGoneIsStillNamed) {
    const Scene model = painted_triangle();
    folder.write("work/sky.png", png({1, 2, 3}));
    const Scene scene = open(
        "a.json", R"({"version": 1, "objects": [{"model": "work/model/a.obj"}], "sky": {"file": "work/sky.png"}})");
    fs::rename(folder / "work", folder / "away");
    EXPECT_THAT(save_scene(scene, folder / "a.json").stored_files, testing::IsEmpty());
    expect_round_trip(model);  // No scene file had named it, so it is stored.
    fs::rename(folder / "away", folder / "work");
    expect_same_scene(scene, open(folder / "a.json"));
}

TEST_F(SceneFile, ErasingObjectsKeepsTheReferencesToModels) {
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no a\nf 1 2 3\no b\nf 2 3 1\no c\nf 3 1 2\n");
    Scene scene = open("a.json", R"({"version": 1, "objects": [{"shape": "box"}, {"model": "a.obj"},
        {"model": "a.obj", "parts": {"lid": {"visible": false}}}, {"model": "a.obj"}]})");
    for (const uint32_t index : {7, 7, 7, 0, 0, 1}) erase_object(scene, index);
    const SavedScene saved = save_scene(scene, folder / "a.json");
    EXPECT_THAT(saved.stored_files, testing::IsEmpty());
    EXPECT_THAT(saved.text, HasSubstr(R"("lid": {"visible": false})"));
    std::string shown;
    for (const Object& object : open(folder / "a.json").objects) shown += object.visible ? object.name : "-";
    EXPECT_EQ(shown, "-b-abc");
}

TEST_F(SceneFile, CommentsAndTheSchemaAreSaved) {
    const std::string text = expect_round_trip(open("a.json", R"(// The hall
        {"$schema": "../scene.schema.json", "version": 1,
         "lights": [{"type": "point", "name": "a // b"},
                    /* Measured */ {"type": "sun"}],
         "sky": {"type": "studio"} // For now
        })"));
    EXPECT_THAT(text, testing::StartsWith("// The hall\n{\n  \"$schema\": \"../scene.schema.json\""));
    EXPECT_THAT(text, HasSubstr("  // For now\n  \"sky\""));
    EXPECT_THAT(text, HasSubstr("  /* Measured */\n  \"lights\""));
    EXPECT_EQ(expect_round_trip(open(folder / "saved.glint.json")), text);
}

TEST_F(SceneFile, TheSchemaAndTheManualHaveEveryKey) {
    using namespace scene_file;
    const JsonValue schema = read_json(source_dir() / "docs/scene.schema.json");
    const std::string manual = read_file(source_dir() / "docs/scene-file.md");
    const auto expect_keys = [&](const char* definition, const Members& fields) {
        for (const auto& [key, value] : fields) {
            EXPECT_TRUE(schema.at("$defs").at(definition).at("properties").find(key)) << definition << " " << key;
            EXPECT_THAT(manual, HasSubstr("`" + key + "`"));
        }
    };
    expect_keys("texture", write_all_fields(Texture(), texture_fields));
    expect_keys("medium", write_all_fields(Medium(), medium_fields));
    expect_keys("material", write_all_fields(Material(), material_fields));
    expect_keys("part", write_all_fields(Object(), object_fields));
    expect_keys("light", write_all_fields(Light(), light_fields));
    expect_keys("sky", write_all_fields(Sky(), sky_fields));
    expect_keys("camera", write_all_fields(Camera(), camera_fields));
    expect_keys("settings", write_all_fields(RenderSettings(), settings_fields));
    for (const ParamInfo& info : param_table()) expect_keys("material", {{std::string(info.name), ""}});
}

}  // namespace
}  // namespace glint::test
