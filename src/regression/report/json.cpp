#include <nlohmann/json.hpp>

#include "regression/report/reports.h"

namespace glint {
namespace {

using Json = nlohmann::ordered_json;  // Writes an infinite number as null.

constexpr int kVersion = 1;

std::string text_of(const Json& json) {
    return json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + "\n";
}

Json to_json(const Finding& finding) {
    return {{"x", finding.left},        {"y", finding.top},           {"width", finding.width},
            {"height", finding.height}, {"channel", finding.channel}, {"mean_a", finding.mean_a},
            {"mean_b", finding.mean_b}, {"p_value", finding.p_value}};
}

void add_noise_test(Json& json, const Comparison& comparison) {
    const Sensitivity& sensitivity = comparison.noise.sensitivity;
    json["p_value"] = comparison.noise.p_value;
    json["false_alarm_rate"] = comparison.noise_settings.false_alarm_rate;
    json["tolerance"] = comparison.noise_settings.tolerance;
    json["detectable_change"] = {
        {"image", sensitivity.image}, {"block", sensitivity.block}, {"pixel", sensitivity.pixel}};
    json["object_share"] = sensitivity.subject_share;
    if (comparison.method == Method::Seeds) json["renders"] = {comparison.renders_a, comparison.renders_b};
    json["findings"] = Json::array();
    for (const Finding& finding : comparison.noise.findings) json["findings"].push_back(to_json(finding));
}

void add_plain_test(Json& json, const Comparison& comparison) {
    const PlainResult& plain = comparison.plain;
    json["metric"] = kMetricNames[size_t(plain.metric)];
    json["threshold"] = plain.threshold;
    json["region_threshold"] = plain.region_threshold ? Json(*plain.region_threshold) : Json();
    json["worst_region"] = {{"x", plain.worst.left},
                            {"y", plain.worst.top},
                            {"width", plain.worst.width},
                            {"height", plain.worst.height},
                            {"flip", plain.worst.flip}};
    json["seems_noise"] = comparison.seems_noise;
}

Json to_json(const Comparison& comparison) {
    constexpr const char* kMethods[] = {"noise", "seeds", "metric", "pixels", "exact"};
    Json json{{"differ", comparison.differ},
              {"method", kMethods[size_t(comparison.method)]},
              {"width", comparison.width},
              {"height", comparison.height}};
    if (comparison.is_statistical()) add_noise_test(json, comparison);
    if (comparison.method == Method::Metric) add_plain_test(json, comparison);
    if (comparison.method == Method::Pixels) json["failing_pixels"] = comparison.unequal_pixels;
    if (comparison.method == Method::Exact) json["unequal_pixels"] = comparison.unequal_pixels;
    const PixelErrors& errors = comparison.errors;
    json["largest_error"] = {{"value", errors.largest}, {"x", errors.x}, {"y", errors.y}, {"channel", errors.channel}};
    for (size_t i = 0; i < kMetricNames.size(); ++i) {
        json["metrics"][std::string(kMetricNames[i])] = comparison.metrics[Metric(i)];
    }
    json["faults"] = comparison.faults;
    json["notes"] = comparison.notes;
    return json;
}

}  // namespace

std::string json_report(const std::string& name_a, const std::string& name_b, const Comparison& comparison) {
    Json json{{"version", kVersion}, {"a", name_a}, {"b", name_b}};
    json.update(to_json(comparison));
    return text_of(json);
}

std::string json_report(const SuiteResult& suite) {
    Json tests = Json::array();
    for (const TestResult& test : suite.tests) {
        tests.push_back({{"name", test.name},
                         {"outcome", to_string(test.outcome)},
                         {"summary", test.summary},
                         {"scene", test.scene.string()},
                         {"reference", test.reference.string()},
                         {"seconds", test.seconds},
                         {"notes", test.notes},
                         {"comparison", test.comparison ? to_json(*test.comparison) : Json()}});
    }
    return text_of({{"version", kVersion},
                    {"suite", suite.name},
                    {"device", suite.device},
                    {"false_alarm_rate", suite.false_alarm_rate},
                    {"tests", tests},
                    {"unused_references", suite.unused_references},
                    {"notes", suite.notes}});
}

}  // namespace glint
