#include "viewer/session.h"

#include <algorithm>
#include <limits>

#include "render/renderer.h"
#include "viewer/clock.h"

namespace glint::viewer {
namespace {

constexpr size_t kMostMessages = 4;

std::string describe(const std::exception_ptr& error) {
    try {
        std::rethrow_exception(error);
    } catch (const std::bad_alloc&) {
        return "out of memory";
    } catch (const std::exception& known) {
        return known.what();
    }
}

}  // namespace

Session::Session(const ViewerOptions& viewer_options, Preferences saved_preferences, std::unique_ptr<Device> device,
                 std::function<void(bool)> bind_context, Task wake)
    : options(viewer_options),
      preferences(std::move(saved_preferences)),
      framing(options.render.size ? Framing::Fixed : Framing::Fill),
      sample_limit(options.render.spp || !options.render.time),
      time_limit(float(options.render.time.value_or(0))),
      device_options{.device = options.render.device, .threads = options.render.threads, .accel = options.render.accel},
      inbox(std::move(wake)),
      thumbnails([this] { inbox.post([] {}); }, preferences.low_priority),
      loader(preferences.low_priority),
      writer(preferences.low_priority),
      final_renderer(preferences.low_priority),
      renderer(std::move(device), pictures,
               {.bind_context = std::move(bind_context),
                .progressed = [this](const RenderStatus& news) { inbox.post([this, news] { take_status(news); }); },
                .failed = [this](const std::exception_ptr& error) { inbox.post([this, error] { report(error); }); },
                .low_priority = preferences.low_priority}) {}

Session::~Session() {
    ending = true;
    if (loading) loading->cancelled = true;
    if (final_render.run) final_render.run->cancelled = true;
}

void Session::take_status(const RenderStatus& news) {
    status = news;
    const std::string advice = photon_advice(status.counts.light_paths, "Render > Bias > Photons");
    // A small preview's first pilot is too rough to go by.
    if (advice.empty() || status.samples == 0 || !picture_is_current() || advised_opening == openings) return;
    advised_opening = openings;
    say(Message::Kind::Warning, "Here " + advice + ".");
}

void Session::submit() {
    if (!has_scene) return;
    const Size size = picture_size();
    Request request{.scene = document.scene(),
                    .camera = document.camera(),
                    .settings = document.settings(),
                    .display = {.display = document.settings().display,
                                .view = view,
                                .denoiser = preferences.denoiser,
                                .auto_exposure = live_metering,
                                .dither = preferences.dither,
                                .shown_smaller = size.width > viewport.width || size.height > viewport.height},
                    .frame_seconds = preferences.frame_target_ms / 1000,
                    .time_limit = time_limit,
                    .paused = paused || final_render.run,
                    .reproject = preferences.reproject && !image_to_save};
    request.settings.width = size.width;
    request.settings.height = size.height;
    if (!sample_limit) request.settings.spp = kMaxSamples;
    if (picture().revision == revision) waiting_since = now();
    revision = renderer.submit(request);
}

Size Session::picture_size() const {
    const Size final_size{document.settings().width, document.settings().height};
    if (framing != Framing::Frame) return framing == Framing::Fixed ? final_size : viewport;
    const double scale =
        std::min(double(viewport.width) / final_size.width, double(viewport.height) / final_size.height);
    const auto side = [&](uint32_t full) { return max(uint32_t(std::lround(full * scale)), 1U); };
    return {side(final_size.width), side(final_size.height)};
}

float Session::exposure() const {
    const bool metered = live_metering && DisplayOptions{.view = view}.shows_light();
    return document.settings().display.exposure + (metered ? picture().meter.metered_stops : 0);
}

float Session::progress() const {
    const float by_samples = sample_limit ? float(status.samples) / float(document.settings().spp) : 0;
    return max(by_samples, time_limit > 0 ? float(status.render_seconds) / time_limit : 0);
}

Shot Session::shot() const {
    Shot result{document.camera(), viewpoint, document.settings(), preferences.denoiser == Denoising::OpenImageDenoise};
    result.settings.width = picture_size().width;
    result.settings.height = picture_size().height;
    result.settings.display.exposure = exposure();
    if ((picture_is_current() && picture().finished) || !sample_limit) result.settings.spp = max(picture().samples, 1U);
    return result;
}

void Session::select(Selection chosen) {
    selection = std::move(chosen);
    survey.selection_changed();
    const Node* active = selected()->active;
    if (selection.material) tab = Tab::Material;
    if (active == nullptr) return;
    if (active->kind != NodeKind::Object && !(selection.clicked && tab == Tab::Material)) tab = Tab::Object;
    if (tab != Tab::Object) tab = Tab::Material;
}

const Node* Session::node(NodeId id) const {
    const SceneTree& tree = *document.scene()->tree;
    const uint32_t index = tree.find(id);
    return index == kNone ? nullptr : &tree[index];
}

void Session::say(Message::Kind kind, std::string text) {
    std::erase_if(messages, [&](const Message& message) { return message.text == text; });
    if (messages.size() == kMostMessages) messages.erase(messages.begin());
    const double seconds = std::array{4.0, 12.0, std::numeric_limits<double>::infinity()}[size_t(kind)];
    messages.push_back({kind, std::move(text), now() + seconds});
}

void Session::report(const std::exception_ptr& error) {
    const std::string text = describe(error);
    const bool repeats = std::ranges::count(messages, text, &Message::text) > 0;
    const bool thrown_later = options.frames && !first_error;
    if (!repeats && !thrown_later) options.print("error: " + text);
    if (!first_error) first_error = error;
    say(Message::Kind::Error, text);
}

void Session::in_background(Worker& worker, std::function<Task()> work) {
    worker.run([this, work = std::move(work)] {
        try {
            inbox.post(work());
        } catch (...) {
            inbox.post([this, error = std::current_exception()] { report(error); });
        }
    });
}

}  // namespace glint::viewer
