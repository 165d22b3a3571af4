// The items of a scene file's "objects", "lights" and "cameras", each of which is a node of the tree.
#pragma once

#include <array>
#include <map>

#include "import/scene_file/model.h"
#include "import/scene_file/transforms.h"

namespace glint::scene_file {

enum class List : uint8_t { Objects, Lights, Cameras };
inline constexpr std::array kListNames{"objects", "lights", "cameras"};

inline constexpr uint32_t kLargestId = 2'000'000'000;

enum class LampType : uint8_t { Point, Spot, Sun, Sphere, Rectangle, Disk };
inline constexpr std::array<std::string_view, 6> kLampNames{"point", "spot", "sun", "sphere", "rectangle", "disk"};

/// A light of any type, in the terms of the scene file.
struct Lamp {
    LampType type = LampType::Point;
    Vec3 color{1, 1, 1};
    float power = 1;  ///< In lumens where a pixel value of 1 is a nit; for a sun, the irradiance.
    float temperature = 0;
    Vec2 size{1, 1};  ///< A rectangle's sides; twice the radius of what is round.
    float inner_degrees = 0, outer_degrees = 45, diameter_degrees = 0;
    SpotFalloff falloff = SpotFalloff::SquaredCosine;
    bool visible_to_camera = true;

    bool has_area() const { return type >= LampType::Sphere; }
    /// A spot's is that of a point, so that narrowing its cone leaves the middle as bright.
    float power_per_intensity() const;
    bool operator==(const Lamp&) const = default;
};

Lamp lamp_of(const Light& light);

/// A transform relative to the parent, with the numbers that were typed for it.
struct Stance {
    AffineD local;
    std::optional<Vec3d> degrees;
    std::optional<Vec3d> scale;
    std::optional<Vec3d> target;  ///< What it looks at.
};

Stance read_stance(const JsonValue& json);

/// A model as one entry places it. Parts are known by their index in the model's tree.
struct Placement {
    std::shared_ptr<const Model> model;
    uint32_t first_material = 0;
    std::map<uint32_t, Stance> moves;    ///< Within the model.
    std::map<uint32_t, AffineD> pinned;  ///< By "to_world", which ignores all that is above the part.
    /// The key under which the entry has the last word on a part or material, if that key names nothing else.
    std::map<uint32_t, std::string> part_keys, material_keys;
};

struct Entry {
    List list = List::Objects;
    bool visible = true, shown = true;  ///< By its own key, and by those above it too.
    bool movable = false;               ///< By its own key, or by one above it.
    uint32_t position = 0;              ///< In its list.
    uint32_t id = 0;
    uint32_t parent = kNone;  ///< Index among the entries.
    std::string name, label;
    Stance stance;
    PreciseAffine world;  ///< Of "objects" alone: from its own coordinates to the user's.
    std::optional<Lamp> lamp;
    std::shared_ptr<const Placement> placement;
};

/// In the order of the lists. Placements, lamps, and the stances of lights and cameras are left to their readers.
std::vector<Entry> read_entries(const JsonValue& root);

std::string entry_name(const JsonValue& json, List list);

/// Those that the file lists as its "classes", and then the other labels as they first appear.
std::vector<std::string> read_classes(const JsonValue& root, const std::vector<Entry>& entries);

/// The keys that `read_entries` reads for every entry, and these.
Keys with_entry_keys(Keys keys);

/// Replaces each 0, which stands for an entry without an "id", by the least free number above those before it.
void imply_ids(std::vector<uint32_t>& ids);

}  // namespace glint::scene_file
