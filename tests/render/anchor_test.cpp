// Scenes in a survey's coordinates, where floats are half a metre apart.
#include <fmt/format.h>

#include <numbers>

#include "base/files.h"
#include "edit/save_scene.h"
#include "gltf/gltf_file.h"
#include "render/rendering.h"
#include "resume/identity.h"

namespace glint::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Triangle = std::array<Vec3d, 3>;

constexpr Vec3d kSite{512345.678, 312.5, 5432109.876};
constexpr double kMillimetre = 1e-3;

/// A decimetre long, facing +Y.
Triangle triangle_at(const Vec3d& corner) { return {corner, corner + Vec3d{0, 0, 0.1}, corner + Vec3d{0.1, 0, 0}}; }

/// As GltfFile's, scaled by a tenth.
Triangle upright_at(const Vec3d& corner) { return {corner, corner + Vec3d{0.1, 0, 0}, corner + Vec3d{0, 0.1, 0}}; }

std::string text(const Vec3d& p, const char* between = ",") {
    return fmt::format("{:.6f}", fmt::join(std::array{p.x, p.y, p.z}, between));
}

std::string rows(const Triangle& corners, const std::string& start = "") {
    std::string lines;
    for (const Vec3d& corner : corners) lines += start + text(corner, " ") + "\n";
    return lines;
}

std::string obj(const Triangle& corners) { return "v 0 0 0\n" + rows(corners, "v ") + "f 2 3 4\n"; }

std::string ply_header(const std::string& format) {
    return "ply\nformat " + format +
           " 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
           "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
}

Vec3d turned_30_about_y(const Vec3d& p) {
    const double c = std::numbers::sqrt3 / 2;
    return {c * p.x + 0.5 * p.z, p.y, c * p.z - 0.5 * p.x};
}

Triangle mapped(Triangle corners, const std::function<Vec3d(const Vec3d&)>& map) {
    for (Vec3d& corner : corners) corner = map(corner);
    return corners;
}

void expect_at(const Scene& scene, Vec3 point, const Vec3d& expected) {
    const Vec3d found = scene.anchor + to_double(point);
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(found[axis], expected[axis], 0.02 * kMillimetre);
}

void expect_triangle(const Scene& scene, size_t index, const Triangle& expected) {
    const Object& object = scene.objects.at(index);
    const Mesh& mesh = *scene.meshes[object.mesh];
    const auto [a, b, c] = mesh.triangles.at(0);
    for (size_t i = 0; const uint32_t vertex : {a, b, c})
        expect_at(scene, object.to_world.point(mesh.positions[vertex]), expected.at(i++));
}

class Anchors : public testing::Test {
protected:
    Scene open(const std::string& name, const std::string& contents) {
        const Imported imported = import_with_messages(folder.write(name, contents));
        EXPECT_EQ(imported.messages, "");
        return imported.scene;
    }

    Scene open_scene_file(const std::string& members) { return open("a.json", R"({"version": 1, )" + members + "}"); }

    Scene saved(const Scene& scene) {
        save_scene(scene, folder / "saved.json");
        return import_with_messages(folder / "saved.json").scene;
    }

    /// A glowing triangle.
    fs::path write_glowing(const std::string& name, const Vec3d& corner) {
        folder.write("glow.mtl", "newmtl glow\nKd 0 0 0\nKe 1 1 1\n");
        return folder.write(name, "mtllib glow.mtl\nusemtl glow\n" + obj(triangle_at(corner)));
    }

    static std::string view_of(const Vec3d& corner) {
        const Vec3d target = corner + Vec3d{0.03, 0, 0.04};
        return fmt::format("--look-from={} --look-at={} ", text(target + Vec3d{0.02, 0.2, 0.11}), text(target));
    }

    TemporaryFolder folder;
};

TEST(ChooseAnchor, GivesNoneNearTheOrigin) {
    const auto anchor_of = [](Vec3 low, float size) {
        return choose_anchor(std::array{Bounds{low, low + splat(size)}});
    };
    EXPECT_EQ(choose_anchor({}), Vec3d{});
    EXPECT_EQ(anchor_of({5, 0, 0}, 0.003F), Vec3d{});
    EXPECT_EQ(anchor_of({9000, 0, 0}, 100), Vec3d{});
    EXPECT_EQ(anchor_of({1e6F, 0, 0}, 1e6F), Vec3d{});
    EXPECT_EQ(anchor_of({1e6F, -50, -50}, 100), (Vec3d{1000064, 0, 0}));
    EXPECT_NE(anchor_of({500, 0, 0}, 0.008F), Vec3d{});
}

TEST(ChooseAnchor, IgnoresASun) {
    const Bounds sun{{-7e8F, 1.5e11F, -7e8F}, {7e8F, 1.514e11F, 7e8F}};
    EXPECT_EQ(choose_anchor(std::array{sun, Bounds{splat(-1), splat(1)}}), Vec3d{});
    EXPECT_EQ(choose_anchor(std::array{sun, Bounds{{5e6F - 1, -1, -1}, {5e6F + 1, 1, 1}}}), (Vec3d{5e6, 0, 0}));
}

TEST_F(Anchors, ObjAndPlyKeepTheirShape) {
    const Triangle corners = triangle_at(kSite);
    expect_triangle(open("a.obj", obj(corners)), 0, corners);
    expect_triangle(open("a.ply", ply_header("ascii") + rows(corners) + "3 0 1 2\n"), 0, corners);
    const std::string bytes(reinterpret_cast<const char*>(corners.data()), sizeof corners);
    expect_triangle(open("b.ply", ply_header("binary_little_endian") + bytes + std::string("\3\0\1\2", 4)), 0, corners);
}

TEST_F(Anchors, GltfNodesAreMultipliedInDoubles) {
    const double half = std::numbers::pi / 12;
    GltfFile file;
    file.set("cameras", R"([{"type":"perspective","perspective":{"yfov":1,"znear":0.01}}])");
    file.set("nodes", fmt::format(R"([{{"rotation":[0,{},0,{}],"children":[1,2]}},
        {{"mesh":0,"matrix":[0.1,0,0,0, 0,0.1,0,0, 0,0,0.1,0, {},1]}}, {{"camera":0,"translation":[{}]}}])",
                                  std::sin(half), std::cos(half), text(kSite), text(kSite + Vec3d{0, 0, 0.3})));
    const Scene scene = file.load().scene;
    expect_triangle(scene, 0, mapped(upright_at(kSite), turned_30_about_y));
    expect_at(scene, scene.cameras.at(0).to_world.origin, turned_30_about_y(kSite + Vec3d{0, 0, 0.3}));

    file.set("nodes", fmt::format(R"([{{"translation":[-512000,0,-5432000],"children":[1]}},
        {{"translation":[-345,-312,-109],"children":[2]}}, {{"mesh":0,"translation":[{}],"scale":[0.1,0.1,0.1]}}])",
                                  text(kSite)));
    expect_triangle(file.load().scene, 0, upright_at({0.678, 0.5, 0.876}));
}

TEST_F(Anchors, AFarGltfStillMoves) {
    GltfFile file;
    const int times = file.add<float>("SCALAR", {0, 1}), steps = file.add<float>("VEC3", {0, 0, 0, 0.2F, 0, 0});
    file.set("nodes", fmt::format(R"([{{"translation":[{}],"children":[1]}}, {{"mesh":0,"scale":[0.1,0.1,0.1]}}])",
                                  text(kSite)));
    file.set("animations", fmt::format(R"([{{"samplers":[{{"input":{},"output":{}}}],
        "channels":[{{"sampler":0,"target":{{"node":1,"path":"translation"}}}}]}}])",
                                       times, steps));
    Scene scene = file.load().scene;
    scene.animation->pose(scene, 0.5F);
    expect_triangle(scene, 0, upright_at(kSite + Vec3d{0.1, 0, 0}));
}

TEST_F(Anchors, MitsubaPlacesEverythingInDoubles) {
    folder.write("far.obj", obj(triangle_at(kSite)));
    const Vec3d middle = turned_30_about_y(kSite);
    const auto beside = [&](double x) { return text(middle + Vec3d{x, 0, 0}); };
    const Scene scene = open("a.xml", fmt::format(R"(<scene version="3.0.0">
        <sensor type="perspective"><transform name="to_world">
            <lookat origin="{}" target="{}" up="0,1,0"/></transform></sensor>
        <emitter type="point"><point name="position" value="{}"/></emitter>
        <shape type="obj"><string name="filename" value="far.obj"/>
            <transform name="to_world"><rotate y="1" angle="30"/></transform></shape>
        <shape type="sphere"><point name="center" value="{}"/></shape>
        <shape type="shapegroup" id="g"><shape type="disk"/></shape>
        <shape type="instance"><ref id="g"/><transform name="to_world"><translate value="{}"/></transform></shape>
        </scene>)",
                                                  beside(0.001), beside(0), beside(0.2), beside(0.3), beside(0.4)));
    expect_triangle(scene, 0, mapped(triangle_at(kSite), turned_30_about_y));
    expect_at(scene, scene.cameras.at(0).to_world.origin, middle + Vec3d{0.001, 0, 0});
    EXPECT_THAT(scene.cameras[0].to_world.z, IsNear(1, 0, 0));
    expect_at(scene, scene.lights.at(0).position, middle + Vec3d{0.2, 0, 0});
    expect_at(scene, scene.objects.at(1).to_world.origin, middle + Vec3d{0.3, 0, 0});
    expect_at(scene, scene.objects.at(2).to_world.origin, middle + Vec3d{0.4, 0, 0});
}

TEST_F(Anchors, ASceneFileLinesUpModelsShapesLightsAndCameras) {
    const Vec3d next = kSite + Vec3d{7.77, 0, -3.21};
    const Triangle in_feet = mapped(triangle_at(next), [](const Vec3d& p) { return p * (1 / 0.3048); });
    folder.write("one.obj", obj(triangle_at(kSite)));
    folder.write("feet.obj", obj(in_feet));
    folder.write("home.obj", obj(triangle_at({})));
    const Scene scene = open_scene_file(fmt::format(R"("objects": [
        {{"model": "one.obj"}}, {{"model": "feet.obj", "scale": 0.3048}}, {{"model": "home.obj", "position": [{0}]}},
        {{"shape": "box", "position": [{0}], "look_at": [{1}]}}],
        "lights": [{{"type": "spot", "position": [{0}], "look_at": [{1}]}},
                   {{"type": "sphere", "radius": 7e8, "position": [0, 1.5e11, 0]}}],
        "cameras": [{{"position": [{0}], "look_at": [{1}]}}])",
                                                    text(next), text(next + Vec3d{0.03, 0, 0.04})));
    for (const Scene& each : {scene, saved(scene)}) {
        expect_triangle(each, 0, triangle_at(kSite));
        expect_triangle(each, 1, triangle_at(next));
        expect_triangle(each, 2, triangle_at(next));
        for (const Vec3 point :
             {each.objects[3].to_world.origin, each.lights[0].position, each.cameras[0].to_world.origin})
            expect_at(each, point, next);
        for (const Vec3 ahead : {each.objects[3].to_world.z, each.lights[0].direction, -each.cameras[0].to_world.z})
            EXPECT_THAT(ahead, IsNear(0.6, 0, 0.8));
    }
    EXPECT_THAT(read_file(folder / "saved.json"), HasSubstr(R"("position": [)" + text(next) + "]"))
        << "as it was typed";
}

TEST_F(Anchors, AFarModelCanBeBroughtHome) {
    folder.write("a.obj", obj(triangle_at(kSite)));
    const Scene scene =
        open_scene_file(fmt::format(R"("objects": [{{"model": "a.obj", "position": [{}]}}])", text(-kSite)));
    EXPECT_EQ(scene.anchor, Vec3d{});
    for (const Scene& each : {scene, saved(scene)}) expect_triangle(each, 0, triangle_at({}));
}

TEST_F(Anchors, APartsTransformAppliesToTheFilesCoordinates) {
    folder.write("a.obj", obj(triangle_at(kSite)));
    for (const std::string change :
         {R"("rotate": [0, 30, 0])",
          R"("to_world": [[0.8660254037844386, 0, 0.5, 0], [0, 1, 0, 0], [-0.5, 0, 0.8660254037844386, 0]])"}) {
        const Scene scene = open_scene_file(fmt::format(
            R"("objects": [{{"model": "a.obj", "rotate": [0, 30, 0], "parts": {{"a": {{"visible": true}}}}}},
                           {{"model": "a.obj", "parts": {{"a": {{{}}}}}}}])",
            change));
        for (const size_t i : {0, 1}) expect_triangle(scene, i, mapped(triangle_at(kSite), turned_30_about_y));
    }
}

TEST_F(Anchors, EditsAreSaved) {
    Scene scene = open("a.obj", obj(triangle_at(kSite)));
    EXPECT_EQ(saved(scene).anchor, scene.anchor);
    EXPECT_EQ(saved(scene).objects, scene.objects);

    scene.objects[0].to_world = translation({0.01F, 0, 0}) * rotation({0, 1, 0}, radians(30));
    scene.objects.push_back(scene.objects[0]);
    const Triangle expected = mapped(triangle_at(kSite), [&](const Vec3d& p) {
        return scene.anchor + Vec3d{0.01, 0, 0} + turned_30_about_y(p - scene.anchor);
    });
    for (const size_t i : {0, 1}) expect_triangle(saved(scene), i, expected);

    Mesh changed = *scene.meshes[0];
    changed.triangles.push_back(changed.triangles[0]);
    scene.objects[0] = {.mesh = add_mesh(scene, changed)};
    expect_triangle(saved(scene), 0, triangle_at(kSite));
}

TEST_F(Anchors, ThePictureIsThatAtTheOriginAndPositionsAreTheUsers) {
    const Image near = render(write_glowing("near.obj", {}), view_of({}) + "--aov=position,object-id").image;
    const Image far = render(write_glowing("far.obj", kSite), view_of(kSite) + "--aov=position").image;
    EXPECT_THAT(channel(far, "R"), testing::Pointwise(testing::FloatNear(0.01F), channel(near, "R")));
    const std::vector<float>& ids = channel(near, "object_id");
    ASSERT_GT(std::ranges::count(ids, 1), 10);
    for (size_t i = 0; i < ids.size(); ++i) {
        EXPECT_EQ(channel(far, "position.Y")[i], ids[i] == 1 ? 312.5F : 0);
        EXPECT_NEAR(channel(far, "position.Z")[i], ids[i] == 1 ? kSite.z : 0, 0.35);
    }
}

TEST_F(Anchors, ACheckpointTellsCamerasAMillimetreApart) {
    const auto identity = [&, file = write_glowing("a.obj", kSite)](const Vec3d& corner) {
        const RenderOptions options = options_of(view_of(corner));
        Diagnostics diagnostics;
        const Scene scene = load_scene(file, options, diagnostics);
        return render_identity(scene, frame_for(scene, options), options);
    };
    EXPECT_EQ(identity_differences(identity(kSite), identity(kSite + Vec3d{0, 0, kMillimetre})), "camera");
}

}  // namespace
}  // namespace glint::test
