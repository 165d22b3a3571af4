#include "import/scene_file/data_folder.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/files.h"
#include "base/json.h"
#include "image/image.h"
#include "import/scene_file/stored_mesh.h"

namespace glint::scene_file {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderExtension = ".data";
constexpr size_t kHashDigits = 16;

Image to_image(const Bitmap& bitmap) {
    Image image{.width = bitmap.width, .height = bitmap.height};
    for (int channel = 0; channel < (bitmap.has_alpha() ? 4 : 3); ++channel) {
        std::vector<float>& values = image.add(std::string(1, "RGBA"[channel]));
        for (size_t i = 0; i < values.size(); ++i) {
            const Vec4 texel = bitmap.texel(uint32_t(i % bitmap.width), uint32_t(i / bitmap.width));
            values[i] = channel == 3 ? texel.w : texel.xyz()[channel];
        }
    }
    return image;
}

}  // namespace

DataFolder::DataFolder(const fs::path& scene_file, bool keeps_missing)
    : target_(scene_file),
      base_(fs::absolute(scene_file).parent_path()),
      folder_(base_ / scene_file.stem().concat(kFolderExtension)),
      keeps_missing_(keeps_missing) {}

std::string DataFolder::reference(const fs::path& file) const {
    // Only the folder's links are resolved: a linked model finds its textures beside the link.
    std::error_code error;
    const fs::path folder = fs::relative(fs::absolute(file).parent_path(), base_, error);
    return json_string((error ? fs::absolute(file) : (folder / file.filename()).lexically_normal()).string());
}

std::string DataFolder::reference(const NamedFile& file) const {
    std::error_code error;
    const bool holds_as_it_is = file.text.starts_with('/') || fs::equivalent(file.folder, base_, error);
    return holds_as_it_is ? json_string(file.text) : reference(file.expected_path());
}

std::string DataFolder::reference(const Bitmap& bitmap, const fs::path& file) {
    if (can_refer_to(file)) return reference(file);
    std::string& stored = stored_[&bitmap];
    if (!stored.empty()) return stored;
    std::error_code error;
    if (fs::is_regular_file(file, error)) return stored = store(read_file(file), file.extension().string());
    if (bitmap.type != SampleType::F32) return stored = store(encode_png(bitmap), ".png");
    const std::string size = fmt::format("{}x{}x{}", bitmap.width, bitmap.height, bitmap.channels);
    const fs::path path = path_for(size + std::string(bitmap.bytes.begin(), bitmap.bytes.end()), ".exr");
    if (!fs::exists(path, error)) write_image(path, to_image(bitmap));
    return stored = reference(files_.emplace_back(path));
}

std::string DataFolder::reference(const Mesh& mesh) {
    std::string& stored = stored_[&mesh];
    if (stored.empty()) stored = store(encode_stored_mesh(mesh), ".ply");
    return stored;
}

bool DataFolder::can_refer_to(const Placement& placement) {
    std::error_code error;
    return (keeps_missing_ || fs::exists(placement.file, error)) && !reads_target(placement);
}

bool DataFolder::reads_target(const Placement& placement) {
    const auto [entry, is_new] = reads_target_.try_emplace(placement.model.get());
    if (!is_new) return entry->second;
    std::error_code error;
    bool reads = fs::equivalent(placement.file, target_, error);
    if (const auto& origin = placement.model->origin) {
        for (const Placement& inner : origin->placements) reads |= reads_target(inner);
        for (const auto& [index, material] : origin->unresolved)
            reads |= material.model && reads_target(*material.model);
    }
    return entry->second = reads;
}

bool DataFolder::can_refer_to(const fs::path& image) const {
    const std::string stem = image.stem().string();
    const bool is_stored = image.parent_path().extension() == kFolderExtension && stem.size() == kHashDigits &&
                           stem.find_first_not_of("0123456789abcdef") == std::string::npos;
    std::error_code error;
    if (!fs::is_regular_file(image, error)) return keeps_missing_ && !image.empty() && !is_stored;
    // Whoever deletes another scene will delete its folder too.
    return !is_stored || fs::equivalent(image.parent_path(), folder_, error);
}

std::string DataFolder::store(std::string_view bytes, std::string_view extension) {
    fs::path path = path_for(bytes, extension);
    std::error_code error;
    // A stored file that someone has painted on, or that is damaged, stays as it is.
    while (fs::exists(path, error) && read_file(path) != bytes) path = path_for(path.filename().string(), extension);
    if (!fs::exists(path, error)) replace_file(path, bytes);
    return reference(files_.emplace_back(path));
}

fs::path DataFolder::path_for(std::string_view contents, std::string_view extension) const {
    std::error_code error;
    fs::create_directory(folder_, error);
    if (error) throw InputError(folder_.string() + ": cannot write: " + error.message());
    return folder_ / fmt::format("{:0{}x}{}", std::hash<std::string_view>{}(contents), kHashDigits, extension);
}

}  // namespace glint::scene_file
