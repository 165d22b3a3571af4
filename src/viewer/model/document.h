#pragma once

#include <deque>
#include <functional>
#include <set>

#include "edit/draft.h"
#include "viewer/pixels.h"

namespace glint::viewer {

/// The scene being edited, with its history. Edits of one name make a single step until `end_gesture`.
class Document {
public:
    static constexpr size_t kMostSteps = 500;
    static constexpr size_t kMostHistoryBytes = size_t{512} << 20;

    struct State {
        std::shared_ptr<const Scene> scene;
        Camera camera;
        RenderSettings settings;
        uint64_t lens_edit = 0;  ///< Tells an edit of the lens from moving about, which also changes the camera.
    };

    Document();
    /// See `settle`.
    Document(Scene settled, const Camera& camera);

    /// Immutable: an edit makes another. Its own settings are as loaded, and its cameras are apart from the view's.
    const std::shared_ptr<const Scene>& scene() const { return state_.scene; }
    const Camera& camera() const { return state_.camera; }
    const RenderSettings& settings() const { return state_.settings; }
    const State& state() const { return state_; }
    /// The current one, and those of the history.
    std::set<const Scene*> scenes() const;

    /// If these throw, nothing has changed.
    void edit(const std::string& name, const std::function<void(SceneDraft&)>& change);
    void edit(const std::string& name, const std::function<void(Scene&)>& change);
    /// Takes the place of the gesture's edits so far.
    void revise(const std::string& name, const std::function<void(SceneDraft&)>& change);
    /// Of the free view.
    void edit_lens(const Camera& camera);
    void edit_settings(const RenderSettings& settings, const std::string& name = "Change settings");
    /// For a scene that had no size: as if it had always had this one.
    void give_size(Size size);
    /// Takes the scene as it has changed on disk, as a step that can be undone.
    void reload(Scene scene, const RenderSettings& settings);
    /// Moving about is not an edit: undo leaves the camera where it is.
    void move_camera(const Camera& camera) { state_.camera = camera; }
    void end_gesture() { gesture_.clear(); }

    void undo() { step(undo_, redo_); }
    void redo() { step(redo_, undo_); }
    /// Empty if there is nothing to undo or redo.
    std::string undo_name() const { return undo_.empty() ? "" : undo_.back().name; }
    std::string redo_name() const { return redo_.empty() ? "" : redo_.back().name; }

    /// Whether saving would change the file. The view is saved only in a scene that has no camera, and even then it is
    /// only its lens that counts.
    bool modified() const;
    bool scene_modified() const { return state_.scene != saved_.scene; }
    /// As its file has it.
    const Scene& saved() const { return *in_file_; }
    const RenderSettings& saved_settings() const { return saved_.settings; }
    /// `in_file` is the state's scene with its settings.
    void mark_saved(State state, std::shared_ptr<const Scene> in_file);
    /// For edits that were recovered.
    void mark_unsaved();

private:
    struct Step {
        std::string name;
        State state;
    };

    void record(const std::string& name);
    void step(std::deque<Step>& from, std::deque<Step>& to);

    State state_, saved_;
    std::shared_ptr<const Scene> in_file_;
    uint64_t lens_edits_ = 0;
    std::deque<Step> undo_, redo_;
    std::string gesture_;
};

}  // namespace glint::viewer
