// A session with its real threads, but no window.
#pragma once

#include <gmock/gmock.h>

#include "device/cpu/cpu_device.h"
#include "emulation/emulation.h"
#include "support/files.h"
#include "viewer/actions/editing.h"
#include "viewer/actions/files.h"
#include "viewer/actions/staging.h"
#include "viewer/gl_context.h"

namespace glint::viewer {

inline constexpr const char* kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
inline constexpr const char* kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
inline constexpr const char* kImage = "P6 1 1 255 abc";

class Sessions : public GlTest {
protected:
    static RenderOptions quick() { return {.spp = 2, .max_bounces = 3, .env_color = Vec3{1, 1, 1}}; }

    Session& start(const std::filesystem::path& scene, const RenderOptions& render = quick(), bool meters = false) {
        emulation::reset();
        const ViewerOptions options{.scene = scene, .render = render};
        kept.emplace(options, Preferences{.denoiser = Denoising::Off, .auto_exposure = meters, .low_priority = false},
                     open_cpu_device(), bind_worker_context, [] {});
        kept->viewport = {32, 24};
        open_first_scene(*kept);
        settle();
        return *kept;
    }

    /// Does what the frame loop does until the condition holds.
    void run_until(const std::function<bool()>& condition) {
        eventually([&] {
            kept->inbox.deliver();
            kept->pictures.take();
            kept->submit();
            save_image_when_ready(*kept);
            return condition();
        });
    }

    void settle() {
        run_until([&] {
            const bool files_done =
                !kept->loading && kept->saves_running == 0 && !kept->image_to_save && !kept->final_render.run;
            return files_done && kept->picture_is_current() && kept->picture().finished;
        });
    }

    void choose(const std::filesystem::path& file) {
        std::exchange(kept->file_request, std::nullopt)->chosen(file);
        settle();
    }

    void change_on_disk(const char* name, const char* text) {
        folder.write(name, text);
        for (int poll = 0; poll < 2; ++poll) watch_files(*kept);
        settle();
    }

    Scene on_disk(const char* name) const {
        Diagnostics diagnostics;
        return import_scene(folder / name, {}, diagnostics);
    }

    void save() {
        save_document(*kept, false);
        settle();
    }

    const Scene& scene() const { return *kept->document.scene(); }
    uint64_t triangles() const { return triangle_count(*kept->document.scene()); }
    std::string last_message() const { return kept->messages.empty() ? "" : kept->messages.back().text; }

    test::TemporaryFolder folder;
    std::optional<Session> kept;
};

}  // namespace glint::viewer
