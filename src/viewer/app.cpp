#include "viewer/app.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "import/mentioned_files.h"
#include "layers/denoiser.h"
#include "render/devices.h"
#include "viewer/actions/commands.h"
#include "viewer/actions/files.h"
#include "viewer/actions/recover.h"
#include "viewer/clock.h"
#include "viewer/model/files_in_use.h"
#include "viewer/window/glfw_library.h"

namespace glint::viewer {
namespace {

constexpr double kTickSeconds = 0.5;
/// Dear ImGui takes a frame or two to size what has just appeared.
constexpr int kFramesAfterInput = 3;
/// The limit where the driver does not wait for the monitor, as on a remote display.
constexpr double kShortestFrameSeconds = 1.0 / 144;

struct ClosedEarly {};

/// Whether something shows that takes its size from its contents, a frame late.
bool shows_notice(const Session& session) {
    return !session.messages.empty() || session.compiling || session.origin.changed_on_disk ||
           !session.folder_offer.files.empty() || session.save_conflict || session.after_discarding ||
           session.autosave.offered || session.final_render.is_open;
}

void check_screenshot(const ViewerOptions& options, FilesInUse in_use) {
    in_use.add(options.scene);
    if (options.render.env) in_use.add(*options.render.env);
    if (in_use.contains(options.screenshot)) throw InputError(in_use_message(options.screenshot));
}

}  // namespace

App::App(const ViewerOptions& options) : preferences_file_(preferences_path()) {
    check_options(options.render);
    if (!options.screenshot.empty()) check_image_output(options.screenshot);
    check_screenshot(options, {Document(), Origin()});
    if (options.render.denoise && !denoiser_problem().empty()) throw DeviceError(denoiser_problem());

    std::string complaint;
    try {
        saved_preferences_ = read_preferences(preferences_file_);
    } catch (const InputError& error) {
        complaint = fmt::format("{}\nThe default settings are used, and that file is left as it is.", error.what());
    }
    if (!complaint.empty() || options.frames) preferences_file_.clear();
    Preferences preferences = saved_preferences_;
    if (options.render.denoise) preferences.denoiser = Denoising::OpenImageDenoise;
    if (preferences.denoiser == Denoising::OpenImageDenoise && !denoiser_problem().empty()) {
        preferences.denoiser = Denoising::Preview;
    }

    window_.emplace(options.window ? Size{options.window->width, options.window->height} : preferences.window);
    gl_timer_.emplace();
    times_.gl_renderer = window_->gl_renderer();
    Diagnostics notes;
    const auto show = [&](const CompileProgress& progress) { show_compiling(progress, preferences.zoom); };
    session_.emplace(options, preferences, open_device(options.render, notes, show), window_->worker_context(),
                     Window::wake);
    for (const Diagnostic& note : notes.entries()) options.print(to_string(note));
    session_->in_background(session_->writer, [this]() -> Task {
        return [this, cuda = probe_cuda(), opencl = probe_opencl()] {
            session_->cuda = cuda;
            session_->opencl = opencl;
        };
    });
    if (!options.frames) start_autosave(*session_, recovery_folder());
    if (complaint.empty()) return;
    options.print("warning: " + complaint);
    session_->say(Message::Kind::Warning, complaint);
}

/// There is no session yet.
void App::show_compiling(const CompileProgress& progress, float zoom) {
    window_->wait(0);
    if (window_->take_close_request()) {
        window_->hide();
        throw ClosedEarly{};
    }
    window_->begin_frame(zoom);
    compiling_card(progress, {{0, 0}, ImGui::GetIO().DisplaySize});
    window_->draw();
    window_->swap();
}

void App::run() {
    const ViewerOptions& options = session_->options;
    options.frames ? run_for(*options.frames) : run_until_closed();
    Pixels screenshot;
    if (!options.screenshot.empty()) draw_frame(&screenshot);
    save_preferences();
    end_autosave(*session_);
    window_->hide();
    FilesInUse in_use(session_->document, session_->origin);
    if (session_->first_error && !options.screenshot.empty()) {
        for (const auto& file : mentioned_files(options.scene)) in_use.add(file);
    }
    check_screenshot(options, std::move(in_use));
    if (!options.screenshot.empty()) write_pixels(options.screenshot, screenshot);
    if (options.frames && session_->first_error) std::rethrow_exception(session_->first_error);
}

void App::run_for(uint32_t frames) {
    for (uint32_t drawn = 0; drawn < frames && !has_quit();) {
        const bool shows_scene = session_->picture().revision != 0 || session_->status.failed;
        if (!wait_for_news(shows_scene ? 0 : kTickSeconds) && !shows_scene) continue;
        draw_frame();
        drawn += session_->picture().revision != 0 || session_->status.failed ? 1 : 0;
    }
}

void App::run_until_closed() {
    while (!has_quit()) {
        if (!wait_for_news(kTickSeconds)) continue;
        const double start = now();
        draw_frame();
        std::this_thread::sleep_for(std::chrono::duration<double>(start + kShortestFrameSeconds - now()));
    }
}

bool App::has_quit() const { return session_->quit && session_->saves_running == 0 && !session_->image_to_save; }

bool App::wait_for_news(double seconds) {
    Session& session = *session_;
    const bool hidden = window_->minimized();
    const bool busy = !hidden && (frames_owed_ > 0 || window_->has_news());
    window_->wait(busy ? 0 : std::min(seconds, next_tick_ - now()));
    if (window_->has_news()) {
        frames_owed_ = kFramesAfterInput;
        tooltip_owed_ = true;
    }
    const bool had_notice = shows_notice(session);
    const bool delivered = session.inbox.deliver();
    const bool has_picture = session.pictures.take();
    if (has_picture)
        session.waiting_since = now();  // During a drag they keep coming, though none is of the latest view.
    const bool looks_different = has_picture || (now() >= next_tick_ && tick());
    if (delivered || looks_different) frames_owed_ = max(frames_owed_, had_notice || shows_notice(session) ? 2 : 1);
    if (const std::string& advice = session.status.transfer.advice; !advice.empty() && !std::exchange(advised_, true)) {
        session.options.print("note: " + advice);
    }
    if (window_->take_close_request()) ask_to_quit(session);
    for (const std::filesystem::path& file : window_->take_dropped_files()) open_dropped(session, file);
    session.submit();
    save_image_when_ready(session);
    window_->set_title(title());
    return frames_owed_ > 0 && !hidden;
}

/// What goes by the clock. Returns whether the window may look different.
bool App::tick() {
    next_tick_ = now() + kTickSeconds;
    Session& session = *session_;
    const bool knew_of_change = session.origin.changed_on_disk;
    watch_files(session);
    autosave(session);
    if (session.preferences.recent_files != saved_preferences_.recent_files) save_preferences();
    const bool waiting =
        session.loading || (session.has_scene && !session.picture_is_current() && !session.status.failed);
    const bool fading = std::ranges::any_of(session.messages, [](const Message& m) { return m.expires <= now(); });
    const bool tooltip = std::exchange(tooltip_owed_, GImGui->HoveredId != 0 && GImGui->HoveredIdTimer < kTickSeconds);
    return waiting || fading || tooltip || session.origin.changed_on_disk != knew_of_change ||
           ImGui::GetIO().WantTextInput;
}

void App::draw_frame(Pixels* capture) {
    const double start = now();
    Session& session = *session_;
    frames_owed_ = max(frames_owed_ - 1, 0);
    std::erase_if(session.messages, [&](const Message& message) { return message.expires <= start; });
    react(window_->begin_frame(session.preferences.zoom));
    draw_interface(session, times_);
    if (!ImGui::IsAnyItemActive() && !session.manipulation) session.document.end_gesture();
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) frames_owed_ = max(frames_owed_, 1);  // Flying needs no events.
    // Only now is the viewport's size known, for which a scene without a camera is framed.
    if (!std::exchange(opened_, true)) open_first_scene(session);
    session.submit();

    gl_timer_->start();
    window_->draw(capture);
    gl_timer_->stop();
    window_->swap();
    try {
        gl::check("drawing the window");  // Left pending, an error would be blamed on whatever checks next.
    } catch (const DeviceError&) {
        session.report(std::current_exception());
    }
    times_.gl_seconds = gl_timer_->seconds();
    times_.milliseconds[times_.count++ % times_.milliseconds.size()] = float((now() - start) * 1000);
}

void App::react(const std::optional<KeyPress>& key) {
    if (!key || (ImGui::IsAnyItemActive() && !session_->manipulation) || ImGui::GetTopMostPopupModal() != nullptr)
        return;
    if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return run_shortcut(*session_, *key);
    if (key->key == GLFW_KEY_ESCAPE) ImGui::ClosePopupToLevel(0, true);
}

void App::save_preferences() {
    const ViewerOptions& options = session_->options;
    Preferences preferences = session_->preferences;
    // What the command line asked for holds for this run alone.
    if (!options.window && !window_->minimized()) preferences.window = window_->size();
    if (options.render.denoise) preferences.denoiser = saved_preferences_.denoiser;
    if (std::exchange(saved_preferences_, preferences) == preferences || preferences_file_.empty()) return;
    try {
        write_preferences(preferences_file_, preferences);
    } catch (const InputError& error) {
        options.print(fmt::format("warning: the viewer's settings are not kept: {}", error.what()));
        preferences_file_.clear();
    }
}

std::string App::title() const {
    const Session& session = *session_;
    if (!session.has_scene) return "glint";
    const std::string name = session.origin.file.empty() ? "Still life" : session.origin.file.filename().string();
    const bool done = session.picture_is_current() && session.picture().finished;
    const std::string progress = done ? "" : fmt::format(" ({:.0f}%)", 100 * saturate(session.progress()));
    return fmt::format("{}{}{} - glint", name, session.document.modified() ? "*" : "", progress);
}

void run(const ViewerOptions& options) {
    try {
        App(options).run();
    } catch (const ClosedEarly&) {
        return;
    }
}

}  // namespace glint::viewer
