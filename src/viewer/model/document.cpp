#include "viewer/model/document.h"

#include <algorithm>

#include "edit/changes.h"
#include "staging/stage.h"

namespace glint::viewer {
namespace {

/// Of a copy, which shares meshes and bitmaps.
size_t copy_bytes(const Scene& scene) {
    return sizeof(Scene) + scene.objects.size() * sizeof(Object) + scene.materials.size() * sizeof(Material) +
           scene.lights.size() * sizeof(Light) + scene.textures.size() * sizeof(Texture) +
           scene.tree->size() * sizeof(Node) + scene.origin->text.size() +
           scene.origin->entries.size() * sizeof(scene_file::Entry);
}

constexpr const char* kLens = "Change lens";
constexpr const char* kReload = "Reload";
/// Each keeps a whole scene's meshes and bitmaps alive.
constexpr std::ptrdiff_t kMostReloads = 2;

}  // namespace

Document::Document() : Document(settle({}), {}) {}

Document::Document(Scene settled, const Camera& camera) {
    state_.camera = camera;
    state_.settings = settled.settings;
    in_file_ = state_.scene = std::make_shared<const Scene>(std::move(settled));
    saved_ = state_;
}

std::set<const Scene*> Document::scenes() const {
    std::set<const Scene*> all{state_.scene.get()};
    for (const std::deque<Step>* steps : {&undo_, &redo_}) {
        for (const Step& past : *steps) all.insert(past.state.scene.get());
    }
    return all;
}

bool Document::modified() const {
    return scene_modified() || state_.settings != saved_.settings ||
           (state_.lens_edit != saved_.lens_edit && state_.scene->cameras.empty());
}

void Document::edit(const std::string& name, const std::function<void(SceneDraft&)>& change) {
    SceneDraft draft(*state_.scene);
    change(draft);
    std::optional<Scene> edited = draft.finish();
    if (!edited) return;
    record(name);
    state_.scene = std::make_shared<const Scene>(std::move(*edited));
}

void Document::edit(const std::string& name, const std::function<void(Scene&)>& change) {
    edit(name, [&](SceneDraft& draft) {
        Scene edited = draft.scene();
        change(edited);
        if (!take_changes(draft, edited)) throw std::logic_error(name + ": that edit needs a SceneDraft");
    });
}

void Document::revise(const std::string& name, const std::function<void(SceneDraft&)>& change) {
    if (gesture_ != name || undo_.empty()) return edit(name, change);
    const std::shared_ptr<const Scene> start = undo_.back().state.scene;
    SceneDraft draft(*start);
    change(draft);
    std::optional<Scene> edited = draft.finish();
    if (!edited) {
        undo_.pop_back();
        end_gesture();
        state_.scene = start;
    } else if (edited->origin->text != state_.scene->origin->text) {
        state_.scene = std::make_shared<const Scene>(std::move(*edited));
    }
}

void Document::edit_lens(const Camera& camera) {
    if (camera == state_.camera) return;
    record(kLens);
    state_.lens_edit = ++lens_edits_;
    state_.camera = camera;
}

void Document::edit_settings(const RenderSettings& settings, const std::string& name) {
    if (settings == state_.settings) return;
    record(name);
    if (settings.transparent_background != state_.settings.transparent_background)
        edit(name, [&](Scene& scene) { match_stage_ground(scene.objects, settings.transparent_background); });
    state_.settings = settings;
}

void Document::give_size(Size size) {
    std::vector<State*> states{&state_, &saved_};
    for (std::deque<Step>* steps : {&undo_, &redo_}) {
        for (Step& past : *steps) states.push_back(&past.state);
    }
    for (State* state : states) {
        state->settings.width = size.width;
        state->settings.height = size.height;
    }
}

void Document::reload(Scene scene, const RenderSettings& settings) {
    end_gesture();
    record(kReload);
    while (std::ranges::count(undo_, kReload, &Step::name) > kMostReloads) undo_.pop_front();
    in_file_ = saved_.scene = state_.scene = std::make_shared<const Scene>(std::move(scene));
    saved_.settings = in_file_->settings;
    state_.settings = settings;
}

void Document::mark_saved(State state, std::shared_ptr<const Scene> in_file) {
    saved_ = std::move(state);
    in_file_ = std::move(in_file);
}

void Document::mark_unsaved() { in_file_ = saved_.scene = std::make_shared<const Scene>(settle({})); }

void Document::record(const std::string& name) {
    redo_.clear();
    if (name == gesture_) return;
    gesture_ = name;
    undo_.push_back({name, state_});
    const size_t most = std::clamp<size_t>(kMostHistoryBytes / copy_bytes(*state_.scene), 2, kMostSteps);
    while (undo_.size() > most) undo_.pop_front();
}

void Document::step(std::deque<Step>& from, std::deque<Step>& to) {
    if (from.empty()) return;
    end_gesture();
    const Camera camera = state_.camera;
    to.push_back({from.back().name, std::move(state_)});
    state_ = std::move(from.back().state);
    if (from.back().name != kLens) state_.camera = camera;
    state_.camera.to_world = camera.to_world;
    from.pop_back();
}

}  // namespace glint::viewer
