#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <map>

#include "compile/bvh/compiled_bvh.h"
#include "compile/bvh/oriented_tree.h"
#include "geometry/tracing.h"

namespace glint {
namespace {

using namespace shapes;

uint32_t depth_of(const WideNode* nodes, uint32_t index = 0) {
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < count_set_bits(nodes[index].contents >> kChildShift); ++i) {
        deepest = max(deepest, depth_of(nodes, nodes[index].first_child + i));
    }
    return deepest + 1;
}

/// The BVH's arrays by name.
std::map<std::string_view, ArrayInfo> arrays_of(const auto& compiled) {
    std::map<std::string_view, ArrayInfo> arrays;
    compiled.view([&](const ArrayInfo& array) {
        if (array.category == MemoryCategory::Bvh) arrays[array.name] = array;
        return array.data;
    });
    return arrays;
}

std::string bytes_of(const CompiledScene& compiled) {
    std::string bytes;
    for (const auto& [name, array] : arrays_of(compiled))
        bytes.append(static_cast<const char*>(array.data), array.bytes);
    return bytes;
}

TEST(Bvh, IsTheSameWhateverTheThreads) {
    Random random(1);
    Scene scene = scene_of(soup(80000, 0.02F, random));
    scene.objects.push_back({.mesh = add_mesh(scene, cylinder(10000)), .to_world = translation({4, 0, 0}) * tilt()});
    const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 5);
    const auto build = [&](int threads) {
        return tbb::task_arena(threads).execute([&] { return bytes_of(Traced(scene).compiled); });
    };
    EXPECT_TRUE(build(1) == build(5));
}

TEST(Bvh, SplitsLongTrianglesWithinItsBudget) {
    Random random(2);
    const Traced traced(scene_of(soup(20000, 0.02F, random)));
    EXPECT_GT(traced.view.bvh.triangles.size, 21000U);
    EXPECT_LT(bytes_of(traced.compiled).size(), 20000U * 80);
}

TEST(Bvh, ARayVisitsFewNodesAndTriangles) {
    const Traced traced(scene_of(ball(128, 0.05F)));
    BvhTracer<> tracer{traced.view};
    for (const Ray& ray : random_rays(2000, 3)) tracer.closest(ray);
    EXPECT_LT(tracer.cost.nodes, 2000U * 12);
    EXPECT_LT(tracer.cost.triangles, 2000U * 6);
}

TraversalCost mean_cost(const Traced& traced) {
    constexpr uint32_t kRays = 1000;
    BvhTracer<> tracer{traced.view};
    for (const Ray& ray : random_rays(kRays, 3)) tracer.closest(ray);
    return {tracer.cost.nodes / kRays, tracer.cost.triangles / kRays};
}

/// With aligned boxes alone, a ray would test thousands of triangles.
TEST(Bvh, ARayVisitsFewSliversAtAnyTilt) {
    Random random(7);
    const Mesh cone = turned({{0, -1}, {1, -1}, {0, 1}}, 20000);
    const Mesh pipe = turned({{0.4F, -1}, {0.5F, -1}, {0.5F, 1}, {0.4F, 1}, {0.4F, -1}}, 5000);
    for (Mesh mesh : {cylinder(10000), cylinder(10000, 0.05F), cone, pipe}) {
        for (const Affine& to_world : {Affine{}, rotation({0, 0, 1}, 0.02F), tilt(), random.transform(0, 1)}) {
            const Traced traced(scene_of(mesh, to_world));
            EXPECT_LT(mean_cost(traced).nodes, 24U);
            EXPECT_LT(mean_cost(traced).triangles, 12U);
            EXPECT_LT(bytes_of(traced.compiled).size(), mesh.triangles.size() * 70);
            std::ranges::shuffle(mesh.triangles, std::mt19937(random.bits()));
        }
    }
}

TEST(Bvh, ACylinderOf400000SliversCostsNoMoreVisitsThanABall) {
    const TraversalCost cost = mean_cost(Traced(scene_of(cylinder(100'000), tilt())));
    EXPECT_LT(cost.nodes, 12U);
    EXPECT_LT(cost.triangles, 6U);
}

TEST(Bvh, FindsSliversInInstancesAndAmongOtherTriangles) {
    Scene scene = workshop(4000);
    scene.objects.push_back({.mesh = add_mesh(scene, ball(150)), .to_world = scaling(splat(4))});
    for (const bool movable : {false, true}) {
        const TraversalCost cost = mean_cost(Traced(scene, movable));
        EXPECT_LT(cost.nodes, 40U);
        EXPECT_LT(cost.triangles, 16U);
    }
}

TEST(Bvh, CutsAFewLongTrianglesThatHaveNothingInCommon) {
    Random random(8);
    EXPECT_LT(mean_cost(Traced(scene_of(soup(40000, 0.02F, random)))).triangles, 50U);
}

TEST(Bvh, StaysShallowOverSliversThatDoNotDivideEvenly) {
    Mesh mesh;
    // NOLINTNEXTLINE(bugprone-float-loop-counter): only the range matters, not the count.
    for (float gap = 1e-6F; gap < 1e12F; gap *= 1.3F) {
        for (int copy = 0; copy < 30; ++copy) add_triangle(mesh, splat(0), splat(gap), {gap, gap, 1.001F * gap});
    }
    const bvh::TriangleSource source({{&mesh, {}, kNone}});
    std::vector<bvh::Reference> references(source.size());
    source.fill(references.data());
    for (const uint32_t levels : {bvh::least_oriented_levels(source.size()), 6U}) {
        const bvh::WideTree tree = bvh::build_oriented_tree(references, source, levels);
        EXPECT_LE(depth_of(tree.nodes.data()), levels);
        EXPECT_EQ(tree.items.size(), source.size());
    }
}

TEST(Bvh, StaysShallowOverTrianglesOfEverySize) {
    Mesh mesh;
    // NOLINTNEXTLINE(bugprone-float-loop-counter): only the range matters, not the count.
    for (float size = 1e-17F; size < 1e17F; size *= 1.02F) add_triangle(mesh, {size, 0, 0}, {0, size, 0}, {0, 0, size});
    const Traced traced(scene_of(mesh));
    EXPECT_LE(depth_of(traced.view.bvh.nodes.data), kMaxTreeDepth);
    for (uint32_t i = 1; i < mesh.triangles.size(); i += 7) {
        const float size = mesh.positions[size_t{3} * i].x;
        EXPECT_EQ(traced.closest({splat(size * 0.33F), kInfinity, normalize(splat(1)), 0}).primitive, i);
    }
}

TEST(Bvh, CollapsesTheTallestTreeWithinTheDepth) {
    // A chain for which the cheapest collapse is said to take one link into each wide node.
    constexpr uint32_t kHeight = bvh::kMaxBinaryHeight;
    bvh::BinaryTree chain{std::make_unique<bvh::Reference[]>(kHeight + 1),
                          std::make_unique<bvh::BinaryNode[]>(kHeight + 1), kHeight, kHeight + 1};
    for (uint32_t i = 1; i <= kHeight; ++i) {
        chain.nodes[i] = {splat(0),   splat(1), {i == 1 ? bvh::kLeaf : i - 1, bvh::kLeaf | i}, 1U << (3 * kBvhWidth),
                          uint8_t(i), false};
    }
    EXPECT_EQ(depth_of(collapse(chain).nodes.data()), kMaxTreeDepth);
}

TEST(Bvh, TakesDegenerateTriangles) {
    Mesh mesh;
    add_triangle(mesh, {-1, -1, 0}, {1, -1, 0}, {0, 1, 0});
    for (int i = 0; i < 20000; ++i) {
        add_triangle(mesh, splat(5), splat(5), splat(5));
        add_triangle(mesh, {-1, -1, -1}, {1, -1, -1}, {0, 1, -1});
    }
    add_triangle(mesh, {3e38F, 9, 9}, {-3e38F, 9, 9}, {0, 3e38F, 9});
    add_triangle(mesh, {1e30F, 9, 9}, {-1e30F, 9, 9}, {0, 1e30F, 9});
    const Traced traced(scene_of(mesh));
    EXPECT_LE(depth_of(traced.view.bvh.nodes.data), 9U);
    EXPECT_EQ(traced.closest({{0, 0, 2}, kInfinity, {0, 0, -1}, 0}), (Hit{2, {0.25F, 0.5F}, 0, 0}));
}

TEST(Bvh, InstancesShareOneTree) {
    Random random(4);
    Scene scene = scene_of(ball(16));
    for (int i = 0; i < 5000; ++i) scene.objects.push_back({.mesh = 0, .to_world = random.transform(50, 1)});
    const Traced traced(scene);
    EXPECT_LT(traced.view.bvh.triangles.size, 2 * scene.meshes[0]->triangles.size());
    EXPECT_EQ(traced.view.bvh.instances.size, scene.objects.size());
}

TEST(Bvh, ObjectsUsedOnceNeedNoTopLevel) {
    Scene scene = scene_of(ball(16));
    scene.objects.push_back({.mesh = add_mesh(scene, ball(12)), .to_world = translation({3, 0, 0})});
    EXPECT_TRUE(Traced(scene).view.bvh.top_nodes.empty());
}

class BvhEdits : public testing::TestWithParam<bool> {
protected:
    BvhEdits() { update(); }

    struct Change {
        size_t trees;
        std::vector<std::string_view> arrays;
    };

    /// Also checks that both tracers follow the edit.
    Change update() {
        const auto before = arrays_of(bvh_);
        const size_t trees = bvh_.trees_built();
        edited_.update(scene_);
        embree_->update(edited_.compiled);
        bvh_.update(edited_.compiled.geometry(), movable());
        Change change{bvh_.trees_built() - trees, {}};
        for (const auto& [name, array] : arrays_of(bvh_)) {
            if (array.version != before.at(name).version) change.arrays.push_back(name);
        }
        const std::vector<Ray> rays = random_rays(1000, 6);
        const Traced fresh(scene_, movable());
        EXPECT_EQ(edited_.closest(rays), fresh.closest(rays));
        std::vector<Hit> hits(rays.size());
        embree_->closest(rays, hits.data());
        EXPECT_EQ(hits, fresh.closest(rays, make_embree_tracer()));
        return change;
    }

    void expect_top_level_only() {
        const Change change = update();
        EXPECT_EQ(change.trees, 0U);
        EXPECT_FALSE(change.arrays.empty());
        for (const std::string_view name : change.arrays)
            EXPECT_TRUE(name == "bvh top nodes" || name == "bvh instances") << name;
    }

    static bool movable() { return GetParam(); }

    Scene scene_ = medley(5);
    Traced edited_{scene_, movable()};
    std::unique_ptr<BatchTracer> embree_ = make_embree_tracer();
    CompiledBvh bvh_;
};

TEST_P(BvhEdits, AMaterialChangesNothing) {
    scene_.materials[0].set(Param::BaseColor, 0.1F).set(Param::Opacity, 0.5F);
    EXPECT_TRUE(update().arrays.empty());
}

TEST_P(BvhEdits, MovingOrHidingChangesTheTopLevel) {
    Object& object = scene_.objects[movable() ? 0 : 1];
    object.to_world.origin.x += 0.5F;
    expect_top_level_only();
    for (const bool visible : {false, true}) {
        object.visible = visible;
        expect_top_level_only();
    }
}

TEST_P(BvhEdits, DeformingRebuildsOneTree) {
    for (const int mesh : {1, 0, 2}) {
        scene_.meshes[mesh] = std::make_shared<Mesh>(ball(7 + mesh, 0.1F));
        EXPECT_EQ(update().trees, 1U);
    }
}

TEST_P(BvhEdits, ObjectsComeAndGo) {
    const std::vector<Object> all = scene_.objects;
    for (const size_t count : {size_t{10}, size_t{1}, size_t{0}, size_t{3}, all.size()}) {
        scene_.objects.assign(all.begin(), all.begin() + long(count));
        update();
    }
}

INSTANTIATE_TEST_SUITE_P(Movable, BvhEdits, testing::Bool());

/// As in the viewer.
class MergedUntilMoved : public testing::Test {
protected:
    MergedUntilMoved() {
        for (int i = 0; i < 6; ++i) add(ball(12));
        update();
    }

    void add(Mesh mesh) {
        scene_.objects.push_back({.mesh = add_mesh(scene_, std::move(mesh)), .to_world = random_.transform(1, 0.5F)});
    }

    /// Gives how many trees were built, and checks that rays meet what they do in a scene that was never edited.
    size_t update() {
        edited_.update(scene_);
        const std::vector<Ray> rays = random_rays(500, 9);
        const std::vector<Hit> expected = Traced(scene_).closest(rays);
        const std::vector<Hit> hits = edited_.closest(rays);
        for (size_t i = 0; i < rays.size(); ++i) {
            EXPECT_EQ(hits[i].object, expected[i].object) << "ray " << i;
            EXPECT_EQ(hits[i].primitive, expected[i].primitive) << "ray " << i;
        }
        const size_t before = bvh_.trees_built();
        bvh_.update(edited_.compiled.geometry(), true, true);
        return bvh_.trees_built() - before;
    }

    size_t instances() const {
        const Span<BvhInstance> all = edited_.view.bvh.instances;
        return std::count_if(all.data, all.data + all.size, [](BvhInstance item) { return item.object != kNone; });
    }

    Random random_{10};
    Scene scene_ = empty_scene();
    Traced edited_{scene_, true, true};
    CompiledBvh bvh_;
};

TEST_F(MergedUntilMoved, OnlyAnObjectThatMovedIsAnInstance) {
    EXPECT_EQ(bytes_of(edited_.compiled), bytes_of(Traced(scene_).compiled));
    for (const size_t trees : {1, 0, 0}) {
        scene_.objects[2].to_world.origin.x += 0.3F;
        EXPECT_EQ(update(), trees);
        EXPECT_EQ(instances(), 1U);
    }
}

TEST_F(MergedUntilMoved, HidingAndDeletingBuildNothing) {
    scene_.objects[4].visible = false;
    EXPECT_EQ(update(), 0U);
    scene_.objects.erase(scene_.objects.begin());
    EXPECT_EQ(update(), 0U);
    EXPECT_EQ(instances(), 0U);
    scene_.objects[3].visible = true;
    EXPECT_EQ(update(), 1U);
    EXPECT_EQ(instances(), 1U);
}

TEST_F(MergedUntilMoved, WhatIsAddedIsMergedIfItIsTheLargerPart) {
    add(ball(6));
    EXPECT_EQ(update(), 1U);
    EXPECT_EQ(instances(), 1U);
    add(ball(40));
    EXPECT_EQ(update(), 1U);
    EXPECT_EQ(instances(), 1U);
}

TEST_F(MergedUntilMoved, TheMergedTreeShrinksAsItsObjectsLeave) {
    const size_t triangles = edited_.view.bvh.triangles.size;
    for (size_t moved = 1; Object & object : scene_.objects) {
        object.to_world.origin.y += 0.2F;
        update();
        EXPECT_EQ(instances(), moved++);
        EXPECT_LT(edited_.view.bvh.triangles.size, triangles * 3 / 2);
    }
}

}  // namespace
}  // namespace glint
