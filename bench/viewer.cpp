// The viewer's frame time with and without rendering, and the delay from an edit to its first pixels on screen.
// It drives the real window with the built-in scene and the default settings. Options are those of `glint view`:
//
//     xvfb-run -a -s '-screen 0 1280x800x24' build/glint-viewer-bench --device=cpu
//
// Then come an outliner of 100,000 objects and the error during an orbit. With `orbit [SCENE]` before the options, that
// is all it measures.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "base/files.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/files.h"
#include "viewer/app.h"
#include "viewer/clock.h"
#include "viewer_orbit.h"

namespace glint::viewer {
namespace {

constexpr ImageSize kWindow{1280, 800};
constexpr int kRounds = 6, kFramesPerRound = 45, kEditsOfEachKind = 20;
/// As when someone works in the panels. Frames with no pause between them would leave software GL no time to render.
constexpr double kFrameInterval = 1.0 / 30;

struct Times {
    std::vector<double> seconds;

    double mean() const { return std::accumulate(seconds.begin(), seconds.end(), 0.0) / double(seconds.size()); }

    void print(const char* name) {
        std::ranges::sort(seconds);
        fmt::print("{:<34}{:>8.1f}{:>8.1f}{:>8.1f}\n", name, 1000 * mean(), 1000 * seconds[seconds.size() / 2],
                   1000 * seconds[seconds.size() * 95 / 100]);
    }
};

/// The viewer's own loop.
void run_until(App& app, const std::function<bool()>& done) {
    do {
        if (app.wait_for_news(0.02)) app.draw_frame();
        if (app.session().first_error) std::rethrow_exception(app.session().first_error);
    } while (!done());
}

bool is_idle(const Session& session) {
    return session.picture_is_current() && session.picture().finished && !session.thumbnails.busy();
}

void time_frames(App& app, Times& times) {
    for (int i = 0; i < kFramesPerRound; ++i) {
        const double start = now();
        app.wait_for_news(0);
        app.draw_frame();
        times.seconds.push_back(now() - start);
        std::this_thread::sleep_for(std::chrono::duration<double>(start + kFrameInterval - now()));
    }
}

void frame_times(App& app) {
    Session& session = app.session();
    Times idle;
    Times loaded;
    // Taking turns spreads any other load on the machine over both.
    for (int round = 0; round < kRounds; ++round) {
        session.paused = true;
        run_until(app, [&] { return is_idle(session); });
        time_frames(app, idle);
        session.paused = false;
        time_frames(app, loaded);
    }
    idle.print("frame, idle");
    loaded.print("frame, rendering");
    fmt::print("{:<34}{:>8.2f}\n", "rendering over idle", loaded.mean() / idle.mean());
}

/// Each edit interrupts the refining of the one before, after a different time.
void edit_delay(App& app, const char* name, const std::function<void(Session&, float sign)>& edit) {
    Session& session = app.session();
    Times delays;
    for (int i = 0; i < kEditsOfEachKind; ++i) {
        run_until(app, [end = now() + 0.05 + 0.03 * i] { return now() > end; });
        const double start = now();
        edit(session, i % 2 == 0 ? 1 : -1);
        app.draw_frame();
        run_until(app, [&] { return session.picture_is_current(); });
        delays.seconds.push_back(now() - start);
    }
    delays.print(name);
}

/// A model of this many triangles, each an object of its own.
std::filesystem::path write_crowd(int count) {
    std::string text;
    for (int i = 0, side = int(std::sqrt(count)); i < count; ++i)
        text +=
            fmt::format("o part {0}\nv {1} {2} 0\nv {1}.8 {2} 0\nv {1} {2}.8 0\nf -3 -2 -1\n", i, i % side, i / side);
    const auto file = std::filesystem::temp_directory_path() / fmt::format("glint-outliner-{}.obj", getpid());
    replace_file(file, text);
    return file;
}

/// With every row listed, and one in the middle selected.
void outliner_times(App& app) {
    Session& session = app.session();
    session.paused = true;
    std::map<int, Times> frames;
    for (const int count : {100, 100'000, 100, 100'000}) {
        const std::filesystem::path file = write_crowd(count);
        start_loading(session, file, {}, replace_document, false);
        run_until(app, [&] { return !session.loading && is_idle(session); });
        std::filesystem::remove(file);
        session.origin.watcher = {};
        session.select(NodeId{1, uint32_t(count / 2)});
        session.reveal_selection = true;
        app.draw_frame();
        run_until(app, [&] { return is_idle(session); });
        if (session.outliner.nodes().size() <= size_t(count)) throw std::runtime_error("the outliner is folded");
        time_frames(app, frames[count]);
    }
    for (auto& [count, times] : frames) times.print(fmt::format("frame, outliner of {}", count).c_str());
    fmt::print("{:<34}{:>8.2f}\n", "100000 over 100", frames[100'000].mean() / frames[100].mean());
}

void measure(const RenderOptions& options) {
    App app({.render = options, .window = kWindow, .frames = 1});
    Session& session = app.session();
    session.sample_limit = false;
    run_until(app, [&] { return session.picture().samples > 0 && session.picture().divisor == 1; });
    fmt::print("{} ({}), {}\n{} triangles, picture of {}x{}\n\n", session.status.device_id,
               session.status.device_description, app.gl_renderer(), triangle_count(*session.document.scene()),
               session.viewport.width, session.viewport.height);
    fmt::print("{:<34}{:>8}{:>8}{:>8}\n", "milliseconds", "mean", "median", "95%");
    frame_times(app);
    edit_delay(app, "material edit to first pixels", [](Session& s, float sign) {
        edit(s, "Edit", [&](Scene& scene) {
            scene.materials[s.selected()->material].set(Param::SpecularRoughness, 0.3F + 0.1F * sign);
        });
    });
    edit_delay(app, "object move to first pixels", [](Session& s, float sign) {
        edit(s, "Move",
             [&](SceneDraft& draft) { move_nodes(draft, s.selection.nodes, {.origin = {0.1 * sign, 0, 0}}); });
    });
    edit_delay(app, "camera move to first pixels",
               [](Session& s, float sign) { move_to(s, orbit(s.viewpoint, {0.1F * sign, 0})); });
    outliner_times(app);
}

}  // namespace
}  // namespace glint::viewer

int main(int argc, char** argv) {
    try {
        unsetenv("XDG_CONFIG_HOME");
        unsetenv("HOME");  // With neither, nobody's settings are read.
        std::vector<std::string> words(argv + 1, argv + argc);
        const bool only_orbit = !words.empty() && words[0] == "orbit";
        const bool names_scene = only_orbit && words.size() > 1 && !words[1].starts_with("--");
        const auto options = glint::from_arguments(std::span(words).subspan(names_scene ? 2 : only_orbit ? 1 : 0));
        if (!only_orbit) glint::viewer::measure(options);
        glint::viewer::measure_orbit(names_scene ? words[1] : "", options);
        return 0;
    } catch (const std::exception& error) {
        std::fputs((std::string("error: ") + error.what() + '\n').c_str(), stderr);
        return 3;
    }
}
