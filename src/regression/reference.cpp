#include "regression/reference.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "image/attributes.h"
#include "regression/folders.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVersionAttribute = "glint/reference/version";
constexpr const char* kFactsAttribute = "glint/reference/scene";

}  // namespace

void check_reference_version(int64_t version, const std::string& name) {
    if (version <= kReferenceVersion) return;
    throw NewerReference(fmt::format("{}: this reference is of version {}, and this glint reads up to version {}", name,
                                     version, kReferenceVersion));
}

fs::path facts_file(const fs::path& reference) { return reference.string() + ".json"; }

StoredReference read_reference(const fs::path& path, ExrReading reading) {
    StoredReference reference{read_every_part(path, reading)};
    if (const int* version = attribute<int>(reference.image, kVersionAttribute))
        check_reference_version(*version, path);
    const fs::path beside = facts_file(path);
    if (const auto* text = attribute<std::string>(reference.image, kFactsAttribute)) {
        reference.facts = parse_facts(*text, fmt::format("{} ({})", path.string(), kFactsAttribute));
    } else if (std::error_code error; fs::exists(beside, error) || error) {
        reference.facts = parse_facts(decode_text(read_file(beside, kMaxJsonBytes)), beside);
    }
    return reference;
}

void add_facts(Image& image, const SceneFacts& facts) {
    image.attributes[kVersionAttribute] = kReferenceVersion;
    image.attributes[kFactsAttribute] = to_json(facts);
}

void write_reference(const fs::path& path, Image& image, const ImageEncoding& encoding, const SceneFacts& facts) {
    add_facts(image, facts);
    make_parent_folder(path);
    write_image(path, image, encoding);
    if (lowercase_extension(path) != ".exr") return write_facts_beside(path, facts);
    std::error_code there_was_none;
    fs::remove(facts_file(path), there_was_none);
}

void write_facts_beside(const fs::path& reference, const SceneFacts& facts) {
    replace_file(facts_file(reference), to_json(facts));
}

}  // namespace glint
