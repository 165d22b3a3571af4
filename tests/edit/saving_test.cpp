#include "edit/editing.h"
#include "import/material_needs.h"

namespace glint::test {
namespace {

using enum Param;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

using SavedFile = SceneFile;

TEST_F(SavedFile, SavingRecordsOnlyTheEditsAndSurvivesAMove) {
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

TEST_F(SavedFile, SavingAgainChangesNothing) {
    const std::string text = expect_round_trip(version_1());
    EXPECT_EQ(expect_round_trip(open(folder / "saved.glint.json")), text);
}

TEST_F(SavedFile, RemovedAndReorderedObjectsAreSaved) {
    Scene scene = version_1();
    std::swap(scene.objects[0], scene.objects[6]);
    expect_round_trip(scene);
    scene.objects.erase(scene.objects.begin() + 2);
    expect_round_trip(scene);
}

TEST_F(SavedFile, AFileThatWasPlacedCanBeSavedOver) {
    expect_round_trip(version_1(), "inner.json");
    expect_round_trip(open("outer.json", R"({"version": 1, "objects": [{"model": "inner.json"}]})"), "inner.json");
}

TEST_F(SavedFile, ASceneMadeInMemoryIsSavedWhole) {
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

TEST_F(SavedFile, ShiftSkyScalesAndAutomaticExposureAreReadAndSaved) {
    const Scene scene = open("a.json", R"({"version": 1, "settings": {"exposure": "auto"},
        "sky": {"type": "daylight", "sun_scale": 0, "sky_scale": 3},
        "cameras": [{"look_at": [0, 0, -1], "shift": [0.25, -0.5]}]})");
    EXPECT_TRUE(scene.settings.auto_exposure);
    EXPECT_EQ(std::pair(scene.sky.sun_scale, scene.sky.sky_scale), std::pair(0.0F, 3.0F));
    EXPECT_EQ(scene.cameras.at(0).shift, (Vec2{0.25F, -0.5F}));
    EXPECT_THAT(expect_round_trip(scene), HasSubstr(R"("exposure": "auto")"));
}

TEST_F(SavedFile, ALostTextureIsSavedAndShowsOnceItIsBack) {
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

TEST_F(SavedFile, EditsAndCopiesOfAModelsMaterialRegainItsLostTexture) {
    folder.write("model.json", R"({"version": 1, "materials": {"paint": {"base_color": "paint.png"}},
        "objects": [{"shape": "box", "material": "paint"}]})");
    Scene scene = open("a.json", R"({"version": 1, "objects": [{"model": "model.json"}, {"shape": "box"},
        {"model": "model.json", "materials": {"paint": {"base_color": 0.8}}}]})");
    scene = edited(scene, [](SceneDraft& draft) {
        assign_material(draft, {2}, MaterialEditor(draft).copy(draft.scene().objects[0].material));
    });
    scene.materials[scene.objects[0].material].set(BaseColor, 0.25F);
    save_scene(scene, folder / "a.json");
    save_scene(open(folder / "a.json"), folder / "a.json");

    folder.write("paint.png", png({1, 2, 3}));
    scene = open(folder / "a.json");
    const auto color = [&](size_t object) { return scene.materials[scene.objects[object].material][BaseColor]; };
    EXPECT_EQ(std::pair(color(0).textured(), color(0).value.x), std::pair(true, 0.25F));
    EXPECT_EQ(std::pair(color(1).textured(), color(1).value.x), std::pair(true, 1.0F));
    EXPECT_EQ(color(2), Input{splat(0.8F)}) << "the file had taken its texture off";
}

TEST_F(SavedFile, ModelsThatLackFilesOfOneNameEachRegainTheirs) {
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

TEST_F(SavedFile, ChangesToWhatAModelLacksAreSaved) {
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

TEST_F(SavedFile, AModelOrSkyThatHasGoneIsStillNamed) {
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

TEST_F(SavedFile, ErasingObjectsKeepsTheReferencesToModels) {
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no a\nf 1 2 3\no b\nf 2 3 1\no c\nf 3 1 2\n");
    Scene scene = open("a.json", R"({"version": 1, "objects": [{"shape": "box"}, {"model": "a.obj"},
        {"model": "a.obj", "parts": {"lid": {"visible": false}}}, {"model": "a.obj"}]})");
    for (const NodeId id : {NodeId{4}, {1}, {2, 1}, {2, 3}})
        scene = edited(scene, [&](SceneDraft& draft) { remove_nodes(draft, {&id, 1}); });
    const SavedScene saved = save_scene(scene, folder / "a.json");
    EXPECT_THAT(saved.stored_files, testing::IsEmpty());
    EXPECT_THAT(saved.text, HasSubstr(R"("lid": {"visible": false})"));
    std::string shown;
    for (const Object& object : open(folder / "a.json").objects) shown += object.visible ? object.name : "-";
    EXPECT_EQ(shown, "babc");
}

TEST_F(SavedFile, WhatWasNotEditedIsSavedAsItWasTyped) {
    const std::string text = R"(// The hall
{"$schema": "../scene.schema.json", "version": 2,
 "materials": {"gold": {"metal": "gold"}, "dull": {"like": "gold", /* worn */ "specular_roughness": 0.50}},
 "objects": [{"shape": "box", "material": "dull", "rotate": [0,370,0]}],
 "lights": [{"type": "disk", "name": "a // b", "temperature": 3.2e3},
            /* Measured */ {"type": "sun"}],
 "sky": {"type": "studio"} // For now
})";
    Scene scene = open("a.json", text);
    EXPECT_EQ(expect_round_trip(scene), text);
    scene.materials[1].set(SpecularRoughness, 0.75F);
    EXPECT_EQ(expect_round_trip(scene), std::string(text).replace(text.find("0.50"), 4, "0.75"));
}

TEST_F(SavedFile, AFileWhoseCommentWouldBeLostIsKept) {
    const std::string text = R"({"version": 1, "objects": [{"shape": "box"}, // A gift
        {"shape": "sphere"}]})";
    const auto without = [&](NodeId id) {
        return edited(open("a.json", text), [&](SceneDraft& draft) { remove_nodes(draft, {&id, 1}); });
    };
    EXPECT_EQ(save_scene(without({2}), folder / "a.json").kept_original, "");
    EXPECT_THAT(read_file(folder / "a.json"), HasSubstr("// A gift"));
    EXPECT_EQ(read_file(save_scene(without({1}), folder / "a.json").kept_original), text);
}

TEST_F(SavedFile, EditsFindTheirPartsInAModelThatWasExportedAgain) {
    folder.write("a.mtl", "newmtl spoon\nnewmtl lid\nnewmtl pot\nnewmtl tray\n");
    const std::string corners = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
    const auto part = [](const std::string& name) { return "o " + name + "\nusemtl " + name + "\nf 1 2 3\n"; };
    Scene scene =
        edited(settle(open("a.obj", corners + part("lid") + part("pot") + part("tray"))), [](SceneDraft& draft) {
            remove_nodes(draft, std::array{NodeId{1, 1}});
            move_nodes(draft, std::array{NodeId{1, 2}}, {.origin = {0, 5, 0}});
        });
    scene.materials[scene.objects[1].material].set(CoatWeight, 1);
    save_scene(scene, folder / "a.json");

    folder.write("a.obj", corners + part("tray") + part("spoon") + part("pot") + part("lid"));
    scene = open(folder / "a.json");
    ASSERT_EQ(scene.objects.size(), 3);
    for (const Object& object : scene.objects) {
        EXPECT_EQ(object.to_world.origin.y, object.name == "pot" ? 5 : 0);
        EXPECT_EQ(scene.materials[object.material][CoatWeight].value.x, object.name == "tray" ? 1 : 0);
    }
}

TEST_F(SavedFile, TheCommandLinesVariantAndTimeAreSaved) {
    const Scene scene = open(folder.write("a.gltf", kLampshade), {.time = 1.0F, .variant = "night"});
    EXPECT_THAT(expect_round_trip(scene), HasSubstr(R"("variant": "night")"));
}

}  // namespace
}  // namespace glint::test
