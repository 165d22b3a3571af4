#include "import/scene_file/model_reader.h"

#include <utility>

#include "import/limits.h"
#include "import/readers.h"
#include "import/scene_file/field_tables.h"

namespace glint::scene_file {
namespace {

/// What the command line asks for wins.
ImportOptions read_options(const JsonValue& json, const ImportOptions& given) {
    ImportOptions options = given;
    options.progress = nullptr;
    if (const JsonValue* time = json.find("time"); time && !given.time) options.time = float(time->number());
    if (const JsonValue* name = json.find("animation"); name && given.animation.empty())
        options.animation = name->text();
    if (const JsonValue* name = json.find("variant"); name && given.variant.empty()) options.variant = name->text();
    for (const JsonValue& define : members_of(json, "defines")) options.defines.emplace(define.key(), define.text());
    return options;
}

std::shared_ptr<const Scene> read_once(const Placement& placement, const JsonValue& reference, ImportContext& context) {
    const ImportOptions& options = placement.options;
    std::error_code error;
    const std::filesystem::path folder =
        std::filesystem::canonical(std::filesystem::absolute(placement.file).parent_path(), error);
    const std::string identity =
        json_string((folder / placement.file.filename()).string()) + object_text(write_options(options));
    const auto [entry, is_new] = context.placed_models.try_emplace(identity);
    if (!is_new && !entry->second) reference.fail(quote(reference.text()) + " places itself");
    if (!is_new) return entry->second;
    check_limit(reference.place(), ++context.placement_depth, kMaxIncludeDepth, "scene files within scene files");
    const ImportOptions outer = std::exchange(context.options, options);
    context.options.progress = outer.progress;
    const std::ptrdiff_t lost_before = std::ssize(context.losses);
    Scene model = read_any_format(placement.file, context);
    model.lost_files.assign(context.losses.begin() + lost_before, context.losses.end());
    context.options = outer;
    --context.placement_depth;
    return entry->second = std::make_shared<const Scene>(std::move(model));
}

}  // namespace

Keys with_model_keys(Keys keys) {
    keys.insert(keys.end(), {"model", "time", "animation", "variant", "defines"});
    return keys;
}

Placement read_model(const JsonValue& json, const std::filesystem::path& folder, ImportContext& context) {
    const JsonValue& reference = json.at("model");
    Placement placement{.file = context.require(reference.text(), folder, reference.place()),
                        .options = read_options(json, context.options)};
    placement.model = read_once(placement, reference, context);
    placement.file = std::filesystem::absolute(placement.file);
    return placement;
}

}  // namespace glint::scene_file
