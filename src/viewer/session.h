#pragma once

#include <utility>

#include "device/cuda/cuda_backend.h"
#include "viewer/background.h"
#include "viewer/model/document.h"
#include "viewer/model/origin.h"
#include "viewer/model/preferences.h"
#include "viewer/model/render_command.h"
#include "viewer/model/scene_edits.h"
#include "viewer/preview/render_thread.h"
#include "viewer/viewer.h"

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
    Selection selection;
    Viewpoint viewpoint;

    Size viewport{1, 1};
    bool fixed_size, sample_limit;
    float time_limit;
    bool live_metering = false;  ///< Each picture is metered, and the exposure of the settings is added to that.
    View view = View::Render;
    bool paused = false;
    RenderOptions device_options;
    CudaReport cuda;

    uint64_t revision = 0;
    double waiting_since = 0;  ///< For a picture of the latest request.
    RenderStatus status;
    std::optional<Probe> probe;

    Tab tab = Tab::Material;
    bool reveal_selection = false, picking_focus = false, show_help = false, show_report = false, quit = false;
    std::vector<Message> messages;
    std::exception_ptr first_error;
    std::shared_ptr<Loading> loading;
    std::optional<FileRequest> file_request;
    Task after_discarding;  ///< If set, the user is being asked about unsaved edits.
    std::optional<SaveConflict> save_conflict;
    FolderOffer folder_offer;
    std::optional<std::filesystem::path> image_to_save;
    int saves_running = 0;

    // Threads come last, so that they end before what they use.
    Inbox inbox;
    PictureExchange pictures;
    Worker loader, writer;
    RenderThread renderer;
};

}  // namespace glint::viewer
