#include "regression/suite_files.h"

#include "base/text.h"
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

}  // namespace

void plan_suite(FilePlan& plan, bool replaces, const Suite& suite, std::span<const SuiteTest> selected,
                const RunSettings& settings) {
    plan.read(suite.path, "the suite");
    std::set<fs::path> updated;
    for (const SuiteTest& test : selected) {
        if (settings.update != Update::Nothing && test.owns_reference) {
            replaces |= plan.write(test.reference, reference_purpose(test));
            updated.insert(test.reference.lexically_normal());
        }
        if (!settings.failures_folder) continue;
        const FailureFiles files = failure_files(test, *settings.failures_folder);
        replaces |= plan.write(files.render, "the failed render of the test " + quote(test.name));
        replaces |= plan.write(files.heat_map, "the heat map of the test " + quote(test.name));
    }
    std::set<std::string> surveyed;
    for (const SuiteTest& test : suite.tests) {
        if (!updated.contains(test.reference.lexically_normal())) plan.read(test.reference, reference_purpose(test));
        plan_inputs(plan, test.scene, named_files(test.scene, test.options));
        if (!replaces && !may_seek_outputs(plan, test.scene, test.options)) continue;
        if (surveyed.insert(survey_key(test.scene, test.options)).second) {
            plan_inputs(plan, test.scene, files_that_can_be_known(test));
        }
    }
}

}  // namespace glint
