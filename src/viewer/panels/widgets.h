// Rows of a property sheet: a label on the left, a control on the right. Each returns whether it changed its value.
// Text from scenes goes through `text` or `draw_text`, never into a format or an ImGui label.
#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "scene/anchor.h"
#include "viewer/window/imgui_input.h"
#include "viewer/window/theme.h"

namespace glint::viewer::ui {

struct Range {
    float low = 0, high = 1;             ///< What the bar spans.
    float least = low, greatest = high;  ///< What may be dragged to or typed.
    const char* format = "%.3f";
};

/// From 0 upwards, with the bar full at `high`.
inline Range at_least_zero(float high, const char* format = "%.4g") { return {0, high, 0, 1e30F, format}; }

void text(std::string_view text, ImU32 color = colors::kText);
void bold(std::string_view text);
/// Dim and wrapped.
void hint(std::string_view text, ImU32 color = colors::kDim);
/// In the box, centred vertically, and cut short if need be. `align` runs from 0, left, to 1, right.
void draw_text(const ImRect& box, std::string_view text, ImU32 color, float align = 0);
/// For the last item, after a moment.
void tooltip(std::string_view text);

/// A heading that folds. A dot marks one that is `in_use`.
bool section(const char* title, bool open = true, bool in_use = false);
/// Starts a row. Its control is then as wide as the rest, less `reserved`.
void label(std::string_view name, float reserved = 0);

/// Controls without a label.
bool bar(const char* id, float& value, const Range& range);
bool swatch(const char* id, Vec3& linear, float greatest);
bool triple(const char* id, Vec3& value, float speed, float least, float greatest, const char* format);
bool icon_button(const char* icon, std::string_view tip, bool lit = false);
/// A list too long for names in an array. `name` is called only for the visible rows.
bool long_choice(const char* id, std::string_view current, uint32_t count,
                 const std::function<std::string(uint32_t)>& name, uint32_t& chosen);

bool slider(const char* name, float& value, const Range& range);
bool number(const char* name, uint32_t& value, uint32_t least, uint32_t greatest);
/// Shown and typed in the user's coordinates.
bool point(const char* name, Vec3& value, const Vec3d& anchor, float speed);
bool vector(const char* name, Vec3d& value, float speed, const char* format = "%.3f");
bool vector(const char* name, Vec3& value, float speed, const char* format = "%.3f");
bool color(const char* name, Vec3& linear, float greatest = 1);
bool toggle(const char* name, bool& value);
bool text_field(const char* name, std::string& value);
bool button(const char* name, const char* caption);
void readout(std::string_view name, std::string_view value);
bool choice_of(const char* name, int& index, std::span<const char* const> names);

template <class Enum>
bool choice(const char* name, Enum& value, std::span<const char* const> names) {
    int index = int(value);
    const bool changed = choice_of(name, index, names);
    value = Enum(index);
    return changed;
}

/// A GL texture, or while that is 0 an empty field.
void draw_image(const ImRect& box, unsigned texture, float rounding = 0, ImVec2 uv_low = {0, 0},
                ImVec2 uv_high = {1, 1});
/// As an item of this size, in the middle of the row.
void image(unsigned texture, ImVec2 size);
/// Buttons that share the row's width. Returns the index of the one that was pressed, or -1.
int buttons(const char* name, std::initializer_list<const char*> captions);

/// Begins a window with no frame, fixed at this place. Follow with ImGui::End.
void begin_fixed(const char* name, const ImRect& area, ImGuiWindowFlags flags = 0);

/// Whether the key went down in this frame. A popup that the same key has just opened does not see it.
inline bool pressed(ImGuiKey key) { return !ImGui::IsWindowAppearing() && imgui_input::was_pressed(key); }

/// "1.5 M", "12.0 k"
std::string si_text(double count);
std::string bytes_text(size_t bytes);

}  // namespace glint::viewer::ui
