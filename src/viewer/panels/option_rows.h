// Rows for what an option also sets. Their limits, choices and tooltips are those of the table of options.
#pragma once

#include "scene/scene.h"
#include "viewer/panels/widgets.h"

namespace glint::viewer::ui {

/// The usual values of a number. It may go past them, as far as its option allows.
struct Span {
    float low = 0, high = 1;
    const char* format = "%.4g";
};

Range option_range(std::string_view option, const Span& span);
/// For the last item.
void option_tooltip(std::string_view option);

bool option_slider(const char* name, std::string_view option, float& value, const Span& span);
/// The control that suits one of a scene's settings.
bool setting(const char* name, std::string_view option, RenderSettings& settings, const Span& span = {});

}  // namespace glint::viewer::ui
