// Nodes, cameras, lights, animation and materials.
#include "device/cpu/cpu_device.h"
#include "gltf/gltf_file.h"
#include "render/renderer.h"
#include "staging/load.h"

namespace glint::test {
namespace {

using enum Param;
using testing::AllOf;
using testing::HasSubstr;

constexpr float kRootHalf = 0.70710678F;

TEST(GltfNodes, ComposeAndShareTheirMesh) {
    GltfFile file;
    file.add<float>("VEC3", {0, 0, 1, 0, 0, 2});
    file.set("nodes", R"([{"children":[1,2,3],"translation":[5,0,0],"rotation":[0,0,1,1],"scale":[-2,2,2]},
        {"mesh":0,"name":"plain","matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,0,1]},
        {"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}},
        {"mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}}, {"mesh":0,"name":"in no scene"}])");
    const Scene scene = file.load().scene;
    ASSERT_EQ(scene.objects.size(), 3U);
    EXPECT_EQ(scene.meshes.size(), 1U);
    EXPECT_EQ(scene.objects[0].name, "plain");
    EXPECT_THAT(scene.objects[0].to_world.point({1, 0, 0}), IsNear(3, -2, 0));
    EXPECT_FALSE(scene.objects[0].inside_out);
    EXPECT_THAT(scene.objects[2].to_world.origin, IsNear(5, 0, 4));
    EXPECT_EQ(scene.animation, nullptr);
}

TEST(GltfNodes, AFlattenedOneShowsAndACollapsedOneHides) {
    const Object flat = GltfFile().set("nodes", R"([{"mesh":0,"scale":[1,1,0]}])").load().scene.objects.at(0);
    EXPECT_TRUE(flat.visible && is_finite(inverse(flat.to_world)));
    EXPECT_FALSE(GltfFile().set("nodes", R"([{"mesh":0,"scale":[0,0,0]}])").load().scene.objects.at(0).visible);
}

TEST(GltfNodes, CarryCamerasAndLights) {
    GltfFile file;
    file.set("nodes", R"([{"camera":0,"children":[1],"translation":[1,2,3],"rotation":[-1,0,0,1],"scale":[3,3,3]},
        {"camera":1,"mesh":0,"extensions":{"KHR_lights_punctual":{"light":0}}}])");
    file.set("cameras", R"([{"type":"perspective","perspective":{"yfov":1.5707963,"znear":0.5,"aspectRatio":2}},
        {"type":"orthographic","name":"plan","orthographic":{"xmag":1,"ymag":4,"znear":0,"zfar":9}}])");
    file.set("extensions",
             R"({"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":7,"color":[1,0.5,0],"spot":{}}]}})");
    const Scene scene = file.load().scene;
    EXPECT_NEAR(scene.cameras.at(0).fov_degrees, 90, 1e-3);
    EXPECT_EQ(scene.cameras[0].far_clip, kInfinity);
    EXPECT_THAT(scene.cameras[0].to_world.point({0, 0, -1}), IsNear(1, 1, 3));
    EXPECT_EQ(scene.settings.width, 2 * scene.settings.height);
    EXPECT_EQ(scene.cameras.at(1).name, "plan");
    EXPECT_EQ(scene.cameras[1].orthographic_size, 8);
    const Light& light = scene.lights.at(0);
    EXPECT_THAT(light.direction, IsNear(0, -1, 0));
    EXPECT_THAT(light.color * light.intensity, IsNear(7, 3.5, 0));
    EXPECT_NEAR(light.outer_degrees, 45, 1e-3);
}

/// With keys at 1 and 3 seconds.
void animate(GltfFile& file, int node, std::string_view path, std::string_view interpolation, int values) {
    file.append("animations",
                fmt::format(R"({{"name":"{1}","channels":[{{"sampler":0,"target":{{"node":{0},"path":"{1}"}}}}],
        "samplers":[{{"input":{2},"output":{3},"interpolation":"{4}"}}]}})",
                            node, path, file.add<float>("SCALAR", {1, 3}), values, interpolation));
}

TEST(GltfAnimation, InterpolatesAsTheSpecificationSays) {
    GltfFile file;
    const int line = file.add<float>("VEC3", {2, 0, 0, 6, 0, 0});
    animate(file, 0, "translation", "LINEAR", line);
    animate(file, 0, "translation", "STEP", line);
    animate(file, 0, "translation", "CUBICSPLINE",
            file.add<float>("VEC3", {9, 9, 9, 2, 0, 0, 0, 1, 0, 0, 0, 1, 6, 0, 0, 9, 9, 9}));
    animate(file, 0, "rotation", "LINEAR", file.add<float>("VEC4", {0, 0, 0, 1, 0, 0, -kRootHalf, -kRootHalf}));
    const auto at = [&](const char* animation, std::optional<float> time) {
        return file.load({.time = time, .animation = animation}).scene.objects.at(0).to_world;
    };
    EXPECT_THAT(at("", std::nullopt).origin, IsNear(0, 0, 0));
    EXPECT_THAT(at("", 0).origin, IsNear(2, 0, 0));
    EXPECT_THAT(at("", 1.5F).origin, IsNear(3, 0, 0));
    EXPECT_THAT(at("", 9).origin, IsNear(6, 0, 0));
    EXPECT_THAT(at("1", 2.9F).origin, IsNear(2, 0, 0));
    EXPECT_THAT(at("2", 1.5F).origin, IsNear(2.625, 0.28125, -0.09375));
    EXPECT_THAT(at("rotation", 1.5F).x, IsNear(cosf(kPi / 8), sinf(kPi / 8), 0));
    EXPECT_THAT(file.error({.animation = "dance"}), AllOf(HasSubstr("dance"), HasSubstr("3 \"rotation\"")));
}

TEST(GltfAnimation, ThoseThatMoveDifferentThingsPlayTogether) {
    GltfFile file;
    file.set("nodes", R"([{"mesh":0},{"mesh":0}])").set("scenes", R"([{"nodes":[0,1]}])");
    const int near = file.add<float>("VEC3", {0, 0, 0, 2, 2, 2}), far = file.add<float>("VEC3", {0, 0, 0, 9, 9, 9});
    animate(file, 0, "translation", "LINEAR", near);
    animate(file, 0, "translation", "LINEAR", far);
    animate(file, 1, "translation", "LINEAR", far);
    animate(file, 1, "scale", "LINEAR", near);
    const Imported all = file.load({.time = 3});
    EXPECT_EQ(all.scene.objects.at(0).to_world, translation(splat(2)));
    EXPECT_EQ(all.scene.objects.at(1).to_world, translation(splat(9)) * scaling(splat(2)));
    EXPECT_THAT(all.messages, HasSubstr("3 of 4 animations"));
    EXPECT_TRUE(all.scene.mends.contains("all-animations"));
    EXPECT_EQ(file.load({.time = 3, .animation = "1"}).scene.objects.at(1).to_world, Affine{});
}

TEST(GltfAnimation, DoubledFacesStayApartWhenPosed) {
    GltfFile file;
    file.add<uint8_t>("SCALAR", {2, 1, 0});
    file.add<float>("VEC3", {0, 0, 4, 0, 0, 4, 0, 0, 4});
    file.set("meshes", R"([{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":3}],"material":0},
        {"attributes":{"POSITION":0},"targets":[{"POSITION":3}],"material":1,"indices":2}]}])");
    file.set("materials", "[{},{}]");
    animate(file, 0, "weights", "LINEAR", file.add<float>("SCALAR", {0, 1}));
    Imported model = file.load();
    const auto height = [&](size_t side) { return model.mesh(side).positions[model.mesh(side).triangles[0].a].z; };
    EXPECT_GT(height(0), height(1));
    model.scene.animation->pose(model.scene, 3);
    EXPECT_NEAR(height(0), 4, 1e-4);
    EXPECT_GT(height(0), height(1));
}

TEST(GltfAnimation, RefusesKeysThatDoNotFit) {
    GltfFile file;
    animate(file, 0, "scale", "LINEAR", 0);
    EXPECT_THAT(file.error(), HasSubstr("has 3 values for 2 times"));
}

TEST(GltfAnimation, PosingReplacesOnlyWhatMoves) {
    GltfFile file;
    file.add<float>("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0});
    file.set("meshes",
             R"([{"weights":[0.25],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":2}]}]}])");
    file.set("nodes", R"([{"mesh":0,"children":[1]},{"mesh":0}])");
    animate(file, 0, "weights", "LINEAR", file.add<uint8_t>("SCALAR", {0, 255}, R"("normalized":true)"));
    Imported model = file.load();
    EXPECT_THAT(model.mesh().positions[0], IsNear(0, 0, 1));
    const Mesh* still = &model.mesh(1);
    model.scene.objects[1].to_world = translation({7, 0, 0});
    EXPECT_EQ(model.scene.animation->duration_seconds(), 3);
    model.scene.animation->pose(model.scene, 2.5F);
    EXPECT_THAT(model.mesh().positions[0], IsNear(0, 0, 3));
    EXPECT_EQ(&model.mesh(1), still);
    EXPECT_THAT(model.scene.objects[1].to_world.origin, IsNear(7, 0, 0));
}

TEST(GltfSkin, JointsPlaceTheMeshWhereverItsNodeIs) {
    GltfFile file;
    file.add<uint8_t>("VEC4", {0, 9, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0});
    file.add<float>("VEC4", {1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0});
    file.add<float>("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1});
    file.add<float>(
        "MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -0.5F, 0, 1});
    file.primitive("", R"("POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3,"NORMAL":4)");
    file.set("nodes", R"([{"mesh":0,"skin":0,"translation":[50,0,0]},{"children":[2]},{"translation":[0,0.5,0]}])");
    file.set("skins", R"([{"joints":[1,2],"inverseBindMatrices":5}])");
    animate(file, 2, "rotation", "LINEAR", file.add<float>("VEC4", {0, 0, 0, 1, kRootHalf, 0, 0, kRootHalf}));
    Imported model = file.load();
    EXPECT_THAT(model.mesh().positions[2], IsNear(0, 1, 0));
    model.scene.animation->pose(model.scene, 3);
    EXPECT_EQ(model.scene.objects[0].to_world, Affine{});
    EXPECT_THAT(model.mesh().positions[1], IsNear(1, 0.25, -0.25));
    EXPECT_THAT(model.mesh().positions[2], IsNear(0, 0.5, 0.5));
    EXPECT_THAT(model.mesh().normals[2], IsNear(0, -1, 0));
    EXPECT_THAT(file.set("skins", R"([{"joints":[1]}])").error(), HasSubstr("uses joint 1, but skin 0 has 1"));
}

/// Texture 0 is a one-pixel image, texture 1 the same through EXT_texture_webp, and texture 2's file is missing.
Imported with_material(const std::string& members) {
    GltfFile file;
    file.folder.write("dot.ppm", "P6 1 1 255\nabc");
    file.set("images", R"([{"uri":"dot.ppm"},{"uri":"gone.png"}])");
    file.set("samplers", R"([{"magFilter":9728,"wrapS":33071,"wrapT":33648}])");
    file.set("textures",
             R"([{"source":0,"sampler":0},{"source":1,"extensions":{"EXT_texture_webp":{"source":0}}},{"source":1}])");
    file.primitive(R"("material":0)", R"("POSITION":0,"TEXCOORD_0":1,"TEXCOORD_3":1)");
    return file.set("materials", "[{" + members + "}]").load();
}

Material with_extensions(const std::string& extensions) {
    return with_material(R"("extensions":{)" + extensions + "}").material();
}

TEST(GltfMaterial, MapsTheCoreAndItsTextures) {
    const Imported model = with_material(R"("alphaMode":"MASK","normalTexture":{"index":1,"scale":0.5},
        "pbrMetallicRoughness":{"baseColorFactor":[1,0.5,0.25,0.75],"metallicRoughnessTexture":{"index":1},
            "baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
                {"texCoord":3,"offset":[1,2],"rotation":1.5707963,"scale":[3,4]}}}})");
    const Material& material = model.material();
    EXPECT_EQ(material[BaseColor], (Input{{1, 0.5F, 0.25F}, 0}));
    EXPECT_EQ(material[Opacity], (Input{splat(0.75F), 0, Channel::Alpha}));
    EXPECT_EQ(material.alpha_cutoff, 0.5F);
    EXPECT_EQ(material[BaseMetalness], (Input{splat(1), 1, Channel::Blue}));
    EXPECT_EQ(material[SpecularRoughness], (Input{splat(1), 1, Channel::Green}));
    EXPECT_EQ(material[Normal], (Input{splat(0.5F), 1}));
    const Texture& color = model.scene.textures.at(0);
    EXPECT_TRUE(color.srgb && color.nearest && color.wrap_u == Wrap::Clamp && color.wrap_v == Wrap::Mirror);
    EXPECT_NEAR(color.transform.point({1, 1}).x, 5, 1e-4);
    EXPECT_NEAR(color.transform.point({1, 1}).y, -1, 1e-4);
    EXPECT_EQ(model.mesh().uvs[color.uv_set].size(), 3U);
    EXPECT_FALSE(model.scene.textures.at(1).srgb);
    EXPECT_EQ(model.scene.textures[1].bitmap, color.bitmap);
    EXPECT_EQ(model.mesh().tangents.at(0), (Vec4{1, 0, 0, 1}));
    EXPECT_EQ(model.messages, "");
}

TEST(GltfMaterial, SurvivesAMissingTextureAndReportsWhatItChanges) {
    const Imported model = with_material(R"("normalTexture":{"index":2},"emissiveTexture":{"index":0},
        "emissiveFactor":[1,1,1],"pbrMetallicRoughness":{"metallicFactor":3,"baseColorTexture":{"index":2}})");
    EXPECT_THAT(model.messages, AllOf(HasSubstr("gone.png"), HasSubstr("base_metalness")));
    EXPECT_EQ(model.material()[BaseColor], (Input{splat(1)}));
    EXPECT_FALSE(model.material()[Normal].textured());
    EXPECT_NE(model.scene.textures.at(model.material()[EmissionColor].texture).bitmap, nullptr);
}

TEST(GltfMaterial, ALostMapDoesNotSpreadItsEffectEverywhere) {
    const Imported model = with_material(R"("emissiveTexture":{"index":2},"emissiveFactor":[1,1,1],
        "pbrMetallicRoughness":{"metallicRoughnessTexture":{"index":2}},
        "extensions":{"KHR_materials_transmission":{"transmissionFactor":1,"transmissionTexture":{"index":2}}})");
    EXPECT_FALSE(model.material().emits());
    EXPECT_EQ(model.material()[BaseMetalness], Input{});
    EXPECT_EQ(model.material()[TransmissionWeight], Input{});
    EXPECT_TRUE(model.scene.mends.contains("lost-maps"));
    const Material glossy =
        with_extensions(R"("KHR_materials_pbrSpecularGlossiness":{"specularGlossinessTexture":{"index":2}})");
    EXPECT_EQ(glossy[SpecularColor], Input{splat(1)});
    EXPECT_EQ(glossy[SpecularRoughness], Input{splat(0.5F)});
}

TEST(GltfMaterial, MapsTransmission) {
    const std::string clear =
        R"("KHR_materials_transmission":{"transmissionFactor":1},"KHR_materials_ior":{"ior":1.3})";
    EXPECT_TRUE(with_extensions(clear).thin_walled);
    const Material solid = with_extensions(clear + R"(,"KHR_materials_dispersion":{"dispersion":2},
        "KHR_materials_volume":{"thicknessFactor":1,"attenuationDistance":0.5,"attenuationColor":[1,0.5,0.25]})");
    EXPECT_FALSE(solid.thin_walled);
    EXPECT_THAT(exp(solid.interior->absorption * -0.5F), IsNear(1, 0.5, 0.25));
    EXPECT_EQ(solid[SpecularIor].value.x, 1.3F);
    EXPECT_EQ(solid[DispersionAbbeNumber].value.x / solid[DispersionScale].value.x, 10);
    const Material leaf = with_extensions(R"("KHR_materials_diffuse_transmission":{"diffuseTransmissionFactor":0.25})");
    EXPECT_TRUE(leaf.thin_walled && leaf[SubsurfaceScatterAnisotropy].value.x == 1);
    EXPECT_EQ(leaf[SubsurfaceWeight].value.x, 0.25F);
}

TEST(GltfMaterial, MapsTheLayers) {
    const Material material = with_extensions(R"(
        "KHR_materials_clearcoat":{"clearcoatFactor":0.5,"clearcoatNormalTexture":{"index":0,"scale":2}},
        "KHR_materials_sheen":{"sheenColorFactor":[0,0.5,0],"sheenRoughnessFactor":0.25},
        "KHR_materials_specular":{"specularFactor":0.5,"specularTexture":{"index":0},"specularColorFactor":[2,1,1]},
        "KHR_materials_anisotropy":{"anisotropyStrength":0.5,"anisotropyRotation":1.5707963,"anisotropyTexture":{"index":0}},
        "KHR_materials_iridescence":{"iridescenceFactor":1,"iridescenceThicknessTexture":{"index":0}})");
    EXPECT_EQ(material[CoatWeight].value.x, 0.5F);
    EXPECT_EQ(material[CoatNormal].value.x, 2);
    EXPECT_THAT(material[FuzzColor].value * material[FuzzWeight].value, IsNear(0, 0.5, 0));
    EXPECT_EQ(material[SpecularWeight].channel, Channel::Alpha);
    EXPECT_THAT(material[SpecularColor].value, IsNear(2, 1, 1));
    EXPECT_NEAR(material[SpecularRotation].value.x, 90, 1e-3);
    EXPECT_TRUE(material[Tangent].textured() && material[SpecularAnisotropy].channel == Channel::Blue);
    EXPECT_FLOAT_EQ(material[ThinFilmThickness].offset, 0.1F);
    EXPECT_FLOAT_EQ(material[ThinFilmThickness].value.x, 0.3F);
}

TEST(GltfMaterial, MapsOtherWorkflows) {
    EXPECT_TRUE(with_extensions(R"("KHR_materials_unlit":{})").unlit);
    const Material glossy = with_extensions(R"("KHR_materials_pbrSpecularGlossiness":
        {"specularFactor":[0.04,0.08,1],"glossinessFactor":0.75,"specularGlossinessTexture":{"index":0}})");
    EXPECT_EQ(glossy[BaseMetalness].value.x, 0);
    EXPECT_THAT(glossy[SpecularColor].value, IsNear(1, 2, 25));
    EXPECT_EQ(glossy[SpecularRoughness], (Input{splat(-0.75F), 0, Channel::Alpha, 1}));
    const Imported lamp = with_material(
        R"("emissiveFactor":[1,0,0],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":5000000000}})");
    EXPECT_EQ(lamp.material()[EmissionLuminance].value.x, 5e9F);
    EXPECT_FALSE(lamp.material().emits_on_back);
    EXPECT_THROW(with_extensions(R"("KHR_materials_ior":{"ior":[1]})"), InputError);
}

TEST(GltfMaterial, TheCameraLooksThroughASingleSidedBack) {
    const auto seen_from_behind = [](std::string_view double_sided) {
        GltfFile file;
        file.append("materials",
                    fmt::format(R"({{"doubleSided":{},"pbrMetallicRoughness":{{"baseColorFactor":[0,0,0,1]}}}})",
                                double_sided));
        file.append("materials", R"({"doubleSided":true,"emissiveFactor":[1,0,0]})");
        file.set("meshes", R"([{"primitives":[{"attributes":{"POSITION":0},"material":0}]},
                               {"primitives":[{"attributes":{"POSITION":0},"material":1}]}])");
        file.set("nodes", R"([{"mesh":0,"children":[1]},{"mesh":1,"translation":[0,0,1]}])");
        const RenderOptions options{.size = {{1, 1}},
                                    .spp = 1,
                                    .max_bounces = 0,
                                    .look_from = {{0.2F, 0.2F, -1}},
                                    .look_at = {{0.2F, 0.2F, 0}},
                                    .fov = 1};
        Diagnostics diagnostics;
        return ColorView(
            Renderer(open_cpu_device()).render(load_scene(file.write(), options, diagnostics), options).image)[0];
    };
    EXPECT_THAT(seen_from_behind("false"), IsNear(1, 0, 0));
    EXPECT_THAT(seen_from_behind("true"), IsNear(0, 0, 0));
}

TEST(GltfMaterial, VariantsAreChosenByNameOrIndex) {
    GltfFile file;
    file.set("materials", R"([{"name":"plain"},{"name":"red"}])");
    file.set("extensions", R"({"KHR_materials_variants":{"variants":[{"name":"day"},{"name":"night"}]}})");
    file.primitive(
        R"("material":0,"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}})");
    EXPECT_EQ(file.load().material().name, "plain");
    EXPECT_EQ(file.load({.variant = "0"}).material().name, "plain");
    EXPECT_EQ(file.load({.variant = "night"}).material().name, "red");
    EXPECT_THAT(file.error({.variant = "dusk"}), HasSubstr("\"day\", 1 \"night\""));
}

}  // namespace
}  // namespace glint::test
