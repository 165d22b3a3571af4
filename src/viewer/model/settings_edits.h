// Changes to a scene's settings. They go through the table of options, so that each does what its option does.
#pragma once

#include "settings/options.h"

namespace glint::viewer {

/// There must be one of that name.
const OptionSpec& option_named(std::string_view name);

/// `value` is as on the command line.
void set_setting(RenderSettings& settings, const OptionSpec& option, std::string_view value);
/// Held to its range. The exposure is then no longer metered.
void set_exposure(RenderSettings& settings, float stops);

/// `reloaded`, with each change from `saved` to `edited`, unless the file has changed that setting too.
RenderSettings with_edits(RenderSettings reloaded, const RenderSettings& saved, const RenderSettings& edited);

}  // namespace glint::viewer
