#include "regression/suite_run.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/files.h"
#include "base/stopwatch.h"
#include "regression/describe.h"
#include "regression/heat_map.h"
#include "regression/reports.h"
#include "settings/option_values.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVersionAttribute = "glint/reference/version";

/// Not even `--update` replaces what a later release wrote.
struct NewerReference : InputError {
    using InputError::InputError;
};

Image read_reference(const fs::path& path) {
    Image image = read_image(path);
    const auto found = image.attributes.find(kVersionAttribute);
    const int* version = found == image.attributes.end() ? nullptr : std::get_if<int>(&found->second);
    if (version && *version > kReferenceVersion) {
        throw NewerReference(fmt::format("{}: this reference is of version {}, and this glint reads up to version {}",
                                         path.string(), *version, kReferenceVersion));
    }
    return image;
}

void make_parent_folder(const fs::path& file) {
    std::error_code left_for_the_write_to_report;
    fs::create_directories(file.parent_path(), left_for_the_write_to_report);
}

bool same_sample_counts(const Image& a, const Image& b) {
    const ImageChannel *first = a.find("samples"), *second = b.find("samples");
    return first && second ? first->values == second->values : first == second;
}

class TestRun {
public:
    TestRun(const SuiteTest& test, const RunSettings& settings, TestResult& result)
        : test_(test), settings_(settings), result_(result) {}

    void run() {
        render();
        const bool may_update = settings_.update != Update::Nothing && test_.owns_reference;
        try {
            judge();
        } catch (const NewerReference&) {
            throw;
        } catch (const InputError& error) {
            result_.summary = error.what();
            if (!may_update) result_.notes.push_back("to replace the reference, run: " + update_command());
        }
        if (may_update && (settings_.update == Update::All || !is_current())) update_reference();
        if (result_.outcome <= Outcome::Error && settings_.failures_folder) save_failure(*settings_.failures_folder);
        if (settings_.keeps_pictures) {
            const Comparison* comparison = result_.comparison ? &*result_.comparison : nullptr;
            result_.pictures = pack_pictures(comparison ? &*reference_ : nullptr, stored_, comparison);
        }
    }

private:
    void render() {
        RenderOptions options = test_.options;
        const CompareSettings& compare = test_.compare;
        const bool by_noise = !compare.exact && !compare.metric && !compare.threshold && !options.denoise;
        if (by_noise && lowercase_extension(test_.reference) == ".exr") options.aovs.insert(Aov::Variance);
        render_ = settings_.render({test_.scene, {test_.reference}, options});
        render_.image.attributes[kVersionAttribute] = kReferenceVersion;
        result_.notes = render_.warnings;
        // A PNG reference is tone-mapped and a half one rounded, so the render goes through the same.
        stored_ = as_stored(test_.reference, render_.image, render_.encoding);
    }

    void judge() {
        std::error_code error;
        if (!fs::exists(test_.reference, error) && !error) {
            result_.outcome = Outcome::Failed;
            result_.summary = fmt::format("there is no reference {}; to make it, run: {}", test_.reference.string(),
                                          update_command());
            return;
        }
        reference_ = read_reference(test_.reference);
        const Comparison& comparison = result_.comparison.emplace(compare(*reference_, stored_, test_.compare));
        result_.outcome = comparison.differ ? Outcome::Failed : Outcome::Passed;
        result_.summary = "the images " + verdict(comparison);
        for (const std::string& note : comparison.notes) result_.notes.push_back("note: " + note);
    }

    bool is_current() const { return result_.outcome == Outcome::Passed && same_sample_counts(*reference_, stored_); }

    std::string update_command() const {
        std::vector<std::string> words{"glint", "test", settings_.suite.string(), "--update"};
        if (test_.owns_reference) words.push_back("--filter=" + test_.name);
        return shell_line(words);
    }

    void update_reference() {
        if (compare(stored_, stored_, test_.compare).differ)
            throw InputError("the render holds NaN, so it cannot be a reference");
        make_parent_folder(test_.reference);
        write_image(test_.reference, render_.image, render_.encoding);
        result_.outcome = Outcome::Updated;
        result_.summary = "wrote " + test_.reference.string();
    }

    void save_failure(const fs::path& folder) {
        const FailureFiles files = failure_files(test_, folder);
        make_parent_folder(files.render);
        write_image(files.render, render_.image, render_.encoding);
        if (!result_.comparison) return;
        write_image(files.heat_map, heat_map(*result_.comparison), {{0, ToneMap::Srgb}});
    }

    const SuiteTest& test_;
    const RunSettings& settings_;
    TestResult& result_;
    TestRender render_;
    Image stored_;
    std::optional<Image> reference_;
};

/// Swapped, so that a long suite does not keep their memory.
void drop_maps(Comparison& comparison) {
    for (std::vector<float>* map : {&comparison.heat, &comparison.noise.evidence, &comparison.metrics.flip_map}) {
        std::vector<float>().swap(*map);
    }
}

}  // namespace

FailureFiles failure_files(const SuiteTest& test, const fs::path& folder) {
    const std::string stem = file_stem(test.name);
    return {folder / (stem + ".render" + test.reference.extension().string()), folder / (stem + ".heat.png")};
}

TestResult run_test(const SuiteTest& test, const RunSettings& settings) {
    const Stopwatch watch;
    TestResult result{test.name, test.scene, test.reference};
    try {
        TestRun(test, settings, result).run();
    } catch (const InputError& error) {
        result.outcome = Outcome::Error;
        result.summary = error.what();
    }
    if (result.comparison) drop_maps(*result.comparison);
    result.seconds = watch.seconds();
    return result;
}

}  // namespace glint
