#include "compile/bvh/compiled_bvh.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "compile/bvh/huge_pages.h"
#include "compile/bvh/parallel.h"
#include "compile/bvh/wide_tree.h"
#include "kernels/geometry/quadrics.h"

namespace glint {
namespace {

/// Of one test, where a node costs 1.
constexpr float kTriangleCost = 0.4F;
constexpr float kInstanceCost = 3;

/// A tree whose triangles are yet to be written.
struct NewTree {
    bvh::TriangleSource source;
    bvh::WideTree wide;

    explicit NewTree(std::vector<bvh::MeshPart> parts)
        : source(std::move(parts)),
          wide(collapse(bvh::build_binary_tree(
              {source.size(), [&](bvh::Reference* out) { source.fill(out); }, kTriangleCost, &source}))) {}

    void write_triangles(BvhTriangle* out) const {
        bvh::for_ranges(wide.items.size(), 4096, [&](size_t first, size_t end) {
            for (size_t i = first; i < end; ++i) out[i] = source.triangle(wide.items[i]);
        });
    }
};

std::vector<bvh::MeshPart> world_parts(std::span<const PlacedShape> merged) {
    std::vector<bvh::MeshPart> parts;
    for (const PlacedShape& placement : merged)
        parts.push_back({placement.mesh.get(), placement.to_world, placement.object});
    return parts;
}

/// The boxes of the root's slots fit a turned mesh more closely than its own box does.
Bounds instance_bounds(const WideNode& root, const Affine& to_world) {
    Bounds local;
    Bounds world;
    for (uint32_t slot = 0; slot < kBvhWidth; ++slot) {
        if (!(root.contents & slot_bits(slot))) continue;
        const Bounds bounds = bvh::slot_bounds(root, slot);
        local.add(bounds);
        world.add(transformed(bounds, to_world));
    }
    // For the rounding here, and in taking a ray to object space.
    const Vec3 reach =
        Affine{abs(to_world.x), abs(to_world.y), abs(to_world.z), {}}.vector(max(local.high, -local.low));
    const Vec3 margin = (abs(to_world.origin) + splat(4 * max_component(reach))) * (4 * kRoundoff);
    return {world.low - margin, world.high + margin};
}

}  // namespace

void CompiledBvh::update(const CompiledGeometry& geometry, bool movable_objects, bool merge_until_moved) {
    const bool follows_edits = movable_objects && merge_until_moved;
    EditPlan edit =
        follows_edits ? plan_after_edit(geometry, merged_, known_meshes_, triangles_when_merged_) : EditPlan{};
    const ObjectPlan plan = follows_edits ? std::move(edit.objects) : plan_objects(geometry, movable_objects);
    std::vector<PlacedShape> merged = placements(geometry, plan.merged);
    std::vector<PlacedShape> instanced = placements(geometry, plan.instanced);
    std::vector<PlacedShape> quadrics = placements(geometry, plan.quadrics);

    const bool merged_changed = merged != merged_;
    const bool merges_anew = merged_changed && !edit.keeps_merged_tree;
    if (merged_changed && edit.keeps_merged_tree) renumber_merged(edit.new_indices);
    if (merges_anew) triangles_when_merged_ = triangle_count(merged);
    std::vector<Tree> trees = choose_trees(geometry, plan, merges_anew);
    const bool trees_changed = trees.size() != trees_.size() ||
                               std::ranges::any_of(trees, [](const Tree& tree) { return tree.node_count == 0; });
    if (trees_changed) replace_trees(std::move(trees), merged);
    merged_ = std::move(merged);
    if (trees_changed || instanced != instanced_ || quadrics != quadrics_) build_top_level(geometry, plan);
    instanced_ = std::move(instanced);
    quadrics_ = std::move(quadrics);
    if (follows_edits) known_meshes_ = geometry.sources;
}

void CompiledBvh::renumber_merged(std::span<const uint32_t> new_indices) {
    BvhTriangle* triangles = &triangles_.edit()[trees_.front().first_triangle];
    bvh::for_ranges(trees_.front().triangle_count, 65536, [&](size_t first, size_t end) {
        for (BvhTriangle& triangle : std::span(triangles + first, triangles + end)) {
            const uint32_t object = triangle.object() == kNone ? kNone : new_indices[triangle.object()];
            // No ray crosses a triangle that has no area.
            if (object == kNone) triangle = {};
            triangle.rows[1].tag = object;
        }
    });
}

std::vector<CompiledBvh::Tree> CompiledBvh::choose_trees(const CompiledGeometry& geometry, const ObjectPlan& plan,
                                                         bool merged_changed) const {
    std::unordered_map<const Mesh*, const Tree*> existing;
    for (const Tree& tree : trees_) existing[tree.mesh.get()] = &tree;
    std::vector<bool> needed(geometry.sources.size());
    for (const uint32_t object : plan.instanced) needed[geometry.objects.get()[object].mesh] = true;
    std::unordered_set<const Mesh*> chosen;

    std::vector<Tree> trees;
    if (!plan.merged.empty()) trees.push_back(merged_changed ? Tree{} : *existing.at(nullptr));
    for (size_t index = 0; index < needed.size(); ++index) {
        const std::shared_ptr<const Mesh>& mesh = geometry.sources[index];
        const auto old = existing.find(mesh.get());
        if ((needed[index] || old != existing.end()) && chosen.insert(mesh.get()).second) {
            trees.push_back(old != existing.end() ? *old->second : Tree{mesh});
        }
    }
    return trees;
}

void CompiledBvh::keep_all_but(const std::vector<Tree>& trees) {
    std::erase_if(unused_, [](const auto& kept) { return kept.second.mesh.expired(); });
    std::unordered_set<const Mesh*> used{nullptr};
    for (const Tree& tree : trees) used.insert(tree.mesh.get());
    for (const Tree& tree : trees_) {
        if (used.contains(tree.mesh.get())) continue;
        const auto triangles = std::span(triangles_.get()).subspan(tree.first_triangle, tree.triangle_count);
        UnusedTree& kept = unused_[tree.mesh.get()] = {
            tree.mesh, std::vector<WideNode>(tree.node_count), {triangles.begin(), triangles.end()}};
        bvh::move_nodes(std::span(nodes_.get()).subspan(tree.first_node, tree.node_count), -tree.first_node,
                        -tree.first_triangle, kept.nodes.data());
    }
}

void CompiledBvh::replace_trees(std::vector<Tree> trees, std::span<const PlacedShape> merged) {
    if (keeps_unused_) keep_all_but(trees);
    std::vector<UnusedTree> revived(trees.size());
    for (size_t i = 0; i < trees.size(); ++i) {
        const auto kept = unused_.extract(trees[i].mesh.get());
        if (kept.empty()) continue;
        revived[i] = std::move(kept.mapped());
        trees[i] = {trees[i].mesh, 0, uint32_t(revived[i].nodes.size()), 0, uint32_t(revived[i].triangles.size())};
    }
    std::vector<std::unique_ptr<NewTree>> built(trees.size());
    tbb::parallel_for(size_t{0}, trees.size(), [&](size_t i) {
        if (trees[i].node_count != 0) return;
        const Mesh* mesh = trees[i].mesh.get();
        built[i] =
            std::make_unique<NewTree>(mesh ? std::vector<bvh::MeshPart>{{mesh, {}, kNone}} : world_parts(merged));
    });

    const std::vector<Tree> before = trees;
    size_t node_count = 0;
    size_t triangle_count = 0;
    for (size_t i = 0; i < trees.size(); ++i) {
        Tree& tree = trees[i];
        if (built[i]) {
            tree.node_count = uint32_t(built[i]->wide.nodes.size());
            tree.triangle_count = uint32_t(built[i]->wide.items.size());
            ++trees_built_;
        }
        tree.first_node = uint32_t(std::exchange(node_count, node_count + tree.node_count));
        tree.first_triangle = uint32_t(std::exchange(triangle_count, triangle_count + tree.triangle_count));
    }
    if (triangle_count >= kNone) throw InputError("the scene's BVH has more than 4 billion triangles");

    std::vector<WideNode> nodes = bvh::large_vector<WideNode>(node_count);
    std::vector<BvhTriangle> triangles = bvh::large_vector<BvhTriangle>(triangle_count);
    tbb::parallel_for(size_t{0}, trees.size(), [&](size_t i) {
        const Tree& from = before[i];
        const Tree& to = trees[i];
        const bool is_revived = !revived[i].nodes.empty();
        const std::vector<WideNode>& source = built[i]     ? built[i]->wide.nodes
                                              : is_revived ? revived[i].nodes
                                                           : nodes_.get();
        bvh::move_nodes(std::span(source).subspan(from.first_node, to.node_count), to.first_node - from.first_node,
                        to.first_triangle - from.first_triangle, &nodes[to.first_node]);
        if (built[i]) return built[i]->write_triangles(&triangles[to.first_triangle]);
        std::copy_n(&(is_revived ? revived[i].triangles : triangles_.get())[from.first_triangle], from.triangle_count,
                    &triangles[to.first_triangle]);
    });
    nodes_.edit() = std::move(nodes);
    triangles_.edit() = std::move(triangles);
    trees_ = std::move(trees);
    roots_.clear();
    for (const Tree& tree : trees_) roots_[tree.mesh.get()] = tree.first_node;
}

void CompiledBvh::build_top_level(const CompiledGeometry& geometry, const ObjectPlan& plan) {
    const std::vector<ObjectData>& objects = geometry.objects.get();
    std::vector<BvhInstance> instances;
    instances.reserve(plan.quadrics.size() + plan.instanced.size() + 1);
    for (const uint32_t object : plan.quadrics) instances.push_back({object, kNone});
    for (const uint32_t object : plan.instanced) {
        instances.push_back({object, root_of(geometry.sources[objects[object].mesh].get())});
    }
    if (instances.empty()) {
        // An empty root hides the trees of meshes whose objects are all hidden.
        top_nodes_.assign(std::vector<WideNode>(plan.merged.empty() ? 1 : 0));
        instances_.assign({});
        return;
    }
    if (!plan.merged.empty()) instances.push_back({kNone, root_of(nullptr)});

    const auto reference = [&](uint32_t index) {
        const auto [object, root] = instances[index];
        const Bounds bounds =
            root == kNone ? quadric_bounds(objects[object])
                          : instance_bounds(nodes_.get()[root], object == kNone ? Affine{} : objects[object].to_world);
        const bvh::Box reachable{bvh::lanes(-1e37F), bvh::lanes(1e37F)};
        const bvh::Box box = bvh::Box{bvh::lanes(bounds.low), bvh::lanes(bounds.high)}.overlap(reachable);
        return bvh::Reference::make(box.is_empty() ? bvh::Box{} : box, {index, 0});
    };
    const auto fill = [&](bvh::Reference* out) {
        bvh::for_ranges(instances.size(), 1024, [&](size_t first, size_t end) {
            for (size_t i = first; i < end; ++i) out[i] = reference(uint32_t(i));
        });
    };
    bvh::WideTree top = collapse(bvh::build_binary_tree({instances.size(), fill, kInstanceCost, nullptr}));
    std::vector<BvhInstance> ordered;
    ordered.reserve(instances.size());
    for (const bvh::ItemId& item : top.items) ordered.push_back(instances[item.part]);
    top_nodes_.assign(std::move(top.nodes));
    instances_.assign(std::move(ordered));
}

BvhView CompiledBvh::view(const PlaceArray& place) const {
    constexpr MemoryCategory kCategory = MemoryCategory::Bvh;
    return {top_nodes_.place(place, "bvh top nodes", kCategory), instances_.place(place, "bvh instances", kCategory),
            nodes_.place(place, "bvh nodes", kCategory), triangles_.place(place, "bvh triangles", kCategory)};
}

}  // namespace glint
