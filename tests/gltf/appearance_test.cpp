// What glTF's materials look like head-on, against the formulas of the specification and its extensions.
#include "gltf/gltf_file.h"
#include "path/staging.h"

namespace glint::test {
namespace {

using testing::HasSubstr;

Imported triangle_of(const std::string& material) {
    GltfFile file;
    return file.primitive(R"("material":0)").set("materials", "[{" + material + "}]").load();
}

std::string dielectric(float base, float roughness, const std::string& extensions) {
    return fmt::format(R"("pbrMetallicRoughness":{{"baseColorFactor":[{0},{0},{0},1],"metallicFactor":0,
        "roughnessFactor":{1}}},"extensions":{{{2}}})",
                       base, roughness, extensions);
}

float seen(const Scene& scene) {
    Camera camera = front_view();
    camera.to_world.origin = {0.2F, 0.2F, 1};
    return render(scene, camera, 2, 4096).mean().y;
}

float albedo(const std::string& material) {
    Scene scene = triangle_of(material).scene;
    scene.sky.kind = SkyKind::Color;
    return seen(scene);
}

TEST(GltfAppearance, AThinWallTransmitsAsRoughlyAsItReflects) {
    Scene scene = triangle_of(dielectric(1, 0.3F, R"("KHR_materials_transmission":{"transmissionFactor":1})")).scene;
    scene.lights = {{.kind = LightKind::Sun, .direction = {0, 0, 1}}};
    const float ggx_peak = 1 / (4 * kPi * sqr(sqr(0.3F)));
    EXPECT_NEAR(seen(scene) / ggx_peak, 0.96, 0.05);
}

TEST(GltfAppearance, ARoughWhiteSpecularColourLosesNothing) {
    EXPECT_NEAR(albedo(R"("extensions":{"KHR_materials_pbrSpecularGlossiness":
        {"diffuseFactor":[0,0,0,1],"specularFactor":[1,1,1],"glossinessFactor":0}})"),
                1, 0.02);
}

TEST(GltfAppearance, AnIndexOfZeroIsAMirror) {
    EXPECT_NEAR(albedo(dielectric(0, 0, R"("KHR_materials_ior":{"ior":0})")), 1, 0.005);
}

TEST(GltfAppearance, TheClearcoatLiesOverSheenAndEmission) {
    const std::string coat = R"("KHR_materials_clearcoat":{"clearcoatFactor":1},
        "KHR_materials_specular":{"specularFactor":0})";
    const std::string sheen = R"(,"KHR_materials_sheen":{"sheenColorFactor":[1,0,0],"sheenRoughnessFactor":1})";
    EXPECT_NEAR(albedo(dielectric(0, 1, coat + sheen)), 0.04, 0.001);
    EXPECT_NEAR(seen(triangle_of(dielectric(0, 1, coat) + R"(,"emissiveFactor":[1,1,1])").scene), 0.96, 0.001);
}

TEST(GltfAppearance, ACutoffOfZeroCutsNothing) {
    EXPECT_EQ(albedo(R"("alphaMode":"MASK","alphaCutoff":0,"pbrMetallicRoughness":{"baseColorFactor":[0,0,0,0]},
        "extensions":{"KHR_materials_unlit":{}})"),
              0);
}

TEST(GltfAppearance, EachSideOfADoubledFaceShowsItsOwnMaterial) {
    for (const bool turned : {false, true}) {
        GltfFile file;
        file.add<uint8_t>("SCALAR", {2, 1, 0});
        const std::string matte = R"("KHR_materials_specular":{"specularFactor":0})";
        file.set("materials", fmt::format("[{{{}}},{{{}}}]", dielectric(0.2F, 1, matte), dielectric(0.7F, 1, matte)));
        file.set("meshes", R"([{"primitives":[{"attributes":{"POSITION":0},"material":1,"indices":2},
            {"attributes":{"POSITION":0},"material":0}]}])");
        if (turned) file.set("nodes", R"([{"mesh":0,"rotation":[0.7071068,0.7071068,0,0]}])");
        Scene scene = file.load().scene;
        scene.sky.kind = SkyKind::Color;
        EXPECT_NEAR(seen(scene), turned ? 0.7 : 0.2, 0.005);
    }
}

TEST(GltfAppearance, FactorsOutOfRangeAreReported) {
    EXPECT_THAT(triangle_of(dielectric(1, 2, "")).messages, HasSubstr("specular_roughness"));
    EXPECT_THAT(triangle_of(dielectric(1, 1, R"("KHR_materials_ior":{"ior":0.5})")).messages, HasSubstr("below 1"));
}

}  // namespace
}  // namespace glint::test
