#include "regression/suite.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "compare/render_stack.h"
#include "compare/seeds_test.h"
#include "image/encode.h"
#include "regression/folders.h"
#include "regression/suite_keys.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr size_t kChosenLater = 0, kUsualSeeds = 8;
constexpr int64_t kMostViews = 1000;

/// What the pattern's wildcards stand for, from the first name that has one.
std::string name_of_match(const fs::path& file, const fs::path& folder, const fs::path& pattern) {
    fs::path fixed = folder;
    for (auto it = pattern.begin(); it != pattern.end() && !has_wildcard(it->native()); ++it) fixed /= *it;
    fs::path name = fixed.empty() ? file : file.lexically_relative(fixed);
    const bool extension_varies = !pattern.has_extension() || has_wildcard(pattern.extension().native());
    return extension_varies ? name : name.replace_extension();
}

bool uses(const TestCommand& command, std::string_view placeholder) {
    return std::ranges::any_of(command.words,
                               [&](const std::string& word) { return word.find(placeholder) != std::string::npos; });
}

class SuiteReader {
public:
    SuiteReader(const JsonValue& root, Suite& suite) : root_(root), suite_(suite), folder_(suite.path.parent_path()) {
        if (const JsonValue* options = root.find("options")) read_options(*options, folder_, defaults_.options);
        read_comparison(root, defaults_.compare);
        read_command(root, defaults_.command);
    }

    /// An entry stands for each view of each scene that it matches.
    void add_entry(const JsonValue& entry) {
        entry.allow_keys({"name", "scene", "views", "reference", "options", "command", "format", "timeout", "seeds",
                          "channels", "tolerance", "metric", "threshold", "region_threshold", "fail", "fail_percent",
                          "hard_fail", "exact"});
        SuiteTest test = defaults_;
        read_command(entry, test.command);
        read_comparison(entry, test.compare);
        if (const JsonValue* options = entry.find("options")) add_options(*options, test);
        const JsonValue* seeds = own_or_suites(entry, "seeds");
        const bool is_judged_by_seeds = test.has_command() && !test.compare.names_method();
        test.seeds = seeds ? seeds->integer(1, kMaxStackedRenders) : is_judged_by_seeds ? kChosenLater : 1;
        if (test.has_command()) check_command(entry, test);
        for (SuiteTest& of_scene : for_each_scene(entry, test)) add_views(entry, std::move(of_scene));
    }

    /// Now that their number is known.
    void share_false_alarms() {
        const double rate = suite_.false_alarm_rate / double(suite_.tests.size());
        const size_t enough = std::max(kUsualSeeds, fewest_seeds(rate / 2)), fewest = fewest_seeds(rate);
        for (size_t i = 0; i < suite_.tests.size(); ++i) {
            SuiteTest& test = suite_.tests[i];
            test.compare.noise.false_alarm_rate = rate;
            if (test.seeds == kChosenLater) test.seeds = enough;
            if (test.seeds == 1 || test.seeds >= fewest || test.compare.names_method()) continue;
            entries_[i]->fail(
                fmt::format("{} seeds cannot show a change at this test's share of the false-alarm rate; that takes {}",
                            test.seeds, fewest));
        }
    }

private:
    const JsonValue* own_or_suites(const JsonValue& entry, std::string_view key) const {
        return entry.find(key) ? entry.given(key) : root_.given(key);
    }

    void add_options(const JsonValue& options, SuiteTest& test) const {
        if (test.has_command() && !options.members().empty()) {
            options.fail("these options are glint's, and this test has a command; put what it needs in its arguments");
        }
        read_options(options, folder_, test.options);
    }

    void check_command(const JsonValue& entry, const SuiteTest& test) const {
        const auto require = [&](bool needed, std::string_view placeholder, std::string_view reason) {
            if (needed && !uses(test.command, placeholder))
                entry.fail(fmt::format("the command lacks {}, {}", placeholder, reason));
        };
        const JsonValue* scene = entry.find("scene");
        require(true, "{output}", "the image that it is to write");
        require(test.seeds != 1, "{seed}", "without which its renders are not independent");
        require(own_or_suites(entry, "views") != nullptr, "{view}", "without which all views are the same");
        if (!scene && uses(test.command, "{scene}"))
            entry.fail(R"(the command has {scene}, but the test has no "scene")");
        if (!scene && !entry.find("name")) entry.fail(R"(a test without a "scene" needs a "name")");
    }

    std::vector<SuiteTest> for_each_scene(const JsonValue& entry, SuiteTest test) const {
        if (const JsonValue* name = entry.find("name")) test.name = nonempty_text(*name);
        if (test.has_command() && !entry.find("scene")) return {test};
        const std::string& pattern = nonempty_text(entry.at("scene"));
        test.scene = folder_ / pattern;
        std::vector<SuiteTest> tests;
        if (std::error_code error; has_wildcard(pattern) && !fs::exists(test.scene, error)) {
            for (const fs::path& file : matches(entry.at("scene"))) {
                SuiteTest& added = tests.emplace_back(test);
                added.scene = file;
                added.name += (test.name.empty() ? "" : "/") + name_of_match(file, folder_, pattern);
            }
            test.problem = test.scene.string() + ": no file matches";
        }
        if (test.name.empty()) test.name = test.scene.stem().string();
        if (tests.empty()) tests.push_back(std::move(test));
        return tests;
    }

    std::vector<fs::path> matches(const JsonValue& pattern) const {
        try {
            return matching_files(folder_, pattern.text(), kMaxSuiteTests);
        } catch (const InputError& error) {
            pattern.fail(fmt::format("{}: {}", quote(pattern.text()), error.what()));
        }
    }

    void add_views(const JsonValue& entry, SuiteTest test) {
        const JsonValue* views = own_or_suites(entry, "views");
        if (!views) return add(entry, std::move(test));
        if (views->is_number()) {
            test.options.turntable = uint32_t(views->integer(1, kMostViews));
            for (; test.shot < *test.options.turntable; ++test.shot) {
                test.view = std::to_string(test.shot);
                add(entry, test);
            }
            return;
        }
        if (!views->is_object() || views->members().empty())
            views->expected("a number, or an object with each view's options");
        for (const JsonValue& view : views->members()) {
            SuiteTest of_view = test;
            of_view.view = view.key();
            add_options(view, of_view);
            add(entry, std::move(of_view));
        }
    }

    fs::path reference_of(const JsonValue& entry, const SuiteTest& test) const {
        const bool keeps_format = test.has_command() && test.seeds == 1 && is_output_format("." + test.command.format);
        const JsonValue* given = entry.find("reference");
        if (!given) return file_stem(test.name) + "." + (keeps_format ? test.command.format : "exr");
        std::string name = nonempty_text(*given);
        constexpr std::string_view kName = "{name}";
        if (const size_t at = name.find(kName); at != std::string::npos)
            name.replace(at, kName.size(), file_stem(test.name));
        if (test.seeds != 1 && lowercase_extension(name) != ".exr")
            given->expected("an .exr file, which alone can hold several seeds");
        return name;
    }

    void add(const JsonValue& entry, SuiteTest test) {
        if (suite_.tests.size() == kMaxSuiteTests)
            entry.fail(fmt::format("a suite has at most {} tests", kMaxSuiteTests));
        if (!test.view.empty()) test.name += "@" + test.view;
        try {
            if (!test.has_command()) check_options(test.options);
        } catch (const InputError& error) {
            entry.fail(error.what());
        }
        // Some file systems would take names that differ in letter case for one.
        const auto [earlier, is_new] = name_of_stem_.try_emplace(fold_name(file_stem(test.name)), test.name);
        if (!is_new) {
            entry.fail(fmt::format("the test {} would share its files with the earlier {}; give it another \"name\"",
                                   quote(test.name), quote(earlier->second)));
        }
        test.reference = suite_.references / reference_of(entry, test);
        const auto [owner, owns] = owner_of_reference_.try_emplace(test.reference.lexically_normal(), test.name);
        if (!owns) test.reference_owner = owner->second;
        suite_.tests.push_back(std::move(test));
        entries_.push_back(&entry);
    }

    const JsonValue& root_;
    Suite& suite_;
    fs::path folder_;
    SuiteTest defaults_;
    std::vector<const JsonValue*> entries_;  ///< Of each test.
    std::map<std::string, std::string> name_of_stem_;
    std::map<fs::path, std::string> owner_of_reference_;
};

}  // namespace

Suite read_suite(const fs::path& path) {
    const JsonValue root = read_json(path);
    root.version(kSuiteVersion);
    root.allow_keys({"version", "false_alarm_rate", "tolerance", "channels", "references", "options", "views",
                     "command", "format", "timeout", "seeds", "tests"});
    const JsonValue* named_folder = root.find("references");
    Suite suite{path, path.parent_path() / (named_folder ? named_folder->text() : "references")};
    const std::vector<JsonValue>& entries = root.at("tests").items();
    if (entries.empty() || entries.size() > kMaxSuiteTests) {
        root.at("tests").fail(fmt::format("a suite has from 1 to {} tests, not {}", kMaxSuiteTests, entries.size()));
    }
    if (const JsonValue* rate = root.find("false_alarm_rate")) suite.false_alarm_rate = rate->number(1e-12, 0.5);
    SuiteReader reader(root, suite);
    for (const JsonValue& entry : entries) reader.add_entry(entry);
    reader.share_false_alarms();
    return suite;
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
