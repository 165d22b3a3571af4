#include "truth/truth.h"

#include <fmt/format.h>

#include "base/error.h"
#include "kernels/geometry/surface.h"
#include "scene/tree.h"
#include "truth/annotations.h"
#include "truth/flow.h"

namespace glint {
namespace {

/// An image's channels are floats.
constexpr uint32_t kLargestExactId = 1U << 24;

bool wants_instances(const RenderOptions& options) {
    return std::ranges::any_of(std::array{Aov::Instance, Aov::Class, Aov::Annotations},
                               [&](Aov aov) { return options.aovs.contains(aov); });
}

/// The channels of one layer, or none if it is not wanted.
class Layer {
public:
    Layer(Image& image, bool wanted, const std::string& name, std::string_view letters = "") {
        if (wanted && letters.empty()) channels_.push_back(image.add(name, true).data());
        for (const char letter : wanted ? letters : "")
            channels_.push_back(image.add(name + '.' + letter, true).data());
    }

    explicit operator bool() const { return !channels_.empty(); }
    void store(size_t pixel, Vec3 value) const {
        for (size_t i = 0; i < channels_.size(); ++i) channels_[i][pixel] = value[int(i)];
    }

private:
    std::vector<float*> channels_;
};

void add_ids(Image& image, const Centres& centres, const Instances& instances, const RenderOptions& options) {
    const Layer ids(image, options.aovs.contains(Aov::Instance) || options.aovs.contains(Aov::Annotations), "instance");
    const Layer classes(image, options.aovs.contains(Aov::Class), "class");
    centres.for_each([&](size_t pixel) {
        const Hit hit = centres.hit(pixel);
        if (!hit.found() || instances.of_object[hit.object] == kNone) return;
        const Instance& instance = instances.all[instances.of_object[hit.object]];
        ids.store(pixel, splat(float(instance.id)));
        classes.store(pixel, splat(float(instance.class_number)));
    });
}

void add_geometry(Image& image, const Centres& centres, const Scene& scene, const GeometryView& geometry,
                  const RenderOptions& options) {
    const Layer in_world(image, options.aovs.contains(Aov::WorldNormal), "world_normal", "XYZ");
    const Layer in_camera(image, options.aovs.contains(Aov::CameraNormal), "camera_normal", "XYZ");
    const Layer flows(image, options.aovs.contains(Aov::Flow), "flow", "XY");
    if (!in_world && !in_camera && !flows) return;
    const std::optional<Flow> flow = flows ? std::optional<Flow>({scene, centres.film.frame}) : std::nullopt;
    const Affine axes = centres.camera().to_world * scaling({1, -1, -1});
    const auto store_flow = [&](size_t pixel, Vec2 value) { flows.store(pixel, {value.x, value.y, 0}); };
    centres.for_each([&](size_t pixel) {
        const Hit hit = centres.hit(pixel);
        const Ray ray = centres.ray(pixel);
        if (!hit.found()) return flow && ray.t_max > 0 ? store_flow(pixel, flow->of_sky(ray.direction)) : void();
        const Surface surface = surface_at(geometry, hit);
        const Vec3 normal = dot(surface.normal, ray.direction) > 0 ? -surface.smooth_normal : surface.smooth_normal;
        in_world.store(pixel, normal);
        if (in_camera) in_camera.store(pixel, normalize(axes.transposed_vector(normal)));
        if (flow) store_flow(pixel, flow->of_surface(hit, surface.position));
    });
}

}  // namespace

void check_truth(const Scene& scene, const RenderOptions& options) {
    if (options.aovs.contains(Aov::Flow))
        Flow(scene, frame_params(scene.cameras.at(scene.active_camera), scene.settings));
    if (!wants_instances(options) || !scene.tree) return;
    for (const Node& node : scene.tree->nodes()) {
        if (node.id.entry <= kLargestExactId) continue;
        throw InputError(fmt::format("the layer instance holds ids up to {}, and the scene has the id {}",
                                     kLargestExactId, node.id.entry));
    }
}

void add_truth(Image& image, const Film& film, const Scene& scene, const CompiledScene& compiled,
               const RenderOptions& options) {
    const Centres centres{film};
    add_geometry(image, centres, scene, compiled.host_view().geometry, options);
    if (!wants_instances(options)) return;
    const Instances instances(scene);
    add_ids(image, centres, instances, options);
    image.attributes[kLabelsAttribute] =
        annotate(centres, scene, compiled, instances, options.aovs.contains(Aov::Annotations));
}

}  // namespace glint
