// Renders each file of scenes/ and compares it with Mitsuba's image. `scripts/compare-mitsuba --references` remakes
// those.
#include <gtest/gtest.h>

#include "compare/words.h"
#include "device/cpu/cpu_device.h"
#include "render/renderer.h"
#include "staging/load.h"
#include "support/files.h"

namespace glint::test {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kSamples = 512;

fs::path folder() { return source_dir() / "tests/mitsuba"; }

std::vector<std::string> scene_names() {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder() / "scenes")) {
        if (entry.path().extension() == ".xml") names.push_back(entry.path().stem().string());
    }
    std::ranges::sort(names);
    return names;
}

/// The relative difference that is let pass beyond noise. docs/mitsuba.md gives the causes of the larger ones.
double tolerance_of(const std::string& name) {
    if (name == "normalmap" || name == "principled") return 0.03;
    return 0.002;
}

Comparison compare_with_mitsuba(const std::string& name, const std::function<void(Scene&)>& edit = {}) {
    const RenderOptions options{.spp = kSamples, .aovs = {Aov::Variance}};
    Diagnostics diagnostics;
    Scene scene = load_scene(folder() / "scenes" / (name + ".xml"), options, diagnostics);
    if (edit) edit(scene);
    const Image image = Renderer(open_cpu_device({})).render(scene, options).image;
    const NoiseSettings noise{.false_alarm_rate = 1e-4, .tolerance = tolerance_of(name)};
    return compare(read_image(folder() / "references" / (name + ".exr")), image, {noise});
}

class MitsubaReference : public testing::TestWithParam<std::string> {};

TEST_P(MitsubaReference, Agrees) {
    const Comparison comparison = compare_with_mitsuba(GetParam());
    EXPECT_EQ(comparison.method, Method::Noise);
    EXPECT_FALSE(comparison.differ) << testing::PrintToString(details(comparison));
}

INSTANTIATE_TEST_SUITE_P(Scenes, MitsubaReference, testing::ValuesIn(scene_names()), [](const auto& test) {
    std::string name = test.param;
    std::ranges::replace_if(name, [](char c) { return c == '-' || c == '.'; }, '_');
    return name;
});

TEST(MitsubaReferences, TellANormalMapFromItsMirrorImage) {
    const auto flip_green = [](Scene& scene) {
        for (auto& shared : scene.meshes) {
            Mesh mesh = *shared;
            for (Vec4& tangent : mesh.tangents) tangent.w = -tangent.w;
            shared = std::make_shared<const Mesh>(mesh);
        }
    };
    EXPECT_TRUE(compare_with_mitsuba("normalmap", flip_green).differ);
}

TEST(MitsubaReferences, TellOneMicrofacetDistributionFromAnother) {
    const auto use_ggx = [](Scene& scene) {
        for (Material& material : scene.materials) material.microfacets = Microfacets::Ggx;
    };
    EXPECT_TRUE(compare_with_mitsuba("roughconductor", use_ggx).differ);
}

}  // namespace
}  // namespace glint::test
