#include "compile/shells/compiled_shells.h"

#include <array>
#include <cmath>
#include <set>

#include "compile/shells/disjoint_sets.h"

namespace glint {
namespace {

/// Instances multiply a mesh's patches, so these bound the work. What needs least is served first.
constexpr size_t kMostPatches = size_t{1} << 20, kMostRimVertices = size_t{1} << 19;
/// For all shells together, and for each.
constexpr size_t kAllPoints = size_t{1} << 16, kFewestPoints = 4, kMostPoints = 48;

struct PlacedPatch {
    const Patch* patch;
    const Affine* to_world;
    Moments moments;  ///< In the world.
};

/// The keys with the smallest costs that fit the budget together. Equal costs fare alike, so no order matters.
template <class Key>
std::set<Key> cheapest(const std::map<Key, size_t>& costs, size_t budget) {
    std::map<size_t, size_t> totals;
    for (const auto& [key, cost] : costs) totals[cost] += cost;
    size_t dearest = 0, spent = 0;
    for (const auto& [cost, total] : totals) {
        spent += total;
        if (spent <= budget) dearest = cost;
    }
    std::set<Key> kept;
    for (const auto& [key, cost] : costs) {
        if (cost <= dearest) kept.insert(key);
    }
    return kept;
}

/// Joins the patches that share a vertex of their rims, to within rounding.
DisjointSets join_rims(const std::vector<PlacedPatch>& placed) {
    std::map<const Patch*, size_t> rim_vertices;
    Bounds all;
    for (const PlacedPatch& each : placed) {
        rim_vertices[each.patch] += each.patch->rim.size();
        if (!each.patch->rim.empty()) all.add(transformed(each.patch->bounds, *each.to_world));
    }
    DisjointSets sets(placed.size());
    const double cell = 0x1p-17 * double(max_component(max(abs(all.low), abs(all.high))));
    if (!(cell > 0 && std::isfinite(cell))) return sets;

    const std::set<const Patch*> joining = cheapest(rim_vertices, kMostRimVertices);
    std::vector<std::pair<std::array<int32_t, 3>, uint32_t>> cells;
    for (uint32_t index = 0; index < placed.size(); ++index) {
        if (!joining.contains(placed[index].patch)) continue;
        for (const Vec3 vertex : placed[index].patch->rim) {
            const Vec3d p = to_double(placed[index].to_world->point(vertex)) * (1 / cell);
            // The odd offset keeps round coordinates away from the sides of the cells.
            const auto step = [](double v) { return int32_t(std::floor(v + 0.4137)); };
            if (std::isfinite(p.dot(p))) cells.push_back({{step(p.x), step(p.y), step(p.z)}, index});
        }
    }
    std::ranges::sort(cells);
    for (size_t i = 1; i < cells.size(); ++i) {
        if (cells[i].first == cells[i - 1].first) sets.join(cells[i].second, cells[i - 1].second);
    }
    return sets;
}

/// Joins an object's open patches if together they close around a space and face into it. An outline that was pushed
/// out from a faceted body is made of such pieces, with gaps between them.
void join_facets(const std::vector<PlacedPatch>& placed, DisjointSets& sets) {
    std::map<const Affine*, std::vector<uint32_t>> of_object;
    for (uint32_t index = 0; index < placed.size(); ++index) {
        if (!placed[index].patch->rim.empty()) of_object[placed[index].to_world].push_back(index);
    }
    for (const auto& [object, facets] : of_object) {
        Moments all;
        for (const uint32_t index : facets) all += placed[index].patch->moments;
        if (!all.encloses_inwards()) continue;
        for (const uint32_t index : facets) sets.join(index, facets.front());
    }
}

/// For each patch, its shell or kNone; and each shell's area.
std::pair<std::vector<uint32_t>, std::vector<double>> group_into_shells(const std::vector<PlacedPatch>& placed) {
    DisjointSets sets = join_rims(placed);
    join_facets(placed, sets);
    std::vector<Moments> joined(placed.size());
    for (uint32_t index = 0; index < placed.size(); ++index) joined[sets.root(index)] += placed[index].moments;
    std::vector<uint32_t> shell_of_patch(placed.size(), kNone);
    std::vector<double> areas;
    for (uint32_t index = 0; index < placed.size(); ++index) {
        const uint32_t root = sets.root(index);
        const bool together = joined[root].bend() < 0;
        if (together && root != index) {
            shell_of_patch[index] = shell_of_patch[root];
        } else if (together || placed[index].patch->moments.bend() < 0) {
            shell_of_patch[index] = uint32_t(areas.size());
            areas.push_back(together ? joined[root].area : placed[index].moments.area);
        }
    }
    return {std::move(shell_of_patch), std::move(areas)};
}

std::vector<Shell> describe_shells(const std::vector<PlacedPatch>& placed, const std::vector<uint32_t>& shell_of_patch,
                                   const std::vector<double>& areas) {
    std::vector<Shell> shells(areas.size());
    const auto wanted = double(std::clamp(kAllPoints / std::max<size_t>(shells.size(), 1), kFewestPoints, kMostPoints));
    std::vector<double> covered(shells.size());
    for (size_t index = 0; index < placed.size(); ++index) {
        const uint32_t number = shell_of_patch[index];
        if (number == kNone) continue;
        const auto& [patch, to_world, moments] = placed[index];
        Shell& shell = shells[number];
        shell.bounds.add(transformed(patch->bounds, *to_world));
        shell.watertight = patch->rim.empty();
        covered[number] += moments.area / areas[number];
        const size_t count = size_t(std::lround(covered[number] * wanted)) - shell.points.size();
        for (size_t i = 0; i < count; ++i)
            shell.points.push_back(to_world->point(patch->points[(2 * i + 1) * patch->points.size() / (2 * count)]));
    }
    return shells;
}

}  // namespace

std::vector<CompiledShells::Placement> CompiledShells::find_placements(const Scene& scene,
                                                                       const std::vector<MaterialData>& materials) {
    decltype(known_) in_use;
    std::vector<Placement> placements;
    std::map<const Patches*, size_t> patch_counts;
    for (uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        const MaterialData& material = materials[object.material];
        const bool is_mesh = object.shape == Shape::Mesh;
        if (!object.visible || !material.has(kMaterialCullsBack) || material.has(kMaterialCrossed)) continue;
        if (!(is_mesh || (object.shape == Shape::Sphere && object.inside_out))) continue;
        if (!is_finite(object.to_world) || !is_finite(inverse(object.to_world))) continue;
        const auto [entry, is_new] =
            in_use.try_emplace({is_mesh ? scene.meshes[object.mesh] : nullptr, object.inside_out});
        auto& [key, patches] = *entry;
        if (is_new && known_.contains(key)) patches = known_.at(key);
        if (!patches)
            patches = std::make_shared<Patches>(is_mesh ? find_patches(*key.first, key.second) : hollow_sphere());
        if (patches->list.empty()) continue;
        placements.push_back({index, patches, object.to_world});
        patch_counts[patches.get()] += patches->list.size();
    }
    known_ = std::move(in_use);
    const std::set<const Patches*> afforded = cheapest(patch_counts, kMostPatches);
    std::erase_if(placements, [&](const Placement& placement) { return !afforded.contains(placement.patches.get()); });
    return placements;
}

void CompiledShells::update(const Scene& scene, const std::vector<MaterialData>& materials) {
    std::vector<Placement> placements = find_placements(scene, materials);
    if (placements == placements_) return;
    placements_ = std::move(placements);
    std::vector<PlacedPatch> placed;
    for (const Placement& placement : placements_) {
        for (const Patch& patch : placement.patches->list)
            placed.push_back({&patch, &placement.to_world, patch.moments.transformed(placement.to_world)});
    }
    const auto [shell_of_patch, areas] = group_into_shells(placed);
    shells_ = describe_shells(placed, shell_of_patch, areas);
    fill_arrays(shell_of_patch);
}

void CompiledShells::fill_arrays(const std::vector<uint32_t>& shell_of_patch) {
    std::vector<ObjectPatches> object_patches;
    std::vector<uint32_t> triangle_patches, patch_shells;
    std::map<const Patches*, uint32_t> first_triangles;
    objects_.clear();
    std::span rest(shell_of_patch);
    for (const Placement& placement : placements_) {
        const Patches& patches = *placement.patches;
        const std::span own = rest.first(patches.list.size());
        rest = rest.subspan(own.size());
        if (std::ranges::all_of(own, [](uint32_t shell) { return shell == kNone; })) continue;
        const auto [entry, is_new] = first_triangles.try_emplace(
            &patches, patches.of_triangle.empty() ? kNone : uint32_t(triangle_patches.size()));
        if (is_new)
            triangle_patches.insert(triangle_patches.end(), patches.of_triangle.begin(), patches.of_triangle.end());
        objects_.push_back(placement.object);
        object_patches.resize(placement.object);
        object_patches.push_back({entry->second, uint32_t(patch_shells.size())});
        patch_shells.insert(patch_shells.end(), own.begin(), own.end());
    }
    object_patches_.assign(std::move(object_patches));
    triangle_patches_.assign(std::move(triangle_patches));
    patch_shells_.assign(std::move(patch_shells));
}

ShellView CompiledShells::view(const PlaceArray& place) const {
    constexpr MemoryCategory kCategory = MemoryCategory::Geometry;
    return {object_patches_.place(place, "patches of objects", kCategory),
            triangle_patches_.place(place, "patches of triangles", kCategory),
            patch_shells_.place(place, "shells of patches", kCategory)};
}

}  // namespace glint
