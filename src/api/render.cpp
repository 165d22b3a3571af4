#include "glint/render.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/document.h"
#include "api/engines.h"
#include "api/frame_data.h"
#include "resume/merge.h"
#include "settings/option_spec.h"
#include "staging/load.h"
#include "task/sequence_writer.h"

namespace glint::api {
namespace {

RenderOptions read_options(const Keys& keys, bool has_next) {
    const JsonValue json = parse(keys);
    // A program spells them with underscores, and so must the suggestions.
    static const std::vector<OptionInfo> known = render_options();
    for (const JsonValue& member : json.members()) {
        if (find_option(member.key()) != nullptr) continue;
        std::vector<std::string_view> names(known.size());
        std::ranges::transform(known, names.begin(), &OptionInfo::name);
        json.allow_keys(names);
    }
    RenderOptions options;
    set_options(options, json, "");
    RenderOptions checked = options;
    if (has_next) checked.next = kInMemory;
    check_options(checked);
    return options;
}

/// The scene is taken as it is now, so that other threads can go on to edit it.
glint::Scene snapshot(Document& document, const RenderOptions& options, Diagnostics& said) {
    return document.locked([&] {
        if (options.strict) copy_diagnostics(document.warnings(), said);
        return document.to_render(import_options(options), options.checkpoint || options.sample_range);
    });
}

}  // namespace

struct Sequence::Data {
    std::optional<glint::Sequence> shots;
    /// Only if there are files to write, and only from one picture to the next. A notebook keeps an interrupted
    /// sequence alive, which must not keep its checkpoint locked.
    std::unique_ptr<SequenceWriter> writer;
    std::shared_ptr<const SceneFiles> inputs;
};

Sequence::Sequence(const Scene& scene, const Keys& options, const Scene* next) : data_(std::make_shared<Data>()) {
    rewording_errors([&] {
        const RenderTask task{scene.document_->name(), {}, read_options(options, next != nullptr)};
        const RenderOptions& given = task.options;
        Diagnostics said;
        glint::Scene now = snapshot(*scene.document_, given, said);
        std::optional<glint::Scene> later;
        if (next != nullptr) later = snapshot(*next->document_, given, said);
        with_engine(given, [&](Engine& engine) {
            now = prepare_scene(std::move(now), task.scene, given, said, engine.cache());
            if (later)
                now.next = std::make_shared<const glint::Scene>(
                    prepare_scene(std::move(*later), task.scene, given, said, engine.cache()));
            data_->shots.emplace(std::move(now), task, said, engine.cache());
        });
        data_->inputs = std::make_shared<const SceneFiles>(data_->shots->files());
        tell(said);
    });
}

size_t Sequence::size() const { return data_->shots->size(); }

Frame Sequence::render(size_t index, const OnProgress& progress) const {
    if (index >= size()) throw InputError(fmt::format("index: the sequence has {} pictures", size()));
    RenderHooks hooks{.interrupted = is_interrupted,
                      .warn = [](const std::string& text) { tell({Severity::Warning, "", text}); },
                      .note = [](const std::string& text) { tell({Severity::Note, "", text}); }};
    if (progress) hooks.progress = [&](const RenderProgress& now) { progress({now.spp, now.fraction, now.seconds}); };

    const auto frame = std::make_shared<Frame::Data>();
    const auto render_on = [&](Engine& engine) {
        const Stopwatch watch;
        const RenderOptions& options = data_->shots->task().options;
        std::unique_ptr<SequenceWriter> writer = std::move(data_->writer);
        if (!writer && (options.checkpoint || options.stats)) writer = std::make_unique<SequenceWriter>(*data_->shots);
        const Shot shot = writer ? writer->begin(index) : data_->shots->shot(index);
        RenderResult result = engine.renderer(shot.options).render(shot.scene, shot.options, hooks);
        result.stats.seconds.load = index == 0 ? data_->shots->load_seconds() : 0;
        result.stats.seconds.total = result.stats.seconds.load + watch.seconds();
        if (writer) writer->write(shot, result);
        if (result.stats.interrupted) throw Interrupted();
        if (index + 1 < size()) data_->writer = std::move(writer);
        *frame = {.image = std::move(result.image),
                  .encoding = image_encoding(shot.scene, shot.options),
                  .stats = stats_json(result.stats),
                  .camera = Calibration(shot.scene, frame_for(shot.scene, shot.options)),
                  .scene = data_->shots->task().scene,
                  .inputs = data_->inputs,
                  .checkpoint = shot.options.checkpoint};
        if (!shot.options.sample_range) return;
        frame->part = frame->image;
        finish_part(frame->image, shot.options);
    };
    rewording_errors([&] { with_engine(data_->shots->task().options, render_on); });
    return Frame(frame);
}

Frame render(const Scene& scene, const Keys& options, const Scene* next, const OnProgress& progress) {
    const Sequence sequence(scene, options, next);
    if (sequence.size() != 1)
        throw InputError(
            fmt::format("frame_range, turntable or all_cameras ask for {} pictures: use a Sequence", sequence.size()));
    return sequence.render(0, progress);
}

std::string version() { return GLINT_VERSION; }

std::vector<OptionInfo> render_options() {
    std::vector<OptionInfo> options;
    for (const OptionSpec& spec : option_table()) {
        OptionInfo& info = options.emplace_back(
            OptionInfo{std::string(spec.name), std::string(spec.type.value_name), in_callers_terms(spec.help())});
        std::ranges::replace(info.name, '-', '_');
    }
    return options;
}

}  // namespace glint::api
