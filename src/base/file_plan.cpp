#include "base/file_plan.h"

#include <fmt/core.h>

#include "base/destination.h"
#include "base/text.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

std::string key_of(const struct stat& status) { return fmt::format("{}:{}", status.st_dev, status.st_ino); }

/// The nearest thing on the way that exists, and the names below it.
std::string key_of(const fs::path& real) {
    struct stat status{};
    if (stat(real.c_str(), &status) == 0) return key_of(status);
    return real.has_relative_path() ? key_of(real.parent_path()) + "/" + real.filename().native() : "";
}

std::string folded_key_of(const fs::path& real) {
    return key_of(real.parent_path()) + "/" + fold_name(real.filename().native());
}

[[noreturn]] void refuse_stand_in(const auto& created, const auto& sought) {
    throw FileClash(fmt::format("{}: cannot write {} there: it would be taken for {}", created.file, created.purpose,
                                sought.purpose));
}

}  // namespace

void FilePlan::read(const fs::path& file, const std::string& purpose) {
    struct stat status{};
    add(stat(file.c_str(), &status) == 0 ? key_of(status) : key_of(real_path(file)), {file, purpose, Access::Read});
}

bool FilePlan::write(const fs::path& file, const std::string& purpose, Content content) {
    const Destination destination(file);
    struct stat status{};
    const bool exists = destination.read_status(status);
    if (exists && S_ISCHR(status.st_mode)) return false;  // /dev/null and terminals keep nothing to be spoilt.
    const bool appends = destination.is_stream() && content == Content::Lines;
    const Use use{file, purpose, appends ? Access::Append : Access::Write};
    add(exists ? key_of(status) : key_of(destination.path), use);
    if (destination.is_stream()) return false;
    fs::path folder = destination.path.parent_path();
    while (content == Content::Document && document_folders_.insert(folder).second) folder = folder.parent_path();
    std::string folded = folded_key_of(destination.path);
    if (const auto sought = sought_.find(folded); sought != sought_.end()) refuse_stand_in(use, sought->second);
    created_.try_emplace(std::move(folded), use);
    return exists;
}

void FilePlan::seek(const fs::path& file, const std::string& purpose) {
    const Use use{file, purpose, Access::Read};
    std::string folded = folded_key_of(real_path(file));
    if (const auto created = created_.find(folded); created != created_.end()) refuse_stand_in(created->second, use);
    sought_.try_emplace(std::move(folded), use);
}

bool FilePlan::is_taken(const fs::path& file) const {
    const fs::path real = real_path(file);
    return uses_.contains(key_of(real)) || sought_.contains(folded_key_of(real));
}

bool FilePlan::writes_documents_into(const fs::path& folder) const {
    return document_folders_.contains(real_path(folder));
}

void FilePlan::add(std::string key, Use use) {
    const auto found = uses_.find(key);
    if (found == uses_.end()) {
        uses_.emplace(std::move(key), std::move(use));
        return;
    }
    const Use& earlier = found->second;
    if (earlier.access == use.access && use.access != Access::Write) return;
    const Use& written = use.access == Access::Read ? earlier : use;
    const Use& other = use.access == Access::Read ? use : earlier;
    throw FileClash(fmt::format("{}: cannot write {} there: it is also {} for another purpose, as {}{}", written.file,
                                written.purpose, other.access == Access::Read ? "read" : "written", other.purpose,
                                other.file == written.file ? "" : fmt::format(" ({})", other.file)));
}

}  // namespace glint
