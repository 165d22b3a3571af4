#include "viewer/panels/widgets.h"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>
#include <utility>

#include "kernels/math/color.h"

namespace glint::viewer::ui {
namespace {

constexpr float kLabelShare = 0.4F;
constexpr float kTooltipDelay = 0.4F;

std::string hidden(const char* id) { return std::string("##") + id; }

ImRect next_frame(float width) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    return {corner, corner + ImVec2(width, ImGui::GetFrameHeight())};
}

/// Whatever is typed, the value stays finite and in range.
template <class Real>
bool drag(const char* id, Real& value, float speed, Real least, Real greatest, const char* format) {
    constexpr ImGuiDataType kType = std::is_same_v<Real, float> ? ImGuiDataType_Float : ImGuiDataType_Double;
    Real edited = value;
    const bool changed = ImGui::DragScalar(hidden(id).c_str(), kType, &edited, speed, &least, &greatest, format,
                                           ImGuiSliderFlags_NoRoundToFormat);
    if (!changed || !std::isfinite(edited)) return false;
    value = std::clamp(edited, least, greatest);
    return true;
}

/// Three fields side by side, each marked with its axis's colour.
template <class Vector, class Real>
bool drag_axes(const char* id, Vector& value, float speed, Real least, Real greatest, const char* format) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float width = (ImGui::CalcItemWidth() - 2 * gap) / 3;
    bool changed = false;
    ImGui::PushID(id);
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine(0, gap);
        ImGui::SetNextItemWidth(width);
        changed |= drag(std::array{"x", "y", "z"}[axis], value[axis], speed, least, greatest, format);
        const ImVec2 corner = ImGui::GetItemRectMin();
        ImGui::GetWindowDrawList()->AddRectFilled(corner + ImVec2(0, scaled(4)),
                                                  corner + ImVec2(scaled(2), ImGui::GetFrameHeight() - scaled(4)),
                                                  colors::kAxes[axis]);
    }
    ImGui::PopID();
    return changed;
}

}  // namespace

void text(std::string_view text, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.empty() ? "" : text.data(), text.empty() ? nullptr : text.data() + text.size());
    ImGui::PopStyleColor();
}

void bold(std::string_view words) {
    ImGui::PushFont(bold_font());
    text(words);
    ImGui::PopFont();
}

void hint(std::string_view words, ImU32 color) {
    ImGui::PushTextWrapPos();
    text(words, color);
    ImGui::PopTextWrapPos();
}

void draw_text(const ImRect& box, std::string_view text, ImU32 color, float align) {
    if (text.empty()) return;
    const char* end = text.data() + text.size();
    const ImVec2 size = ImGui::CalcTextSize(text.data(), end);
    const ImVec2 corner =
        ImFloor({box.Min.x + max(box.GetWidth() - size.x, 0.0F) * align, box.GetCenter().y - ImGui::GetFontSize() / 2});
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), corner, box.Max, box.Max.x, box.Max.x, text.data(), end,
                              &size);
    ImGui::PopStyleColor();
}

void tooltip(std::string_view words) {
    const bool has_id = ImGui::GetItemID() != 0;
    if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    if (has_id && GImGui->HoveredIdNotActiveTimer < kTooltipDelay) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(scaled(340));
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool section(const char* title, bool open, bool in_use) {
    bool& is_open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(title), open);
    ImGui::Dummy({0, scaled(1)});
    ImRect box = next_frame(max(ImGui::GetContentRegionAvail().x, 1.0F));
    box.Max.y += scaled(2);
    if (ImGui::InvisibleButton(title, box.GetSize())) is_open = !is_open;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.Min, box.Max, ImGui::IsItemHovered() ? colors::kButton : colors::kHeader, scaled(3));
    if (in_use) list.AddCircleFilled({box.Max.x - scaled(12), box.GetCenter().y}, scaled(3), colors::kAccent);
    box.Min.x += scaled(5);
    draw_text(box, is_open ? icons::kExpanded : icons::kCollapsed, colors::kDim);
    box.Min.x += scaled(19);
    ImGui::PushFont(bold_font());
    draw_text(box, title, colors::kText);
    ImGui::PopFont();
    return is_open;
}

void label(std::string_view name, float reserved) {
    const float width = ImGui::GetContentRegionAvail().x;
    ImRect box = next_frame(std::floor(width * kLabelShare));
    ImGui::Dummy(box.GetSize());
    box.Max.x -= scaled(3);
    draw_text(box, name, colors::kLabel, 1);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(max(ImGui::GetContentRegionAvail().x - reserved, 1.0F));
}

bool bar(const char* id, float& value, const Range& range) {
    const ImRect box = next_frame(ImGui::CalcItemWidth());
    const auto along = [&](float v) {
        return box.Min.x + box.GetWidth() * saturate((v - range.low) / (range.high - range.low));
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    list.AddRectFilled(box.Min, box.Max, colors::kField, rounding);
    const float zero = along(0);
    if (along(value) != zero) {
        list.AddRectFilled({min(zero, along(value)), box.Min.y}, {max(zero, along(value)), box.Max.y}, colors::kFill,
                           rounding);
    }
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
    ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, IM_COL32(255, 255, 255, 14));
    ImGui::PushStyleColor(ImGuiCol_FrameBgActive, IM_COL32(255, 255, 255, 22));
    // Past the end of the bar, dragging goes in proportion to the value.
    const float speed = max(range.high - range.low, fabsf(value)) / box.GetWidth();
    const bool changed = drag(id, value, speed, range.least, range.greatest, range.format);
    ImGui::PopStyleColor(3);
    return changed;
}

bool swatch(const char* id, Vec3& linear, float greatest) {
    const float gain = max(max_component(linear), 1.0F);
    Vec3 encoded = linear_to_srgb(saturate(linear / gain));
    ImGui::PushID(id);
    const ImVec2 size{ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
    if (ImGui::ColorButton("##swatch", {encoded.x, encoded.y, encoded.z, 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop, size)) {
        ImGui::OpenPopup("picker");
    }
    bool changed = false;
    if (ImGui::BeginPopup("picker")) {
        ImGui::SetNextItemWidth(scaled(230));
        changed = ImGui::ColorPicker3("##picker", &encoded.x,
                                      ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                          ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
        if (changed) linear = srgb_to_linear(saturate(encoded)) * gain;
        text("Linear", colors::kLabel);
        ImGui::SetNextItemWidth(scaled(230));
        changed |= triple("linear", linear, 0.004F, 0, greatest, "%.3f");
        ImGui::EndPopup();
    }
    ImGui::PopID();
    return changed;
}

bool triple(const char* id, Vec3& value, float speed, float least, float greatest, const char* format) {
    return drag_axes(id, value, speed, least, greatest, format);
}

bool icon_button(const char* icon, std::string_view tip, bool lit) {
    const ImRect box = next_frame(ImGui::GetFrameHeight());
    const bool pressed = ImGui::InvisibleButton(icon, box.GetSize());
    const bool hovered = ImGui::IsItemHovered();
    if (hovered) ImGui::GetWindowDrawList()->AddRectFilled(box.Min, box.Max, colors::kButton, scaled(3));
    draw_text(box, icon, lit ? colors::kAccent : (hovered ? colors::kText : colors::kDim), 0.5F);
    tooltip(tip);
    return pressed;
}

bool long_choice(const char* id, std::string_view current, uint32_t count,
                 const std::function<std::string(uint32_t)>& name, uint32_t& chosen) {
    ImRect box = next_frame(ImGui::CalcItemWidth());
    bool changed = false;
    if (ImGui::BeginCombo(hidden(id).c_str(), "", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge)) {
        ImGuiListClipper clipper;
        for (clipper.Begin(int(count)); clipper.Step();) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                ImGui::PushID(i);
                if (ImGui::Selectable("", uint32_t(i) == chosen)) {
                    chosen = i;
                    changed = true;
                }
                ImRect row{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
                row.Min.x += scaled(4);
                draw_text(row, name(i), colors::kText);
                ImGui::PopID();
            }
        }
        ImGui::EndCombo();
    }
    box.Expand({-scaled(7), 0});
    draw_text(box, icons::kExpanded, colors::kDim, 1);
    box.Max.x -= scaled(16);
    draw_text(box, current, colors::kText);
    return changed;
}

bool slider(const char* name, float& value, const Range& range) {
    label(name);
    return bar(name, value, range);
}

bool number(const char* name, uint32_t& value, uint32_t least, uint32_t greatest) {
    label(name);
    return ImGui::DragScalar(hidden(name).c_str(), ImGuiDataType_U32, &value, max(float(value) / 100, 0.1F), &least,
                             &greatest, "%u", ImGuiSliderFlags_AlwaysClamp);
}

bool point(const char* name, Vec3& value, const Vec3d& anchor, float speed) {
    label(name);
    Vec3d shown = user_point(value, anchor);
    if (!drag_axes(name, shown, speed, -1e15, 1e15, "%.3f")) return false;
    value = from_anchor(shown, anchor);
    return true;
}

bool vector(const char* name, Vec3d& value, float speed, const char* format) {
    label(name);
    return drag_axes(name, value, speed, -1e15, 1e15, format);
}

bool vector(const char* name, Vec3& value, float speed, const char* format) {
    label(name);
    return triple(name, value, speed, -1e15F, 1e15F, format);
}

bool color(const char* name, Vec3& linear, float greatest) {
    label(name);
    return swatch(name, linear, greatest);
}

bool toggle(const char* name, bool& value) {
    label("");
    return ImGui::Checkbox(name, &value);
}

bool text_field(const char* name, std::string& value) {
    label(name);
    // Taken when typing ends, since each change of the scene starts the render again.
    static std::string typed;
    std::string shown = value;
    if (ImGui::InputText(hidden(name).c_str(), &shown)) typed = shown;
    if (!ImGui::IsItemDeactivatedAfterEdit()) return false;
    value = typed;
    return true;
}

bool button(const char* name, const char* caption) {
    label(name);
    return ImGui::Button(caption, {ImGui::CalcItemWidth(), 0});
}

void readout(std::string_view name, std::string_view value) {
    label(name);
    const ImRect box = next_frame(ImGui::CalcItemWidth());
    ImGui::Dummy(box.GetSize());
    draw_text(box, value, colors::kText);
    if (ImGui::CalcTextSize(std::string(value).c_str()).x > box.GetWidth()) tooltip(value);
}

bool choice_of(const char* name, int& index, std::span<const char* const> names) {
    label(name);
    auto chosen = uint32_t(index);
    long_choice(
        name, chosen < names.size() ? names[chosen] : "", uint32_t(names.size()), [&](uint32_t i) { return names[i]; },
        chosen);
    return std::exchange(index, int(chosen)) != int(chosen);
}

void draw_image(const ImRect& box, unsigned texture, float rounding, ImVec2 uv_low, ImVec2 uv_high) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (texture == 0) return list.AddRectFilled(box.Min, box.Max, colors::kField, rounding);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    list.AddImageRounded(reinterpret_cast<ImTextureID>(uintptr_t{texture}), box.Min, box.Max, uv_low, uv_high,
                         IM_COL32_WHITE, rounding);
}

void image(unsigned texture, ImVec2 size) {
    const float width = ImGui::GetContentRegionAvail().x;
    size = ImFloor(size * min(width / size.x, 1.0F));
    const ImVec2 corner = ImFloor(ImGui::GetCursorScreenPos() + ImVec2((width - size.x) / 2, 0));
    ImGui::Dummy({width, size.y});
    draw_image({corner, corner + size}, texture, scaled(4));
}

int buttons(const char* name, std::initializer_list<const char*> captions) {
    label(name);
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float width = (ImGui::CalcItemWidth() + gap) / float(captions.size()) - gap;
    int pressed = -1;
    for (int i = 0; const char* caption : captions) {
        if (i > 0) ImGui::SameLine(0, gap);
        if (ImGui::Button(caption, {width, 0})) pressed = i;
        ++i;
    }
    return pressed;
}

void begin_fixed(const char* name, const ImRect& area, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(area.Min);
    ImGui::SetNextWindowSize(area.GetSize());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
}

std::string si_text(double count) {
    if (count >= 1e9) return fmt::format("{:.2f} G", count / 1e9);
    if (count >= 1e6) return fmt::format("{:.2f} M", count / 1e6);
    return count >= 1e4 ? fmt::format("{:.1f} k", count / 1e3) : fmt::format("{:.0f}", count);
}

std::string bytes_text(size_t bytes) {
    const auto count = double(bytes);
    if (count >= 1e9) return fmt::format("{:.2f} GB", count / 1e9);
    if (count >= 1e6) return fmt::format("{:.1f} MB", count / 1e6);
    return count >= 1e3 ? fmt::format("{:.1f} kB", count / 1e3) : fmt::format("{} B", bytes);
}

}  // namespace glint::viewer::ui
