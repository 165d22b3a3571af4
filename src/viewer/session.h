#pragma once

#include <utility>

#include "device/cuda/cuda_backend.h"
#include "device/opencl/opencl_backend.h"
#include "edit/posing.h"
#include "viewer/background.h"
#include "viewer/model/document.h"
#include "viewer/model/manipulation.h"
#include "viewer/model/origin.h"
#include "viewer/model/outliner_rows.h"
#include "viewer/model/preferences.h"
#include "viewer/model/recovery.h"
#include "viewer/model/render_command.h"
#include "viewer/model/scene_edits.h"
#include "viewer/preview/outline.h"
#include "viewer/preview/render_thread.h"
#include "viewer/preview/thumbnails.h"
#include "viewer/viewer.h"
#include "viewer/window/system_dialog.h"

namespace glint::viewer {

struct Message {
    enum class Kind { Done, Warning, Error };

    Kind kind;
    std::string text;
    double expires;  ///< Errors stay until they are dismissed.
};

/// Shared with the thread that loads.
struct Loading {
    std::string name, step;
    float fraction = 0;
    std::atomic<bool> cancelled = false;
};

struct FileRequest {
    std::string title;
    std::vector<std::string> extensions;  ///< A name that is saved with none of them gets the first.
    std::filesystem::path start;          ///< A folder, or for saving a suggested file.
    bool saving = false;
    std::function<void(const std::filesystem::path&)> chosen;
    std::function<bool(const std::filesystem::path&)> is_in_use;  ///< For saving: such a name is turned down.
    bool offered_to_system = false;
};

/// Files that a model may not read, each in a folder of its own.
struct FolderOffer {
    std::vector<std::filesystem::path> files;
    std::function<void(const std::filesystem::path& folder)> allow;  ///< Loads again.
};

/// A save found that its file had been changed outside.
struct SaveConflict {
    Task then;  ///< What was to follow the save.
};

struct Autosave {
    std::shared_ptr<RecoverySlot> slot;     ///< Null if nothing is to be kept.
    std::shared_ptr<RecoverySlot> offered;  ///< If set, the user is being asked whether to recover it.
    std::string offered_name;
    std::optional<Document::State> kept;
    double next = 0;
};

/// Shared with the thread that renders it.
struct RenderRun {
    std::atomic<bool> cancelled = false;
    size_t image = 0, images = 1;
    double fraction = 0, started = 0;  ///< The fraction is of that image.
};

/// What the render dialog asks for, beyond the scene's own size and samples.
struct FinalRender {
    enum class Shots { OneCamera, AllCameras, Turntable };

    bool is_open = false;
    Shots shots = Shots::OneCamera;
    NodeId camera;
    uint32_t steps = 36;
    bool denoise = false;
    std::filesystem::path output;

    std::shared_ptr<RenderRun> run;
    std::string outcome;
    bool may_replace = false;  ///< The user has been told that its files exist.
    gl::Texture last_image{GL_RGBA8};
};

enum class Framing {
    Fill,   ///< The picture fills the pane.
    Frame,  ///< It has the shape of the final one.
    Fixed,  ///< And its size.
};

/// What the next click in the picture is for.
enum class Picking { Selection, Focus, Highlight };

enum class Tab { Object, Material, Camera, World, Render, Display };

/// Everything that panels show and change. It belongs to the interface's thread.
struct Session {
    Session(const ViewerOptions& options, Preferences preferences, std::unique_ptr<Device> device,
            std::function<void(bool)> bind_context, Task wake);
    ~Session();

    /// Tells the render thread what the picture should now be.
    void submit();
    const Picture& picture() const { return pictures.front(); }
    bool picture_is_current() const { return revision != 0 && picture().revision == revision; }
    Size picture_size() const;
    /// In stops, with the metered part.
    float exposure() const;
    /// From 0 to 1, by whichever limit is nearest.
    float progress() const;
    Shot shot() const;
    Projector projector() const { return {document.camera(), picture_size()}; }

    void take_status(const RenderStatus& news);
    void select(Selection chosen);
    void select(NodeId node) { select(Selection{{node}}); }
    std::shared_ptr<const Selected> selected() const { return survey.selected(document.scene(), selection); }
    std::shared_ptr<const Inventory> inventory() const { return survey.inventory(document.scene()); }
    /// Null if the scene has no such node.
    const Node* node(NodeId id) const;
    void say(Message::Kind kind, std::string text);
    void report(const std::exception_ptr& error);
    /// Does `work` on the worker's thread, and then here the task that it returns. An exception is reported instead.
    void in_background(Worker& worker, std::function<Task()> work);

    const ViewerOptions options;
    Preferences preferences;

    Document document;
    Origin origin;
    bool has_scene = false;
    uint64_t openings = 0;         ///< How many documents there have been.
    uint64_t advised_opening = 0;  ///< The last for which photons were suggested.
    Selection selection;           ///< Change it with `select`.
    mutable SceneSurvey survey;
    OutlinerRows outliner;
    NodeId renaming;
    Tool tool = Tool::Move;
    std::optional<Manipulation> manipulation;

    Viewpoint viewpoint;
    NodeId through;      ///< The camera or light that the view is that of.
    NodeId last_camera;  ///< The one that the view was that of last.
    struct EarlierView {
        NodeId through;
        Camera camera;
        Viewpoint viewpoint;
        Vec3d anchor;
    };
    std::optional<EarlierView> before_light;  ///< While the view is a light's.
    /// One that options had made of the scene's own. It joins them on saving.
    std::optional<std::pair<Camera, Sight>> command_line_camera;

    Size viewport{1, 1};
    Framing framing;
    bool sample_limit;
    float time_limit;
    bool live_metering = false;  ///< Each picture is metered, and the exposure of the settings is added to that.
    View view = View::Render;
    bool paused = false;
    RenderOptions device_options;
    CudaReport cuda;
    OpenClReport opencl;
    std::optional<CompileProgress> compiling;  ///< For a device that has been chosen.
    std::atomic<bool> ending = false;

    uint64_t revision = 0;
    double waiting_since = 0;  ///< For a picture of the latest request.
    RenderStatus status;
    std::optional<Probe> probe;

    Tab tab = Tab::Material;
    Picking picking = Picking::Selection;
    bool reveal_selection = false, show_help = false, show_report = false, show_search = false, quit = false;
    std::vector<Message> messages;
    std::exception_ptr first_error;
    std::shared_ptr<Loading> loading;
    std::optional<FileRequest> file_request;
    Task after_discarding;  ///< If set, the user is being asked about unsaved edits.
    std::optional<SaveConflict> save_conflict;
    FolderOffer folder_offer;
    std::optional<std::filesystem::path> image_to_save;
    int saves_running = 0;
    Autosave autosave;
    FinalRender final_render;
    Outline outline;

    // Threads come last, so that they end before what they use.
    Inbox inbox;
    PictureExchange pictures;
    std::unique_ptr<SystemDialog> system_dialog;
    Thumbnails thumbnails;
    Worker loader, writer, final_renderer;
    RenderThread renderer;
};

}  // namespace glint::viewer
