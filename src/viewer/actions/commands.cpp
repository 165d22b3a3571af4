#include "viewer/actions/commands.h"

#include <algorithm>

#include "viewer/actions/camera.h"
#include "viewer/actions/files.h"
#include "viewer/model/settings_edits.h"
#include "viewer/window/glfw_library.h"

namespace glint::viewer {
namespace {

constexpr int kCtrl = GLFW_MOD_CONTROL, kShift = GLFW_MOD_SHIFT, kAlt = GLFW_MOD_ALT;

bool has_scene(const Session& session) { return session.has_scene; }
bool has_file(const Session& session) { return !session.origin.file.empty(); }
bool has_placed_selection(const Session& session) { return session.selection.is_placed(); }

void travel_in_history(Session& session, void (Document::*step)()) {
    const Vec3d anchor = session.document.scene()->anchor;
    (session.document.*step)();
    follow_anchor(session, anchor);
    if (!exists(*session.document.scene(), session.selection)) session.selection = {};
}

void duplicate_selection(Session& session) {
    session.document.edit("Duplicate", [&](Scene& scene) { session.selection = duplicate(scene, session.selection); });
    session.reveal_selection = true;
}

void delete_selection(Session& session) {
    session.document.edit("Delete", [&](Scene& scene) { remove(scene, std::exchange(session.selection, {})); });
}

void toggle_selection(Session& session) {
    const bool show = !is_visible(*session.document.scene(), session.selection);
    session.document.edit(show ? "Show" : "Hide", [&](Scene& scene) { set_visible(scene, session.selection, show); });
}

bool has_hidden(const Session& session) {
    const Scene& scene = *session.document.scene();
    return !std::ranges::all_of(scene.objects, &Object::visible) || !std::ranges::all_of(scene.lights, &Light::visible);
}

void show_all(Session& session) {
    session.document.edit("Show all", [](Scene& scene) {
        for (Object& object : scene.objects) object.visible = true;
        for (Light& light : scene.lights) light.visible = true;
    });
}

void next_camera(Session& session) {
    const std::vector<Camera>& cameras = session.document.scene()->cameras;
    const auto current = std::ranges::find(cameras, session.document.camera());
    const size_t index =
        current == cameras.end() ? session.document.scene()->active_camera : current - cameras.begin() + 1;
    adopt_camera(session, cameras[index % cameras.size()]);
}

void change_exposure(Session& session, float stops) {
    RenderSettings settings = session.document.settings();
    set_exposure(settings, settings.display.exposure + stops);
    session.document.edit_settings(settings);
}

/// Puts away one thing: the nearest to hand.
void escape(Session& session) {
    if (std::exchange(session.show_help, false) || std::exchange(session.show_report, false)) return;
    if (std::exchange(session.picking_focus, false)) return;
    if (session.loading) return cancel_loading(session);
    if (!session.messages.empty()) return session.messages.clear();
    session.selection = {};
}

class Builder {
public:
    std::vector<MenuCommand> commands;

    void group(Menu menu) {
        starts_group_ = !commands.empty() && menu == menu_;
        menu_ = menu;
    }
    MenuCommand& add(std::string label, KeyPress shortcut, std::function<void(Session&)> run) {
        commands.push_back({menu_, std::move(label), shortcut, std::move(run)});
        commands.back().starts_group = std::exchange(starts_group_, false);
        return commands.back();
    }
    /// `flag` gives a reference to a session's bool.
    void toggle(std::string label, KeyPress shortcut, auto flag) {
        add(std::move(label), shortcut, [flag](Session& s) { flag(s) = !flag(s); }).checked = flag;
    }

private:
    Menu menu_ = Menu::File;
    bool starts_group_ = false;
};

void add_file_menu(Builder& b) {
    b.group(Menu::File);
    b.add("Open…", {GLFW_KEY_O, kCtrl}, ask_to_open);
    b.add("Reload", {GLFW_KEY_R, kCtrl}, reload_scene).enabled = has_file;
    b.toggle("Reload when files change", {}, [](auto& s) -> auto& { return s.preferences.reload_on_change; });
    b.group(Menu::File);
    b.add("Save scene", {GLFW_KEY_S, kCtrl}, [](Session& s) { save_document(s, false); }).enabled = has_scene;
    b.add("Save scene as…", {GLFW_KEY_S, kCtrl | kShift}, [](Session& s) { save_document(s, true); }).enabled =
        has_scene;
    b.add("Save image…", {GLFW_KEY_E, kCtrl}, ask_to_save_image).enabled = has_scene;
    b.add("Copy render command", {GLFW_KEY_C, kCtrl | kShift}, copy_render_command).enabled = has_scene;
    b.group(Menu::File);
    b.add("Quit", {GLFW_KEY_Q, kCtrl}, ask_to_quit);
}

void add_edit_menu(Builder& b) {
    b.group(Menu::Edit);
    b.add("Undo", {GLFW_KEY_Z, kCtrl}, [](Session& s) { travel_in_history(s, &Document::undo); }).enabled =
        [](const Session& s) { return !s.document.undo_name().empty(); };
    b.add("Redo", {GLFW_KEY_Z, kCtrl | kShift}, [](Session& s) { travel_in_history(s, &Document::redo); }).enabled =
        [](const Session& s) { return !s.document.redo_name().empty(); };
    b.group(Menu::Edit);
    b.add("Duplicate", {GLFW_KEY_D, kCtrl}, duplicate_selection).enabled = has_placed_selection;
    b.add("Delete", {GLFW_KEY_DELETE}, delete_selection).enabled = has_placed_selection;
    b.add("Hide or show", {GLFW_KEY_H}, toggle_selection).enabled = has_placed_selection;
    b.add("Show all", {GLFW_KEY_H, kAlt}, show_all).enabled = has_hidden;
    b.add("Dismiss or deselect", {GLFW_KEY_ESCAPE}, escape);
}

void add_staging_toggle(Builder& b, const char* label, std::string_view flag) {
    const OptionSpec* option = &option_named(flag);
    const auto is_on = [option](const Session& s) {
        return std::ranges::count(option->get(s.origin.options), "true") > 0;
    };
    MenuCommand& command = b.add(label, {}, [=](Session& s) {
        restage(s, [option, on = !is_on(s)](RenderOptions& options) { option->set(options, on ? "true" : "false"); });
    });
    command.enabled = has_scene;
    command.checked = is_on;
    command.option = flag;
}

void add_view_menu(Builder& b) {
    b.group(Menu::View);
    b.add("Frame all", {GLFW_KEY_HOME}, frame_all);
    b.add("Frame selection", {GLFW_KEY_F}, frame_selection);
    b.add("Next scene camera", {GLFW_KEY_C}, next_camera).enabled = [](const Session& s) {
        return !s.document.scene()->cameras.empty();
    };
    b.group(Menu::View);
    add_staging_toggle(b, "Stage", "stage");
    add_staging_toggle(b, "Z up", "z-up");
    b.group(Menu::View);
    for (int i = 0; i < int(kViewNames.size()); ++i) {
        b.add(kViewNames[i], {GLFW_KEY_1 + i}, [i](Session& s) { s.view = View(i); }).checked = [i](const Session& s) {
            return s.view == View(i);
        };
    }
    b.group(Menu::View);
    b.add("Brighter", {GLFW_KEY_UP}, [](Session& s) { change_exposure(s, 0.5F); });
    b.add("Darker", {GLFW_KEY_DOWN}, [](Session& s) { change_exposure(s, -0.5F); });
    b.toggle("Pause", {GLFW_KEY_SPACE}, [](auto& s) -> auto& { return s.paused; });
    b.group(Menu::View);
    b.toggle("Pixel inspector", {GLFW_KEY_I}, [](auto& s) -> auto& { return s.preferences.inspector; });
    b.toggle("Overlays", {GLFW_KEY_O}, [](auto& s) -> auto& { return s.preferences.show_overlays; });
    b.toggle("Panels", {GLFW_KEY_TAB}, [](auto& s) -> auto& { return s.preferences.show_panels; });
    b.toggle("Import report", {}, [](auto& s) -> auto& { return s.show_report; });
}

std::vector<MenuCommand> make_commands() {
    Builder builder;
    add_file_menu(builder);
    add_edit_menu(builder);
    add_view_menu(builder);
    builder.group(Menu::Help);
    builder.toggle("Shortcuts", {GLFW_KEY_F1}, [](auto& s) -> auto& { return s.show_help; });
    return builder.commands;
}

std::string key_name(int key) {
    switch (key) {
        case GLFW_KEY_DELETE: return "Delete";
        case GLFW_KEY_ESCAPE: return "Esc";
        case GLFW_KEY_HOME: return "Home";
        case GLFW_KEY_UP: return "Up";
        case GLFW_KEY_DOWN: return "Down";
        case GLFW_KEY_SPACE: return "Space";
        case GLFW_KEY_TAB: return "Tab";
        case GLFW_KEY_F1: return "F1";
        default: return {char(key)};  // GLFW numbers letters and digits as ASCII does.
    }
}

}  // namespace

std::span<const MenuCommand> menu_commands() {
    static const std::vector<MenuCommand> commands = make_commands();
    return commands;
}

void run_shortcut(Session& session, KeyPress key) {
    if (key == KeyPress{GLFW_KEY_Y, kCtrl}) key = {GLFW_KEY_Z, kCtrl | kShift};
    const auto command = std::ranges::find(menu_commands(), key, &MenuCommand::shortcut);
    if (command != menu_commands().end() && command->enabled(session)) command->run(session);
}

std::string shortcut_text(KeyPress key) {
    if (key.key == 0) return {};
    const auto prefix = [&](int modifier, const char* text) {
        return std::string(key.modifiers & modifier ? text : "");
    };
    return prefix(kCtrl, "Ctrl+") + prefix(kAlt, "Alt+") + prefix(kShift, "Shift+") + key_name(key.key);
}

void add_to_scene(Session& session, Addition addition) {
    const float size = 0.2F * session.projector().half_extent(session.viewpoint.distance()).y;
    session.document.edit(std::string("Add ") + kAdditionNames[size_t(addition)],
                          [&](Scene& scene) { session.select(add(scene, addition, session.viewpoint.at, size)); });
    session.reveal_selection = true;
}

void ask_to_quit(Session& session) {
    unless_edits_are_lost(session, [&session] { session.quit = true; });
}

}  // namespace glint::viewer
