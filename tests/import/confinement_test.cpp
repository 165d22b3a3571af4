// Which files a model may read, and which it is taken to mean.
#include <fmt/core.h>

#include "import/importing.h"

namespace glint::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";

std::string escaped(const std::string& text) {
    std::string result;
    for (const char letter : text) result += letter == '\\' ? "\\\\" : std::string(1, letter);
    return result;
}

class Confinement : public Importing {
protected:
    void SetUp() override {
        for (const char* name : {"private/photo.png", "downloads/textures/beside.png", "downloads/Maps/sub/deep.png",
                                 "downloads/chair-2/other.png", "downloads/loose.png", "downloads/chair/own.png"}) {
            folder.write(name, png({255, 0, 0}));
        }
        folder.write("private/secret", std::string(60, '\0'));
    }

    /// One material for each texture.
    fs::path obj(const std::vector<std::string>& textures, const std::string& in = "downloads/chair") {
        std::string model = "mtllib a.mtl\n" + kCorners, library;
        for (size_t i = 0; i < textures.size(); ++i) {
            library += fmt::format("newmtl m{}\nmap_Kd {}\n", i, textures[i]);
            model += fmt::format("usemtl m{}\nf 1/1 2/1 3/1\n", i);
        }
        folder.write(in + "/a.mtl", library);
        return folder.write(in + "/a.obj", model);
    }
    fs::path ply(const std::string& texture) {
        return folder.write("downloads/chair/a.ply",
                            "ply\nformat ascii 1.0\ncomment TextureFile " + texture +
                                "\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                                "property float s\nproperty float t\nelement face 1\n"
                                "property list uchar int vertex_indices\nend_header\n"
                                "0 0 0 0 0\n1 0 0 0 0\n0 1 0 0 0\n3 0 1 2\n");
    }
    fs::path gltf(const std::string& image, const std::string& buffer = "a.bin") {
        const float data[15]{0, 0, 0, 1, 0, 0, 0, 1, 0};
        folder.write("downloads/chair/a.bin", {reinterpret_cast<const char*>(data), sizeof(data)});
        return folder.write("downloads/chair/a.gltf", R"({"asset":{"version":"2.0"},"nodes":[{"mesh":0}],
            "meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
            "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{"source":0}],
            "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
                {"bufferView":0,"byteOffset":36,"componentType":5126,"count":3,"type":"VEC2"}],
            "bufferViews":[{"buffer":0,"byteLength":60}],"images":[{"uri":")" +
                                                          escaped(image) +
                                                          R"("}],"buffers":[{"byteLength":60,"uri":")" +
                                                          escaped(buffer) + "\"}]}");
    }

    std::vector<bool> painted(const fs::path& model, const ImportOptions& options = {}) {
        last = open(model, options);
        std::vector<bool> result;
        result.reserve(last.objects.size());
        for (const Object& object : last.objects)
            result.push_back(last.materials[object.material][Param::BaseColor].textured());
        return result;
    }
    std::string refused_file(const fs::path& model) {
        try {
            open(model);
        } catch (const ConfinementError& error) {
            EXPECT_THAT(error.what(), HasSubstr("--allow-path"));
            return error.refused;
        }
        return "accepted";
    }
    fs::path real(const std::string& name) const { return fs::canonical(folder / name); }

    Scene last;
};

TEST_F(Confinement, AnImageElsewhereIsLeftOutUntilItsFolderIsAllowed) {
    fs::create_symlink("../../private/photo.png", folder / "downloads/chair/link.png");
    fs::create_directory_symlink("../../private", folder / "downloads/chair/linked");
    fs::create_directory_symlink("../private", folder / "downloads/tex");
    const std::string absolute = (folder / "private/photo.png").string();
    for (const std::string& name : std::vector<std::string>{
             "../../private/photo.png", R"(..\..\PRIVATE\photo.png)", "%2e%2e%2F%2E%2E/private/photo.png", absolute,
             "file://" + absolute, "file:" + absolute, "link.png", "LINK.PNG", "C:/art/link.png", "linked/photo.png",
             "linked/../private/photo.png", "../tex/photo.png", "../textures/../../private/photo.png",
             "nowhere/../../../private/photo.png"}) {
        for (const fs::path& model : {obj({name}), ply(name), gltf(name)}) {
            SCOPED_TRACE(name + " in " + model.string());
            EXPECT_THAT(painted(model), ElementsAre(false));
            EXPECT_THAT(last.textures, IsEmpty());
            ASSERT_EQ(last.lost_files.size(), 1);
            if (name.starts_with("nowhere")) continue;
            EXPECT_THAT(said, AllOf(HasSubstr("warning"), HasSubstr("--allow-path")));
            EXPECT_EQ(last.lost_files[0].refused, real("private/photo.png"));
            EXPECT_THAT(painted(model, {.allowed_folders = {folder / "private/"}}), ElementsAre(true));
            EXPECT_THAT(last.lost_files, IsEmpty());
        }
    }
}

TEST_F(Confinement, OnlyARelativePathReachesATextureFolderBeside) {
    for (const char* name : {"../textures/beside.png", R"(..\TEXTURES\Beside.png)", "../maps/sub/deep.png",
                             "../chair/own.png", "../../downloads/chair/own.png"}) {
        EXPECT_THAT(painted(obj({name})), ElementsAre(true)) << name;
        EXPECT_THAT(last.mends, IsEmpty());
    }
    for (const std::string& name : std::vector<std::string>{
             "beside.png", "textures/beside.png", "C:/art/beside.png", "../../textures/beside.png", "../loose.png",
             "../chair-2/other.png", (folder / "downloads/textures/beside.png").string()}) {
        EXPECT_THAT(painted(obj({name})), ElementsAre(false)) << name;
        EXPECT_THAT(said, HasSubstr("--allow-path"));
        EXPECT_THAT(last.mends, ElementsAre("own-files"));
    }
    EXPECT_THAT(painted(obj({"C:/art/beside.png", "../loose.png"}, "downloads/Source")), ElementsAre(true, false));
}

TEST_F(Confinement, TheModelsOwnCopyStandsInForItsAuthorsFile) {
    folder.write("downloads/chair/textures/photo.png", png({0, 0, 255}));
    EXPECT_THAT(painted(obj({(folder / "private/photo.png").string()})), ElementsAre(true));
    EXPECT_EQ(last.textures.at(0).bitmap->texel(0, 0).z, 1);
}

TEST_F(Confinement, AnyOtherFileElsewhereIsRefused) {
    fs::create_symlink("../../private/secret", folder / "downloads/chair/link.bin");
    const std::string secret = real("private/secret").string();
    for (const std::string& uri : std::vector<std::string>{"../../private/secret", "..%2F..%2Fprivate%2Fsecret", secret,
                                                           "file://" + secret, R"(..\..\private\secret)", "link.bin"}) {
        EXPECT_EQ(refused_file(gltf("own.png", uri)), secret) << uri;
        EXPECT_NO_THROW(open(gltf("own.png", uri), {.allowed_folders = {folder / "private"}}));
    }
    folder.write("downloads/textures/a.bin", std::string(60, '\0'));
    EXPECT_EQ(refused_file(gltf("own.png", "../textures/a.bin")), real("downloads/textures/a.bin"));
    const fs::path library = folder.write("downloads/materials/b.mtl", "newmtl m\n");
    EXPECT_EQ(refused_file(folder.write("downloads/chair/b.obj", "mtllib ../materials/b.mtl\n" + kCorners + "f 1 2 3")),
              fs::canonical(library));
}

TEST_F(Confinement, ALibraryInASubfolderHasTheModelsRights) {
    folder.write("downloads/chair/mtl/a.mtl",
                 "newmtl a\nmap_Kd ../own.png\nnewmtl b\nmap_Kd wood/b.png\n"
                 "newmtl c\nmap_Kd ../../textures/beside.png\nnewmtl d\nmap_Kd ../../loose.png\n");
    folder.write("downloads/chair/wood/b.png", png({1}));
    std::string model = "mtllib mtl/a.mtl\n" + kCorners;
    for (const char name : {'a', 'b', 'c', 'd'}) model += fmt::format("usemtl {}\nf 1/1 2/1 3/1\n", name);
    EXPECT_THAT(painted(folder.write("downloads/chair/a.obj", model)), ElementsAre(true, true, true, false));
}

TEST_F(Confinement, AModelReachedByALinkKeepsItsFiles) {
    obj({"own.png", "../textures/beside.png", "../../private/photo.png"});
    fs::create_directory(folder / "shortcuts");
    fs::create_symlink("../downloads/chair/a.obj", folder / "shortcuts/chair.obj");
    fs::create_directory_symlink("../downloads/chair", folder / "shortcuts/folder");
    for (const char* name : {"shortcuts/chair.obj", "shortcuts/folder/a.obj"})
        EXPECT_THAT(painted(folder / name), ElementsAre(true, true, false)) << name;
}

TEST_F(Confinement, APlacedModelIsConfinedButItsSceneIsNot) {
    obj({"../../private/photo.png"});
    const fs::path scene = folder.write("scene.json", R"({"version":1,"objects":[{"model":"downloads/chair/a.obj"},
        {"shape":"sphere","material":{"base_color":"private/photo.png"}}]})");
    EXPECT_THAT(painted(scene), ElementsAre(false, true));
    EXPECT_THAT(painted(scene, {.allowed_folders = {folder / "private"}}), ElementsAre(true, true));
}

TEST_F(Confinement, AMissingImageIsNotTakenFromAnotherMaterial) {
    for (const char* name : {"metal/diffuse.png", "textures/rough.png"})
        folder.write(fs::path("downloads/chair") / name, png({1}));
    EXPECT_THAT(painted(obj({"wood/own.png", "own.png"})), ElementsAre(false, true));
    EXPECT_THAT(last.lost_files, ElementsAre(LostFile{"wood/own.png"}));
    EXPECT_THAT(painted(obj({"textures/rough.png", "wood/rough.png"})), ElementsAre(true, false));
    EXPECT_THAT(painted(obj({"C:/wood/own.png", "C:/metal/own.png"})), ElementsAre(false, false));
    EXPECT_THAT(painted(obj({"C:/wood/diffuse.png", "C:/metal/diffuse.png"})), ElementsAre(false, true));
    EXPECT_THAT(painted(obj({"C:/wood/rough.png", "C:/textures/rough.png"})), ElementsAre(false, true));

    EXPECT_THAT(painted(obj({"C:/wood/own.png", R"(c:\Wood\own.png)"})), ElementsAre(true, true));
    EXPECT_THAT(painted(obj({"C:/art/metal/diffuse.png", "metal/diffuse.png"})), ElementsAre(true, true));
    EXPECT_THAT(painted(obj({"OWN.png", "./own.png"})), ElementsAre(true, true));
    EXPECT_THAT(said, Not(HasSubstr("warning")));
}

TEST_F(Confinement, ASceneDoesNotGuessAtAnothersImage) {
    const auto found = [&](const std::string& name, const std::string& in) {
        const std::string scene =
            R"({"version":1,"objects":[{"shape":"sphere","material":{"base_color":")" + name + "\"}}]}";
        return open(folder.write(in + "/a.json", scene)).lost_files.empty();
    };
    EXPECT_TRUE(found("../textures/beside.png", "downloads/chair"));
    EXPECT_FALSE(found("C:/art/beside.png", "downloads/chair"));
    EXPECT_TRUE(found("C:/art/beside.png", "downloads/source"));
    EXPECT_TRUE(found("wood/own.png", "downloads/chair"));
    fs::create_directory(folder / "downloads/chair/wood");
    EXPECT_FALSE(found("wood/own.png", "downloads/chair"));
}

TEST_F(Confinement, ASceneDoesNotTakeOneMaterialsImageForAnothers) {
    const auto lost = [&](const std::string& first, const std::string& second) {
        const std::string ball = R"({"shape":"sphere","material":{"base_color":")";
        const std::string scene = R"({"version":1,"objects":[)" + ball + first + "\"}}," + ball + second + "\"}}]}";
        return open(folder.write("downloads/chair/a.json", scene)).lost_files;
    };
    EXPECT_THAT(lost("wood/own.png", "own.png"), ElementsAre(LostFile{"wood/own.png"}));
    EXPECT_THAT(lost("own.png", "wood/own.png"), ElementsAre(LostFile{"wood/own.png"}));
    EXPECT_THAT(lost("own.png", "C:/art/chair/own.png"), IsEmpty());
}

TEST_F(Confinement, EveryFormatListsWhatItLost) {
    folder.write("downloads/chair/bad.png", "not an image");
    const auto lost = [&](const fs::path& path) {
        std::vector<std::string> names;
        for (const LostFile& file : open(path).lost_files) names.push_back(file.reference);
        return names;
    };
    EXPECT_THAT(lost(obj({"gone.png", "./bad.png", "gone.png"})), ElementsAre("gone.png", "./bad.png"));
    EXPECT_THAT(lost(folder.write("b.obj", "mtllib gone.mtl\n" + kCorners + "f 1 2 3")), ElementsAre("gone.mtl"));
    EXPECT_THAT(lost(folder.write("downloads/chair/a.json", R"({"version":1,"objects":[{"shape":"sphere",
        "material":{"base_color":"gone.png","coat_color":"bad.png"}}]})")),
                ElementsAre("gone.png", "bad.png"));
    const auto sphere = [](const std::string& name) {
        return R"(<shape type="sphere"><bsdf type="diffuse"><texture type="bitmap" name="reflectance">
            <string name="filename" value=")" +
               name + R"("/></texture></bsdf></shape>)";
    };
    EXPECT_THAT(lost(folder.write("downloads/chair/a.xml", R"(<scene version="3.0.0"><path value="../chair-2"/>)" +
                                                               sphere("gone.png") + sphere("OWN.png") +
                                                               sphere("bad.png") + "</scene>")),
                ElementsAre("gone.png", "bad.png"));
}

TEST_F(Confinement, SkippingImagesListsTheSameFiles) {
    folder.write("downloads/chair/bad.png", "not an image");
    obj({"own.png", "bad.png", "gone.png"});
    gltf("../textures/beside.png");
    const fs::path scene =
        folder.write("downloads/chair/a.json", R"({"version":1,"objects":[{"model":"a.obj"},{"model":"a.gltf"}]})");
    std::vector<std::string> names;
    for (const fs::path& file : open(scene).files) names.push_back(file.filename().string());
    EXPECT_THAT(names, ElementsAre("a.json", "a.obj", "a.mtl", "own.png", "bad.png", "a.gltf", "a.bin", "beside.png"));
    const std::vector<fs::path> files = open(scene).files;
    EXPECT_EQ(open(scene, {.skip_images = true}).files, files);
    EXPECT_THAT(said, Not(HasSubstr("bad.png")));
}

}  // namespace
}  // namespace glint::test
