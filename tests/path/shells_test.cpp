// Single-sided surfaces that face inwards: outlines and rooms.
#include "path/staging.h"

namespace glint::test {
namespace {

constexpr Vec3 kAlbedo{0.8F, 0.5F, 0.2F};

Material single_sided(Material material) {
    material.culls_back = true;
    return material;
}

const Material kPaint = single_sided(matte(kAlbedo)), kInk = single_sided(matte({}));

Mesh inverted(Mesh mesh) {
    for (TriangleIndices& triangle : mesh.triangles) std::swap(triangle.b, triangle.c);
    return mesh;
}

/// The faces are -Z, +Z, -Y, +Y, -X and +X.
Mesh without_face(Mesh box, ptrdiff_t face) {
    box.triangles.erase(box.triangles.begin() + 2 * face, box.triangles.begin() + 2 * face + 2);
    return box;
}

void append(Mesh& mesh, const Mesh& part, const Affine& to_world) {
    const auto first = uint32_t(mesh.positions.size());
    for (const Vec3 position : part.positions) mesh.positions.push_back(to_world.point(position));
    for (const auto [a, b, c] : part.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
}

void add_walls(Scene& scene, const Material& material, float half_side) {
    for (const Vec3 side :
         {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}})
        add(scene, square(), material, scaling(splat(half_side)) * look_at(-side, side * -2));
}

Scene under_sky() { return {.sky = {.kind = SkyKind::Color}}; }

Camera narrow_view(Vec3 from, Vec3 target) { return {.to_world = look_at(from, target), .fov_degrees = 0.1F}; }

class Shells : public testing::TestWithParam<Accelerator> {
protected:
    static Vec3 seen(const Scene& scene, const Camera& camera) {
        return render(scene, camera, 2, 512, GetParam()).mean();
    }
    /// Down -Z, from outside.
    static Vec3 seen_at(const Scene& scene, float x) { return seen(scene, narrow_view({x, 0.1F, 20}, {x, 0.1F, 0})); }
};

TEST_P(Shells, AnOutlineShowsAndLetsLightInWhetherClosedOrNot) {
    for (const Mesh& outline : {cube(), without_face(cube(), 2)}) {
        Scene scene = under_sky();
        add(scene, cube(), kPaint);
        add(scene, inverted(outline), kInk, scaling(splat(1.2F)));
        EXPECT_TRUE(close_to(seen_at(scene, 0), kAlbedo, 0.02F));
        EXPECT_EQ(seen_at(scene, 1.1F), splat(0));
        EXPECT_TRUE(close_to(seen(scene, front_view()), kAlbedo, 0.02F));
    }
}

TEST_P(Shells, AnOutlineOfLooseFacetsLetsLightIn) {
    Mesh facets;
    for (const Vec3 side :
         {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}})
        append(facets, square(), look_at(side * 1.05F, side * 2));
    Scene scene = under_sky();
    add(scene, cube(), kPaint);
    add(scene, facets, kInk);
    EXPECT_TRUE(close_to(seen_at(scene, 0), kAlbedo, 0.02F));
}

TEST_P(Shells, BodiesShadeEachOtherAsIfTheirOutlinesWereNotThere) {
    Mesh bodies;
    const Affine parts[] = {{}, placed({1.2F, 0, 1.5F}, {0.5F, 2, 1})};
    for (const Affine& part : parts) append(bodies, cube(), part);
    Mesh outlined = bodies;
    for (const Affine& part : parts) append(outlined, inverted(cube()), part * scaling(splat(1.1F)));
    Scene bare = under_sky(), scene = under_sky();
    add(bare, bodies, kPaint, scaling({1, -1, 1}));
    add(scene, outlined, kPaint, scaling({1, -1, 1}));
    EXPECT_LT(seen_at(bare, 0.4F).z, 0.8F * kAlbedo.z);
    EXPECT_TRUE(close_to(seen_at(scene, 0.4F), seen_at(bare, 0.4F), 0.03F));
}

TEST_P(Shells, CastNoShadowButASingleSidedSheetDoes) {
    Scene scene{.lights = {{.kind = LightKind::Sun, .direction = {-1, 0, -1}, .intensity = kPi * sqrtf(2)}}};
    add(scene, square(), kPaint);
    add(scene, Shape::Sphere, kInk, translation({4, 0, 4})).inside_out = true;
    EXPECT_TRUE(close_to(seen_at(scene, 0), kAlbedo, 1e-3F));
    for (const Mesh& sheet : {square(), inverted(square())}) {
        Scene shaded = scene;
        add(shaded, sheet, kInk, translation({2, 0, 2}));
        EXPECT_EQ(seen_at(shaded, 0), splat(0));
    }
}

TEST_P(Shells, ARoomIsLitFromOutsideAndDarkFromInside) {
    Scene whole = under_sky(), of_walls = under_sky();
    add(whole, inverted(cube()), kPaint, scaling(splat(3)));
    add_walls(of_walls, kPaint, 3);
    for (Scene scene : {whole, of_walls}) {
        EXPECT_TRUE(close_to(seen_at(scene, 0), kAlbedo, 0.02F));
        add(scene, cube(), kPaint);
        add(scene, inverted(cube()), kInk, scaling(splat(1.2F)));
        EXPECT_EQ(seen(scene, narrow_view({0, 0, 2}, {0, 0, 0})), splat(0));
    }
}

TEST_P(Shells, OneDeviceFollowsACameraInAndOut) {
    Scene scene = under_sky();
    add(scene, inverted(cube()), kPaint);
    CompiledScene compiled;
    compiled.update(scene);
    const std::unique_ptr<Device> device = open_cpu_device({.threads = 1, .accelerator = GetParam()});
    device->upload(compiled);
    for (const float z : {5.0F, 0.0F, 5.0F}) {
        device->begin_frame(frame_params(narrow_view({0, 0, z}, {0, 0, -1}), {.width = 1, .height = 1}));
        device->render({.samples = {0, 64}});
        EXPECT_EQ(device->read_film()[0] > 0, z > 0);
    }
}

TEST_P(Shells, WhatIsSeenThroughItsOpeningKeepsItsWalls) {
    const auto box = [](const Material& material, bool lining) {
        Scene scene = under_sky();
        add(scene, inverted(without_face(cube(), 1)), material);
        if (lining) add(scene, without_face(cube(), 1), material, placed({0, 0, -0.1F}, splat(1.1F)));
        return scene;
    };
    EXPECT_TRUE(close_to(seen_at(box(kPaint, false), 0), seen_at(box(matte(kAlbedo), false), 0), 1e-4F));
    const Camera oblique = narrow_view({10, 0, 5}, {-1, 0, 0.5F});
    EXPECT_TRUE(close_to(seen(box(kPaint, true), oblique), seen(box(matte(kAlbedo), true), oblique), 1e-4F));
}

TEST_P(Shells, AMirrorShowsAnOutlineUnlessItIsInside) {
    Material mirror = Material().set(Param::BaseColor, 1).set(Param::BaseMetalness, 1).set(Param::SpecularRoughness, 0);
    Scene scene = under_sky();
    add(scene, cube(), mirror);
    add(scene, inverted(cube()), kInk, scaling(splat(1.2F)));
    EXPECT_TRUE(close_to(seen_at(scene, 0), splat(1), 0.01F));
    add(scene, inverted(cube()), kInk, translation({0, 0, 30}));
    EXPECT_EQ(seen_at(scene, 0), splat(0));
}

TEST_P(Shells, OneThatGlowsGivesAllItsLight) {
    Scene scene;
    add(scene, cube(), kPaint);
    add(scene, inverted(cube()), single_sided(lamp(splat(1))), scaling(splat(2)));
    EXPECT_TRUE(close_to(seen_at(scene, 0), kAlbedo, 0.04F));
}

INSTANTIATE_TEST_SUITE_P(Tracers, Shells, testing::Values(Accelerator::Glint, Accelerator::Embree));

TEST(CompiledShells, SolidsSheetsAndDoubledFacesAreNone) {
    Scene scene;
    add(scene, cube(), kPaint);
    add(scene, square(), kPaint, translation({5, 0, 0}));
    Mesh doubled = without_face(cube(), 0);
    append(doubled, inverted(doubled), {});
    add(scene, doubled, kPaint, translation({10, 0, 0}));
    add(scene, inverted(cube()), matte(kAlbedo));
    CompiledScene compiled;
    compiled.update(scene);
    EXPECT_TRUE(compiled.shells().empty());
    scene.objects[0].inside_out = true;
    compiled.update(scene);
    EXPECT_EQ(compiled.shells().size(), 1U);
    EXPECT_EQ(compiled.host_view().features, kSceneCulling);
}

}  // namespace
}  // namespace glint::test
