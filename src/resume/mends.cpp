// Each test errs towards a warning, but passes an ordinary opaque scene near the origin.
#include "resume/mends.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "resume/identity.h"
#include "settings/option_values.h"

namespace glint {
namespace {

enum Trait : uint32_t {
    kEmits = 1,
    kLetsLightIn = 2,   ///< Transmits, or scatters below its surface.
    kSolid = 4,         ///< And has an inside with an index of refraction.
    kOwnIndexOnly = 8,  ///< And does not state the index outside it, as Mitsuba's dielectrics do.
};

/// A visible object, as the tests see it.
struct Thing {
    Affine to_world;
    Bounds bounds;
    bool is_mesh;
    bool is_remote;  ///< In the world or in its own file.
    uint32_t traits;
    uint32_t priority;
};

using Things = std::vector<Thing>;

uint32_t own_traits(const Material& material) {
    const auto may_be_on = [&](Param weight) { return material[weight].textured() || material[weight].value.x > 0; };
    const MaterialModel model = material.model;
    uint32_t traits = material.emits() ? uint32_t(kEmits) : 0;
    if (model == MaterialModel::ThinDielectric || model == MaterialModel::Boundary) traits |= kLetsLightIn;
    if (model == MaterialModel::Dielectric) traits |= kLetsLightIn | kSolid;
    if (model == MaterialModel::Layered &&
        (may_be_on(Param::TransmissionWeight) || may_be_on(Param::SubsurfaceWeight))) {
        traits |= material.thin_walled ? kLetsLightIn : kLetsLightIn | kSolid | kOwnIndexOnly;
    }
    return traits;
}

/// For each material, with those of its back and of what it blends.
std::vector<uint32_t> material_traits(const std::vector<Material>& materials) {
    std::vector<uint32_t> traits(materials.size()), before;
    std::ranges::transform(materials, traits.begin(), own_traits);
    while (traits != before) {
        before = traits;
        for (size_t i = 0; i < materials.size(); ++i) {
            for (const uint32_t part : {materials[i].back, materials[i].blend[0], materials[i].blend[1]}) {
                if (part < traits.size()) traits[i] |= traits[part];
            }
        }
    }
    return traits;
}

float distance_from_origin(const Bounds& box) { return max(max_component(max(box.low, -box.high)), 0.0F); }

/// Whether a float's step there is over a thousandth of a unit, and of the width of a triangle.
bool is_remote(const Bounds& box, size_t triangles) {
    constexpr float kHarmlessRatio = 1e4F;
    const float triangle_width = max_component(box.extent()) / std::sqrt(float(triangles));
    return distance_from_origin(box) > kHarmlessRatio * max(triangle_width, 1.0F);
}

/// In the user's coordinates, which is how a release without anchors held it.
Bounds shifted(const Bounds& box, const Vec3d& anchor) {
    return {box.low + to_float(anchor), box.high + to_float(anchor)};
}

Things visible_things(const Scene& scene) {
    const std::vector<uint32_t> traits = material_traits(scene.materials);
    std::vector<Bounds> mesh_bounds;
    mesh_bounds.reserve(scene.meshes.size());
    for (const auto& mesh : scene.meshes) mesh_bounds.push_back(mesh->bounds());
    Things things;
    for (const Object& object : scene.objects) {
        const bool is_mesh = object.shape == Shape::Mesh;
        const size_t pieces = is_mesh ? scene.meshes[object.mesh]->triangles.size() : 1;
        if (!object.visible || pieces == 0) continue;
        const Bounds bounds =
            shifted(is_mesh ? transformed(mesh_bounds[object.mesh], object.to_world) : object_bounds(scene, object),
                    scene.anchor);
        const bool remote =
            is_remote(bounds, pieces) ||
            (is_mesh && is_remote(shifted(mesh_bounds[object.mesh], mesh_anchor(scene, object)), pieces));
        things.push_back({object.to_world, bounds, is_mesh, remote, traits.at(object.material),
                          scene.materials[object.material].priority});
    }
    return things;
}

float reach(const Bounds& box) { return max_component(max(abs(box.low), abs(box.high))); }

bool may_touch(const Bounds& a, const Bounds& b) {
    constexpr float kRelativeGap = 1e-5F;  // Well above the distance at which a ray leaves a surface.
    return max_component(max(a.low - b.high, b.low - a.high)) <= kRelativeGap * max(reach(a), reach(b));
}

/// Whether a thing with the trait may touch another that `matters` to it. Too many pairs to try count as a yes.
template <class Matters>
bool any_touches(const Things& things, Trait trait, const Matters& matters) {
    constexpr size_t kMostPairs = 20'000'000;
    size_t pairs = 0;
    for (const Thing& thing : things) {
        if ((thing.traits & trait) == 0) continue;
        pairs += things.size();
        const auto touches = [&](const Thing& other) {
            return &other != &thing && matters(thing, other) && may_touch(thing.bounds, other.bounds);
        };
        if (pairs > kMostPairs || std::ranges::any_of(things, touches)) return true;
    }
    return false;
}

/// A floor first darkened when stretched between 16 and 100 times more one way than another.
bool has_stretched_thing(const Things& things) {
    constexpr float kHarmlessStretch = 8;
    const auto longest_axis = [](const Affine& m) { return std::max({length(m.x), length(m.y), length(m.z)}); };
    return std::ranges::any_of(things, [&](const Thing& thing) {
        return !(longest_axis(thing.to_world) * longest_axis(inverse(thing.to_world)) <= kHarmlessStretch);
    });
}

/// A sphere first lost light at a radius between one and five million.
bool has_huge_lamp(const Things& things) {
    constexpr float kHarmlessReach = 1e8F, kHarmlessSize = 1e5F;
    return std::ranges::any_of(things, [](const Thing& thing) {
        return (thing.traits & kEmits) != 0 &&
               (max_component(thing.bounds.extent()) > kHarmlessSize || reach(thing.bounds) > kHarmlessReach);
    });
}

bool lies_far_away(const Things& things) {
    constexpr float kHarmlessWidths = 100;
    Bounds all;
    for (const Thing& thing : things) {
        if (thing.is_remote) return true;
        all.add(thing.bounds);
    }
    return !all.empty() && distance_from_origin(all) > kHarmlessWidths * max_component(all.extent());
}

bool has_touching_clear_thing(const Things& things) {
    // One mesh may hold several solids.
    const auto clear_mesh = [](const Thing& thing) { return thing.is_mesh && (thing.traits & kLetsLightIn) != 0; };
    return std::ranges::any_of(things, clear_mesh) ||
           any_touches(things, kLetsLightIn, [](const Thing&, const Thing&) { return true; });
}

bool has_nested_solids(const Things& things) {
    return any_touches(things, kOwnIndexOnly, [](const Thing& inner, const Thing& outer) {
        return (outer.traits & kSolid) != 0 && (inner.priority == 0 || outer.priority == 0);
    });
}

struct Mend {
    std::string_view name;   ///< Users' files hold it, and CHANGELOG.md explains it.
    std::string_view fault;  ///< Completes "an earlier release, in which ...".
    /// Without one, it bears on the scenes that name it in `Scene::mends`.
    bool (*bears_on)(const Things&) = nullptr;
    std::string_view changed_lines;  ///< Of a render's identity, apart by commas.
};

constexpr Mend kMends[] = {
    {"flat-things", "unevenly scaled flat things shaded themselves", has_stretched_thing},
    {"far-lamps", "far, large lamps lost light", has_huge_lamp},
    {"far-models", "models far from the origin lost their shape", lies_far_away},
    {"touching-surfaces", "a transmitting or subsurface material hid a surface that it touched",
     has_touching_clear_thing},
    {"nested-solids", "a clear solid inside another refracted as if against air", has_nested_solids},
    {"image-files", "some TIFF, TGA, JPEG and EXR images were misread or left out"},
    {"own-files", "a model read files that were not its own", nullptr, kSceneFiles},
    {"lost-maps", "a lost map made a whole surface glow, or metal, glass or invisible"},
    {"blender-obj", "Blender's OBJ materials were misread"},
    {"obj-normal-maps", "an OBJ normal map without blue was read as heights"},
    {"doubled-faces", "the two sides of a doubled face were mixed"},
    {"all-animations", "only a model's first animation played"},
    {"moved-camera", "the camera stood elsewhere", nullptr, "camera"},
    {"dark-models", "a model that its own lights leave dark got no sky", nullptr, "sky"},
    {"blown-out-models", "adaptive sampling judged a blown-out model unmetered", nullptr, "exposure"},
};

}  // namespace

MendNames all_mends() {
    MendNames names;
    for (const Mend& mend : kMends) names.emplace(mend.name);
    return names;
}

void MendRecord::judge(const Scene& scene) {
    const Things things = visible_things(scene);
    for (const Mend& mend : kMends) {
        judged.emplace(mend.name);
        const bool bears = scene.mends.contains(std::string(mend.name)) || (mend.bears_on && mend.bears_on(things));
        if (bears) bearing.emplace(mend.name);
    }
}

void MendRecord::join(const MendRecord& other) {
    std::erase_if(applied, [&](const std::string& name) { return !other.applied.contains(name); });
    judged.insert(other.judged.begin(), other.judged.end());
    bearing.insert(other.bearing.begin(), other.bearing.end());
}

MendNames MendRecord::missing() const {
    MendNames names = bearing;
    std::erase_if(names, [&](const std::string& name) { return applied.contains(name); });
    return names;
}

std::set<std::string_view> MendRecord::excused_lines() const {
    const MendNames names = missing();
    std::set<std::string_view> lines;
    for (const Mend& mend : kMends) {
        if (!names.contains(std::string(mend.name))) continue;
        for (const std::string_view line : split_value(mend.changed_lines, ',')) lines.insert(line);
    }
    return lines;
}

std::string mend_warning(const std::string& name) {
    const Mend* mend = std::ranges::find(kMends, name, &Mend::name);
    const std::string fault = mend != std::end(kMends) ? fmt::format("in which {}", mend->fault)
                                                       : fmt::format("which lacked the mend {}", quote(name));
    return fmt::format("some samples are from an earlier release, {}; if that shows here, render them afresh", fault);
}

void mark_missing_mends(Image& image, const MendRecord& record) {
    const std::string key = "glint/missingMends";
    image.attributes.erase(key);
    if (const MendNames missing = record.missing(); !missing.empty()) image.attributes[key] = to_text(missing);
}

std::string to_text(const MendNames& names) { return fmt::format("{}", fmt::join(names, ",")); }

MendNames parse_mends(std::string_view text) {
    MendNames names;
    for (const std::string_view name : split_value(text, ',')) {
        if (!name.empty()) names.emplace(name);
    }
    return names;
}

}  // namespace glint
