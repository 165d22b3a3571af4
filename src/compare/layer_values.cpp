#include "compare/layer_values.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "compare/noise_test.h"
#include "compare/tiling.h"

namespace glint {
namespace {

/// What the tolerance is a share of, where a value itself is no guide: one near 0, or a position far from the origin.
double scale_of(const Image& image, const Layer& layer) {
    std::vector<float> sizes{layer.name == "uv" ? 1.0F : 0.0F};
    double extent = 0;
    for (const std::string& name : layer.channels) {
        std::vector<float> values = image.find(name)->values;
        std::erase_if(values, [](float value) { return value == 0 || !is_finite(value); });
        if (values.empty()) continue;
        const auto [low, high] = std::ranges::minmax(values);
        extent = std::max(extent, double(high) - low);
        for (float& value : values) value = std::abs(value);
        sizes.push_back(median(values));
    }
    if (layer.kind == LayerKind::Position) return extent;
    return std::ranges::max(sizes);
}

class ValueTest {
public:
    ValueTest(const Image& a, const Image& b, const Layer& layer, double tolerance)
        : pixels_{a.width, a.height}, kind_(layer.kind), tolerance_(tolerance), scale_(scale_of(a, layer)) {
        for (const std::string& name : layer.channels) channels_.emplace_back(a.find(name), b.find(name));
        const auto is_half = [](const Image& image, const ImageChannel* channel) {
            return image.precision == Precision::Half && !channel->exact;
        };
        const bool half = is_half(a, channels_[0].first) || is_half(b, channels_[0].second);
        rounding_ = half ? 2 * rounding_error(Precision::Half) : 0x1p-21;
    }

    /// The first channel in which the pixel differs, or null.
    const ImageChannel* differing(size_t pixel) const {
        for (const auto& [a, b] : channels_) {
            if (!agree(a->values, b->values, pixel)) return a;
        }
        return nullptr;
    }

    /// A ray through an edge may pass on either side of it, as rounding has it. Each image then has here what the
    /// other has close by, and the step is most of all that there is around.
    bool is_on_either_side_of_an_edge(size_t pixel) const {
        return std::ranges::all_of(channels_, [&](const auto& pair) {
            const std::vector<float>&a = pair.first->values, &b = pair.second->values;
            const double step = std::abs(double(a[pixel]) - b[pixel]);
            return agree(a, b, pixel) || (is_near(a[pixel], b, pixel, step) && is_near(b[pixel], a, pixel, step));
        });
    }

    /// So may a ray that grazes something, or meets a pole. Then one pixel changes, by less than its neighbours differ.
    bool is_alone_on_a_slope(size_t pixel) const {
        bool is_alone = kind_ != LayerKind::Id;
        pixels_.for_neighbours(pixel, 1, [&](size_t other) { is_alone = is_alone && !differing(other); });
        return is_alone && std::ranges::all_of(channels_, [&](const auto& pair) {
                   const std::vector<float>&a = pair.first->values, &b = pair.second->values;
                   return agree(a, b, pixel) ||
                          std::abs(double(a[pixel]) - b[pixel]) <= std::min(steepest(a, pixel), steepest(b, pixel));
               });
    }

private:
    bool agree(const std::vector<float>& a, const std::vector<float>& b, size_t pixel) const {
        const double x = a[pixel], y = b[pixel], size = std::max(std::abs(x), std::abs(y));
        if (x == y || (std::isnan(x) && std::isnan(y))) return true;
        if (kind_ == LayerKind::Id || !std::isfinite(x - y)) return false;
        const double base = kind_ == LayerKind::Position ? scale_ : std::max(size, scale_);
        const double excess = std::abs(x - y) - tolerance_ * base - rounding_ * size;
        constexpr double kDrift = 0.005;  // Rounding moves a hit by less of a pixel. It shows where values are steep.
        return excess <= 0 || (kind_ <= LayerKind::Measure && excess <= kDrift * std::min(steepest(a, pixel), scale_));
    }

    double steepest(const std::vector<float>& values, size_t pixel) const {
        double step = 0;
        pixels_.for_neighbours(pixel, 1, [&](size_t other) {
            if (is_finite(values[other])) step = std::max(step, std::abs(double(values[other]) - values[pixel]));
        });
        return step;
    }

    /// Whether the value continues what lies to one side of the pixel, much better than it matches the pixel.
    bool is_near(float value, const std::vector<float>& values, size_t pixel, double step) const {
        bool found = false;
        pixels_.for_neighbours(pixel, 1, [&](size_t other) {
            const double gap = std::abs(double(values[other]) - value);
            const size_t beyond = 2 * other - pixel;
            const double slope = beyond < values.size() ? std::abs(double(values[beyond]) - values[other]) : 0;
            found |=
                values[other] == value ||
                (kind_ != LayerKind::Id && gap < std::max(step / 4, std::min(2 * slope, step)) && slope < step / 2);
        });
        return found;
    }

    Tiling pixels_;
    LayerKind kind_;
    double tolerance_, scale_, rounding_ = 0;
    std::vector<std::pair<const ImageChannel*, const ImageChannel*>> channels_;
};

}  // namespace

std::string compare_values(const Image& a, const Image& b, const Layer& layer, double tolerance,
                           std::vector<float>& heat) {
    const ValueTest test(a, b, layer, tolerance);
    std::vector<size_t> changed, on_edges;
    for (size_t i = 0; i < a.pixel_count(); ++i) {
        if (!test.differing(i)) continue;
        const bool may_be_rounding =
            layer.is_ground_truth() && (test.is_on_either_side_of_an_edge(i) || test.is_alone_on_a_slope(i));
        (may_be_rounding ? on_edges : changed).push_back(i);
    }
    // One straight edge may pass through a whole row of pixels' centres. More than that has moved.
    if (changed.empty() && on_edges.size() <= std::max(a.width, a.height)) return "";
    changed.insert(changed.end(), on_edges.begin(), on_edges.end());
    for (const size_t pixel : changed) heat[pixel] = 1;
    const size_t pixel = changed.front();
    const ImageChannel* channel = test.differing(pixel);
    return fmt::format("the layer {} differs in {} of {} pixels: at {}, {} went from {:.7g} to {:.7g}",
                       quote(layer.name), changed.size(), a.pixel_count(), place(a, pixel), channel->name,
                       channel->values[pixel], b.find(channel->name)->values[pixel]);
}

}  // namespace glint
