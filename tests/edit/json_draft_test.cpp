#include "base/json_draft.h"

#include <gmock/gmock.h>

#include <random>

namespace glint {
namespace {

const std::string kText =
    "// head\r\n{ \"a\" : [1,2 , /* two */ 3], // list\r\n\t\"b\\\"\": {\"c\": \"}, // no\"},\r\n"
    "\t/* above */ \"d\": {} // last\r\n}\r\n";

void collect(JsonDraft& json, std::vector<JsonDraft*>& containers) {
    if (json.is_object() || json.is_array()) containers.push_back(&json);
    for (size_t i = 0; i < json.size(); ++i) collect(json[i], containers);
}

TEST(JsonDraft, LookingChangesNoByte) {
    JsonDraft root(kText);
    std::vector<JsonDraft*> containers;
    collect(root, containers);
    EXPECT_EQ(containers.size(), 4);
    EXPECT_EQ(root.text(), kText);
    EXPECT_EQ(root.find("b\"")->find("c")->value().text(), "}, // no");
    EXPECT_THAT(json_comments(kText),
                testing::ElementsAre("// head", "/* two */", "// list", "/* above */", "// last"));
}

TEST(JsonDraft, ANewMemberFollowsTheLayoutAndLeavesRemarksWithTheirOwners) {
    JsonDraft root("{\n    \"a\": 1 // one\n}");
    root.set("b", "2");
    EXPECT_EQ(root.text(), "{\n    \"a\": 1, // one\n    \"b\": 2\n}");
    root.erase("a");
    EXPECT_EQ(root.text(), "{\n    \"b\": 2\n}");
}

TEST(JsonDraft, RandomChangesKeepItValid) {
    std::mt19937 engine(1);
    for (int round = 0; round < 300; ++round) {
        JsonDraft root(kText);
        for (int step = 0; step < 12; ++step) {
            std::vector<JsonDraft*> containers;
            collect(root, containers);
            JsonDraft& json = *containers[engine() % containers.size()];
            const std::string value =
                std::array{"1", "[1, {}]", "{\"x\": 1 // y\n}", "\"a long text, to pass the width\""}[engine() % 4];
            size_t count = json.size();
            if (engine() % 3 == 0 && count > 0) {
                const JsonDraft* gone = &json[engine() % count--];
                json.erase_if([&](const JsonDraft& child) { return &child == gone; });
            } else {
                json.is_object() ? json.set("k" + std::to_string(step), value) : json.push(value);
                ++count;
            }
            const JsonValue read = json.value();
            ASSERT_EQ((read.is_object() ? read.members() : read.items()).size(), count) << root.text();
        }
        ASSERT_NO_THROW(parse_json(root.text(), "")) << root.text();
    }
}

}  // namespace
}  // namespace glint
