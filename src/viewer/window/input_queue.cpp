#include "viewer/window/input_queue.h"

#include "viewer/window/glfw_library.h"
#include "viewer/window/imgui_input.h"

namespace glint::viewer {
namespace {

using Kind = InputEvent::Kind;

/// X11 reports the modifiers from before the event, which is wrong for a modifier's own key.
int modifiers_after(const InputEvent& event) {
    int own = 0;
    if (event.code == GLFW_KEY_LEFT_CONTROL || event.code == GLFW_KEY_RIGHT_CONTROL) own = GLFW_MOD_CONTROL;
    if (event.code == GLFW_KEY_LEFT_SHIFT || event.code == GLFW_KEY_RIGHT_SHIFT) own = GLFW_MOD_SHIFT;
    if (event.code == GLFW_KEY_LEFT_ALT || event.code == GLFW_KEY_RIGHT_ALT) own = GLFW_MOD_ALT;
    const int all = event.down ? event.modifiers | own : event.modifiers & ~own;
    return all & (GLFW_MOD_CONTROL | GLFW_MOD_SHIFT | GLFW_MOD_ALT);
}

/// In a text field the keys behind characters do not matter, so a burst of typing can go in one frame.
bool is_typing(const ImGuiIO& io, const InputEvent& event) {
    if (event.kind == Kind::Text) return true;
    const bool printable = event.code >= GLFW_KEY_SPACE && event.code <= GLFW_KEY_WORLD_2;
    const bool in_field = io.WantTextInput && ImGui::IsAnyItemActive();  // The first outlasts the field by two frames.
    return event.kind == Kind::Key && in_field && printable && (event.modifiers & GLFW_MOD_CONTROL) == 0;
}

void apply(ImGuiIO& io, const InputEvent& event) {
    switch (event.kind) {
        case Kind::Move: imgui_input::move(io, event.x, event.y); break;
        case Kind::Wheel: imgui_input::scroll(io, event.x, event.y); break;
        case Kind::Text: io.AddInputCharacter(unsigned(event.code)); break;
        case Kind::Button:
            imgui_input::set_modifiers(io, event.modifiers);
            imgui_input::set_button(io, event.code, event.down);
            break;
        case Kind::Key:
            imgui_input::set_modifiers(io, modifiers_after(event));
            imgui_input::set_key(io, event.code, event.down);
            break;
    }
}

}  // namespace

std::optional<KeyPress> InputQueue::feed(ImGuiIO& io) {
    if (events_.empty()) return {};
    const InputEvent first = events_.front();
    const bool typing = is_typing(io, first);
    const auto joins_first = [&](const InputEvent& event) {
        if (typing) return is_typing(io, event);
        return event.kind == first.kind && (event.kind == Kind::Move || event.kind == Kind::Wheel);
    };
    do {
        apply(io, events_.front());
        events_.pop_front();
    } while (!events_.empty() && joins_first(events_.front()));

    if (first.kind != Kind::Key || !first.down || typing) return {};
    return KeyPress{first.labelled_key, modifiers_after(first)};
}

}  // namespace glint::viewer
