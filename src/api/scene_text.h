#pragma once

#include <map>
#include <memory>
#include <set>

#include "base/json_draft.h"
#include "import/scene_file/entries.h"

namespace glint::api {

/// A scene file's text, with its entries by id. A change takes time in proportion to the entry, and not to the scene.
/// It checks only what ties entries together.
class SceneText {
public:
    struct Slot {
        scene_file::List list;
        std::string name;
        uint32_t parent = 0;
        std::set<uint32_t> children;
        JsonDraft* json = nullptr;
    };

    /// The text must be valid. No entry that is added gets an id up to `last_id`, unless it asks for one.
    explicit SceneText(std::string text, uint32_t last_id = 0) : text_(std::move(text)), last_id_(last_id) {}

    const std::string& text();
    uint32_t last_id() const { return last_id_; }

    const std::map<uint32_t, Slot>& slots();
    /// Throws an InputError if it has been removed.
    const Slot& slot(uint32_t id);
    std::vector<uint32_t> named(const std::string& name);

    /// Both turn a "parent" that is a name into an id, and throw an InputError before they change anything.
    uint32_t add(scene_file::List list, const std::string& entry);
    void replace(uint32_t id, const std::string& entry);
    /// With all that is below it.
    void remove(uint32_t id);

    /// For the keys other than the lists of entries. Null if there is none.
    JsonDraft* find(const std::string& key);
    JsonDraft& edit_root();
    /// Call after changing "classes" there.
    void index_again();

private:
    /// Lists them in "classes", so that each keeps its number whatever is removed.
    void pin_classes(const std::vector<std::string>& labels);
    void index();
    void begin_edit();
    uint32_t height_of(uint32_t id) const;
    uint32_t parent_of(const JsonValue& entry, uint32_t id);
    void store(uint32_t id, Slot slot, const std::string& entry, const JsonValue& json);
    void unlink(uint32_t id);

    std::string text_;
    bool text_is_stale_ = false, has_ids_ = false;
    uint32_t last_id_;
    std::unique_ptr<JsonDraft> root_;  ///< Null until it is needed.
    std::map<uint32_t, Slot> slots_;
    std::set<std::pair<std::string, uint32_t>> names_;
    std::set<const JsonDraft*> removed_;
    size_t retired_ = 0;  ///< Values that the draft holds on to, although they are gone from its text.
    std::vector<std::string> classes_;
    std::set<std::string> pinned_;
};

}  // namespace glint::api
