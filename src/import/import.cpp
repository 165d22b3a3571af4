#include "import/import.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "import/readers.h"
#include "import/scene_file/placement.h"

namespace glint {
namespace {

struct Format {
    std::string_view extension;
    Scene (*read)(const std::filesystem::path&, ImportContext&);
    bool is_model = true;
};

const std::vector<Format> kFormats{
    {".obj", read_obj},
    {".ply", read_ply},
    {".gltf", read_gltf},
    {".glb", read_gltf},
    {".xml", read_mitsuba, false},
    {".json", read_scene_file, false},
};

Scene read_whole(const std::filesystem::path& path, const ImportOptions& options, ImportContext& context) {
    context.record(path);
    context.progress("Reading " + path.filename().string(), 0);
    Scene scene = read_any_format(path, context);
    scene.files = context.files();
    scene.lost_files = context.lost_files;
    scene.named_images = {context.named_images.begin(), context.named_images.end()};
    scene.mends = context.mends;
    set_origin(scene, path, options);
    return scene;
}

}  // namespace

std::vector<std::string> scene_extensions() {
    std::vector<std::string> extensions;
    extensions.reserve(kFormats.size());
    for (const Format& format : kFormats) extensions.emplace_back(format.extension);
    return extensions;
}

bool is_model_file(const std::filesystem::path& path) {
    const auto format = std::ranges::find(kFormats, lowercase_extension(path), &Format::extension);
    return format != kFormats.end() && format->is_model;
}

Scene read_any_format(const std::filesystem::path& path, ImportContext& context) {
    const std::string extension = lowercase_extension(path);
    std::string known;
    for (const Format& format : kFormats) {
        if (format.extension == extension) return format.read(path, context);
        known += " " + std::string(format.extension);
    }
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) read_file(path);  // Says what is wrong with it.
    throw InputError(path.string() + ": not a kind of scene that glint reads; it reads" + known);
}

Scene import_scene(const std::filesystem::path& path, const ImportOptions& options, Diagnostics& diagnostics) {
    std::set<std::string> wrong_guesses;
    for (;;) {
        Diagnostics said;
        ImportContext context(options, said);
        context.wrong_guesses = wrong_guesses;
        Scene scene = read_whole(path, options, context);
        wrong_guesses.merge(context.contested_guesses());
        if (wrong_guesses != context.wrong_guesses) continue;
        for (const auto& [severity, place, text, count] : said.entries())
            severity == Severity::Note ? diagnostics.note(place, text, count) : diagnostics.warn(place, text, count);
        return scene;
    }
}

}  // namespace glint
