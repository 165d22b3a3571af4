#include <set>

#include "support/files.h"
#include "support/importing.h"
#include "viewer/model/input_help.h"

namespace glint::viewer {
namespace {

TEST(MaterialLibrary, EachEntryStandsAloneAndNeedsNoUvs) {
    const auto [scene, messages] =
        test::import_with_messages(test::source_dir() / "assets/library/materials.glint.json");
    EXPECT_EQ(messages, "");
    EXPECT_EQ(scene.files.size(), 1);
    ASSERT_GE(scene.materials.size(), 30);
    EXPECT_EQ(scene.materials.front().name, "Brass");
    for (const Texture& texture : scene.textures) EXPECT_EQ(texture.kind, TextureKind::Noise);
    for (uint32_t i = 0; i < scene.materials.size(); ++i) {
        const Material& material = scene.materials[i];
        EXPECT_TRUE(material.model == MaterialModel::Layered && material.back == kNone) << material.name;
        EXPECT_EQ(scene.objects.at(i).material, i) << material.name << " has no swatch";
    }
}

TEST(InputHelp, EachInputHasASentenceOfItsOwn) {
    std::set<std::string_view> seen;
    for (const ParamInfo& info : param_table()) {
        const std::string_view help = input_help(info.param);
        EXPECT_TRUE(help.ends_with('.') && help.find(". ") == std::string_view::npos) << info.name;
        EXPECT_TRUE(seen.insert(help).second) << info.name;
    }
}

}  // namespace
}  // namespace glint::viewer
