// What pictures cannot show: the XML language, old versions, messages and limits.
#include <fmt/core.h>

#include "base/files.h"
#include "scene/metals.h"
#include "support/files.h"
#include "support/importing.h"

namespace glint::test {
namespace {

using enum Param;
using testing::AllOf;
using testing::HasSubstr;

class Mitsuba : public testing::Test {
protected:
    std::filesystem::path write(const std::string& body, std::string_view version = "3.0.0",
                                const char* name = "scene.xml") const {
        return folder.write(name, fmt::format("<scene version='{}'>\n{}</scene>", version, body));
    }
    Imported load(const std::string& body, std::string_view version = "3.0.0") const {
        return import_with_messages(write(body, version));
    }
    Imported on_a_disk(const std::string& body, std::string_view version = "3.0.0") const {
        return load("<shape type='disk'>" + body + "</shape>", version);
    }

    TemporaryFolder folder;
};

TEST_F(Mitsuba, ParametersComeFromDefaultsUnlessDefined) {
    const auto path =
        write(R"(<default name='x' value='1'/><default name='x2' value='$x$x'/><default name='y' value='2'/>
        <shape type='sphere' id='\$ball'><point name='center' x='$x2' y='$y' z='$x.5'/></shape>)");
    const Imported model = import_with_messages(path, {.defines = {{"y", "7"}, {"typo", "0"}}});
    EXPECT_THAT(model.scene.objects.at(0).to_world.origin, IsNear(11, 7, 1.5));
    EXPECT_EQ(model.scene.objects[0].name, "$ball");
    EXPECT_THAT(model.messages, HasSubstr("does not use the parameter \"typo\""));
}

TEST_F(Mitsuba, IncludesPathsAliasesAndForwardReferencesResolve) {
    folder.write("meshes/one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write(
        "<bsdf type='dielectric' id='glass'><float name='intIOR' value='2'/><string name='extIOR' "
        "value='Water'/></bsdf>",
        "0.6.0", "parts/old.xml");
    const std::string shape = "<shape type='obj'><string name='filename' value='one.obj'/><ref id='clear'/></shape>";
    const Imported model = load("<path value='meshes'/>" + shape + shape +
                                "<include filename='parts/old.xml'/><alias id='glass' as='clear'/>");
    EXPECT_EQ(model.messages, "");
    EXPECT_FLOAT_EQ(model.material()[SpecularIor].value.x, 2 / 1.333F);
    EXPECT_EQ(model.scene.meshes.size(), 1U);
    EXPECT_EQ(model.scene.materials.size(), 1U);
    EXPECT_EQ(model.scene.files.size(), 3U);
}

TEST_F(Mitsuba, TransformStepsApplyInOrder) {
    const Imported model = on_a_disk(R"(<transform name='to_world'><scale x='2'/><rotate z='1' angle='90'/>
        <translate value='0 0,3'/><matrix value='1 0 0 +1e-000 0 1 0 0 0 0 1 0 0 0 0 1'/></transform>)");
    EXPECT_THAT(model.scene.objects.at(0).to_world.point({1, 0, 0}), IsNear(1, 2, 3));
}

TEST_F(Mitsuba, SettingsComeFromTheFirstSensor) {
    const Scene scene =
        load(
            R"(<integrator type='aov'><integrator type='path'><integer name='max_depth' value='3'/></integrator></integrator>
        <sensor type='perspective'><sampler type='stratified'><integer name='sample_count' value='9'/></sampler></sensor>
        <sensor type='orthographic' id='plan'><film type='hdrfilm'><integer name='width' value='5'/></film></sensor>)")
            .scene;
    EXPECT_EQ(
        scene.settings,
        (RenderSettings{.width = 768, .height = 576, .spp = 9, .max_bounces = 2, .filter = PixelFilter::Gaussian}));
    EXPECT_EQ(scene.cameras.at(1).name, "plan");
}

TEST_F(Mitsuba, SpectraBecomeTheColoursThatMitsubaGivesThem) {
    const auto emitted = [&](const std::string& radiance, std::string_view version) {
        return on_a_disk("<emitter type='area'>" + radiance + "</emitter>", version).material()[EmissionColor].value;
    };
    EXPECT_THAT(emitted("<spectrum name='radiance' value='0.5'/>", "3.0.0"), IsNear(0.6024, 0.4741, 0.4545));
    EXPECT_THAT(emitted("<spectrum name='radiance' value='0.5'/>", "0.5.0"), IsNear(0.5, 0.5, 0.5));
    EXPECT_THAT(emitted("<srgb name='radiance' value='#ff8000'/>", "0.5.0"), IsNear(1, 0.2159, 0));
    folder.write("ramp.spd", "# nm value\r\n500 0\r\n600 1\r\n");
    EXPECT_LT(length(emitted("<spectrum name='radiance' filename='ramp.spd'/>", "3.0.0") - Vec3{0.4342F, 0.4396F, 0}),
              0.015F);
    const Vec3 warm = emitted("<blackbody name='radiance' temperature='3000K'/>", "0.5.0");
    EXPECT_TRUE(warm.x > 1.5F * warm.y && warm.y > 2 * warm.z);
}

TEST_F(Mitsuba, TheOldConductorIsCopperAndTheNewAMirror) {
    EXPECT_EQ(on_a_disk("<bsdf type='conductor'/>", "0.5.0").material()[ConductorK].value, find_metal("copper")->k);
    EXPECT_EQ(on_a_disk("<bsdf type='conductor'/>").material()[ConductorK].value, splat(1));
}

TEST_F(Mitsuba, AnOldMixtureAbsorbsWhatItsWeightsLeave) {
    const Imported model = on_a_disk(
        "<bsdf type='mixturebsdf'><string name='weights' value='0.2, 0.3'/><bsdf type='diffuse'/><bsdf "
        "type='conductor'/></bsdf>",
        "0.5.0");
    const Material& rest = model.scene.materials.at(model.material().blend[0]);
    EXPECT_FLOAT_EQ(model.material()[BlendWeight].value.x, 0.3F);
    EXPECT_FLOAT_EQ(rest[BlendWeight].value.x * 0.7F, 0.2F);
    EXPECT_EQ(model.scene.materials.at(rest.blend[0])[BaseColor].value, splat(0));
}

TEST_F(Mitsuba, MediaAreRenderedOnlyIfTheIntegratorWould) {
    const std::string body = R"(<medium type='homogeneous' id='mist'><float name='scale' value='4'/></medium>
        <sensor type='perspective'><ref id='mist'/></sensor><shape type='cube'><ref name='interior' id='mist'/></shape>)";
    const Imported volumetric = load("<integrator type='volpath'/>" + body);
    EXPECT_EQ(volumetric.material().interior, (Medium{splat(1), splat(3)}));
    EXPECT_EQ(volumetric.scene.fog, volumetric.material().interior);
    const Imported plain = load("<integrator type='path'/>" + body);
    EXPECT_FALSE(plain.material().interior || plain.scene.fog);
    EXPECT_THAT(plain.messages, HasSubstr("volpath"));
}

TEST_F(Mitsuba, AnOldSunAndSkyMakeOneDaylight) {
    const std::string sun =
        "<emitter type='sun'><float name='scale' value='3'/><float name='hour' value='12'/></emitter>";
    const std::string sky = "<emitter type='sky'><float name='scale' value='2'/></emitter>";
    EXPECT_EQ(load(sun, "0.5.0").scene.sky.sky_scale, 0);
    EXPECT_EQ(load(sky, "0.5.0").scene.sky.sun_scale, 0);
    const Sky both = load(sky + sun, "0.5.0").scene.sky;
    EXPECT_EQ(both.sun_scale, 3);
    EXPECT_EQ(both.sky_scale, 2);
    EXPECT_GT(both.sun_elevation_degrees, 75);
    EXPECT_EQ(both, load(sun + sky, "0.5.0").scene.sky);
}

TEST_F(Mitsuba, ALampWhoseTextureIsLostIsDark) {
    EXPECT_FALSE(on_a_disk("<emitter type='area'><texture name='radiance' type='bitmap'>"
                           "<string name='filename' value='gone.png'/></texture></emitter>")
                     .material()
                     .emits());
}

TEST_F(Mitsuba, WhatIsLeftOutIsSaid) {
    const std::pair<std::string, std::string> cases[] = {
        {"<shape type='sphere'><float name='raduis' value='2'/></shape>", "the property \"raduis\""},
        {"<shape type='sdfgrid'/>", "the shape \"sdfgrid\" is not supported"},
        {"<shape type='disk'><bsdf type='hair'/></shape>", "the bsdf \"hair\" is not supported"},
        {"<shape type='disk'><bsdf type='principled'/></shape>", "approximated"},
        {"<shape type='disk'><bsdf type='diffuse'/><bsdf type='plastic'/></shape>", "ignored the bsdf \"plastic\""},
        {"<shape type='sphere'><float name='radius' value='0'/></shape>", "no inverse"},
        {"<emitter type='projector'/>", "projector"},
        {"<emitter type='sunsky'/>", "daylight"},
        {"<shape type='disk'><bsdf type='diffuse'><texture name='reflectance' type='bitmap'>"
         "<string name='filename' value='gone.png'/></texture></bsdf></shape>",
         "gone.png"},
    };
    for (const auto& [body, message] : cases) {
        EXPECT_THAT(load(body).messages, AllOf(HasSubstr("warning: "), HasSubstr("scene.xml:2: "), HasSubstr(message)));
    }
}

TEST_F(Mitsuba, ErrorsNameTheFileAndTheLine) {
    const std::pair<std::string, std::string> cases[] = {
        {"<shape type='disk'>", "not well-formed"},
        {"<shpe type='disk'/>", "did you mean \"shape\""},
        {"<shape/>", "needs the attribute \"type\""},
        {"<shape type='$kind'/>", "\"$kind\" has no value"},
        {"<shape type='sphere'><float name='radius' value='1,5'/></shape>", "found \"1,5\""},
        {"<shape type='sphere'><float name='radius' value='nan'/></shape>", "finite"},
        {"<shape type='sphere'><string name='radius' value='1'/></shape>", "must be a number"},
        {"<shape type='disk'><transform name='to_world'><matrix value='1 0'/></transform></shape>", "9 or 16"},
        {"<shape type='ply'><string name='filename' value='gone.ply'/></shape>", "gone.ply"},
        {"<bsdf type='diffuse' id='paint'/><shape type='disk'><ref id='pant'/></shape>", "did you mean \"paint\""},
        {"<bsdf type='diffuse' id='a'/><bsdf type='diffuse' id='a'/>", "already used"},
        {"<shape type='disk'><bsdf type='conductor'><string name='material' value='Xx'/></bsdf></shape>", "\"Xx\""},
        {"<shape type='disk'><bsdf type='twosided' id='a'><ref id='a'/></bsdf></shape>", "within one another"},
        {"<shape type='shapegroup' id='a'><ref id='a'/></shape><shape type='instance'><ref id='a'/></shape>",
         "cannot hold"},
        {"<sensor type='perspective'><film type='hdrfilm'><integer name='width' value='0'/></film></sensor>",
         "from 1 to"},
        {"<include filename='scene.xml'/>", "includes within includes"},
    };
    for (const auto& [body, message] : cases) {
        EXPECT_THAT(import_error(write(body)), AllOf(HasSubstr("scene.xml:2: "), HasSubstr(message)));
    }
    EXPECT_THAT(import_error(write("", "4.0.0")), HasSubstr("reads 0.5 to 3"));
    EXPECT_THAT(import_error(folder.write("other.xml", "<COLLADA version='1.4'/>")), HasSubstr("not a Mitsuba scene"));
}

TEST_F(Mitsuba, ExpansionIsBounded) {
    const auto repeated = [](const std::string& text, int count) {
        std::string result;
        for (int i = 0; i < count; ++i) result += text;
        return result;
    };
    EXPECT_THAT(import_error(write(repeated("<bsdf type='mask'>", 999) + repeated("</bsdf>", 999))),
                HasSubstr("levels of nesting"));
    const std::string group = "<shape type='shapegroup' id='g'>" + repeated("<shape type='disk'/>", 5000) + "</shape>";
    EXPECT_THAT(import_error(write(group + repeated("<shape type='instance'><ref id='g'/></shape>", 5000))),
                HasSubstr("objects is over the limit"));
    std::string doubling = "<default name='p10' value='text'/>";
    for (int i = 10; i < 60; ++i) doubling += fmt::format("<default name='p{0}' value='$p{1}$p{1}'/>", i + 1, i);
    EXPECT_THAT(import_error(write(doubling)), HasSubstr("bytes repeated"));
}

TEST_F(Mitsuba, ADamagedSerializedMeshIsRefused) {
    const std::string intact = read_file(source_dir() / "tests/mitsuba/scenes/parts/tents.serialized");
    const auto error = [&](const std::string& bytes, int index) {
        folder.write("mesh.serialized", bytes);
        return import_error(
            write(fmt::format("<shape type='serialized'><string name='filename' value='mesh.serialized'/>"
                              "<integer name='shape_index' value='{}'/></shape>",
                              index)));
    };
    EXPECT_THAT(error(intact, 2), HasSubstr("only 2 meshes"));
    for (size_t size = 1; size < 50; ++size) {
        for (const int index : {0, 1}) EXPECT_THAT(error(intact.substr(0, size), index), HasSubstr("mesh.serialized"));
    }
}

}  // namespace
}  // namespace glint::test
