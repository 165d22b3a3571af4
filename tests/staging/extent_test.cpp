#include "scene/extent.h"

#include <random>

#include "models.h"

namespace glint::test {
namespace {

TEST(TightBounds, OfTurnedShapes) {
    const Bounds ball =
        tight_bounds(described(R"("objects": [{"shape": "sphere", "radius": 2, "rotate": [45, 0, 35]}])"));
    EXPECT_LT(length(ball.high - splat(2)) + length(ball.low + splat(2)), 1e-5);
    const Bounds disk =
        tight_bounds(described(R"("objects": [{"shape": "disk", "facing": [0, 3, 4], "position": [5, 0, 0]}])"));
    EXPECT_LT(length(disk.high - Vec3{6, 0.8F, 0.6F}) + length(disk.low - Vec3{4, -0.8F, -0.6F}), 1e-5);
    EXPECT_TRUE(tight_bounds(described(R"("objects": [{"shape": "box", "visible": false}])")).empty());
}

TEST(TightBounds, EqualThoseOfEveryVertexOfEveryInstance) {
    std::mt19937 random(1);
    const auto any = [&] {
        std::normal_distribution<float> normal;
        return Vec3{normal(random), normal(random), normal(random)};
    };
    for (const int instances : {1, 7, 600}) {
        Scene scene;
        Mesh mesh;
        for (uint32_t i = 0; i < 3000; ++i) mesh.positions.push_back(normalize(any()));
        for (uint32_t i = 0; i < 3000; i += 3) mesh.triangles.push_back({i, i + 1, i + 2});
        Bounds expected;
        for (int i = 0; i < instances; ++i) {
            const Affine m = translation(any() * 0.01F) * rotation(any(), any().x) * scaling({1, -1.1F, 0.9F});
            scene.objects.push_back({.mesh = 0, .to_world = m});
            for (const Vec3& point : mesh.positions) expected.add(m.point(point));
        }
        mesh.positions.push_back(splat(99));
        add_mesh(scene, mesh);
        const Bounds found = tight_bounds(scene);
        EXPECT_LT(length(found.low - expected.low) + length(found.high - expected.high), 1e-5) << instances;
    }
}

}  // namespace
}  // namespace glint::test
