#include <fmt/core.h>

#include "viewer/actions/files.h"
#include "viewer/actions/final_render.h"
#include "viewer/panels/option_rows.h"
#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

/// Of a texture that every OpenGL 4.3 driver can hold.
constexpr float kLargestSide = 16384;

struct DeviceEntry {
    std::string name;
    RenderOptions options;
};

std::vector<DeviceEntry> device_entries(const Session& session) {
    using Kind = DeviceChoice::Kind;
    const auto entry = [&](std::string name, const DeviceChoice& choice, std::optional<Accelerator> accelerator = {}) {
        return DeviceEntry{std::move(name),
                           {.device = choice, .threads = session.device_options.threads, .accel = accelerator}};
    };
    std::vector<DeviceEntry> entries{entry("CPU, Embree", {Kind::Cpu}),
                                     entry("CPU, glint's BVH", {Kind::Cpu}, Accelerator::Glint)};
    for (const CudaCard& card : session.cuda.cards) {
        if (!card.problem.empty()) continue;
        entries.push_back(entry(fmt::format("cuda:{}, {}", card.index, card.name), {Kind::Cuda, {card.index}}));
    }
    if (entries.size() > 3) entries.push_back(entry("All CUDA GPUs", {Kind::EveryCuda}));
    size_t gpus = 0;
    for (const OpenClCard& card : session.opencl.cards()) {
        if (!card.problem.empty()) continue;
        entries.push_back(entry(fmt::format("opencl:{}, {}", card.index, card.name), {Kind::OpenCl, {card.index}}));
        gpus += card.is_gpu ? 1 : 0;
    }
    if (gpus > 1) entries.push_back(entry("All OpenCL GPUs", {Kind::EveryOpenCl}));
    return entries;
}

void device_rows(Session& session) {
    const std::vector<DeviceEntry> entries = device_entries(session);
    const RenderStatus& status = session.status;
    ui::label("Device");
    if (uint32_t chosen = kNone; ui::long_choice(
            "device", status.device_id + ": " + status.device_description, uint32_t(entries.size()),
            [&](uint32_t i) { return entries[i].name; }, chosen)) {
        switch_device(session, entries[chosen].options);
    }
    ui::readout("To OpenGL", status.transfer.interop ? "By CUDA interop" : "By upload");
    if (!status.transfer.interop) ui::hint("No interop: " + status.transfer.reason + ".");
    if (!status.transfer.advice.empty()) ui::hint(status.transfer.advice);
    if (!session.cuda.problem.empty()) ui::hint("No CUDA: " + session.cuda.problem);
    if (!session.cuda.problem.empty() && !session.opencl.problem.empty())
        ui::hint("No OpenCL: " + session.opencl.problem);
}

void sampling_rows(Session& session, RenderSettings& settings) {
    if (ui::setting("Samples", "spp", settings)) session.sample_limit = true;
    ui::toggle("Stop at these samples", session.sample_limit);
    ui::Range seconds = ui::option_range("time", {0, 300, session.time_limit > 0 ? "%.0f s" : "None"});
    seconds.least = 0;  // Stands for leaving the option out.
    ui::slider("Time limit", session.time_limit, seconds);
    ui::option_tooltip("time");
    ui::setting("Bounces", "max-bounces", settings);
    ui::setting("Pixel filter", "filter", settings);
    ui::setting("Seed", "seed", settings);
    ui::setting("Learning", "learning", settings);
    ui::setting("Light paths", "light-paths", settings);
}

void bias_rows(RenderSettings& settings) {
    ui::setting("Photons", "photons", settings);
    ui::setting("Clamp", "clamp", settings, {0, 50});
    ui::setting("Regularise", "regularize", settings, {0, 1, "%.3f"});
}

}  // namespace

void size_rows(RenderSettings& settings) {
    const ui::Range range = ui::option_range("size", {});
    for (const auto& [name, side] : {std::pair{"Width", &settings.width}, std::pair{"Height", &settings.height}}) {
        ui::number(name, *side, uint32_t(range.least), uint32_t(min(range.greatest, kLargestSide)));
        ui::option_tooltip("size");
    }
}

void render_panel(Session& session) {
    RenderSettings settings = session.document.settings();
    if (ImGui::Button("Render…", {ImGui::GetContentRegionAvail().x, 0})) return open_render_dialog(session);
    if (ui::section("Device")) device_rows(session);
    if (ui::section("Picture")) {
        size_rows(settings);
        ui::choice("Preview", session.framing,
                   std::array{"Fills the window", "Has the final shape", "Has the final size"});
        ui::setting("Transparent background", "transparent", settings);
    }
    if (ui::section("Sampling")) sampling_rows(session, settings);
    if (ui::section("Bias", true, settings.photons || settings.clamp > 0 || settings.regularization > 0))
        bias_rows(settings);
    if (ui::section("While moving")) {
        ui::slider("Frame target", session.preferences.frame_target_ms, {4, 200, 4, 500, "%.0f ms"});
        ui::tooltip("Resolution drops until a picture takes no longer than this");
        ui::toggle("Reproject", session.preferences.reproject);
        ui::tooltip("Carries earlier pictures along with the camera. The picture at rest is the same.");
    }
    session.document.edit_settings(settings);
}

}  // namespace glint::viewer
