#include "edit/product.h"
#include "layers/layers.h"
#include "regression/test_render.h"
#include "task/sequence.h"

namespace glint {
namespace {

Subject subject_of(const Image& image, const Scene& scene) {
    std::vector<bool> is_product(scene.objects.size() + 1);
    for (const uint32_t object : product_objects(scene)) is_product[object + 1] = true;
    Subject subject;
    for (const float id : image.find("object_id")->values)
        subject.pixels.push_back(is_product[std::min(size_t(id), scene.objects.size())]);
    return subject.share() > 0 ? subject : Subject{};
}

}  // namespace

TestRender render_with_glint(const SuiteTest& test, RenderOptions options, Renderer& renderer, ImportCache& cache,
                             RenderHooks hooks) {
    Diagnostics diagnostics;
    // The output only tells the format that the image is for.
    const Sequence sequence({test.scene, {test.reference}, std::move(options)}, diagnostics, cache,
                            /*check_outputs=*/false);
    Shot shot = sequence.shot(test.shot);
    TestRender result{.encoding = image_encoding(shot.scene, shot.options),
                      .facts = facts_of(shot.scene),
                      .inputs = shot.scene.files};
    if (shot.outputs.front().is_tone_mapped()) result.facts.exposure = result.encoding.display.exposure;
    for (const Diagnostic& entry : diagnostics.entries()) {
        if (entry.severity == Severity::Warning) result.warnings.push_back(to_string(entry));
    }
    for (const LostFile& lost : shot.scene.lost_files) result.lost_files.push_back(lost.reference);

    const bool is_statistical = shot.options.aovs.contains(Aov::Variance) || test.seeds > 1;
    const bool borrows_ids = is_statistical && shot.options.aovs.insert(Aov::ObjectId).second;
    hooks.warn = [&](const std::string& text) { result.warnings.push_back("warning: " + text); };
    RenderResult rendered = renderer.render(shot.scene, shot.options, hooks);
    if (rendered.stats.interrupted) throw Interrupted();
    result.image = std::move(rendered.image);
    if (is_statistical) result.subject = subject_of(result.image, shot.scene);
    if (borrows_ids) {
        std::erase_if(result.image.channels, [](const ImageChannel& channel) { return channel.name == "object_id"; });
        result.image.attributes.erase("glint/objects");
        shot.options.aovs.erase(Aov::ObjectId);
        describe_render(result.image, shot.scene, frame_for(shot.scene, shot.options), shot.options);
    }
    return result;
}

}  // namespace glint
