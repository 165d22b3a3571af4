#include <fmt/core.h>

#include "base/error.h"
#include "base/file_plan.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "regression/describe.h"
#include "regression/heat_map.h"
#include "regression/reports.h"
#include "settings/option_values.h"
#include "task/image_output.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

struct DiffArguments {
    std::string a, b;
    CompareSettings settings;
    bool tunes_noise_test = false, json = false;
    std::optional<fs::path> heat_map, report;
};

void check(const DiffArguments& arguments) {
    const CompareSettings& settings = arguments.settings;
    if (int(settings.exact) + int(settings.metric || settings.threshold) + int(arguments.tunes_noise_test) > 1) {
        throw InputError(
            "choose one way to compare: --exact, or --metric and --threshold, or --false-alarm-rate and --tolerance");
    }
    FilePlan plan;
    for (const std::string& image : {arguments.a, arguments.b}) plan.read(image, "an image to compare");
    if (arguments.json) plan.write("-", "the JSON");
    if (arguments.heat_map) plan.write(*arguments.heat_map, "the heat map");
    if (arguments.report) plan.write(*arguments.report, "the report");
    if (arguments.heat_map) check_image_destination(*arguments.heat_map);
    if (arguments.report) check_writable(*arguments.report);
}

Comparison compare_naming_files(const DiffArguments& arguments, const Image& a, const Image& b) {
    try {
        return compare(a, b, arguments.settings);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} and {}: {}", arguments.a, arguments.b, error.what()));
    }
}

void write_report(const DiffArguments& arguments, const Image& a, const Image& b, const Comparison& comparison) {
    const TestResult test{.name = arguments.b,
                          .scene = arguments.b,
                          .reference = arguments.a,
                          .outcome = comparison.differ ? Outcome::Failed : Outcome::Passed,
                          .summary = "the images " + verdict(comparison),
                          .notes = comparison.notes,
                          .comparison = comparison,
                          .pictures = pack_pictures(&a, b, &comparison)};
    replace_file(*arguments.report, html_report({.name = "glint diff", .tests = {test}}));
}

int diff(const DiffArguments& arguments) {
    check(arguments);
    const Image a = read_image(arguments.a), b = read_image(arguments.b);
    const Comparison comparison = compare_naming_files(arguments, a, b);
    for (const std::string& note : comparison.notes) print_line("note: " + note);
    if (arguments.heat_map) {
        Image heat = heat_map(comparison);
        write_images(image_outputs({&*arguments.heat_map, 1}, {}), heat, {{0, ToneMap::Srgb}});
    }
    if (arguments.report) write_report(arguments, a, b, comparison);
    if (arguments.json) {
        fmt::print("{}", json_report(arguments.a, arguments.b, comparison));
    } else {
        std::FILE* text = stream_for_text({arguments.heat_map, arguments.report});
        fmt::print(text, "The images {}.\n", verdict(comparison));
        for (const std::string& line : details(comparison)) fmt::print(text, "  {}\n", line);
    }
    return comparison.differ ? kExitDifference : kExitSuccess;
}

}  // namespace

Command diff_command() {
    const auto arguments = std::make_shared<DiffArguments>();
    CompareSettings& settings = arguments->settings;
    const auto tune = [&given = arguments->tunes_noise_test](double& target, double low, double high) {
        return [&given, &target, low, high](const std::string& text) {
            target = parse_real_number(text, low, high);
            given = true;
        };
    };
    Command command{.name = "diff",
                    .summary = "Test whether two renders differ by more than their noise",
                    .footer =
                        "Exits with 0 if the images agree, 1 if they differ, and 2 if they cannot be compared.\n\n"
                        "Examples:\n"
                        "  glint render scene.obj --aov variance -o after.exr\n"
                        "  glint diff before.exr after.exr --heat-map heat.png\n"
                        "  glint diff cycles.png glint.png --metric psnr --threshold 35"};
    command.positional("A", "The reference image", store(arguments->a));
    command.positional("B", "The image to test", store(arguments->b));
    command.option("--false-alarm-rate", "P", "The most often that noise may be taken for a change (0.01)",
                   tune(settings.noise.false_alarm_rate, 1e-12, 0.5));
    command.option("--tolerance", "R", "A relative change to let pass, however certain (0.0001)",
                   tune(settings.noise.tolerance, 0, 1));
    command.option(
        "--metric", "NAME", "Compare by flip, rmse, relmse or psnr; without variance, flip",
        [&settings](const std::string& text) { settings.metric = Metric(parse_choice(text, kMetricNames)); });
    command.option("--threshold", "X", "The metric's limit (flip 0.01, rmse 0.01, relmse 0.001, psnr 40)",
                   [&settings](const std::string& text) { settings.threshold = parse_real_number(text, 0); });
    command.flag("--exact", "Compare every channel bit for bit", settings.exact);
    command.option("--heat-map", "FILE", "Write an image of where they differ", store(arguments->heat_map));
    command.option("--report", "FILE", "Write an HTML page with a wipe, the heat map and zoom",
                   store(arguments->report));
    command.flag("--json", "Print the result as JSON", arguments->json);
    command.run = [arguments] { return diff(*arguments); };
    return command;
}

}  // namespace glint
