#include "base/files.h"
#include "viewer/actions/recover.h"
#include "viewer/sessions.h"

namespace glint::viewer {
namespace {

namespace fs = std::filesystem;

constexpr const char* kScene = R"({"version": 1, // Mine
    "objects": [{"model": "a.obj"}]})";

class Recovering : public Sessions {
protected:
    Session& run(const fs::path& file) {
        start_autosave(start(file), folder / "recovery");
        return *kept;
    }

    /// It ends without `end_autosave`, as a killed one does.
    void crash_after_an_edit() {
        folder.write("a.obj", kSquare);
        add_to_scene(run(folder.write("a.json", kScene)), Addition::Cube);
        autosave(*kept);
        kept.reset();
    }

    void answer(Recovery choice) {
        ASSERT_TRUE(kept->autosave.offered);
        answer_recovery(*kept, choice);
        settle();
    }
};

TEST_F(Recovering, EditsComeBackUnsavedAndGoIntoTheirOwnFile) {
    crash_after_an_edit();
    EXPECT_EQ(read_file(folder / "a.json"), kScene);
    run(folder / "a.obj");
    answer(Recovery::Later);
    run(folder / "a.obj");
    answer(Recovery::Recover);
    EXPECT_EQ(triangles(), 14U);
    EXPECT_TRUE(kept->document.modified());
    save();
    EXPECT_THAT(read_file(folder / "a.json"),
                testing::AllOf(testing::HasSubstr("// Mine"), testing::HasSubstr(R"("model": "a.obj")")));
    EXPECT_EQ(triangle_count(on_disk("a.json")), 14U);
    autosave(*kept);
    kept.reset();
    EXPECT_TRUE(fs::is_empty(folder / "recovery"));
}

TEST_F(Recovering, AFileThatHasChangedSinceIsAskedAbout) {
    crash_after_an_edit();
    folder.write("a.json", R"({"version": 1})");
    run(folder / "a.obj");
    answer(Recovery::Recover);
    save();
    EXPECT_TRUE(kept->save_conflict);
}

TEST_F(Recovering, NothingIsOfferedThatWasDiscardedOrThatARunningViewerHolds) {
    crash_after_an_edit();
    run(folder / "a.obj");
    EXPECT_FALSE(RecoverySlot::find_abandoned(folder / "recovery"));
    answer(Recovery::Discard);
    add_to_scene(*kept, Addition::Cube);
    autosave(*kept);
    run_until([&] { return std::isfinite(kept->autosave.next); });
    EXPECT_FALSE(RecoverySlot::find_abandoned(folder / "recovery"));
    end_autosave(*kept);
    EXPECT_FALSE(run(folder / "a.obj").autosave.offered);
}

TEST_F(Recovering, ARecordOfVersion1IsRead) {
    folder.write("recovery/1/source.json", read_file(test::source_dir() / "tests/viewer/recovery-v1.json"));
    EXPECT_EQ(RecoverySlot::find_abandoned(folder / "recovery")->source(),
              (EditedFile{"/shots/a.json", ~size_t{0}, true, {"/maps"}}));
}

}  // namespace
}  // namespace glint::viewer
