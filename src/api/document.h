// A program's scene. As in the viewer its text is the truth, but a program makes thousands of edits for one picture.
// So each is checked by reading only the entry that it changes, and the whole is read when it is next needed.
#pragma once

#include <mutex>

#include "api/messages.h"
#include "api/scene_text.h"
#include "import/scene_file/origin.h"
#include "scene/tree.h"

namespace glint::api {

class Document {
public:
    /// Empty, with its paths leading from this folder.
    Document(const std::filesystem::path& folder, const ImportOptions& options);
    Document(const std::filesystem::path& file, const ImportOptions& options, Diagnostics& diagnostics);
    Document(Document& other);
    explicit Document(std::string_view bytes);
    std::string to_bytes();

    /// Every other function must be called from within `work`.
    auto locked(const auto& work) {
        const std::scoped_lock lock(mutex_);
        return rewording_errors(work);
    }

    SceneText& text() { return text_; }
    const std::string& name() const { return opened_.origin->name; }

    uint32_t add(scene_file::List list, const JsonValue& keys);
    void change(NodeId node, const JsonValue& changes);
    void remove(NodeId node);
    void change_root(const JsonValue& changes);
    void set_camera(const JsonValue& keys);

    /// With paths that hold wherever the working folder is.
    JsonValue keys(NodeId node);
    std::string root_value(const std::string& key);

    /// The text of its origin may lack the latest moves, unless it is `exact`.
    const glint::Scene& current();
    const glint::Scene& exact();
    /// With the options that decide how models are read. With `identify` it tells whether it has been edited, and how.
    glint::Scene to_render(const ImportOptions& options, bool identify);
    /// Of its files and of its entries as they are now.
    std::vector<Diagnostic> warnings() const;

private:
    /// `piece` is laid out as a scene file, and has this value under `key`: in a list if that is a list of entries.
    static JsonDraft piece_with(const std::string& key, const std::string& value);
    /// Localizes the paths in a value of this key, and looks up what they lead to.
    JsonValue take_in(const std::string& key, const JsonValue& value, scene_file::Resources& found, Diagnostics& said);
    /// Reads it with nothing else but the materials that it names.
    glint::Scene read_alone(const std::string& key, const std::string& value, scene_file::Resources fresh,
                            Diagnostics& said);
    void accept(const std::string& owner, const glint::Scene& alone, const Diagnostics& said);
    void note_stamps(const scene_file::Resources& just_read);
    void begin_edit();
    std::string part_key(NodeId node);

    glint::Scene read(const ImportOptions& options, scene_file::Resources resources, Diagnostics& said);
    bool follow_moves();

    std::recursive_mutex mutex_;
    glint::Scene opened_;  ///< Only its lists of files, and an origin with its folder, name and options.
    SceneText text_;
    scene_file::Resources resources_;
    std::map<std::string, std::vector<Diagnostic>> warnings_;  ///< By the entry or key that caused them.
    std::map<std::string, std::string> stamps_;                ///< Of each file as it was read.
    bool edited_ = false;
    uint32_t own_camera_ = 0;

    std::shared_ptr<glint::Scene> read_;  ///< Null if the text must be read again. Copies share it until one moves.
    std::set<uint32_t> moved_;            ///< Since then.
    bool follows_moves_ = false;          ///< Whether it is ahead of its origin's text.
    size_t unread_edits_ = 0;

    std::string other_options_;  ///< Of the last render that had its own, and what it read.
    scene_file::Resources other_resources_;
};

}  // namespace glint::api
