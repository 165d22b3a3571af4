#include "viewer/actions/commands.h"

#include <algorithm>

#include "viewer/actions/camera.h"
#include "viewer/actions/editing.h"
#include "viewer/actions/files.h"
#include "viewer/actions/final_render.h"
#include "viewer/actions/scene_cameras.h"
#include "viewer/actions/staging.h"
#include "viewer/model/settings_edits.h"
#include "viewer/window/glfw_library.h"

namespace glint::viewer {
namespace {

constexpr int kCtrl = GLFW_MOD_CONTROL, kShift = GLFW_MOD_SHIFT, kAlt = GLFW_MOD_ALT;

bool has_scene(const Session& session) { return session.has_scene; }
bool has_file(const Session& session) { return !session.origin.file.empty(); }
bool has_nodes(const Session& session) { return session.selected()->active != nullptr; }

std::function<bool(const Session&)> active_is(bool (*test)(const Node&)) {
    return [test](const Session& session) { return has_nodes(session) && test(*session.selected()->active); };
}

bool has_hidden(const Session& session) {
    return !std::ranges::all_of(session.document.scene()->tree->nodes(), &Node::visible);
}

bool has_selected_light(const Session& session) {
    const std::shared_ptr<const Selected> selected = session.selected();
    return std::ranges::any_of(selected->nodes,
                               [&](uint32_t node) { return (*selected->scene->tree)[node].is_light(); });
}

bool has_left_camera(const Session& session) {
    const Node* camera = session.node(session.last_camera);
    return !session.through && camera != nullptr && camera->kind == NodeKind::Camera;
}

/// It starts from where the pointer is when the picture is next drawn.
void manipulate_by_key(Session& session, Tool tool) {
    session.tool = tool;
    if (has_nodes(session))
        begin_manipulation(session, tool, tool == Tool::Rotate ? Constraint::Y : Constraint::Free, {}, true);
}

void steer(Session& session, int key) {
    Manipulation& manipulation = *session.manipulation;
    std::string& typed = manipulation.typed;
    if (key == GLFW_KEY_ESCAPE) return end_manipulation(session, false);
    if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) return end_manipulation(session, true);
    if (key >= GLFW_KEY_X && key <= GLFW_KEY_Z) manipulation.constraint = Constraint(key - GLFW_KEY_X);
    if (key == GLFW_KEY_F && manipulation.tool != Tool::Rotate) manipulation.constraint = Constraint::Floor;
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) typed += char('0' + key - GLFW_KEY_KP_0);
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) typed += char(key);
    if (key == GLFW_KEY_PERIOD || key == GLFW_KEY_COMMA || key == GLFW_KEY_KP_DECIMAL) typed += '.';
    if (key == GLFW_KEY_MINUS || key == GLFW_KEY_KP_SUBTRACT)
        typed = typed.starts_with('-') ? typed.substr(1) : '-' + typed;
    if (key == GLFW_KEY_BACKSPACE && !typed.empty()) typed.pop_back();
}

void change_exposure(Session& session, float stops) {
    RenderSettings settings = session.document.settings();
    set_exposure(settings, settings.display.exposure + stops);
    session.document.edit_settings(settings);
}

/// Puts away one thing: the nearest to hand.
void escape(Session& session) {
    if (std::exchange(session.show_help, false) || std::exchange(session.show_report, false)) return;
    if (std::exchange(session.picking, Picking::Selection) != Picking::Selection) return;
    if (session.loading) return cancel_loading(session);
    if (session.before_light) return leave_light(session);
    if (!session.messages.empty()) return session.messages.clear();
    session.select(Selection{});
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
    b.add("Undo", {GLFW_KEY_Z, kCtrl}, undo).enabled = [](const Session& s) { return !s.document.undo_name().empty(); };
    b.add("Redo", {GLFW_KEY_Z, kCtrl | kShift}, redo).enabled = [](const Session& s) {
        return !s.document.redo_name().empty();
    };
    b.group(Menu::Edit);
    b.add("Select all", {GLFW_KEY_A, kCtrl}, select_all);
    b.add("Dismiss or deselect", {GLFW_KEY_ESCAPE}, escape);
    b.add("Show all", {GLFW_KEY_H, kAlt}, show_all).enabled = has_hidden;
    b.group(Menu::Edit);
    b.toggle("Snapping", {GLFW_KEY_TAB, kShift}, [](auto& s) -> auto& { return s.preferences.snapping; });
    b.add("Search…", {GLFW_KEY_F3}, [](Session& s) { s.show_search = true; });
}

void add_add_menu(Builder& b) {
    b.group(Menu::Add);
    b.add("Model…", {GLFW_KEY_I, kCtrl}, ask_for_model).enabled = has_scene;
    b.add("Backdrop and three lights", {GLFW_KEY_B}, add_studio_set).enabled = has_scene;
    b.add("Camera from this view", {GLFW_KEY_C, kShift}, add_camera_from_view).enabled = has_scene;
    for (size_t i = 0; i < kAdditionNames.size(); ++i) {
        if (i % 3 == 0) b.group(Menu::Add);
        b.add(kAdditionNames[i], {}, [i](Session& s) { add_to_scene(s, Addition(i)); }).enabled = has_scene;
    }
}

/// It is the outliner's context menu too.
void add_object_menu(Builder& b) {
    b.group(Menu::Object);
    for (const auto& [tool, key] :
         {std::pair{Tool::Move, GLFW_KEY_G}, {Tool::Rotate, GLFW_KEY_R}, {Tool::Scale, GLFW_KEY_S}})
        b.add(kToolNames[size_t(tool)], {key}, [tool = tool](Session& s) { manipulate_by_key(s, tool); });
    b.add("Drop to the floor", {GLFW_KEY_END}, drop_selection).enabled = has_nodes;
    b.group(Menu::Object);
    b.add("Rename", {GLFW_KEY_F2}, [](Session& s) {
         s.renaming = s.selected()->active->id;
         s.preferences.show_panels = s.reveal_selection = true;
     }).enabled = has_nodes;
    b.add("Duplicate", {GLFW_KEY_D, kCtrl}, duplicate_selection).enabled = has_nodes;
    b.add("Delete", {GLFW_KEY_DELETE}, delete_selection).enabled = has_nodes;
    b.add("Hide or show", {GLFW_KEY_H}, toggle_selection).enabled = has_nodes;
    b.add("Group", {GLFW_KEY_G, kCtrl}, group_selection).enabled =
        active_is([](const Node& n) { return n.id.part == 0; });
    b.add("Ungroup", {GLFW_KEY_G, kCtrl | kShift}, ungroup_selection).enabled =
        active_is([](const Node& n) { return n.id.part == 0 && n.kind == NodeKind::Group; });
    b.group(Menu::Object);
    b.add("Look through", {GLFW_KEY_L}, [](Session& s) { look_through(s, s.selected()->active->id); }).enabled =
        active_is([](const Node& n) { return n.is_light() || n.kind == NodeKind::Camera; });
    b.add("Aim lights at the selection", {GLFW_KEY_T}, aim_selected_lights).enabled = has_selected_light;
    b.add("Place the highlight", {GLFW_KEY_T, kShift}, [](Session& s) { s.picking = Picking::Highlight; }).enabled =
        active_is([](const Node& n) { return n.is_light(); });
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
    b.add("Update the camera to this view", {GLFW_KEY_U}, [](Session& s) { update_camera(s, s.last_camera); }).enabled =
        has_left_camera;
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
    b.toggle("Timing", {}, [](auto& s) -> auto& { return s.preferences.show_timing; });
    b.toggle("Import report", {}, [](auto& s) -> auto& { return s.show_report; });
}

std::vector<MenuCommand> make_commands() {
    Builder builder;
    add_file_menu(builder);
    add_edit_menu(builder);
    add_add_menu(builder);
    add_object_menu(builder);
    add_view_menu(builder);
    builder.group(Menu::Render);
    builder.add("Render…", {GLFW_KEY_F12}, open_render_dialog).enabled = has_scene;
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
        case GLFW_KEY_END: return "End";
        default: break;
    }
    // GLFW numbers letters and digits as ASCII does.
    return key >= GLFW_KEY_F1 ? 'F' + std::to_string(key - GLFW_KEY_F1 + 1) : std::string{char(key)};
}

}  // namespace

std::span<const MenuCommand> menu_commands() {
    static const std::vector<MenuCommand> commands = make_commands();
    return commands;
}

void run_shortcut(Session& session, KeyPress key) {
    if (session.manipulation) return steer(session, key.key);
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

void ask_to_quit(Session& session) {
    unless_edits_are_lost(session, [&session] { session.quit = true; });
}

}  // namespace glint::viewer
