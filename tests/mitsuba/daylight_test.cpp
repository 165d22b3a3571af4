// The expected values are Mitsuba 3.9.1's.
#include "compile/compiled_scene.h"
#include "path/staging.h"
#include "support/files.h"
#include "support/importing.h"

namespace glint::test {
namespace {

/// A white card that faces up, under a sunsky.
Scene daylit(const std::string& properties) {
    const TemporaryFolder folder;
    return import_with_messages(
               folder.write("scene.xml", "<scene version='3.0.0'><emitter type='sunsky'>" + properties +
                                             "</emitter><shape type='rectangle'><bsdf type='diffuse'>"
                                             "<float name='reflectance' value='1'/></bsdf></shape></scene>"))
        .scene;
}

Vec3 irradiance(const std::string& properties) { return render(daylit(properties), front_view()).mean() * kPi; }

Vec3 towards_sun(const std::string& properties) {
    CompiledScene compiled;
    compiled.update(daylit(properties));
    return compiled.host_view().lights.suns[0].towards;
}

TEST(MitsubaDaylight, SunAndSkyHaveTheirOwnScalesAndMitsubasStrength) {
    const std::string low =
        "<vector name='sun_direction' value='0.9397, 0, 0.342'/><float name='turbidity' value='6'/>";
    const Vec3 sun{0.354F, 0.255F, 0.147F}, sky{0.223F, 0.257F, 0.293F};
    EXPECT_TRUE(close_to(irradiance(low + "<float name='sky_scale' value='0'/>"), sun, 0.04F));
    EXPECT_TRUE(close_to(irradiance(low + "<float name='sun_scale' value='0'/>"), sky, 0.04F));
    EXPECT_TRUE(close_to(irradiance(low + "<float name='sun_scale' value='2'/><float name='sky_scale' value='3'/>"),
                         sun * 2 + sky * 3, 0.04F));
}

TEST(MitsubaDaylight, IsBlackBelowTheHorizon) {
    EXPECT_EQ(render(daylit(""), {.to_world = translation({0, 0, -1})}).mean(), splat(0));
}

TEST(MitsubaDaylight, TheSunStandsWhereTimeAndPlaceSay) {
    EXPECT_TRUE(close_to(towards_sun(""), {0.0514F, 0.6917F, 0.7203F}, 0, 0.008F));
    EXPECT_TRUE(close_to(towards_sun(R"(<float name='latitude' value='-34'/><float name='longitude' value='-58'/>
        <float name='timezone' value='-3'/><integer name='year' value='1999'/><integer name='month' value='11'/>
        <integer name='day' value='3'/><float name='hour' value='17'/>)"),
                         {-0.0029F, 0.8828F, 0.4697F}, 0, 0.008F));
}

}  // namespace
}  // namespace glint::test
