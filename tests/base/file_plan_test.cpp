#include "base/file_plan.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "support/files.h"

namespace glint::test {
namespace {

namespace fs = std::filesystem;

TEST(FilePlan, AnInputIsKnownUnderAnyName) {
    const TemporaryFolder folder;
    const fs::path texture = folder.write("maps/wood.png", "");
    fs::create_symlink("maps", folder / "link");
    fs::create_hard_link(texture, folder / "twin.png");
    FilePlan plan;
    plan.read(texture, "a texture");
    plan.read(texture, "a sky");
    for (const char* name : {"link/wood.png", "twin.png", "absent/../maps/./wood.png"}) {
        EXPECT_THAT([&] { plan.write(folder / name, "the image"); },
                    testing::ThrowsMessage<FileClash>(testing::HasSubstr("as a texture")));
    }
    EXPECT_FALSE(plan.write(folder / "wood.png", "the image"));
    EXPECT_TRUE(plan.write(folder.write("old.png", ""), "the image"));
}

TEST(FilePlan, FilesThatAreNotThereYetClashToo) {
    const TemporaryFolder folder;
    fs::create_symlink("new/deep/a.png", folder / "dangling.png");
    FilePlan plan;
    plan.write(folder / "new/deep/a.png", "an image");
    EXPECT_THROW(plan.write(folder / "dangling.png", "another"), FileClash);
    EXPECT_THROW(plan.read(folder / "new/deep/a.png", "a sky"), FileClash);
    EXPECT_THROW(plan.seek(folder / "new/deep/A.PNG", "a lost texture"), FileClash);
    EXPECT_TRUE(plan.writes_documents_into(folder / "new"));
    EXPECT_FALSE(plan.writes_documents_into(folder / "models"));
}

TEST(FilePlan, AStreamTakesManyLinesButOneDocument) {
    const TemporaryFolder folder;
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    FilePlan plan;
    for (const char* purpose : {"one", "another"}) {
        plan.write(folder / "pipe", purpose, FilePlan::Content::Lines);
        plan.write("/dev/null", purpose);
    }
    EXPECT_THROW(plan.write(folder / "pipe", "an image"), FileClash);
}

}  // namespace
}  // namespace glint::test
