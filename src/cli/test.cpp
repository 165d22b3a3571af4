#include <fmt/format.h>

#include "base/destination.h"
#include "cli/commands.h"
#include "cli/opening.h"
#include "cli/results.h"
#include "cli/signals.h"
#include "regression/report/reports.h"
#include "regression/selection.h"
#include "regression/suite_files.h"
#include "settings/option_values.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

struct TestArguments {
    fs::path suite;
    TestSelection selection;
    bool update = false, update_all = false, list = false, json = false, verbose = false;
    ReportFiles reports;
    std::optional<fs::path> failures;
    RenderOptions options;
};

bool is_interrupted() { return interrupt_status() != 0; }

/// Opens a device only for tests that glint renders.
class Renderers {
public:
    Renderers(const TestArguments& arguments, const std::vector<SuiteTest>& tests)
        : folder_(arguments.suite.parent_path()) {
        if (std::ranges::all_of(tests, &SuiteTest::has_command)) return;
        glint_.emplace(open_device_aloud(arguments.options));
    }

    std::string device() {
        return glint_ ? fmt::format("{} ({})", glint_->device().id(), glint_->device().description()) : "";
    }

    TestRender render(const SuiteTest& test, const RenderOptions& options) {
        if (is_interrupted()) throw Interrupted();
        if (test.has_command()) return render_with_command(test, options.seed.value_or(0), folder_, is_interrupted);
        ProgressBar bar;
        const auto show = [&](const RenderProgress& progress) {
            bar.update(progress.fraction, progress.seconds, test.name);
        };
        return render_with_glint(test, options, *glint_, cache_, {.progress = show, .interrupted = is_interrupted});
    }

private:
    fs::path folder_;
    std::optional<Renderer> glint_;
    ImportCache cache_;
};

/// JUnit can only name images, so they need a folder.
std::optional<fs::path> failures_folder(const TestArguments& arguments) {
    const std::optional<fs::path>& junit = arguments.reports.junit;
    if (arguments.failures || !junit || is_stream(*junit)) return arguments.failures;
    return junit->parent_path() / (junit->stem().string() + "-images");
}

void prepare_files(const TestArguments& arguments, const Suite& suite, const std::vector<SuiteTest>& tests,
                   const RunSettings& settings) {
    FilePlan plan;
    if (arguments.json) plan.write("-", "the JSON");
    const bool replaces = arguments.reports.plan(plan);
    plan_suite(plan, replaces, suite, tests, settings);
    arguments.reports.begin(suite.path);
    if (settings.failures_folder) remove_earlier_failures(tests, *settings.failures_folder);
}

int run_tests(const TestArguments& arguments) {
    const Suite suite = read_suite(arguments.suite);
    const std::vector<SuiteTest> tests = select_tests(suite, arguments.selection);
    const ReportFiles& reports = arguments.reports;
    RunSettings settings{.suite = suite.path,
                         .update = arguments.update_all ? Update::All
                                   : arguments.update   ? Update::Changed
                                                        : Update::Nothing,
                         .keeps_pictures = reports.html.has_value(),
                         .failures_folder = failures_folder(arguments),
                         .seed = arguments.options.seed};
    prepare_files(arguments, suite, tests, settings);
    Renderers renderers(arguments, tests);
    settings.render = [&](const SuiteTest& test, const RenderOptions& options) {
        return renderers.render(test, options);
    };
    std::FILE* text = arguments.json ? stdout : stream_for_text({reports.junit, reports.html, reports.markdown});
    SuiteResult results{suite.path, renderers.device(), suite.false_alarm_rate};
    if (const TestSelection& chosen = arguments.selection; chosen.shards > 1) {
        results.notes.push_back(fmt::format("this is shard {} of {}", chosen.shard + 1, chosen.shards));
    }
    int status = kExitSuccess;
    defer_signals();
    for (size_t i = 0; i < tests.size() && status <= kExitFailure; ++i) {
        const SuiteTest& test = tests[i];
        try {
            results.tests.push_back(run_test(test, settings));
        } catch (const DeviceError& error) {
            results.tests.push_back({test.name, test.scene, test.reference, Outcome::Error, error.what()});
            status = kExitFailure;
        } catch (const Interrupted&) {
            results.tests.push_back(unfinished(
                fmt::format("it was interrupted with {} of {} tests to go", tests.size() - i, tests.size())));
            status = interrupt_status();
        }
        if (!arguments.json) print_test_result(text, results.tests.back(), arguments.verbose);
    }
    results.unused_references = unused_references(suite);
    reports.write(results);
    arguments.json ? fmt::print("{}", json_report(results)) : print_summary(text, results);
    return std::max({status, interrupt_status(), exit_status(results)});
}

int test(const TestArguments& arguments) {
    if (!arguments.list)
        return withdrawing_reports_on_error(arguments.reports, arguments.suite, [&] { return run_tests(arguments); });
    for (const SuiteTest& entry : select_tests(read_suite(arguments.suite), arguments.selection)) {
        fmt::print("{}\n", printable(entry.name));
    }
    return kExitSuccess;
}

void parse_shard(const std::string& text, TestSelection& selection) {
    const std::vector<std::string_view> numbers = split_value(text, '/');
    if (numbers.size() != 2) refuse_value("I/N, such as 2/4", text);
    selection.shards = parse_whole_number(numbers[1], 1, kMaxSuiteTests);
    selection.shard = parse_whole_number(numbers[0], 1, selection.shards) - 1;
}

}  // namespace

Command test_command() {
    const auto arguments = std::make_shared<TestArguments>();
    TestSelection& selection = arguments->selection;
    Command command{.name = "test",
                    .summary = "Render a suite of scenes and compare with its references",
                    .footer =
                        "Exits with 0 if all tests pass, 1 if any fails, and 2 if any cannot be run.\n"
                        "A suite may name programs to run, so run only suites that you trust.\n\n"
                        "Examples:\n"
                        "  glint test suite.json --update\n"
                        "  glint test suite.json --device cuda --junit junit.xml --report report.html"};
    command.positional("SUITE", "A JSON list of scenes and options", store(arguments->suite));
    command
        .option("--filter", "PATTERN", "Only tests whose name contains this, or matches its * and ?; may be repeated",
                append_to(selection.filters))
        .repeated = true;
    command.option("--only", "NAME", "Only the test of just this name; may be repeated", append_to(selection.names))
        .repeated = true;
    command.option("--shard", "I/N", "Only the Ith of N even shares of the tests, from 1",
                   [&selection](const std::string& text) { parse_shard(text, selection); });
    command.flag("--list", "Print the tests' names, and render nothing", arguments->list);
    command.flag("--update", "Accept the renders where references are missing or no longer agree", arguments->update);
    command.flag("--update-all", "Rewrite every reference", arguments->update_all);
    add_report_options(command, arguments->reports);
    command.option("--failures", "FOLDER", "Keep the render, heat map and overview of each failed test",
                   store(arguments->failures));
    command.flag("--json", "Print the results as JSON", arguments->json);
    command.flag("--verbose", "Print the details of passed tests too", arguments->verbose);
    command.render_option(arguments->options, "seed");
    command.render_options(arguments->options, OptionGroup::Device, OptionGroup::Device);
    command.run = [arguments] { return test(*arguments); };
    return command;
}

}  // namespace glint
