#include "regression/suite_keys.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "regression/folders.h"

namespace glint {
namespace {

std::vector<std::string> texts(const JsonValue& list, const std::string& what) {
    if (!list.is_array() || list.items().empty()) list.expected(what);
    std::vector<std::string> words;
    for (const JsonValue& item : list.items()) {
        if (item.text().find('\0') != std::string::npos) item.expected("a string with no NUL in it");
        words.push_back(item.text());
    }
    return words;
}

}  // namespace

const std::string& nonempty_text(const JsonValue& value) {
    if (value.text().empty()) value.expected("a string with something in it");
    return value.text();
}

void read_options(const JsonValue& object, const std::filesystem::path& folder, RenderOptions& options) {
    // A test is one image, and the same on every device.
    for (const JsonValue& member : object.members()) {
        std::string name = member.key();
        std::ranges::replace(name, '_', '-');
        const OptionSpec* spec = find_option(name);
        if (name == "device") member.fail("a suite names no device; give --device to `glint test`");
        if (spec && (spec->group >= OptionGroup::LongRenders || name == "stats")) {
            member.fail(fmt::format("the option {} has no use in a test", quote(member.key())));
        }
    }
    set_options(options, object, folder);
}

void read_comparison(const JsonValue& object, CompareSettings& settings) {
    if (object.find("tolerance") != nullptr) settings.noise.tolerance = NoiseSettings().tolerance;
    if (object.find("channels") != nullptr) settings.channels.clear();
    if (const JsonValue* value = object.given("channels"))
        settings.channels = texts(*value, "a list of channels or layers");
    if (const JsonValue* value = object.given("metric")) settings.plain.metric = Metric(value->choice(kMetricNames));
    if (const JsonValue* value = object.given("threshold")) settings.plain.threshold = value->number(0);
    if (const JsonValue* value = object.given("region_threshold"))
        settings.plain.region_threshold = value->number(0, 1);
    if (const JsonValue* value = object.given("fail")) settings.pixels.fail = value->number(0);
    if (const JsonValue* value = object.given("fail_percent")) settings.pixels.fail_percent = value->number(0, 100);
    if (const JsonValue* value = object.given("hard_fail")) settings.pixels.hard_fail = value->number(0);
    if (const JsonValue* value = object.given("tolerance")) settings.noise.tolerance = value->number(0, 1);
    if (const JsonValue* value = object.given("exact")) settings.exact = value->boolean();
    if (int(settings.exact) + int(settings.plain.any()) + int(settings.pixels.any()) +
            int(object.given("tolerance") != nullptr) >
        1) {
        object.fail(
            R"("exact", "tolerance", "metric" with its thresholds, and "fail" with its kin are four ways to compare; choose one)");
    }
}

void read_command(const JsonValue& object, TestCommand& command) {
    if (object.find("command") != nullptr) command.words.clear();
    if (const JsonValue* value = object.given("command")) {
        command.words = texts(*value, "a list of the program and each of its arguments, since no shell splits them");
    }
    if (const JsonValue* value = object.given("format")) {
        command.format = value->text().substr(value->text().starts_with('.') ? 1 : 0);
        if (command.format.find_first_of("./") != std::string::npos || !is_image_name("image." + command.format)) {
            value->expected(R"(the extension of an image, such as "exr" or "png")");
        }
    }
    if (const JsonValue* value = object.given("timeout")) command.timeout = value->number(0.001, 1e7);
}

}  // namespace glint
