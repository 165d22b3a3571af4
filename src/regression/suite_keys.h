// The keys of a suite file that say how a test is rendered and judged. Most may stand in the suite or in a test.
#pragma once

#include "base/json.h"
#include "regression/suite.h"

namespace glint {

const std::string& nonempty_text(const JsonValue& value);

/// Each overrides what `object` gives, and leaves the rest.
void read_options(const JsonValue& object, const std::filesystem::path& folder, RenderOptions& options);
void read_comparison(const JsonValue& object, CompareSettings& settings);
void read_command(const JsonValue& object, TestCommand& command);

}  // namespace glint
