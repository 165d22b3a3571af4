#include "import/model_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "import/lost_places.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

/// Empty if there is no such file.
fs::path real_path(const fs::path& path) {
    std::error_code error;
    return fs::canonical(path.empty() ? "." : path, error);
}

/// The name in `folder` under which `file` lies, or nothing if it lies elsewhere.
std::optional<fs::path> entry_towards(const fs::path& file, const fs::path& folder) {
    const auto [in_file, in_folder] = std::ranges::mismatch(file, folder);
    if (folder.empty() || in_folder != folder.end() || in_file == file.end()) return std::nullopt;
    return *in_file;
}

std::string how_to_allow(const fs::path& refused) {
    return fmt::format("{} lies outside the model's folder; to read it, give --allow-path with its folder",
                       quote(refused.string()));
}

}  // namespace

ModelFiles::ModelFiles(const fs::path& model, ImportContext& context)
    : context_(context), bases_{model.parent_path()}, own_{real_path(model.parent_path())} {
    if (const fs::path target = real_path(model).parent_path(); !target.empty() && target != own_.front()) {
        bases_.push_back(target);
        own_.push_back(target);
    }
    for (const fs::path& folder : context.allowed_folders) {
        if (!folder.empty()) allowed_.push_back(real_path(folder));
    }
}

bool ModelFiles::may_read(const fs::path& real, bool image, bool by_relative_path) const {
    const auto holds = [&](const fs::path& folder) { return entry_towards(real, folder).has_value(); };
    const auto lends = [&](const fs::path& own) {
        const std::optional<fs::path> beside = entry_towards(real.parent_path(), own.parent_path());
        return beside && is_texture_folder(*beside) && (by_relative_path || is_source_folder(own));
    };
    return std::ranges::any_of(own_, holds) || std::ranges::any_of(allowed_, holds) ||
           (image && std::ranges::any_of(own_, lends));
}

ModelFiles::Lookup ModelFiles::look_up(const FileReference& reference, bool image) {
    Lookup lookup;
    const bool relative = !is_absolute_reference(reference.text);
    const FileFinder::Filter readable = [&](const FileMatch& match) {
        lookup.real = real_path(match.path);
        if (may_read(lookup.real, image, relative && match.whole)) return true;
        if (lookup.refused.empty()) {
            lookup.refused = lookup.real;
            lookup.leads_to_refused = !lookup.guessed;
        }
        return false;
    };
    std::vector<std::string_view> readings{reference.text};
    if (!reference.other_reading.empty() && reference.other_reading != reference.text)
        readings.emplace_back(reference.other_reading);
    const auto search = [&](auto method, const std::vector<fs::path>& folders) {
        for (const fs::path& folder : folders) {
            for (const std::string_view reading : readings) {
                lookup.match = (context_.finder.*method)(reading, folder, readable);
                if (lookup.match) return true;
            }
        }
        return false;
    };
    const bool beside_model = reference.folder == bases_.front();
    std::vector<fs::path> folders = beside_model ? bases_ : std::vector{reference.folder};
    if (search(&FileFinder::follow, folders)) return lookup;
    // An absolute path is its author's, and a copy may lie here. Other data of the same name would be a wrong guess.
    if (!image && relative && lookup.leads_to_refused) return lookup;
    // Some exporters put the MTL file in a subfolder, but write its paths from the model's.
    if (!beside_model) folders.insert(folders.end(), bases_.begin(), bases_.end());
    lookup.guessed = true;
    search(&FileFinder::guess, folders);
    return lookup;
}

std::optional<fs::path> ModelFiles::accept(const FileReference& reference, const Lookup& lookup) {
    if (!lookup.match) return std::nullopt;
    context_.finder.report(*lookup.match, reference.text, reference.place);
    context_.name(lookup.match->path, reference.text);
    if (!lookup.refused.empty()) context_.mends.insert("own-files");
    return lookup.match->path;
}

std::optional<fs::path> ModelFiles::try_find(const FileReference& reference) {
    return accept(reference, look_up(reference, false));
}

std::optional<fs::path> ModelFiles::find(const FileReference& reference) {
    const Lookup lookup = look_up(reference, false);
    if (lookup.match || lookup.refused.empty()) return accept(reference, lookup);
    const std::string message = fmt::format("refused {}: {}", quote(reference.text), how_to_allow(lookup.refused));
    if (lookup.leads_to_refused) throw ConfinementError(reference.place + ": " + message, lookup.refused.string());
    context_.diagnostics.warn(reference.place, how_to_allow(lookup.refused));
    context_.mends.insert("own-files");
    return std::nullopt;
}

const ModelFiles::Lookup& ModelFiles::look_up_image(const FileReference& reference) {
    const auto [entry, is_new] = images_.try_emplace({reference.folder, reference.text});
    if (is_new) entry->second = look_up(reference, true);
    return entry->second;
}

void ModelFiles::name_image(const FileReference& reference) {
    const Lookup& lookup = look_up_image(reference);
    if (lookup.match) context_.named_images.insert(lookup.match->path);
    if (lookup.match && lookup.guessed) add_places(context_.named_images, reference.text, reference.folder);
}

void ModelFiles::expect_image(const FileReference& reference) {
    name_image(reference);
    const Lookup& lookup = look_up_image(reference);
    if (!lookup.match) return;
    Claims& claims = claims_[lookup.real];
    claims.named |= !lookup.guessed;
    if (!lookup.guessed || lookup.match->parts < claims.most_parts) return;
    if (lookup.match->parts > claims.most_parts) claims.best_guesses.clear();
    claims.most_parts = lookup.match->parts;
    claims.best_guesses.insert(fold_reference(reference.text));
}

bool ModelFiles::belongs_to_another(const FileReference& reference, const Lookup& lookup) const {
    const auto entry = claims_.find(lookup.real);
    if (!lookup.guessed || entry == claims_.end()) return false;
    const Claims& claims = entry->second;
    // "C:/chair/wood/a.png" and "wood/a.png" are one file, named from two starting points.
    const bool same_folder = lookup.match->parts > 1 && (lookup.match->whole || is_absolute_reference(reference.text));
    return (claims.named && !same_folder) || lookup.match->parts < claims.most_parts || claims.best_guesses.size() > 1;
}

std::optional<fs::path> ModelFiles::find_image(const FileReference& reference) {
    const Lookup& lookup = look_up_image(reference);
    if (lookup.match && !belongs_to_another(reference, lookup)) return accept(reference, lookup);
    std::string message =
        (lookup.leads_to_refused ? "left out the texture " : "cannot find the texture ") + quote(reference.text);
    if (!lookup.refused.empty()) {
        message += (lookup.leads_to_refused ? ": " : "; ") + how_to_allow(lookup.refused);
    } else if (lookup.match) {
        message += fmt::format("; {} has that name, but fits another of the model's textures too",
                               quote(lookup.match->path.string()));
    }
    if (lookup.match || !lookup.refused.empty()) context_.mends.insert("own-files");
    context_.diagnostics.warn(reference.place, message);
    context_.lose({reference.text, lookup.refused});
    return std::nullopt;
}

}  // namespace glint
