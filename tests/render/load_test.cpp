// Cameras, skies and sequences.
#include <random>

#include "base/files.h"
#include "rendering.h"
#include "staging/framing.h"
#include "task/sequence.h"

namespace glint::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kTetrahedron =
    "o tetra\nv 0 0 0\nv 4 0 0\nv 2 3 1\nv 2 0 2\nv 99 99 99\nf 1 3 2\nf 1 4 3\nf 2 3 4\nf 1 2 4\n";

std::filesystem::path slide() { return source_dir() / "tests/render/data/slide.gltf"; }

Scene load(const std::filesystem::path& file, const std::string& line = "") {
    Diagnostics diagnostics;
    return load_scene(file, options_of(line), diagnostics);
}

const Camera& camera_of(const Scene& scene) { return scene.cameras.at(scene.active_camera); }

/// Where the points land, with the image from -1 to 1; z is their distance in front.
Bounds on_screen(const Camera& camera, const RenderSettings& settings, const std::vector<Vec3>& points) {
    const CameraData data = frame_params(camera, settings).camera;
    Bounds screen;
    for (const Vec3& point : points) {
        const Vec3 p = inverse(data.to_world).point(point);
        const float scale = data.projection == Projection::Perspective ? -p.z : 1;
        screen.add(Vec3{p.x / scale / data.half_extent.x, p.y / scale / data.half_extent.y, -p.z});
    }
    return screen;
}

Bounds on_screen(const Scene& scene) { return on_screen(camera_of(scene), scene.settings, outline_points(scene)); }

std::vector<Shot> shots(const std::filesystem::path& file, const std::filesystem::path& output,
                        const std::string& line) {
    Diagnostics diagnostics;
    ImportCache cache;
    const Sequence sequence({file, {output}, options_of("--size=24x16 --spp=4 --device=cpu " + line)}, diagnostics,
                            cache);
    std::vector<Shot> all(sequence.size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = sequence.shot(i);
    return all;
}

TEST(Framing, AnyCloudIsCentredAndFillsOneSide) {
    std::mt19937 random(1);
    const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    for (int trial = 0; trial < 200; ++trial) {
        const float scale = std::pow(10.0F, between(-4, 5));
        const Vec3 extent = Vec3{between(0.2F, 1), between(0.2F, 1), between(0.2F, 1)} * scale;
        std::vector<Vec3> points(20);
        for (Vec3& p : points) p = Vec3{between(9, 11), between(-1, 1), between(-1, 1)} * extent;
        const RenderSettings settings{.width = uint32_t(between(100, 2000)), .height = uint32_t(between(100, 2000))};
        Camera camera = three_quarter_camera();
        if (trial % 4 == 0) camera.projection = Projection::Orthographic;
        const Bounds seen =
            on_screen(fit_camera(camera, points, float(settings.width) / float(settings.height)), settings, points);
        SCOPED_TRACE(trial);
        EXPECT_NEAR(max(seen.high.x, seen.high.y), 0.9, 0.01);
        EXPECT_NEAR(seen.center().x, 0, 0.01);
        EXPECT_NEAR(seen.center().y, 0, 0.01);
        EXPECT_GT(seen.low.z, 0);
    }
}

TEST(Framing, TheViewIsFromAboveTheFrontRight) {
    const Vec3 back = three_quarter_camera().to_world.z;
    EXPECT_GT(min_component(back), 0.3);
    EXPECT_GT(three_quarter_camera({0, 0, 1}).to_world.y.z, 0.9);
    const std::vector<Vec3> one_point{{1, 2, 3}};
    EXPECT_TRUE(is_finite(fit_camera(three_quarter_camera(), one_point, 1).to_world));
}

TEST(Load, ABareModelGetsACameraAndALightWithNotes) {
    const TemporaryFolder folder;
    Diagnostics said;
    const Scene scene = load_scene(folder.write("bare.obj", kTetrahedron), options_of("--strict"), said);
    EXPECT_EQ(scene.sky.kind, SkyKind::Studio);
    EXPECT_NEAR(on_screen(scene).high.y, 0.9, 0.01) << "the unused vertex must not count";
    EXPECT_GE(said.entries().size(), 2);
    EXPECT_FALSE(said.has_warnings());
    EXPECT_EQ(load(folder / "bare.obj", "--sky=none").sky.kind, SkyKind::None);
}

TEST(Load, OptionsReplaceTheSky) {
    const Sky sky = load(cornell_box(), "--env-color=1,2,3 --env-strength=2").sky;
    EXPECT_EQ(sky, (Sky{.kind = SkyKind::Color, .color = {1, 2, 3}, .strength = 2}));
    EXPECT_THAT(refusal([] { load(cornell_box(), "--env=absent.hdr"); }), HasSubstr("absent.hdr"));
}

TEST(Load, OptionsPickAndOverrideACamera) {
    EXPECT_EQ(camera_of(load(slide(), "--camera=far")).to_world.origin.z, 8);
    EXPECT_EQ(load(slide(), "--camera=1").cameras.size(), 2);
    const Camera wide = camera_of(load(slide(), "--camera=far --fov=80 --aperture=0.1 --look-at=0,0,3"));
    EXPECT_EQ(wide.to_world.origin.z, 8);
    EXPECT_EQ(wide.fov_degrees, 80);
    EXPECT_EQ(wide.focus_distance, 5);
    EXPECT_NEAR(on_screen(load(slide(), "--orthographic=0")).high.y, 0.9, 0.01);
    EXPECT_THAT(refusal([] { load(slide(), "--camera=2"); }), AllOf(HasSubstr("--camera"), HasSubstr("1 'far'")));
}

TEST(Load, StrictRefusesAWarning) {
    const TemporaryFolder folder;
    const auto file = folder.write("model.obj", std::string("mtllib lost.mtl\nusemtl paint\n") + kTetrahedron);
    EXPECT_NO_THROW(load(file));
    EXPECT_THAT(refusal([&] { load(file, "--strict"); }), AllOf(HasSubstr("model.obj"), HasSubstr("lost.mtl")));
}

TEST(Load, TheCacheSharesMeshesUntilAFileChanges) {
    const TemporaryFolder folder;
    const auto file = folder.write("model.obj", kTetrahedron);
    ImportCache cache;
    Diagnostics said;
    const Scene first = cache.scene(file, {}, said);
    EXPECT_EQ(cache.scene(file, {}, said).meshes, first.meshes);
    folder.write("model.obj", std::string(kTetrahedron) + "f 1 2 5\n");
    EXPECT_EQ(triangle_count(cache.scene(file, {}, said)), 5);
}

TEST(Load, TheCacheNoticesALostTextureComingBack) {
    const TemporaryFolder folder;
    folder.write("model.mtl", "newmtl paint\nmap_Kd wood.pgm\n");
    const auto file = folder.write("model.obj", std::string("mtllib model.mtl\nusemtl paint\n") + kTetrahedron);
    ImportCache cache;
    Diagnostics said;
    const Scene first = cache.scene(file, {}, said);
    EXPECT_EQ(cache.scene(file, {}, said).meshes, first.meshes);
    EXPECT_EQ(first.lost_files.size(), 1);
    folder.write("textures/wood.pgm", "P5 1 1 255 a");
    EXPECT_EQ(cache.scene(file, {}, said).lost_files.size(), 0);
}

TEST(Sequence, OutputsAreNumbered) {
    const TemporaryFolder folder;
    const auto names = [&](const char* pattern, const char* line) {
        std::vector<std::string> all;
        for (const Shot& shot : shots(slide(), folder / pattern, line)) all.push_back(shot.outputs[0].path.filename());
        return all;
    };
    EXPECT_THAT(names("a#.png", ""), ElementsAre("a#.png"));
    EXPECT_THAT(names("a.png", "--frame-range=3-7x4"), ElementsAre("a.0003.png", "a.0007.png"));
    EXPECT_THAT(names("a-##.png", "--frame-range=all --fps=2"), ElementsAre("a-00.png", "a-01.png", "a-02.png"));
    EXPECT_THAT(names("a{#}1.png", "--turntable=1"), ElementsAre("a#1.0000.png"));
    EXPECT_THAT(names("#.png", "--turntable=2"), ElementsAre("0.png", "1.png"));
    EXPECT_THAT(names("a.png", "--all-cameras"), ElementsAre("a.0000.png", "a.0001.png"));
    EXPECT_THAT(names("{camera}.png", "--all-cameras"), ElementsAre("near_by.png", "far.png"));
    EXPECT_THAT(names("a.png", "--all-cameras --frame-range=5"), ElementsAre("a.near_by.0005.png", "a.far.0005.png"));
    const std::string checkpoint = "--turntable=2 --checkpoint=" + (folder / "state").string();
    EXPECT_EQ(shots(slide(), folder / "a.png", checkpoint)[1].options.checkpoint, folder / "state.0001");
}

TEST(Sequence, AFrameIsTheSceneAtItsTime) {
    const TemporaryFolder folder;
    Renderer renderer(open_cpu_device());
    const std::vector<Shot> frames = shots(slide(), folder / "a.exr", "--frame-range=all --fps=2 --aov=object-id");
    std::vector<std::vector<float>> seen;
    for (const Shot& shot : frames) {
        EXPECT_EQ(shot.scene.meshes, frames[0].scene.meshes);
        seen.push_back(channel(renderer.render(shot.scene, shot.options).image, "object_id"));
    }
    EXPECT_NE(seen[0], seen[1]);
    EXPECT_EQ(seen[1], channel(render(slide(), "--animation-time=0.5 --aov=object-id").image, "object_id"));
}

TEST(Sequence, ATurntableKeepsTheModelInViewAndTheSkyStill) {
    const TemporaryFolder folder;
    const std::vector<Shot> steps = shots(folder.write("bare.obj", kTetrahedron), folder / "a.png", "--turntable=12");
    float widest = 0;
    for (const Shot& shot : steps) {
        const Bounds seen = on_screen(shot.scene);
        widest = max(widest, max(max(seen.high.x, seen.high.y), -min(seen.low.x, seen.low.y)));
        const Vec3 back = shot.scene.sky.orientation.transposed_vector(camera_of(shot.scene).to_world.z);
        EXPECT_LT(length(back - camera_of(steps[0].scene).to_world.z), 1e-5);
    }
    EXPECT_NEAR(widest, 0.88, 0.04);
    EXPECT_NEAR(camera_of(steps[6].scene).to_world.z.x, -camera_of(steps[0].scene).to_world.z.x, 1e-5);
}

TEST(Sequence, WhatWillFailIsRefusedBeforeRendering) {
    const TemporaryFolder folder;
    const auto message = [&](const char* output, const std::string& line) {
        return refusal([&] { shots(cornell_box(), folder / output, line); });
    };
    create_directory(folder / "a.0002.png");
    write_image(folder / "sky.exr", render_cornell("").image);
    EXPECT_THAT(message("a.png", "--turntable=4"), HasSubstr("a.0002.png"));
    EXPECT_THAT(message("a.tiff", ""), HasSubstr("a.tiff"));
    EXPECT_THAT(message("a.png", "--stats=" + (folder / "absent/s.json").string()), HasSubstr("s.json"));
    EXPECT_THAT(message("a.png", "--checkpoint=" + (folder / "a.png").string()), HasSubstr("another purpose"));
    EXPECT_THAT(message("sky.exr", "--env=" + (folder / "sky.exr").string()), HasSubstr("another purpose"));
    EXPECT_THAT(message("a.png", "--crop=20,0,5,5"), HasSubstr("outside"));
    EXPECT_THAT(message("a.png", "--frame-range=all"), HasSubstr("no animation"));
    EXPECT_THAT(message("a.png", "--shadow-catcher=flor"), HasSubstr("'floor'"));
}

}  // namespace
}  // namespace glint::test
