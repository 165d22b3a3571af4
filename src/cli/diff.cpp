#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/results.h"
#include "compare/words.h"
#include "regression/file_diff.h"
#include "regression/report/reports.h"
#include "settings/option_values.h"
#include "task/image_output.h"

namespace glint {
namespace {

constexpr const char* kName = "glint diff";

struct DiffArguments {
    DiffJob job;
    ReportFiles reports;
    bool tunes_noise_test = false, json = false;
};

void check(const DiffArguments& arguments, const std::vector<DiffPair>& pairs) {
    const DiffJob& job = arguments.job;
    const CompareSettings& settings = job.compare;
    if (int(settings.exact) + int(settings.plain.any()) + int(settings.pixels.any()) + int(arguments.tunes_noise_test) >
        1) {
        throw InputError(
            "choose one way to compare: --exact; --metric and the thresholds; --fail, --fail-percent and --hard-fail; "
            "or --false-alarm-rate and --tolerance");
    }
    FilePlan plan;
    for (const DiffPair& pair : pairs) plan_pair(plan, pair);
    if (arguments.json) plan.write("-", "the JSON");
    arguments.reports.plan(plan);
    for (const auto& image : {job.heat_map, job.difference}) {
        if (image && !job.pairs_folders()) check_image_destination(*image);
    }
}

void print_pair(std::FILE* text, const DiffArguments& arguments, const SuiteResult& results) {
    const TestResult& result = results.tests.front();
    for (const std::string& note : results.notes) print_line("note: " + note);
    for (const std::string& note : result.notes) print_line(note);
    if (result.outcome == Outcome::Error) return print_line("error: " + result.summary);
    if (arguments.json) return fmt::print("{}", json_report(arguments.job.a, arguments.job.b, *result.comparison));
    fmt::print(text, "The images {}.\n", verdict(*result.comparison));
    for (const std::string& line : details(*result.comparison)) fmt::print(text, "  {}\n", printable(line));
}

int diff(const DiffArguments& arguments) {
    const DiffJob& job = arguments.job;
    const ReportFiles& reports = arguments.reports;
    SuiteResult results{.name = kName, .false_alarm_rate = job.compare.noise.false_alarm_rate};
    const std::vector<DiffPair> pairs = job.pairs(results.notes);
    check(arguments, pairs);
    reports.begin(kName);
    std::FILE* text = stream_for_text({job.heat_map, job.difference, reports.html, reports.junit, reports.markdown});
    for (const DiffPair& pair : pairs) {
        results.tests.push_back(job.run(pair, pairs.size()));
        if (job.pairs_folders() && !arguments.json) print_test_result(text, results.tests.back(), false);
    }
    reports.write(results);
    if (!job.pairs_folders()) {
        print_pair(text, arguments, results);
    } else if (arguments.json) {
        fmt::print("{}", json_report(results));
    } else {
        print_summary(text, results);
    }
    return exit_status(results);
}

void add_ways_to_compare(Command& command, CompareSettings& settings, bool& tunes_noise_test) {
    const auto tune = [&tunes_noise_test](double& target, double low, double high) {
        return [&tunes_noise_test, &target, low, high](const std::string& text) {
            target = parse_real_number(text, low, high);
            tunes_noise_test = true;
        };
    };
    const auto limit = [](std::optional<double>& target, double high = kLargestNumber) {
        return [&target, high](const std::string& text) { target = parse_real_number(text, 0, high); };
    };
    command.option("--false-alarm-rate", "P", "The most often that noise may be taken for a change (0.01)",
                   tune(settings.noise.false_alarm_rate, 1e-12, 0.5));
    command.option("--tolerance", "R", "A relative change to let pass, however certain (0.0001)",
                   tune(settings.noise.tolerance, 0, 1));
    command.option(
        "--metric", "NAME", "Compare by the mean of flip, rmse, relmse or psnr",
        [&settings](const std::string& text) { settings.plain.metric = Metric(parse_choice(text, kMetricNames)); });
    command.option("--threshold", "X", "The metric's limit (flip 0.01, rmse 0.01, relmse 0.001, psnr 40)",
                   limit(settings.plain.threshold));
    command.option("--region-threshold", "X", "The most FLIP in any 4x4 pixels (0.025, unless a metric is named)",
                   limit(settings.plain.region_threshold, 1));
    command.option("--fail", "X", "A pixel fails if a channel differs by more", limit(settings.pixels.fail));
    command.option("--fail-percent", "P", "So many of the pixels may fail (0)",
                   limit(settings.pixels.fail_percent, 100));
    command.option("--hard-fail", "X", "No pixel may differ by more", limit(settings.pixels.hard_fail));
    command.flag("--exact", "Compare every channel bit for bit", settings.exact);
    command
        .option("--channels", "NAME,...", "Compare only these channels or layers, such as R,G,B,depth",
                [&settings](const std::string& text) {
                    for (const std::string_view name : split_value(text, ',')) settings.channels.emplace_back(name);
                })
        .repeated = true;
}

}  // namespace

Command diff_command() {
    const auto arguments = std::make_shared<DiffArguments>();
    DiffJob& job = arguments->job;
    Command command{.name = "diff",
                    .summary = "Test whether two renders differ by more than their noise",
                    .footer =
                        "Exits with 0 if the images agree, 1 if they differ, and 2 if they cannot be compared.\n\n"
                        "Examples:\n"
                        "  glint render scene.obj --aov variance -o after.exr\n"
                        "  glint diff before.exr after.exr --heat-map heat.png\n"
                        "  glint diff --seeds eight-before eight-after\n"
                        "  glint diff old-frames new-frames --fail 0.004 --fail-percent 1\n"
                        "  glint diff cycles.png glint.png --metric psnr --threshold 35"};
    command.positional("A", "The reference image, or a folder of them", store(job.a));
    command.positional("B", "The image to test, or a folder of them", store(job.b));
    command.flag("--seeds", "A and B are folders of independent renders of one image, by any renderer", job.seeds);
    add_ways_to_compare(command, job.compare, arguments->tunes_noise_test);
    command.option("--heat-map", "FILE", "Write an image of where they differ; for folders, a folder",
                   store(job.heat_map));
    command.option("--difference", "FILE", "Write B less A; for folders, a folder", store(job.difference));
    command.option("--difference-scale", "X", "Multiply that image by this (1)",
                   [&job](const std::string& text) { job.difference_scale = float(parse_positive_number(text)); });
    add_report_options(command, arguments->reports);
    command.flag("--json", "Print the result as JSON", arguments->json);
    command.run = [arguments] {
        arguments->job.keeps_pictures = arguments->reports.html.has_value();
        return withdrawing_reports_on_error(arguments->reports, kName, [&] { return diff(*arguments); });
    };
    return command;
}

}  // namespace glint
