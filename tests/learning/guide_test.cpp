#include "kernels/chi_square.h"
#include "kernels/materials/lobes/diffuse.h"
#include "kernels/path/guiding.h"

namespace glint::test {
namespace {

const Guide kGuide{.lobes = {{normalize({1, 2, 2}), 0.5F, 30, 0.4F},
                             {{0, 0, -1}, 0, 0, 0.1F},
                             {normalize({-1, 0, 0.2F}), 1.5F, 4, 0.3F},
                             {{0, 1, 0}, 0, 90, 0.2F}},
                   .pivot = {1, 0, 0},
                   .radius = 0.5F};

TEST(Guide, SamplesFollowTheDensityFromAnywhere) {
    for (const Vec3 position : {kGuide.pivot, Vec3{0.6F, 0.5F, -0.3F}, splat(1e20F)}) {
        const AimedGuide guide = aim_guide(kGuide, position);
        EXPECT_TRUE(follows_directions([&](Vec3 u) { return guide.sample(u); }, [&](Vec3 d) { return guide.pdf(d); }));
        EXPECT_NEAR(integrate_directions([&](Vec3 d) { return guide.pdf(d); }), 1, 0.002);
    }
}

TEST(Guide, AimsAtTheSamePlaceFromEveryVertex) {
    const GuideLobe& lobe = kGuide.lobes[0];
    const Vec3 place = kGuide.pivot + lobe.axis / lobe.inverse_distance, position{0.2F, 0.4F, -0.6F};
    EXPECT_LT(length(aimed_from(position, lobe, kGuide.pivot).axis - normalize(place - position)), 1e-5F);
    EXPECT_TRUE(is_finite(aim_guide(kGuide, place).sample({0.3F, 0.6F, 0.1F})));
}

TEST(Guide, AndABsdfTogetherFollowTheDensityThatLightSamplesAreWeighedBy) {
    const Vertex vertex{.position = kGuide.pivot, .frame = frame_around(normalize({1, 1, 1}))};
    const AimedGuide guide = aim_guide(kGuide, vertex.position);
    constexpr float kShare = 0.56F;
    const auto scatter_towards = [&](Vec3 light, Vec3 u) {
        const BsdfQuery query = guided_query({{0, 0, 1}, vertex.frame.to_local(light), true, u}, guide, kShare, vertex);
        const BsdfResponse plain = respond(Lambert{splat(1)}, query);
        return guided_response(plain, guide, kShare, with_boost({}, plain, guide, kShare, vertex),
                               {.direction = light});
    };
    const auto pdf = [&](Vec3 d) {
        return dot(d, vertex.frame.z) > 0 ? scatter_towards(d, {}).towards_light.pdf_solid_angle : 0;
    };
    const auto direction = [&](Vec3 u) -> std::optional<Vec3> {
        const LobeSample sample = scatter_towards({0, 0, 1}, u).sample;
        if (sample.scattering == Scattering::Absorbed) return std::nullopt;
        const Vec3 d = vertex.frame.to_world(sample.wi);
        if (sample.wi.z > 1e-3F) {
            EXPECT_NEAR(sample.pdf_solid_angle / pdf(d), 1, 1e-3F);
            EXPECT_NEAR(sample.weight.x * sample.pdf_solid_angle, sample.wi.z * kInvPi, 1e-5F);
        }
        return d;
    };
    EXPECT_TRUE(follows_directions(direction, pdf, 28));
}

}  // namespace
}  // namespace glint::test
