#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "render/devices.h"
#include "staging/load.h"
#include "viewer/actions/camera.h"
#include "viewer/actions/files.h"
#include "viewer/model/builtin_scene.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;

struct Cancelled {};

struct Loaded {
    Scene scene;
    Camera camera;
    Origin origin;
};

std::vector<std::string> image_extensions() {
    return {".exr", ".hdr", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp",
            ".tga", ".bmp", ".psd", ".gif", ".pfm",  ".ppm", ".pgm"};
}

/// `fit` is the picture that a default camera frames the model for, if not the scene's own.
Loaded load(const fs::path& file, const RenderOptions& options, std::optional<Size> fit,
            const ImportProgress& progress) {
    const auto started = fs::file_time_type::clock::now();
    Diagnostics diagnostics;
    ImportCache cache;
    Scene scene = file.empty() ? builtin_scene() : load_without_camera(file, options, diagnostics, cache, progress);
    if (file.empty()) apply_options(scene, options, diagnostics);
    const RenderSettings settings = scene.settings;
    if (fit) scene.settings = {.width = fit->width, .height = fit->height};
    const Camera camera = choose_camera(scene, options, diagnostics);
    scene.settings = settings;
    light_and_meter(scene, camera, options, diagnostics, cache);
    Origin origin{file, options, diagnostics.entries(), FileWatcher(scene.files, started)};
    return {std::move(scene), camera, std::move(origin)};
}

void take_origin(Session& session, Origin origin) {
    std::erase_if(session.messages,
                  [&](const Message& message) { return message.kind == Message::Kind::Error && session.has_scene; });
    for (const Diagnostic& diagnostic : origin.diagnostics) session.options.print(to_string(diagnostic));
    const auto warning = std::ranges::find(origin.diagnostics, Severity::Warning, &Diagnostic::severity);
    if (warning != origin.diagnostics.end()) {
        session.say(Message::Kind::Warning, warning->message + "\nView > Import report lists every warning.");
    }
    session.origin = std::move(origin);
}

void replace_document(Session& session, Loaded& loaded) {
    take_origin(session, std::move(loaded.origin));
    session.document = Document(std::move(loaded.scene), loaded.camera);
    session.has_scene = true;
    session.selection = {};
    if (session.origin.file.empty()) {
        session.select({Selection::Kind::Object, kBuiltinSubject});
    } else {
        session.preferences.remember(session.origin.file);
    }
    adopt_camera(session, loaded.camera);
}

/// The view and the settings stay, unless it is they that the file has changed.
void update_document(Session& session, Loaded& loaded) {
    take_origin(session, std::move(loaded.origin));
    Document& document = session.document;
    const Scene& before = document.saved();
    const bool new_camera = loaded.scene.cameras != before.cameras && !loaded.scene.cameras.empty();
    const RenderSettings settings =
        loaded.scene.settings != before.settings ? loaded.scene.settings : document.settings();
    const Vec3d anchor = document.scene()->anchor;
    document.reload(std::move(loaded.scene), document.camera(), settings);
    follow_anchor(session, anchor);
    if (!exists(*document.scene(), session.selection)) session.selection = {};
    if (new_camera) adopt_camera(session, loaded.camera);
    session.say(Message::Kind::Done, "Reloaded " + session.origin.file.filename().string());
}

/// What was asked of the first scene's cameras, objects and variants means nothing to another.
RenderOptions for_any_scene(const RenderOptions& options) {
    RenderOptions kept;
    kept.strict = options.strict;
    for (const OptionSpec& spec : option_table()) {
        if (spec.group == OptionGroup::Camera || spec.group == OptionGroup::Scene) continue;
        for (const std::string& value : spec.get(options)) spec.set(kept, value);
    }
    return kept;
}

void start_loading(Session& session, const fs::path& file, const RenderOptions& options,
                   void (*finish)(Session&, Loaded&)) {
    if (session.loading) session.loading->cancelled = true;
    const auto job = session.loading = std::make_shared<Loading>(file.filename().string());
    const auto progress = [&session, job](std::string_view step, float fraction) {
        if (job->cancelled) throw Cancelled{};
        session.inbox.post([job, text = std::string(step), fraction] {
            job->step = text;
            job->fraction = fraction;
        });
    };
    const auto fit = session.fixed_size ? std::nullopt : std::optional(session.viewport);
    session.in_background(session.loader, [=, &session]() -> Task {
        std::shared_ptr<Loaded> loaded;
        std::exception_ptr error;
        try {
            loaded = std::make_shared<Loaded>(load(file, options, fit, progress));
        } catch (...) {
            error = std::current_exception();
        }
        return [=, &session] {
            if (job->cancelled) return;
            session.loading = nullptr;
            if (loaded) return finish(session, *loaded);
            session.report(error);
            if (!session.has_scene) start_loading(session, {}, {}, replace_document);
        };
    });
}

fs::path current_folder(const Session& session) {
    const std::vector<fs::path>& recent = session.preferences.recent_files;
    if (!session.origin.file.empty()) return session.origin.file.parent_path();
    return recent.empty() ? fs::path() : recent.front().parent_path();
}

void load_bitmap(Session& session, const fs::path& file, std::function<void(std::shared_ptr<const Bitmap>)> use) {
    session.in_background(session.loader, [file, use = std::move(use)]() -> Task {
        return [use, bitmap = std::make_shared<const Bitmap>(read_bitmap(file))] { use(bitmap); };
    });
}

void open_sky(Session& session, const fs::path& file) {
    load_bitmap(session, file, [&session, file](const std::shared_ptr<const Bitmap>& bitmap) {
        session.document.edit("Load sky", [&](Scene& scene) {
            scene.sky = {.kind = SkyKind::Map, .map = bitmap, .file = fs::absolute(file)};
            scene.files.push_back(scene.sky.file);
        });
        session.tab = Tab::World;
    });
}

}  // namespace

void open_first_scene(Session& session) {
    start_loading(session, session.options.scene, session.options.render, replace_document);
}

void open_scene(Session& session, const fs::path& file) {
    unless_edits_are_lost(session, [&session, file] {
        start_loading(session, file, for_any_scene(session.options.render), replace_document);
    });
}

void reload_scene(Session& session) {
    session.origin.changed_on_disk = false;
    start_loading(session, session.origin.file, session.origin.options, update_document);
}

void cancel_loading(Session& session) {
    if (const std::shared_ptr<Loading> job = std::exchange(session.loading, nullptr)) job->cancelled = true;
    if (!session.has_scene) start_loading(session, {}, {}, replace_document);
}

void open_dropped(Session& session, const fs::path& file) {
    const bool is_image = std::ranges::count(image_extensions(), lowercase_extension(file)) > 0;
    is_image ? open_sky(session, file) : open_scene(session, file);
}

void watch_files(Session& session) {
    if (session.loading || session.saves_running > 0 || !session.origin.watcher.poll()) return;
    session.origin.changed_on_disk = true;
    if (session.preferences.reload_on_change && !session.document.modified()) reload_scene(session);
}

void unless_edits_are_lost(Session& session, Task proceed) {
    if (!session.document.modified()) return proceed();
    session.after_discarding = std::move(proceed);
}

void ask_to_open(Session& session) {
    session.file_request = {"Open scene", scene_extensions(), current_folder(session), false,
                            [&session](const fs::path& file) { open_scene(session, file); }};
}

void ask_for_sky(Session& session) {
    const fs::path& current = session.document.scene()->sky.file;
    session.file_request = {"Open sky", image_extensions(),
                            current.empty() ? current_folder(session) : current.parent_path(), false,
                            [&session](const fs::path& file) { open_sky(session, file); }};
}

void ask_for_texture(Session& session, uint32_t material, Param param) {
    const auto chosen = [&session, material, param](const fs::path& file) {
        load_bitmap(session, file, [=, &session](const std::shared_ptr<const Bitmap>& bitmap) {
            if (material >= session.document.scene()->materials.size()) return;
            session.document.edit("Load texture", [&](Scene& scene) {
                attach_texture(scene, material, param, {.bitmap = bitmap, .file = fs::absolute(file)});
            });
        });
    };
    session.file_request = {"Open texture", image_extensions(), current_folder(session), false, chosen};
}

void switch_device(Session& session, const RenderOptions& options) {
    session.renderer.post([&session, options](Previewer& previewer) {
        Diagnostics no_fallback;
        previewer.use_device(open_device(options, no_fallback));
        session.inbox.post([&session, options] { session.device_options = options; });
    });
}

}  // namespace glint::viewer
