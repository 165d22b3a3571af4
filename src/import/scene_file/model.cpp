#include "import/scene_file/model.h"

#include <algorithm>

#include "base/text.h"
#include "import/scene_file/origin.h"

namespace glint::scene_file {
namespace {

/// Of a key such as "#3".
std::optional<uint32_t> number_in(const std::string& key, size_t count) {
    const int64_t index = key.starts_with('#') ? parse_integer(key.substr(1)).value_or(-1) : -1;
    return index >= 0 && index < int64_t(count) ? std::optional(uint32_t(index)) : std::nullopt;
}

bool is_usable_key(const std::string& name) {
    return !name.empty() && !name.starts_with('#') && decode_text(name) == name;
}

template <class Entry>
void warn_of_missing(const std::vector<Entry>& entries, const char* what, const std::string& key,
                     const std::string& place, Diagnostics& said) {
    constexpr size_t kMostSuggested = 1000;
    std::vector<std::string_view> names;
    for (size_t i = 0; i < std::min(entries.size(), kMostSuggested); ++i) names.push_back(entries[i].name);
    said.warn(place, std::string("the model has no ") + what + " " + quote(key) + suggestion(key, names));
}

ImportOptions without_progress(ImportOptions options) {
    options.progress = nullptr;
    return options;
}

}  // namespace

Model::Model(std::filesystem::path path, ImportOptions read_with, Scene contents)
    : file(std::move(path)),
      options(without_progress(std::move(read_with))),
      scene(std::move(contents)),
      bounds(local_bounds(scene)) {
    for (uint32_t i = 0; i < scene.materials.size(); ++i) materials_[scene.materials[i].name].push_back(i);
}

bool Model::has_lost_files() const {
    // A scene file's list leaves out the losses of a model that another file had placed before it.
    return !scene.lost_files.empty() || (scene.origin && !scene.origin->unresolved.empty());
}

const Model::PartIndex& Model::parts() const {
    std::call_once(indexed_, [&] {
        PartIndex& index = parts_.emplace(PartIndex{NodePaths(tree())});
        for (uint32_t i = 0; i < scene.objects.size(); ++i)
            index.objects[scene.objects[i].name].push_back(tree().of_object(i));
        for (uint32_t i = 0; i < tree().size(); ++i) {
            if (!tree()[i].has_object()) index.nodes[tree()[i].name].push_back(i);
        }
    });
    return *parts_;
}

std::vector<uint32_t> Model::find_parts(const std::string& key, const std::string& place, Diagnostics& said) const {
    if (const auto object = number_in(key, scene.objects.size())) return {tree().of_object(*object)};
    if (const uint32_t node = parts().paths.find(key); node != kNone) return {node};
    for (const ByName* names : {&parts().objects, &parts().nodes}) {
        if (const auto found = names->find(key); found != names->end()) return found->second;
    }
    warn_of_missing(scene.objects, "part", key, place, said);
    return {};
}

std::vector<uint32_t> Model::find_materials(const std::string& key, const std::string& place, Diagnostics& said) const {
    if (const auto index = number_in(key, scene.materials.size())) return {*index};
    if (const auto found = materials_.find(key); found != materials_.end()) return found->second;
    if (!scene.other_variants_materials.contains(key)) warn_of_missing(scene.materials, "material", key, place, said);
    return {};
}

std::string Model::part_key(uint32_t node) const {
    // A name of its own also survives being put into another group.
    if (tree()[node].has_object()) {
        const std::string& name = scene.objects[tree()[node].index].name;
        if (is_usable_key(name) && !name.starts_with('/') && parts().objects.at(name).size() == 1) return name;
    }
    return parts().paths.path(node);
}

std::string Model::material_key(uint32_t material) const {
    const std::string& name = scene.materials[material].name;
    return is_usable_key(name) && materials_.at(name).size() == 1 ? name : "#" + std::to_string(material);
}

}  // namespace glint::scene_file
