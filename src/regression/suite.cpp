#include "regression/suite.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

const std::string& nonempty_text(const JsonValue& value) {
    if (value.text().empty()) value.expected("a string with something in it");
    return value.text();
}

/// A test is one image, and the same on every device.
void refuse_unsuitable_options(const JsonValue& object) {
    for (const JsonValue& member : object.members()) {
        std::string name = member.key();
        std::ranges::replace(name, '_', '-');
        const OptionSpec* spec = find_option(name);
        if (name == "device") member.fail("a suite names no device; give --device to `glint test`");
        if (spec && (spec->group >= OptionGroup::LongRenders || name == "stats")) {
            member.fail(fmt::format("the option {} has no use in a test", quote(member.key())));
        }
    }
}

void read_options(const JsonValue& owner, const fs::path& folder, RenderOptions& options) {
    const JsonValue* object = owner.find("options");
    if (!object) return;
    refuse_unsuitable_options(*object);
    set_options(options, *object, folder);
}

void read_comparison(const JsonValue& object, CompareSettings& settings) {
    if (object.find("tolerance") != nullptr) settings.noise.tolerance = NoiseSettings().tolerance;
    if (const JsonValue* value = object.given("metric")) settings.metric = Metric(value->choice(kMetricNames));
    if (const JsonValue* value = object.given("threshold")) settings.threshold = value->number(0);
    if (const JsonValue* value = object.given("tolerance")) settings.noise.tolerance = value->number(0, 1);
    if (const JsonValue* value = object.given("exact")) settings.exact = value->boolean();
    const bool by_metric = settings.metric || settings.threshold;
    if (int(settings.exact) + int(by_metric) + int(object.given("tolerance") != nullptr) > 1) {
        object.fail(R"("exact", "tolerance", and "metric" with "threshold" are three ways to compare; choose one)");
    }
}

SuiteTest read_test(const JsonValue& object, SuiteTest test, const fs::path& folder, const fs::path& references) {
    object.allow_keys({"name", "scene", "reference", "options", "tolerance", "metric", "threshold", "exact"});
    test.scene = folder / nonempty_text(object.at("scene"));
    const JsonValue *name = object.find("name"), *reference = object.find("reference");
    test.name = name ? nonempty_text(*name) : test.scene.stem().string();
    test.reference = references / (reference ? nonempty_text(*reference) : file_stem(test.name) + ".exr");
    read_options(object, folder, test.options);
    read_comparison(object, test.compare);
    try {
        check_options(test.options);
    } catch (const InputError& error) {
        object.fail(error.what());
    }
    return test;
}

}  // namespace

Suite read_suite(const fs::path& path) {
    const JsonValue root = read_json(path);
    root.version(kSuiteVersion);
    root.allow_keys({"version", "false_alarm_rate", "tolerance", "references", "options", "tests"});
    const fs::path folder = path.parent_path();
    const JsonValue* named_folder = root.find("references");
    const fs::path references = folder / (named_folder ? named_folder->text() : "references");
    const std::vector<JsonValue>& items = root.at("tests").items();
    if (items.empty() || items.size() > kMaxSuiteTests) {
        root.at("tests").fail(fmt::format("a suite has from 1 to {} tests, not {}", kMaxSuiteTests, items.size()));
    }

    Suite suite{path};
    if (const JsonValue* rate = root.find("false_alarm_rate")) suite.false_alarm_rate = rate->number(1e-12, 0.5);
    SuiteTest defaults;
    defaults.compare.noise.false_alarm_rate = suite.false_alarm_rate / double(items.size());
    read_options(root, folder, defaults.options);
    read_comparison(root, defaults.compare);

    std::map<std::string, std::string> name_of_stem;
    std::set<fs::path> owned;
    for (const JsonValue& item : items) {
        SuiteTest test = read_test(item, defaults, folder, references);
        // Some file systems would take names that differ in letter case for one.
        const auto [earlier, is_new] = name_of_stem.try_emplace(fold_name(file_stem(test.name)), test.name);
        if (!is_new) {
            item.fail(fmt::format("the test {} would share its files with the earlier {}; give it another \"name\"",
                                  quote(test.name), quote(earlier->second)));
        }
        test.owns_reference = owned.insert(test.reference.lexically_normal()).second;
        suite.tests.push_back(std::move(test));
    }
    return suite;
}

bool matches_filter(const std::string& name, const std::string& pattern) {
    if (name == pattern) return true;
    if (pattern.find_first_of("*?[") == std::string::npos) return name.find(pattern) != std::string::npos;
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string file_stem(std::string name) {
    const auto is_unfit = [](char c) {
        return uint8_t(c) < 32 || std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos;
    };
    std::ranges::replace_if(name, is_unfit, '_');
    if (name.starts_with('.')) name[0] = '_';
    return name;
}

}  // namespace glint
