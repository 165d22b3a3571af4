// What a reference remembers of its scene.
#pragma once

#include <array>
#include <map>

#include "scene/scene.h"

namespace glint {

struct SceneFacts {
    /// The picture may hide a change of these two, since the camera frames the model and the exposure may be metered.
    std::optional<std::array<Vec3d, 2>> bounds;
    std::optional<double> exposure;  ///< In stops, if the reference is tone-mapped.

    /// The rest only explains a failure.
    std::map<std::string, uint64_t> counts;
    std::set<std::string> parts;                ///< Unless there are too many to be of help.
    std::map<std::string, std::string> inputs;  ///< Sizes and checksums, by name.
};

/// Without the exposure and the inputs.
SceneFacts facts_of(const Scene& scene);
/// Names them from `folder`. One outside it has only its last name, since references get passed on.
void add_inputs(SceneFacts& facts, std::span<const std::filesystem::path> files, const std::filesystem::path& folder);

/// Sentences on the changes that fail a test.
std::vector<std::string> hidden_changes(const SceneFacts& then, const SceneFacts& now);
/// Sentences on the others.
std::vector<std::string> other_changes(const SceneFacts& then, const SceneFacts& now);

std::string to_json(const SceneFacts& facts);
/// Throws an InputError that starts with `name`.
SceneFacts parse_facts(std::string_view json, const std::string& name);

}  // namespace glint
