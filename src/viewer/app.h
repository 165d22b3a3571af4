#pragma once

#include "viewer/panels/panels.h"
#include "viewer/window/window.h"

namespace glint::viewer {

/// The window, the session in it, and the loop that draws a frame only when there is something new to show.
class App {
public:
    explicit App(const ViewerOptions& options);

    /// See viewer.h.
    void run();

    /// Takes in what has happened, waiting at most this long for something. Returns whether a frame should be drawn.
    bool wait_for_news(double seconds);
    void draw_frame(Pixels* capture = nullptr);
    Session& session() { return *session_; }
    const std::string& gl_renderer() const { return times_.gl_renderer; }

private:
    void show_compiling(const CompileProgress& progress, float zoom);
    void run_for(uint32_t frames);
    void run_until_closed();
    bool has_quit() const;
    bool tick();
    void react(const std::optional<KeyPress>& key);
    void save_preferences();
    std::string title() const;

    // Each needs the ones before it.
    std::optional<Window> window_;
    std::optional<gl::Timer> gl_timer_;
    std::optional<Session> session_;

    std::filesystem::path preferences_file_;  ///< Empty if it must not be written.
    Preferences saved_preferences_;
    FrameTimes times_;
    double next_tick_ = 0;
    int frames_owed_ = 0;
    bool tooltip_owed_ = false, opened_ = false, advised_ = false;
};

}  // namespace glint::viewer
