// A Document as bytes for another process: CBOR, with the text, the arrays and the names of the files.
#include <nlohmann/json.hpp>

#include "api/arrays.h"
#include "api/document.h"
#include "api/sources.h"
#include "import/scene_file/stored_mesh.h"

namespace glint::api {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int kVersion = 1;

/// Paths and text need not be UTF-8.
Json bytes_of(std::string_view text) { return Json::binary({text.begin(), text.end()}); }
std::string text_of(const Json& json) { return {json.get_binary().begin(), json.get_binary().end()}; }

Json paths_json(const std::vector<fs::path>& paths) {
    Json list = Json::array();
    for (const fs::path& path : paths) list.push_back(bytes_of(fs::absolute(path).native()));
    return list;
}

std::vector<fs::path> paths_of(const Json& list) {
    std::vector<fs::path> paths;
    for (const Json& path : list) paths.emplace_back(text_of(path));
    return paths;
}

Bitmap bitmap_of(const Json& json) {
    Bitmap bitmap{json.at("width"), json.at("height"), json.at("channels"), json.at("type"),
                  json.at("bytes").get_binary()};
    const bool fits =
        bitmap.channels >= 1 && bitmap.channels <= 4 && bitmap.type <= SampleType::F32 &&
        std::max(bitmap.width, bitmap.height) <= kMaxImageSide && !bitmap.bytes.empty() &&
        bitmap.bytes.size() == size_t{bitmap.width} * bitmap.height * bitmap.channels * bitmap.sample_bytes();
    if (!fits) throw InputError("the scene's bytes hold a damaged texture");
    return bitmap;
}

}  // namespace

std::string Document::to_bytes() {
    exact();
    const SceneOrigin& opened = *opened_.origin;
    Json json{{"version", kVersion},
              {"text", bytes_of(text_.text())},
              {"last_id", text_.last_id()},
              {"own_camera", own_camera_},
              {"edited", edited_},
              {"folder", bytes_of(opened.folder.native())},
              {"name", bytes_of(opened.name)},
              {"is_scene_file", opened.is_scene_file},
              {"allowed_folders", paths_json(opened.options.allowed_folders)},
              {"files", paths_json(opened_.files)},
              {"meshes", Json::object()},
              {"bitmaps", Json::object()}};
    for (const auto& [reference, mesh] : resources_.meshes) {
        if (is_array_reference(reference)) json["meshes"][reference] = bytes_of(scene_file::encode_stored_mesh(*mesh));
    }
    for (const auto& [reference, decoded] : resources_.bitmaps) {
        if (!is_array_reference(reference)) continue;
        const Bitmap& bitmap = *decoded.bitmap;
        json["bitmaps"][reference] = {{"width", bitmap.width},
                                      {"height", bitmap.height},
                                      {"channels", bitmap.channels},
                                      {"type", bitmap.type},
                                      {"bytes", Json::binary(bitmap.bytes)}};
    }
    std::string bytes;
    Json::to_cbor(json, bytes);
    return bytes;
}

Document::Document(std::string_view bytes) : text_("") {
    Diagnostics said;
    std::vector<std::shared_ptr<const void>> arrays;
    try {
        const Json json = Json::from_cbor(bytes);
        if (json.at("version") > kVersion) throw InputError("the scene's bytes are from a newer glint");
        text_ = SceneText(text_of(json.at("text")), json.at("last_id"));
        own_camera_ = json.at("own_camera");
        edited_ = json.at("edited");
        opened_.files = paths_of(json.at("files"));
        opened_.origin = std::make_shared<const SceneOrigin>(
            SceneOrigin{.folder = text_of(json.at("folder")),
                        .name = text_of(json.at("name")),
                        .is_scene_file = json.at("is_scene_file"),
                        .options = {.allowed_folders = paths_of(json.at("allowed_folders"))}});
        for (const auto& [reference, mesh] : json.at("meshes").items())
            arrays.push_back(hold(scene_file::decode_stored_mesh(text_of(mesh), reference, said), reference).contents);
        for (const auto& [reference, bitmap] : json.at("bitmaps").items())
            arrays.push_back(hold(bitmap_of(bitmap), reference).contents);
    } catch (const Json::exception&) {
        throw InputError("these are not the bytes of a scene");
    }
    // A scene file that has gone since is not missed.
    std::erase_if(opened_.files, [](const fs::path& file) { return !fs::exists(file); });
    parse_json(text_.text(), kInMemory).members();
    JsonDraft root(text_.text());
    resources_ = fresh_resources(root, opened_.origin->folder, opened_.origin->options, said);
    note_stamps(resources_);
    read_ = std::make_shared<glint::Scene>(read(opened_.origin->options, resources_, said));
    resources_ = read_->origin->resources;
    warnings_[""] = said.entries();
    tell(said);
}

}  // namespace glint::api
