#include <gmock/gmock.h>

#include <map>

#include "base/error.h"
#include "compile/compiled_textures.h"
#include "path/staging.h"
#include "scene/metals.h"

namespace glint::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Edits : public testing::Test {
protected:
    void SetUp() override {
        Material painted;
        painted[Param::BaseColor].texture = add_texture(scene, {.bitmap = float_bitmap(1, {splat(0.5F)})});
        add(scene, cube(), painted);
        add(scene, square(), lamp(splat(1)), translation({0, 0, 3}));
        scene.sky.kind = SkyKind::Studio;
        changed_arrays();
    }

    std::vector<std::string> changed_arrays() {
        compiled.update(scene);
        std::vector<std::string> changed;
        compiled.view([&](const ArrayInfo& array) {
            const std::string name(array.name);
            if (std::exchange(versions[name], array.version) != array.version) changed.push_back(name);
            return array.data;
        });
        return changed;
    }

    Scene scene;
    CompiledScene compiled{{.movable_objects = true}};
    std::map<std::string, uint64_t> versions;
};

TEST_F(Edits, ACutOutDividesAPremultipliedColour) {
    Bitmap leaf{1, 1, 2, SampleType::F32, std::vector<uint8_t>(2 * sizeof(float))};
    leaf.store(0, Vec2{0.2F, 0.25F});
    leaf.premultiplied = true;
    scene.textures[0].bitmap = std::make_shared<Bitmap>(leaf);
    CompiledTextures textures;
    const auto grey = [&] {
        textures.update(scene);
        float value = 0;
        std::memcpy(&value, textures.texels().get().data(), sizeof value);
        return value;
    };
    EXPECT_EQ(grey(), 0.2F);
    scene.materials[0][Param::Opacity] = {splat(1), 0, Channel::Alpha};
    EXPECT_EQ(grey(), 0.8F);
}

TEST_F(Edits, TouchOnlyTheArraysThatTheyMust) {
    EXPECT_THAT(changed_arrays(), IsEmpty());
    scene.sky.strength = 2;
    scene.sky.rotation_degrees = 40;
    EXPECT_THAT(changed_arrays(), IsEmpty());
    scene.materials[0].set(Param::SpecularRoughness, 0.9F);
    EXPECT_THAT(changed_arrays(), ElementsAre("materials"));
    scene.materials[1].set(Param::EmissionLuminance, 2);
    EXPECT_THAT(changed_arrays(), UnorderedElementsAre("materials", "emitters", "light tree"));
    scene.objects[1].to_world = translation({1, 0, 3});
    EXPECT_THAT(changed_arrays(), Contains("light tree"));
}

TEST_F(Edits, AScenePaysOnlyForWhatItUses) {
    scene.materials[0].set(Param::SpecularWeight, 0);
    compiled.update(scene);
    EXPECT_EQ(compiled.host_view().features, 0U);
    EXPECT_EQ(compiled.host_view().shade_kinds, 1U << uint32_t(ShadeKind::Miss) | 1U << uint32_t(ShadeKind::Matte));
    scene.materials[0].set(Param::SpecularWeight, 1).set(Param::CoatWeight, 1).set(Param::ThinFilmWeight, 1);
    compiled.update(scene);
    EXPECT_EQ(compiled.host_view().materials[0].kind, ShadeKind::Layered);
    scene.materials[0].set(Param::SubsurfaceWeight, 1).set(Param::Opacity, 0.5F);
    compiled.update(scene);
    EXPECT_EQ(compiled.host_view().features, kSceneMedia | kSceneCutouts | kSceneMirrors);
}

TEST_F(Edits, ACycleOfMaterialsIsRefusedByName) {
    scene.materials[0].name = scene.materials[1].name = "loop";
    scene.materials[0].back = 1;
    scene.materials[1].back = 0;
    EXPECT_THAT([&] { compiled.update(scene); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("\"loop\"")));
}

TEST(Metals, GoldHasItsPublishedColour) {
    Material material;
    apply_metal(*find_metal("gold"), material);
    EXPECT_TRUE(close_to(material[Param::BaseColor].value, {0.97F, 0.80F, 0.33F}, 0.03F));
    EXPECT_EQ(material[Param::BaseMetalness].value.x, 1);
}

}  // namespace
}  // namespace glint::test
