#include "import/scene_file/unmatched_changes.h"

#include <cfloat>

#include "import/scene_file/placement.h"

namespace glint::scene_file {
namespace {

class ChangeWriter {
public:
    ChangeWriter(const SceneOrigin& origin, MaterialWriter& materials, const DataFolder& data)
        : origin_(origin), materials_(materials), data_(data) {}

    /// `key` is the one that holds the value, and `outer` the one that holds that.
    std::string write(const JsonValue& json, std::string_view key, std::string_view outer) {
        if (json.is_object()) {
            Members members;
            for (const JsonValue& member : json.members())
                members.emplace_back(member.key(), write(member, member.key(), key));
            return object_text(members);
        }
        if (json.is_array()) {
            std::vector<std::string> items;
            items.reserve(json.items().size());
            for (const JsonValue& item : json.items()) items.push_back(write(item, key, outer));
            return list_text(items);
        }
        if (json.is_string()) return write_string(json, key, outer);
        if (json.is_number()) return number_text(json.number(-DBL_MAX, DBL_MAX));
        return json.kind() == JsonValue::Kind::Null ? "null" : json.boolean() ? "true" : "false";
    }

private:
    std::string write_string(const JsonValue& json, std::string_view key, std::string_view outer) {
        const bool is_input = std::ranges::count(param_table(), key, &ParamInfo::name) > 0;
        const bool names_file = outer == "like" ? key == "model" : key == "file" || key == "texture" || key == "mesh";
        if (names_file || (is_input && is_image_name(json)))
            return data_.reference(NamedFile{json.text(), origin_.folder});
        const bool names_material =
            outer != "like" && (key == "material" || key == "like" || key == "back" || key == "blend");
        const auto found = origin_.named_materials.find(json.text());
        return names_material && found != origin_.named_materials.end() ? materials_.name_of(found->second)
                                                                        : json_string(json.text());
    }

    const SceneOrigin& origin_;
    MaterialWriter& materials_;
    const DataFolder& data_;
};

}  // namespace

std::string unmatched_change_text(const JsonValue& change, const SceneOrigin& origin, MaterialWriter& materials,
                                  const DataFolder& data) {
    return ChangeWriter(origin, materials, data).write(change, "material", "");
}

}  // namespace glint::scene_file
