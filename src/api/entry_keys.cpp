#include "api/entry_keys.h"

#include <algorithm>

#include "base/error.h"
#include "edit/pose.h"
#include "import/scene_file/camera_reader.h"
#include "import/scene_file/field_tables.h"
#include "import/scene_file/sources.h"
#include "import/scene_file/transforms.h"

namespace glint::api {
namespace {

using namespace scene_file;
using Names = scene_file::Keys;

bool is_among(const Names& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

Names rivals_of(std::string_view key) {
    static const std::vector<std::pair<Names, Names>> kRivals{
        {{"matrix", "world_to_camera"}, {"position", "rotate", "facing", "look_at", "scale", "up"}},
        {{"matrix"}, {"world_to_camera"}},
        {{"rotate", "direction"}, {"facing", "look_at"}},
        {{"facing"}, {"look_at"}},
        {{"power"}, {"intensity"}},
        {{"mesh"}, {"shape", "radius", "size"}},
        {{"intrinsics"}, kIntrinsicKeys}};
    Names rivals;
    for (const auto& [some, others] : kRivals) {
        if (is_among(some, key)) rivals.insert(rivals.end(), others.begin(), others.end());
        if (is_among(others, key)) rivals.insert(rivals.end(), some.begin(), some.end());
    }
    return rivals;
}

Members pose_keys(const Pose& pose) {
    return {{"position", vector_text(pose.position)},
            {"rotate", vector_text(tidy(pose.degrees))},
            {"scale", vector_text(tidy(pose.scale))}};
}

bool has_transform_keys(const JsonValue& entry, List list) {
    if (list != List::Lights) return list == List::Objects;
    return Lamp{LampType(entry.at("type").choice(kLampNames))}.has_area();
}

/// A camera's becomes a position, a target and an up.
void take_matrix_apart(JsonDraft& entry, List list) {
    const JsonValue json = entry.value();
    if (list == List::Cameras) {
        const AffineD m =
            json.find("matrix") ? read_matrix(json.at("matrix")).exact : read_pose(json.at("world_to_camera"));
        entry.set("position", vector_text(m.origin));
        entry.set("look_at", vector_text(m.origin - m.z));
        entry.set("up", vector_text(m.y));
        return;
    }
    const Pose pose = decompose(read_transform(json).exact);
    constexpr double kRounding = 1e-5;
    if (pose.shear.dot(pose.shear) > kRounding * kRounding)
        throw InputError(R"(the object's "matrix" shears it, so give it another "matrix")");
    for (const auto& [key, value] : pose_keys(pose)) entry.set(key, value);
}

/// So that one of the keys that they stand for can change.
void take_intrinsics_apart(JsonDraft& entry) {
    Camera camera;
    read_lens(camera, entry.value(), with_entry_keys({"position", "look_at", "up", "matrix", "world_to_camera"}));
    for (const auto& [key, value] : write_all_fields(camera, camera_fields)) {
        if (is_among(kIntrinsicKeys, key)) entry.set(key, value);
    }
}

Members defaults(const JsonValue& entry, List list) {
    Members members{{"name", json_string(entry_name(entry, list))}, {"movable", "false"}};
    if (has_transform_keys(entry, list)) {
        const AffineD m = read_transform(entry).exact;
        append(members, pose_keys(decompose(m)));
        std::string rows = matrix_text(m);
        members.emplace_back("matrix", rows.insert(rows.rfind(']'), ", [0, 0, 0, 1]"));
    }
    if (list == List::Cameras) {
        Camera camera;
        read_lens(camera, entry, with_entry_keys({"position", "look_at", "up", "matrix", "world_to_camera"}));
        append(members, write_all_fields(camera, camera_fields));
        if (const JsonValue* matrix = entry.find("matrix"))
            members.emplace_back("position", vector_text(read_matrix(*matrix).exact.origin));
        if (const JsonValue* pose = entry.find("world_to_camera"))
            members.emplace_back("position", vector_text(read_pose(*pose).origin));
    }
    members.emplace_back("position", "[0, 0, 0]");
    if (entry.find("power")) members.emplace_back("intensity", "null");
    if (list == List::Lights) append(members, write_all_fields(Light(), light_fields));
    if (list != List::Cameras) append(members, write_all_fields(glint::Object(), object_fields));
    const Names others = list == List::Objects
                             ? with_model_keys({"shape", "mesh", "group", "material", "materials", "part", "parts",
                                                "lights", "cameras", "radius", "size"})
                         : list == List::Lights ? Names{"direction", "power", "radius", "size"}
                                                : Names{"up", "intrinsics", "world_to_camera"};
    for (const std::string_view key : with_entry_keys(with_transform_keys(others))) members.emplace_back(key, "null");
    return members;
}

}  // namespace

void merge_keys(JsonDraft& entry, List list, const JsonValue& changes) {
    const auto excludes = [&](const char* key) {
        return entry.find(key) != nullptr && !changes.find(key) &&
               std::ranges::any_of(changes.members(), [&](const JsonValue& c) {
                   return changes.given(c.key()) && is_among(rivals_of(key), c.key());
               });
    };
    const bool replaces_all = changes.given("matrix") || changes.given("world_to_camera");
    if (!replaces_all && (excludes("matrix") || excludes("world_to_camera"))) take_matrix_apart(entry, list);
    if (excludes("intrinsics")) take_intrinsics_apart(entry);
    for (const JsonValue& change : changes.members()) {
        if (change.kind() == JsonValue::Kind::Null) {
            entry.erase(change.key());
            continue;
        }
        // Rivals that are given together are the reader's to refuse.
        for (const std::string_view rival : rivals_of(change.key())) {
            if (!changes.given(rival)) entry.erase(std::string(rival));
        }
        entry.set(change.key(), compact_text(change));
    }
}

std::optional<std::string> value_of(const JsonValue& entry, List list, const std::string& key) {
    if (const JsonValue* given = entry.find(key); given != nullptr && key != "matrix") return compact_text(*given);
    const Members members = defaults(entry, list);
    const auto found = std::ranges::find(members, key, &Members::value_type::first);
    if (found != members.end() && (found->second != "null" || !entry.find(key))) return found->second;
    return entry.find(key) ? std::optional(compact_text(entry.at(key))) : std::nullopt;
}

bool only_move(const JsonValue& changes) {
    const Names placing = with_transform_keys({});
    return std::ranges::all_of(changes.members(),
                               [&](const JsonValue& change) { return is_among(placing, change.key()); });
}

}  // namespace glint::api
