// A reference on disk: an image, and the facts of its scene. Those are in the header of an EXR file that glint wrote,
// and otherwise in a JSON file beside the image.
#pragma once

#include "base/error.h"
#include "image/every_part.h"
#include "regression/scene_facts.h"

namespace glint {

inline constexpr int kReferenceVersion = 2;

/// Not even `--update` replaces what a later release wrote.
struct NewerReference : InputError {
    using InputError::InputError;
};

void check_reference_version(int64_t version, const std::string& name);

struct StoredReference {
    Image image;
    std::optional<SceneFacts> facts;
};

/// Such as "chair.png.json".
std::filesystem::path facts_file(const std::filesystem::path& reference);

StoredReference read_reference(const std::filesystem::path& path, ExrReading reading);
/// To the image's header, with the version.
void add_facts(Image& image, const SceneFacts& facts);
/// Makes the folder if need be.
void write_reference(const std::filesystem::path& path, Image& image, const ImageEncoding& encoding,
                     const SceneFacts& facts);
/// Leaves the image as it is.
void write_facts_beside(const std::filesystem::path& reference, const SceneFacts& facts);

}  // namespace glint
