// The one list from which menus, shortcuts and the help overlay are made.
#pragma once

#include <span>

#include "viewer/session.h"
#include "viewer/window/input_queue.h"

namespace glint::viewer {

enum class Menu { File, Edit, Add, Object, View, Render, Help };
inline constexpr std::array kMenuNames{"File", "Edit", "Add", "Object", "View", "Render", "Help"};

struct MenuCommand {
    Menu menu;
    std::string label;
    KeyPress shortcut;  ///< Key 0 for none.
    std::function<void(Session&)> run;
    std::function<bool(const Session&)> enabled = [](const Session&) { return true; };
    std::function<bool(const Session&)> checked = [](const Session&) { return false; };
    bool starts_group = false;
    std::string_view option;  ///< The one that does the same, if any.
};

std::span<const MenuCommand> menu_commands();
/// While a manipulation lasts, keys choose its axis, type its amount, or end it.
void run_shortcut(Session& session, KeyPress key);
/// Such as "Ctrl+Shift+S".
std::string shortcut_text(KeyPress key);

void ask_to_quit(Session& session);

}  // namespace glint::viewer
