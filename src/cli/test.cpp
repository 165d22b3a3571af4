#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "regression/describe.h"
#include "regression/reports.h"
#include "regression/suite_files.h"
#include "render/devices.h"
#include "task/sequence.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

struct TestArguments {
    fs::path suite;
    std::vector<std::string> filters;
    bool update = false, update_all = false, list = false, json = false, verbose = false;
    std::optional<fs::path> junit, report, failures;
    RenderOptions options;
};

/// Each filter must select something, so that a slip of the finger cannot turn tests off.
std::vector<SuiteTest> selected_tests(const Suite& suite, const std::vector<std::string>& filters) {
    if (filters.empty()) return suite.tests;
    std::vector<SuiteTest> tests;
    std::set<std::string> unused(filters.begin(), filters.end());
    for (const SuiteTest& test : suite.tests) {
        const auto matches = [&](const std::string& filter) { return matches_filter(test.name, filter); };
        if (std::ranges::any_of(filters, matches)) tests.push_back(test);
        std::erase_if(unused, matches);
    }
    if (unused.empty()) return tests;
    throw InputError(
        fmt::format("{}: no test matches {}; --list names them", suite.path.string(), quote(*unused.begin())));
}

TestRender render_test(Renderer& renderer, ImportCache& cache, const RenderTask& task) {
    Diagnostics diagnostics;
    const Shot shot = Sequence(task, diagnostics, cache, /*check_outputs=*/false).shot(0);
    TestRender result{.encoding = image_encoding(shot.scene, shot.options)};
    for (const Diagnostic& entry : diagnostics.entries()) {
        if (entry.severity == Severity::Warning) result.warnings.push_back(to_string(entry));
    }
    ProgressBar bar;
    const RenderHooks hooks{.progress =
                                [&](const RenderProgress& progress) {
                                    bar.update(progress.fraction, progress.seconds, task.scene.filename().string());
                                },
                            .warn = [&](const std::string& text) { result.warnings.push_back("warning: " + text); }};
    result.image = renderer.render(shot.scene, shot.options, hooks).image;
    return result;
}

void print_result(std::FILE* text, const TestResult& result, bool verbose) {
    fmt::print(text, "{:8}{}: {}\n", to_string(result.outcome), printable(result.name), printable(result.summary));
    const bool in_full = verbose || result.outcome <= Outcome::Error;
    for (const std::string& line : in_full ? details(result) : result.notes)
        fmt::print(text, "{:10}{}\n", "", printable(line));
    std::fflush(text);
}

void write_reports(std::FILE* text, const TestArguments& arguments, const SuiteResult& results) {
    if (arguments.junit) replace_file(*arguments.junit, junit_report(results));
    if (arguments.report) replace_file(*arguments.report, html_report(results));
    fmt::print(text, "{}",
               arguments.json ? json_report(results) : fmt::format("{} on {}\n", tally(results), results.device));
}

void check_files(const TestArguments& arguments, const Suite& suite, const std::vector<SuiteTest>& tests,
                 const RunSettings& settings) {
    FilePlan plan;
    bool replaces = false;
    if (arguments.json) plan.write("-", "the JSON");
    if (arguments.junit) replaces |= plan.write(*arguments.junit, "the JUnit report");
    if (arguments.report) replaces |= plan.write(*arguments.report, "the HTML report");
    plan_suite(plan, replaces, suite, tests, settings);
    for (const std::optional<fs::path>& output : {arguments.junit, arguments.report}) {
        if (output) check_writable(*output);
    }
}

int run_tests(const TestArguments& arguments, const Suite& suite, std::vector<SuiteTest> tests) {
    RunSettings settings{.suite = suite.path,
                         .update = arguments.update_all ? Update::All
                                   : arguments.update   ? Update::Changed
                                                        : Update::Nothing,
                         .keeps_pictures = arguments.report.has_value(),
                         .failures_folder = arguments.failures};
    check_files(arguments, suite, tests, settings);
    Renderer renderer(printing_diagnostics([&](Diagnostics& said) { return open_device(arguments.options, said); }));
    ImportCache cache;
    settings.render = [&](const RenderTask& task) { return render_test(renderer, cache, task); };
    std::FILE* text = arguments.json ? stdout : stream_for_text({arguments.junit, arguments.report});
    SuiteResult results{suite.path.string(),
                        fmt::format("{} ({})", renderer.device().id(), renderer.device().description()),
                        suite.false_alarm_rate};
    bool device_failed = false;
    for (SuiteTest& test : tests) {
        if (arguments.options.seed) test.options.seed = arguments.options.seed;
        try {
            results.tests.push_back(run_test(test, settings));
        } catch (const DeviceError& error) {
            results.tests.push_back({test.name, test.scene, test.reference, Outcome::Error, error.what()});
            device_failed = true;
        }
        if (!arguments.json) print_result(text, results.tests.back(), arguments.verbose);
    }
    write_reports(text, arguments, results);
    if (device_failed) return kExitFailure;
    if (results.count(Outcome::Error) > 0) return kExitBadInput;
    return results.count(Outcome::Failed) > 0 ? kExitDifference : kExitSuccess;
}

int test(const TestArguments& arguments) {
    const Suite suite = read_suite(arguments.suite);
    std::vector<SuiteTest> tests = selected_tests(suite, arguments.filters);
    if (arguments.list) {
        for (const SuiteTest& entry : tests) fmt::print("{}\n", printable(entry.name));
        return kExitSuccess;
    }
    return run_tests(arguments, suite, std::move(tests));
}

}  // namespace

Command test_command() {
    const auto arguments = std::make_shared<TestArguments>();
    Command command{.name = "test",
                    .summary = "Render a suite of scenes and compare with its references",
                    .footer =
                        "Exits with 0 if all tests pass, 1 if any fails, and 2 if any cannot be run.\n\n"
                        "Examples:\n"
                        "  glint test suite.json --update\n"
                        "  glint test suite.json --device cuda --junit junit.xml --report report.html"};
    command.positional("SUITE", "A JSON list of scenes and options", store(arguments->suite));
    command
        .option("--filter", "PATTERN", "Only tests whose name contains this, or matches its * and ?; may be repeated",
                [&filters = arguments->filters](const std::string& text) { filters.push_back(text); })
        .repeated = true;
    command.flag("--list", "Print the tests' names, and render nothing", arguments->list);
    command.flag("--update", "Accept the renders where references are missing or no longer agree", arguments->update);
    command.flag("--update-all", "Rewrite every reference", arguments->update_all);
    command.option("--junit", "FILE", "Write the results as JUnit XML", store(arguments->junit));
    command.option("--report", "FILE", "Write one HTML page with all the pictures", store(arguments->report));
    command.option("--failures", "FOLDER", "Keep the render and heat map of each failed test",
                   store(arguments->failures));
    command.flag("--json", "Print the results as JSON", arguments->json);
    command.flag("--verbose", "Print the details of passed tests too", arguments->verbose);
    command.render_option(arguments->options, "seed");
    command.render_options(arguments->options, OptionGroup::Device, OptionGroup::Device);
    command.run = [arguments] { return test(*arguments); };
    return command;
}

}  // namespace glint
