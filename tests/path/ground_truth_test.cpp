// The frame that gives depth, position and IDs leaves nothing to chance.
#include <set>

#include "path/staging.h"

namespace glint::test {
namespace {

using enum Param;

constexpr double kPane = 1, kWall = 2;

/// The IDs in a view of a pane before a wall, with any seed and either tracer.
std::set<double> seen_ids(Scene scene, const Material& pane) {
    add(scene, square(), pane);
    add(scene, square(), matte(splat(1)), translation({0, 0, -1}));
    CompiledScene compiled;
    compiled.update(scene);
    FrameParams frame =
        frame_params(front_view(1), {.width = 8, .height = 8, .max_bounces = 0, .filter = PixelFilter::Center});
    frame.film.add(FilmChannel::Surface);
    std::set<double> ids;
    for (const Accelerator accelerator : {Accelerator::Glint, Accelerator::Embree}) {
        const std::unique_ptr<Device> device = open_cpu_device({.threads = 1, .accelerator = accelerator});
        device->upload(compiled);
        ++frame.seed;
        device->begin_frame(frame);
        device->render({.samples = {0, 1}});
        const std::vector<double> film = device->read_film();
        for (size_t i = frame.film.offset(FilmChannel::Surface) + 7; i < film.size(); i += frame.film.stride)
            ids.insert(film[i]);
    }
    return ids;
}

std::set<double> ids_with_blend(const Material& first, const Material& second, float weight) {
    Scene scene;
    Material blend = Material().set(BlendWeight, weight);
    blend.model = MaterialModel::Blend;
    blend.blend = {add_material(scene, first), add_material(scene, second)};
    return seen_ids(scene, blend);
}

TEST(GroundTruth, ASurfaceCountsIfItIsAtLeastHalfOpaque) {
    for (const float opacity : {0.1F, 0.49F, 0.5F, 0.95F})
        EXPECT_EQ(seen_ids({}, Material().set(Opacity, opacity)), std::set{opacity < 0.5F ? kWall : kPane}) << opacity;
}

TEST(GroundTruth, ABlendCountsByItsMeanOpacity) {
    const Material faint = Material().set(Opacity, 0.3F);
    EXPECT_EQ(ids_with_blend({}, faint, 0.6F), std::set{kPane});
    EXPECT_EQ(ids_with_blend({}, faint, 0.8F), std::set{kWall});
    EXPECT_EQ(ids_with_blend({}, boundary({}), 0.4F), std::set{kPane});
    EXPECT_EQ(ids_with_blend({}, boundary({}), 0.6F), std::set{kWall});
}

}  // namespace
}  // namespace glint::test
