// Faces that are stored twice, wound both ways.
#include <fmt/core.h>

#include "import/importing.h"

namespace glint::test {
namespace {

using testing::IsEmpty;

/// A pentagon in a tilted plane, and a point off it.
const std::string kCorners = "v -2 -2 -0.75\nv 2 -2 0.25\nv 2 2 0.75\nv 0 3 0.375\nv -2 2 -0.25\nv -2 2 1\n";

class DoubledFaces : public Importing {
protected:
    Scene model(const std::string& faces, const std::string& blue = "") {
        folder.write("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n" + blue);
        return open("a.obj", "mtllib a.mtl\n" + kCorners + faces);
    }

    /// Along Z, every face must be the nearest to whoever sees its front.
    static void expect_fronts_outside(const Scene& scene) {
        for (const Vec2 at : {Vec2{1, -1.1F}, {-1, 1.2F}, {-1.2F, -1}, {1.1F, 1}}) {
            std::map<bool, std::vector<float>> heights;
            for (const auto& mesh : scene.meshes) {
                for (const TriangleIndices& t : mesh->triangles) {
                    const Vec3 normal = area_vector(*mesh, t);
                    const auto inside = [&](uint32_t from, uint32_t to) {
                        const Vec3 start = mesh->positions[from];
                        return cross(mesh->positions[to] - start, Vec3{at.x, at.y, 0} - start).z * normal.z > 0;
                    };
                    if (!inside(t.a, t.b) || !inside(t.b, t.c) || !inside(t.c, t.a)) continue;
                    heights[normal.z > 0].push_back(dot(normal, mesh->positions[t.a] - Vec3{at.x, at.y, 0}) / normal.z);
                    if (!mesh->normals.empty()) {
                        EXPECT_GT(dot(mesh->normals[t.a], normalize(normal)), 0.9F);
                    }
                }
            }
            ASSERT_EQ(heights[true].size(), 1);
            ASSERT_EQ(heights[false].size(), 1);
            EXPECT_GT(heights[true][0] - heights[false][0], 5e-5F);
            EXPECT_LT(heights[true][0] - heights[false][0], 5e-4F);
        }
        EXPECT_TRUE(scene.mends.contains("doubled-faces"));
    }
};

TEST_F(DoubledFaces, EachSideLiesOutsideTheOther) {
    const std::pair<const char*, const char*> forms[]{
        {"f 1 2 3\nf 1 3 5", "f 3 2 1\nf 5 3 1"},
        {"f 1 2 3\nf 1 3 5", "f 5 3 2\nf 5 2 1"},
        {"f 1 2 3\nf 1 3 4\nf 1 4 5", "f 5 4 3\nf 5 3 2\nf 5 2 1"},
        {"f 1 2 3 6", "f 6 3 2 1"},
        {"s 1\nf 1 2 3 5", "s 1\nf 5 3 2 1"},
        {"vn -2 -1 8\nf 1//1 2//1 3//1 5//1", "vn -2 -1 8\nf 5//1 3//1 2//1 1//1"},
        {"f 1 2 3 5", "v -2 2 -0.25\nv 2 2 0.75\nv 2 -2 0.25\nv -2 -2 -0.75\nf -4 -3 -2 -1"}};
    for (const auto& [front, back] : forms) {
        SCOPED_TRACE(back);
        expect_fronts_outside(model(fmt::format("usemtl red\n{}\nusemtl blue\n{}\n", front, back)));
        expect_fronts_outside(model(fmt::format("usemtl red\n{}\nusemtl blue\n{}\n", back, front)));
    }
}

TEST_F(DoubledFaces, OneMaterialIsPartedOnlyIfItShows) {
    const std::string faces = "vt 0 0\nvt 1 1\nusemtl blue\nf 1/1 2/1 3/1 5/1\nf 5/2 3/2 2/2 1/2\n";
    EXPECT_THAT(model(faces).mends, IsEmpty());
    folder.write("a.png", png({1}));
    for (const char* look : {"map_Kd a.png", "Ke 1", "d 0.5"}) expect_fronts_outside(model(faces, look));
    EXPECT_TRUE(model(faces, "d 0.5").materials[0].culls_back);
    EXPECT_FALSE(model(faces + "f 1/1 2/1 6/1\n", "d 0.5").materials[0].culls_back);
}

TEST_F(DoubledFaces, APlyFaceHasAColourOnEachSide) {
    expect_fronts_outside(
        open("a.ply",
             "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
             "property float z\nelement face 2\nproperty list uchar int vertex_indices\nproperty uchar red\n"
             "property uchar green\nproperty uchar blue\nend_header\n-2 -2 0\n2 -2 0\n2 2 0\n-2 2 0\n"
             "4 0 1 2 3 255 0 0\n4 3 2 1 0 0 0 255\n"));
}

TEST_F(DoubledFaces, GlassAndNeighboursWoundOtherwiseStay) {
    EXPECT_THAT(model("usemtl red\nf 1 2 3\nusemtl blue\nf 3 2 1\n", "illum 7").mends, IsEmpty());
    const std::string midpoints = "v 0 -2 -0.25\nv 2 0 0.5\nv 0 0 0\n";
    for (const char* faces :
         {"f 7 8 9\nusemtl blue\nf 9 7 1\nf 8 2 7\nf 3 8 9\n", "f 9 8 7\nusemtl blue\nf 1 7 9\nf 7 2 8\nf 9 8 3\n"})
        EXPECT_THAT(model(midpoints + "usemtl red\n" + faces).mends, IsEmpty());
}

}  // namespace
}  // namespace glint::test
