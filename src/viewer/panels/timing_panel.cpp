#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "viewer/panels/panels.h"

namespace glint::viewer {
namespace {

/// A name and a value on one line, over a bar that is `share` of its width.
void figure(std::string_view name, std::string_view value, double share = 0) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImRect box{corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFontSize() + scaled(2))};
    ImGui::Dummy(box.GetSize() - ImVec2(0, scaled(3)));
    if (!ImGui::IsRectVisible(box.Min, box.Max)) return;
    if (const float width = box.GetWidth() * saturate(float(share)); width >= 1) {
        ImGui::GetWindowDrawList()->AddRectFilled(box.Min, {box.Min.x + width, box.Max.y}, colors::kButton, scaled(2));
    }
    box.Expand({-scaled(5), 0});
    ui::draw_text(box, value, colors::kText, 1);
    std::string capitalised(name);
    if (!name.empty()) capitalised[0] = char(std::toupper(name[0]));
    ui::draw_text(box, capitalised, colors::kLabel);
}

std::string milliseconds(double seconds) { return fmt::format("{:.{}f} ms", seconds * 1000, seconds < 0.01 ? 2 : 1); }

void frame_graph(const FrameTimes& times) {
    const auto& ring = times.milliseconds;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImRect box{corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, scaled(52))};
    ImGui::Dummy(box.GetSize());
    ui::tooltip("The interface's last frames, drawn by " + times.gl_renderer);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box.Min, box.Max, colors::kField, scaled(3));
    const float mean =
        std::accumulate(ring.begin(), ring.end(), 0.0F) / float(std::clamp<size_t>(times.count, 1, ring.size()));
    const float pixels_per_ms = (box.GetHeight() - scaled(20)) / max(2 * mean, 17.0F);
    const float step = box.GetWidth() / float(ring.size());
    for (size_t i = 0; i < ring.size(); ++i) {
        const float height = min(ring[(times.count + i) % ring.size()] * pixels_per_ms, box.GetHeight() - scaled(20));
        const float x = box.Min.x + step * float(i);
        list.AddRectFilled({x, box.Max.y - height}, {x + step, box.Max.y}, IM_COL32(176, 130, 56, 255));
    }
    box = {box.Min + ImVec2(scaled(5), 0), {box.Max.x - scaled(5), box.Min.y + scaled(20)}};
    ui::draw_text(box, "Frame time", colors::kLabel);
    ui::draw_text(box, milliseconds(mean / 1000), colors::kText, 1);
}

void stage_figures(const std::vector<StageTime>& stages, double scale) {
    double total = 0;
    for (const StageTime& stage : stages) total += stage.seconds;
    for (const StageTime& stage : stages) {
        figure(stage.name, milliseconds(stage.seconds * scale), total > 0 ? stage.seconds / total : 0);
    }
}

void memory_figures(const RenderStatus& status) {
    constexpr std::array kNames{"Geometry", "BVH", "Textures", "Materials", "Lights", "Film", "Paths", "Learning"};
    static_assert(kNames.size() == size_t(MemoryCategory::Count));
    const auto& bytes = status.counts.memory_bytes;
    const size_t total = std::max<size_t>(std::accumulate(bytes.begin(), bytes.end(), status.gl_bytes), 1);
    for (size_t i = 0; i < kNames.size(); ++i)
        figure(kNames[i], ui::bytes_text(bytes[i]), double(bytes[i]) / double(total));
    figure("OpenGL", ui::bytes_text(status.gl_bytes), double(status.gl_bytes) / double(total));
}

}  // namespace

void timing_panel(const Session& session, const FrameTimes& times) {
    const RenderStatus& status = session.status;
    const double per_second = status.render_seconds > 0 ? 1 / status.render_seconds : 0;
    frame_graph(times);
    figure("Rays a second", ui::si_text(double(status.counts.closest_rays + status.counts.shadow_rays) * per_second));
    figure("Samples a second", ui::si_text(double(status.paths) * per_second));
    figure("Last edit", milliseconds(status.update_seconds) + ", " + ui::bytes_text(status.counts.uploaded_bytes));
    ui::tooltip("The time to compile and upload it, and how much was uploaded");
    const LearningStats& learning = status.counts.learning;
    figure("Learning", fmt::format("{}, {} cells", milliseconds(learning.seconds), learning.cells),
           learning.seconds * per_second);
    ui::tooltip("The time spent on training for this picture, and the cells in use: none where they would not pay");
    const LightPathStats& light = status.counts.light_paths;
    figure("Light paths", fmt::format("{}, {}", milliseconds(light.pilot_seconds), ui::si_text(light.paths_in_sample)),
           light.pilot_seconds * per_second);
    ui::tooltip("The time that their pilots took, and how many each sample traces: none where they would not pay");
    if (status.counts.dropped_samples > 0)
        figure("Dropped samples", ui::si_text(double(status.counts.dropped_samples)));
    if (ui::section("Time per sample")) {
        const double frames = double(status.paths) / double(session.picture_size().area());
        stage_figures(status.counts.stages, frames > 0 ? 1 / frames : 0);
    }
    if (ui::section("Time per picture")) {
        std::vector<StageTime> stages = status.display_stages;
        stages.push_back({"interface", times.gl_seconds});
        stage_figures(stages, 1);
    }
    if (ui::section("Memory")) memory_figures(status);
}

}  // namespace glint::viewer
