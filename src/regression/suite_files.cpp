#include "regression/suite_files.h"

#include "base/text.h"
#include "regression/failure_files.h"
#include "regression/folders.h"
#include "regression/reference.h"
#include "task/scene_files.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

std::string reference_purpose(const SuiteTest& test) { return "the reference of the test " + quote(test.name); }

SceneFiles files_that_can_be_known(const SuiteTest& test) {
    try {
        return survey_files(test.scene, test.options);
    } catch (const std::exception&) {
        return {};  // Running the test will report it.
    }
}

/// What a command reads cannot be known, but its scene and the files among its arguments are likely.
void plan_command(FilePlan& plan, const SuiteTest& test, const fs::path& folder) {
    if (!test.scene.empty()) plan.read(test.scene, "a scene");
    for (const std::string& word : test.command.words) {
        if (std::error_code error; fs::is_regular_file(folder / word, error))
            plan.read(folder / word, "a file that a command names");
    }
}

}  // namespace

void plan_suite(FilePlan& plan, bool replaces, const Suite& suite, std::span<const SuiteTest> selected,
                const RunSettings& settings) {
    plan.read(suite.path, "the suite");
    std::set<fs::path> updated;
    for (const SuiteTest& test : selected) {
        if (settings.update != Update::Nothing && test.owns_reference()) {
            replaces |= plan.write(test.reference, reference_purpose(test));
            replaces |= plan.write(facts_file(test.reference), "the facts of " + reference_purpose(test));
            updated.insert(test.reference.lexically_normal());
        }
        if (!settings.failures_folder) continue;
        for (const fs::path& file : FailureFiles(test, *settings.failures_folder).all()) {
            replaces |= plan.write(file, "what is kept of the test " + quote(test.name));
        }
    }
    std::set<std::string> surveyed;
    for (const SuiteTest& test : suite.tests) {
        if (!updated.contains(test.reference.lexically_normal())) {
            plan.read(test.reference, reference_purpose(test));
            plan.read(facts_file(test.reference), "the facts of " + reference_purpose(test));
        }
        if (test.has_command()) {
            plan_command(plan, test, suite.path.parent_path());
            continue;
        }
        plan_inputs(plan, test.scene, named_files(test.scene, test.options));
        if (!replaces && !may_seek_outputs(plan, test.scene, test.options)) continue;
        if (surveyed.insert(survey_key(test.scene, test.options)).second) {
            plan_inputs(plan, test.scene, files_that_can_be_known(test));
        }
    }
}

void remove_earlier_failures(std::span<const SuiteTest> tests, const fs::path& folder) {
    for (const SuiteTest& test : tests) {
        for (const fs::path& file : FailureFiles(test, folder).all()) {
            if (std::error_code error; fs::is_regular_file(file, error)) fs::remove(file, error);
        }
    }
}

std::vector<std::string> unused_references(const Suite& suite) {
    const auto normal = [](const fs::path& path) { return fs::absolute(path / "x").lexically_normal().parent_path(); };
    std::set<fs::path> used;
    for (const SuiteTest& test : suite.tests) used.insert({normal(test.reference), normal(facts_file(test.reference))});
    // Below the suite's own folder lie textures too.
    const fs::path from_references = normal(suite.path).lexically_relative(normal(suite.references));
    const bool is_theirs_alone = *from_references.begin() == "..";
    std::vector<std::string> unused;
    if (std::error_code error; !fs::is_directory(normal(suite.references), error)) return unused;
    FolderContents contents = folder_contents(normal(suite.references), is_theirs_alone);
    std::ranges::copy_if(contents.others, std::back_inserter(contents.images), [](const fs::path& file) {
        return file.extension() == ".json" && is_image_name(file.stem());
    });
    for (const fs::path& name : contents.images) {
        if (!used.contains(normal(suite.references / name))) unused.push_back(suite.references / name);
    }
    return unused;
}

}  // namespace glint
