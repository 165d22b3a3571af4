#include <fmt/ranges.h>

#include "api/frame_data.h"
#include "api/messages.h"
#include "compare/render_stack.h"
#include "compare/words.h"
#include "regression/report/reports.h"
#include "regression/suite_keys.h"

namespace glint::api {
namespace {

Difference compare_images(const Image& a, const Image& b, const Keys& options) {
    const JsonValue json = parse(options);
    json.allow_keys({"false_alarm_rate", "tolerance", "metric", "threshold", "region_threshold", "fail", "fail_percent",
                     "hard_fail", "exact", "channels"});
    // As for a PNG, which cannot hold them.
    CompareSettings settings{.a_needs_all_layers = a.precision != Precision::Integer,
                             .b_needs_all_layers = b.precision != Precision::Integer};
    read_comparison(json, settings);
    if (const JsonValue* rate = json.given("false_alarm_rate"))
        settings.noise.false_alarm_rate = rate->number(1e-12, 0.5);
    Comparison found = compare(a, b, settings);
    Difference difference{!found.differ,
                          fmt::format("The images {}.\n  {}", verdict(found), fmt::join(details(found), "\n  ")),
                          json_report("a", "b", found)};
    difference.summary = in_callers_terms(difference.summary);
    found.heat.resize(size_t{found.width} * found.height);
    difference.heat = {found.width, found.height, 1, false, std::move(found.heat)};
    return difference;
}

Image stack_of(const std::vector<Frame>& frames, const std::string& name) {
    if (frames.empty()) throw InputError(name + ": there are no frames");
    RenderStack stack;
    for (size_t i = 0; i < frames.size(); ++i) stack.add(fmt::format("{}[{}]", name, i), frames[i].data().image);
    return std::move(stack).finish();
}

}  // namespace

Difference diff(const Frame& a, const Frame& b, const Keys& options) {
    return rewording_errors([&] { return compare_images(a.data().image, b.data().image, options); });
}

Difference diff(const std::vector<Frame>& a, const std::vector<Frame>& b, const Keys& options) {
    return rewording_errors([&] { return compare_images(stack_of(a, "a"), stack_of(b, "b"), options); });
}

}  // namespace glint::api
