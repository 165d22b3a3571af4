#include "regression/suite_run.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "compare/heat_map.h"
#include "compare/render_stack.h"
#include "compare/words.h"
#include "kernels/sampling/hash.h"
#include "regression/failure_files.h"
#include "regression/folders.h"
#include "regression/reference.h"
#include "regression/report/reports.h"
#include "settings/option_values.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

bool same_sample_counts(const Image& a, const Image& b) {
    const ImageChannel *first = a.find("samples"), *second = b.find("samples");
    return stacked_renders(a) == stacked_renders(b) &&
           (first && second ? first->values == second->values : first == second);
}

std::vector<std::string> quoted(std::vector<std::string> names) {
    for (std::string& name : names) name = quote(name);
    return names;
}

class TestRun {
public:
    TestRun(const SuiteTest& test, const RunSettings& settings, TestResult& result)
        : test_(test), settings_(settings), result_(result), is_exr_(lowercase_extension(test.reference) == ".exr") {}

    void run() {
        if (!test_.problem.empty()) throw InputError(test_.problem);
        render();
        try {
            judge();
        } catch (const NewerReference&) {
            throw;
        } catch (const InputError& error) {
            result_.summary = error.what();
        }
        if (!render_.lost_files.empty()) {
            result_.outcome = Outcome::Failed;
            result_.summary = fmt::format("the scene lacks {}, so its render cannot pass or become a reference",
                                          listed(quoted(render_.lost_files)));
        } else if (settings_.update != Update::Nothing && test_.owns_reference()) {
            update();
        } else if (result_.is_bad()) {
            advise();
        } else if (test_.owns_reference() && lacks_bounds()) {
            result_.notes.emplace_back("note: the reference has no record of the scene's bounds; --update adds one");
        }
        if (result_.is_bad() && settings_.failures_folder) save_failure({test_, *settings_.failures_folder});
        if (settings_.keeps_pictures) {
            result_.pictures = pack_pictures(reference_ ? &reference_->image : nullptr, stored_,
                                             result_.comparison ? &*result_.comparison : nullptr);
        }
    }

private:
    void render() {
        RenderOptions options = test_.options;
        if (settings_.seed) options.seed = settings_.seed;
        if (test_.seeds == 1 && !test_.compare.names_method() && !options.denoise && is_exr_)
            options.aovs.insert(Aov::Variance);
        render_ = test_.seeds == 1 ? settings_.render(test_, options) : render_seeds(options);
        result_.notes = render_.warnings;
        // A PNG reference is tone-mapped and a half one rounded, so the render goes through the same.
        stored_ = as_stored(test_.reference, render_.image, render_.encoding);
        const std::vector<std::string> dropped = choose_channels(render_.image, stored_, {}, false).only_in_a;
        if (dropped.empty()) return;
        throw InputError(
            fmt::format("only an .exr reference can hold {}, which the test asks for", listed(quoted(dropped))));
    }

    /// The seeds lie far apart, since some renderers add theirs to the pixel's number: the next seed then gives the
    /// same noise, one pixel along.
    TestRender render_seeds(RenderOptions options) const {
        const uint32_t first = hash(options.seed.value_or(0) + 1);
        RenderStack stack;
        TestRender render;
        for (size_t k = 0; k < test_.seeds; ++k) {
            options.seed = hash(first + uint32_t(k)) >> 1;
            render = settings_.render(test_, options);
            stack.add(fmt::format("the render with seed {}", *options.seed), std::move(render.image));
        }
        render.image = std::move(stack).finish();
        render.encoding.half = true;
        return render;
    }

    CompareSettings compare_settings() const {
        CompareSettings settings = test_.compare;
        settings.b_needs_all_layers = test_.has_command();  // glint renders those that the test asks for.
        return settings;
    }

    void judge() {
        if (std::error_code error; !fs::exists(test_.reference, error) && !error) {
            result_.outcome = Outcome::Failed;
            result_.summary = "there is no reference " + test_.reference.string();
            return;
        }
        reference_ = read_reference(test_.reference, test_.compare.exact ? ExrReading::AsStored : ExrReading::AsSeen);
        result_.take(compare(reference_->image, stored_, compare_settings(), render_.subject));
        // Tests that share a reference may show one picture of different scenes.
        if (!test_.owns_reference() || !reference_->facts) return;
        const std::vector<std::string> changes = hidden_changes(*reference_->facts, render_.facts);
        auto told = changes.begin();
        if (!changes.empty() && result_.outcome == Outcome::Passed) {
            result_.outcome = Outcome::Failed;
            result_.summary = "the images agree, but " + *told++;
        }
        result_.notes.insert(result_.notes.end(), told, changes.end());
    }

    const SceneFacts& facts() {
        if (render_.facts.inputs.empty()) add_inputs(render_.facts, render_.inputs, settings_.suite.parent_path());
        return render_.facts;
    }

    void explain() {
        if (!test_.owns_reference() || !reference_ || !reference_->facts) return;
        std::ranges::move(other_changes(*reference_->facts, facts()), std::back_inserter(result_.notes));
    }

    void advise() {
        explain();
        std::vector<std::string> words{"glint", "test", settings_.suite.string(), "--update"};
        if (words[2].starts_with('-')) words[2].insert(0, "./");
        words.push_back("--only=" + (test_.owns_reference() ? test_.name : test_.reference_owner));
        if (settings_.seed) words.push_back(fmt::format("--seed={}", *settings_.seed));
        if (std::error_code error; !fs::exists(test_.reference, error) && !error) {
            result_.summary += "; to make it, run: " + shell_line(words);
        } else if (test_.owns_reference()) {
            result_.notes.push_back("to accept this render, run: " + shell_line(words));
        } else {
            result_.notes.push_back(fmt::format("the reference belongs to the test {}, which alone rewrites it",
                                                quote(test_.reference_owner)));
        }
    }

    void update() {
        if (settings_.update == Update::Changed && result_.outcome == Outcome::Passed &&
            same_sample_counts(reference_->image, stored_)) {
            if (!lacks_bounds()) return;
            write_facts_beside(test_.reference, facts());
            result_.summary = "wrote " + facts_file(test_.reference).string();
        } else {
            if (compare(stored_, stored_, compare_settings()).differ)
                throw InputError("the render holds NaN, so it cannot be a reference");
            if (result_.is_bad()) explain();
            write_reference(test_.reference, render_.image, render_.encoding, facts());
            result_.summary = "wrote " + test_.reference.string();
        }
        result_.outcome = Outcome::Updated;
    }

    bool lacks_bounds() const { return render_.facts.bounds && !reference_->facts; }

    void save_failure(const FailureFiles& files) {
        make_parent_folder(files.render);
        std::vector<const Image*> pictures{&stored_};
        if (reference_) pictures.insert(pictures.begin(), &reference_->image);
        result_.attachments = {files.overview};
        Image heat;
        if (result_.comparison) {
            heat = heat_map(*result_.comparison);
            heat.precision = Precision::Integer;
            pictures.push_back(&heat);
            write_image(files.heat_map, heat, {{0, ToneMap::Srgb}});
            result_.attachments.push_back(files.heat_map);
        }
        write_image(files.overview, side_by_side(pictures, render_.encoding.display), {{0, ToneMap::Srgb}});
        if (is_exr_ && render_.lost_files.empty())
            add_facts(render_.image, facts());  // It may be copied over the reference.
        write_image(files.render, render_.image, render_.encoding);
        result_.attachments.push_back(files.render);
    }

    const SuiteTest& test_;
    const RunSettings& settings_;
    TestResult& result_;
    bool is_exr_;
    TestRender render_;
    Image stored_;
    std::optional<StoredReference> reference_;
};

}  // namespace

TestResult run_test(const SuiteTest& test, const RunSettings& settings) {
    const Stopwatch watch;
    TestResult result{test.name, test.scene, test.reference};
    try {
        TestRun(test, settings, result).run();
    } catch (const InputError& error) {
        const std::vector<std::string_view> lines = split_value(error.what(), '\n');
        result.outcome = Outcome::Error;
        result.summary = lines.front();
        result.notes.insert(result.notes.end(), lines.begin() + 1, lines.end());
    }
    if (result.comparison) result.comparison->drop_maps();
    result.seconds = watch.seconds();
    return result;
}

}  // namespace glint
