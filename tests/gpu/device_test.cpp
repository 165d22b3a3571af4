// What every back end for GPUs must do.
#include <gmock/gmock.h>

#include <algorithm>
#include <thread>

#include "base/error.h"
#include "device/cpu/cpu_device.h"
#include "geometry/shapes.h"
#include "gpu/fixtures.h"
#include "path/staging.h"
#include "support/reference_film.h"

namespace glint::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using Gpu = NeedsGpu;

std::unique_ptr<Device> open_cpu() { return open_cpu_device({.accelerator = Accelerator::Glint}); }

size_t memory_of(const Device& device, MemoryCategory category) {
    return device.stats().memory_bytes[size_t(category)];
}

/// The emulation shares the CPU's arithmetic. A card rounds sines and logarithms differently, so a few of its paths
/// go other ways, but most pixels and the whole image must still agree far better than their noise.
void expect_same_picture(const std::vector<double>& gpu, const std::vector<double>& cpu, const FilmLayout& layout) {
    if (is_emulated()) {
        EXPECT_TRUE(same_bits(gpu, cpu));
        return;
    }
    ASSERT_EQ(gpu.size(), cpu.size());
    size_t close = 0;
    double gpu_total = 0, cpu_total = 0;
    for (size_t pixel = 0; pixel < cpu.size(); pixel += layout.stride) {
        ASSERT_EQ(gpu[pixel + FilmLayout::kSamples], cpu[pixel + FilmLayout::kSamples]);
        bool all_close = true;
        for (size_t i = pixel; i < pixel + layout.stride; ++i) {
            all_close = all_close && std::abs(gpu[i] - cpu[i]) <= 1e-2 * std::abs(cpu[i]) + 1e-3;
        }
        close += all_close ? 1 : 0;
        gpu_total += gpu[pixel + FilmLayout::kRadiance + 1];
        cpu_total += cpu[pixel + FilmLayout::kRadiance + 1];
    }
    EXPECT_GT(double(close * layout.stride) / double(cpu.size()), 0.9);
    EXPECT_NEAR(gpu_total, cpu_total, 0.005 * cpu_total);
}

class EveryScene : public NeedsGpu, public testing::WithParamInterface<Contents> {};

TEST_P(EveryScene, BothSchedulesAndTheCpuAgreeWithTracePath) {
    for (const bool all_layers : {false, true}) {
        const Job job(GetParam(), all_layers);
        const auto cpu = open_cpu();
        const auto wavefront =
            open_tuned(all_layers ? "schedule=wavefront,tail=0,tight=1,retrace=0" : "schedule=wavefront,tail=0");
        const auto fused = open_tuned(all_layers ? "schedule=fused,tight=1" : "schedule=fused");
        const std::vector<double> film = job.film_from(*wavefront);
        EXPECT_TRUE(same_bits(job.film_from(*fused), film));
        const std::vector<double> reference = reference_film(job.compiled, job.frame, 4);
        EXPECT_TRUE(same_bits(job.film_from(*cpu), reference));
        expect_same_picture(film, reference, job.frame.film);

        const DeviceStats stats = fused->stats();
        EXPECT_GT(wavefront->stats().shadow_rays, 0U);
        EXPECT_EQ(wavefront->stats().closest_rays, stats.closest_rays);
        EXPECT_EQ(wavefront->stats().shadow_rays, stats.shadow_rays);
        const auto cpu_rays = double(cpu->stats().closest_rays + cpu->stats().shadow_rays);
        EXPECT_NEAR(double(stats.closest_rays + stats.shadow_rays), cpu_rays, is_emulated() ? 0 : 0.01 * cpu_rays);
    }
}

INSTANTIATE_TEST_SUITE_P(Gpu, EveryScene,
                         testing::Values(Contents::Matte, Contents::Classic, Contents::Instances, Contents::Cutouts,
                                         Contents::Layered, Contents::Media));

TEST_F(Gpu, AimsAtTheSamePortalsAsTheCpu) {
    for (const SkyKind sky : {SkyKind::Color, SkyKind::Studio}) {
        Job job(Contents::Classic);
        add_room(job.scene, matte(splat(0.7F)), 4, 1.5F);
        job.scene.sky.kind = sky;
        job.compiled.update(job.scene);
        expect_same_picture(job.film_from(*open_tuned("")), job.film_from(*open_cpu()), job.frame.film);
    }
}

TEST_F(Gpu, OpensTheSameShellsAsTheCpu) {
    Job job(Contents::Classic);
    Material outline = lamp(splat(0.1F), splat(0.5F));
    outline.culls_back = true;
    add(job.scene, cube(), outline, scaling(splat(1.5F))).inside_out = true;
    job.compiled.update(job.scene);
    ASSERT_EQ(job.compiled.shells().size(), 1U);
    const std::vector<double> reference = reference_film(job.compiled, job.frame, 4);
    EXPECT_TRUE(same_bits(job.film_from(*open_cpu()), reference));
    for (const char* tunables : {"schedule=wavefront,tail=0", "schedule=fused"})
        expect_same_picture(job.film_from(*open_tuned(tunables)), reference, job.frame.film);
}

TEST_F(Gpu, LooksThroughWhatIsHiddenFromTheCamera) {
    Job job(Contents::Matte);
    add(job.scene, cube(), matte(splat(0.5F)), scaling(splat(1.5F))).visible_to_camera = false;
    job.compiled.update(job.scene);
    const std::vector<double> reference = reference_film(job.compiled, job.frame, 4);
    EXPECT_TRUE(same_bits(job.film_from(*open_cpu()), reference));
    for (const char* tunables : {"schedule=wavefront,tail=0", "schedule=fused"})
        expect_same_picture(job.film_from(*open_tuned(tunables)), reference, job.frame.film);
}

TEST_F(Gpu, SchedulesAgreeOnShadowRaysThatGrazeAnEdgeBehindABoundary) {
    Job job(Contents::Matte);
    Material boundary;
    boundary.model = MaterialModel::Boundary;
    // In one tree, the long triangles of the bars are met before the small ones of the boundary below them.
    const Mesh ripples = *job.scene.meshes.front(), square = *job.scene.meshes.back();
    job.scene.objects.resize(1);
    add(job.scene, ripples, boundary, placed({0, 0, 0}, splat(3)));
    for (const float x : {0.0F, 0.6F, 1.2F})
        add(job.scene, square, matte(splat(0.5F)), placed({x, 0.4F, 0}, {0.1F, 1, 6}));
    // Out here, passing a surface moves a ray by enough to show in a small frame.
    const Vec3 far = splat(8000);
    for (Object& object : job.scene.objects) object.to_world.origin += far;
    job.scene.lights.front().position += far;
    job.frame.camera.to_world.origin += far;
    CompiledScene merged;
    merged.update(job.scene);
    const auto film_with = [&](const char* tunables) {
        const auto device = open_tuned(tunables);
        device->upload(merged);
        device->begin_frame(job.frame);
        device->render({{0, 16}});
        return device->read_film();
    };
    EXPECT_TRUE(same_bits(film_with("schedule=wavefront,tail=0"), film_with("schedule=fused")));
}

TEST_F(Gpu, FindsTheSameSliversAsTheCpu) {
    Job job(Contents::Matte);
    const Scene slivers = shapes::workshop(300);
    for (Object object : slivers.objects) {
        object.mesh += uint32_t(job.scene.meshes.size());
        job.scene.objects.push_back(object);
    }
    job.scene.meshes.insert(job.scene.meshes.end(), slivers.meshes.begin(), slivers.meshes.end());
    job.compiled.update(job.scene);
    const Span<WideNode> nodes = job.compiled.host_view().bvh.nodes;
    ASSERT_TRUE(std::any_of(nodes.data, nodes.data + nodes.size, std::mem_fn(&WideNode::is_oriented)));
    const std::vector<double> cpu = job.film_from(*open_cpu());
    for (const char* tunables : {"schedule=wavefront,tail=0", "schedule=fused"})
        expect_same_picture(job.film_from(*open_tuned(tunables)), cpu, job.frame.film);
}

TEST(GpuScenes, ReachEveryKernel) {
    const auto view = [](Contents contents) { return Job(contents).compiled.host_view(); };
    constexpr ShadeKinds kMatte = kind_bit(ShadeKind::Miss) | kind_bit(ShadeKind::Matte);
    constexpr ShadeKinds kClassic = kMatte | kind_bit(ShadeKind::Classic);
    EXPECT_EQ(view(Contents::Matte).shade_kinds, kMatte);
    EXPECT_EQ(view(Contents::Classic).shade_kinds, kClassic);
    EXPECT_EQ(view(Contents::Layered).shade_kinds, kClassic | kind_bit(ShadeKind::Layered));
    EXPECT_EQ(view(Contents::Media).shade_kinds, kAllKinds);
    EXPECT_FALSE(view(Contents::Layered).lights.meshes.empty());
    EXPECT_FALSE(view(Contents::Instances).bvh.top_nodes.empty());
    const uint32_t all = kSceneCutouts | kSceneMedia | kScenePassable;
    EXPECT_EQ(view(Contents::Instances).features & all, 0U);
    EXPECT_EQ(view(Contents::Cutouts).features & all, kSceneCutouts);
    EXPECT_EQ(view(Contents::Media).features & all, all);
}

TEST_F(Gpu, NoTunableChangesABit) {
    Job job(Contents::Media);
    job.frame.region = {3, 2, std::min(job.frame.width - 5, 90U), std::min(job.frame.height - 4, 70U)};
    const std::vector<double> expected = job.film_from(*open_tuned(""));
    for (const char* tunables :
         {"", "paths=256", "paths=300,slots=1,tail=1", "paths=256,rounds=1,tail=2,steps=1", "paths=128,graphs=0",
          "timing=0,paths=512,rounds=1", "refill=1,postpone=32,stack=0", "refill=32,postpone=1,stack=1,trace_blocks=1",
          "schedule=fused,steps=1", "schedule=fused,paths=128,slots=2,stack=32"}) {
        EXPECT_TRUE(same_bits(job.film_from(*open_tuned(tunables)), expected)) << tunables;
    }
}

TEST_F(Gpu, PassesMayBeSplitResumedAndMovedBetweenThreads) {
    const Job job(Contents::Classic, true);
    const std::vector<double> expected = job.film_from(*open_tuned(""), 7);
    const auto first = open_tuned("");
    const std::vector<double> half = job.film_from(*first, 3);

    const auto second = open_tuned("");
    job.start_on(*second);
    second->write_film(half);
    second->render({{3, 1}});
    second->render({{4, 0}});
    std::thread([&] { second->render({{4, 3}}); }).join();
    EXPECT_TRUE(same_bits(second->read_film(), expected));
}

TEST_F(Gpu, RendersOnlyTheListedPixels) {
    const Job job(Contents::Classic, true);
    std::vector<uint32_t> pixels;
    for (uint32_t pixel = job.frame.region.pixel_count() - 1; pixel > 3; pixel -= 3) pixels.push_back(pixel);
    const uint32_t stride = job.frame.film.stride;
    const std::vector<double> whole = job.film_from(*open_tuned(""));
    std::vector<double> expected(whole.size());
    for (const size_t pixel : pixels) std::copy_n(&whole[pixel * stride], stride, &expected[pixel * stride]);

    const std::string two_batches = "slots=2,paths=" + std::to_string(pixels.size());
    for (const std::string& tunables : {two_batches, std::string("schedule=fused")}) {
        const auto device = open_tuned(tunables);
        job.start_on(*device);
        device->render({{0, 4}, pixels});
        EXPECT_TRUE(same_bits(device->read_film(), expected)) << tunables;
        const uint32_t outside[] = {job.frame.region.pixel_count()};
        EXPECT_THROW(device->render({{4, 1}, outside}), DeviceError);
    }
}

TEST_F(Gpu, AnAbandonedPassReturnsAndTheNextFrameIsSound) {
    const Job job(Contents::Classic);
    const auto device = open_tuned("paths=512");
    const std::vector<double> expected = job.film_from(*device, 1);
    std::atomic<bool> abandon = false;
    const std::jthread user([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        abandon = true;
    });
    device->render({{1, 0xfffffffeU}, {}, &abandon});
    EXPECT_TRUE(same_bits(job.film_from(*device, 1), expected));
}

TEST_F(Gpu, MemoryDoesNotGrowWithTheSampleCount) {
    Job job(Contents::Matte);
    job.frame.region = {9, 9, 2, 2};
    const auto device = open_tuned("");
    job.film_from(*device, 1);
    const auto memory = device->stats().memory_bytes;
    EXPECT_GT(memory_of(*device, MemoryCategory::Paths), 0U);
    const std::vector<double> film = job.film_from(*device, 1500);
    EXPECT_EQ(device->stats().memory_bytes, memory);
    EXPECT_EQ(film[FilmLayout::kSamples], 1500);
}

TEST_F(Gpu, AnEditUploadsOnlyWhatChanged) {
    Job job(Contents::Instances);
    const auto device = open_tuned("");
    job.film_from(*device, 1);
    const size_t whole = device->stats().uploaded_bytes;
    EXPECT_GT(whole, memory_of(*device, MemoryCategory::Bvh));
    device->upload(job.compiled);
    EXPECT_EQ(device->stats().uploaded_bytes, 0U);

    job.scene.materials.front().set(Param::BaseColor, {0.1F, 0.9F, 0.1F});
    job.scene.objects.back().to_world.origin.y += 0.5F;
    job.compiled.update(job.scene);
    EXPECT_TRUE(same_bits(job.film_from(*device), job.film_from(*open_tuned(""))));
    EXPECT_GT(device->stats().uploaded_bytes, 0U);
    EXPECT_LT(device->stats().uploaded_bytes, whole / 4);
}

TEST_F(Gpu, OneDeviceServesScenesAndFramesOfAnySize) {
    const auto device = open_tuned("rounds=1");
    for (const Contents contents : {Contents::Matte, Contents::Media, Contents::Classic}) {
        const Job job(contents, contents == Contents::Media);
        EXPECT_TRUE(same_bits(job.film_from(*device), job.film_from(*open_tuned(""))));
    }
    Job empty(Contents::Matte);
    empty.scene.objects.clear();
    empty.compiled.update(empty.scene);
    empty.frame.region = {0, 0, 1, 1};
    expect_same_picture(empty.film_from(*device), empty.film_from(*open_cpu()), empty.frame.film);
    empty.frame.region = {};
    EXPECT_TRUE(empty.film_from(*device).empty());
}

TEST_F(Gpu, AFilmOfManyChunksTravelsBothWays) {
    Job job(Contents::Matte);
    job.frame.region = {0, 0, job.frame.width = 501, job.frame.height = 333};
    std::vector<double> sums(size_t(job.frame.region.pixel_count()) * job.frame.film.stride);
    for (size_t i = 0; i < sums.size(); ++i) sums[i] = double(i);
    const auto device = open_tuned("");
    job.start_on(*device);
    device->write_film(sums);
    EXPECT_TRUE(same_bits(device->read_film(), sums));
    EXPECT_THROW(device->write_film(std::span(sums).first(7)), DeviceError);
}

TEST_F(Gpu, ResolvesItsFilmAsTheHostWould) {
    const Job job(Contents::Classic, true);
    const auto device = open_tuned("");
    const std::vector<double> film = job.film_from(*device);
    std::vector<PreviewPixel> pixels(job.frame.region.pixel_count());
    device->resolve(pixels);
    for (size_t i = 0; i < pixels.size(); ++i) {
        const PreviewPixel expected = resolve_preview(job.frame.film, &film[i * job.frame.film.stride]);
        ASSERT_EQ(pixels[i].color_alpha, expected.color_alpha);
        ASSERT_EQ(pixels[i].albedo_variance, expected.albedo_variance);
        ASSERT_EQ(pixels[i].normal_depth, expected.normal_depth);
    }
    EXPECT_THROW(device->resolve(std::span(pixels).first(1)), DeviceError);
}

TEST_F(Gpu, MeasuresTraversalAsTheCpuDoes) {
    Job job(Contents::Cutouts);
    job.frame.traversal_cost = true;
    const std::vector<double> film = job.film_from(*open_tuned("steps=2"));
    expect_same_picture(film, job.film_from(*open_cpu()), job.frame.film);
    EXPECT_GE(film[FilmLayout::kRadiance], 4);
}

TEST_F(Gpu, CountsSamplesThatAreNotFinite) {
    Job job(Contents::Matte);
    job.scene.sky.color = splat(3e38F);
    job.scene.lights.front().intensity = 3e38F;
    job.scene.lights.front().position = {0, -0.3F, 0.5F};
    job.compiled.update(job.scene);
    const auto device = open_tuned("");
    const auto cpu = open_cpu();
    EXPECT_TRUE(std::ranges::all_of(job.film_from(*device), [](double sum) { return std::isfinite(sum); }));
    job.film_from(*cpu);
    const auto dropped = double(cpu->stats().dropped_samples);
    EXPECT_GT(dropped, 0);
    EXPECT_NEAR(double(device->stats().dropped_samples), dropped, is_emulated() ? 0 : 0.05 * dropped);
}

TEST_F(Gpu, TimesEveryStageWithAndWithoutGraphs) {
    const Job job(Contents::Classic);
    for (const char* tunables : {"paths=1024,graphs=0", "paths=1024,rounds=1"}) {
        const auto device = open_tuned(tunables);
        job.film_from(*device, 2);
        const std::vector<StageTime> before = device->stats().stages;
        device->render({{2, 2}});
        const std::vector<StageTime> after = device->stats().stages;
        ASSERT_EQ(after.size(), 6U);
        for (size_t i = 0; i < after.size(); ++i) EXPECT_GT(after[i].seconds, before[i].seconds) << after[i].name;
        device->begin_frame(job.frame);
        EXPECT_EQ(device->stats().closest_rays, 0U);
        EXPECT_EQ(device->stats().stages.front().seconds, 0);
    }
}

TEST_F(Gpu, ExplainsBadRequests) {
    EXPECT_THAT([] { open_tuned("", 99); }, ThrowsMessage<DeviceError>(HasSubstr("there is no " + vendor() + ":99")));
    EXPECT_THAT([] { open_tuned("pths=1"); }, ThrowsMessage<InputError>(HasSubstr("the names are schedule, ")));
    EXPECT_THAT([] { open_tuned("schedule=fast"); }, ThrowsMessage<InputError>(HasSubstr("wavefront or fused")));
    for (const char* tunables : {"refill=0", "refill=33", "refill=-1", "refill=8x", "refill", "refill=99999999999"}) {
        EXPECT_THAT([&] { open_tuned(tunables); }, ThrowsMessage<InputError>(HasSubstr("from 1 to 32"))) << tunables;
    }
    const auto device = open_tuned("");
    EXPECT_THROW(device->render({{0, 1}}), DeviceError);
    EXPECT_THROW(device->read_film(), DeviceError);
    EXPECT_THROW(device->upload(CompiledScene({.build_bvh = false})), DeviceError);
}

}  // namespace
}  // namespace glint::test
