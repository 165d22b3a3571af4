#pragma once

#include <functional>
#include <stdexcept>

#include "glint/frame.h"
#include "glint/scene.h"

namespace glint::api {

struct Progress {
    uint32_t spp = 0;
    double fraction = 0, seconds = 0;
};
/// Called a few times a second.
using OnProgress = std::function<void(const Progress&)>;

/// The pictures that options ask of a scene as it is now: one, or those of "frame_range", "turntable" or "all_cameras".
class GLINT_API Sequence {
public:
    /// The options are those of `glint render`. `next` is the scene one frame later, for the layer "flow".
    explicit Sequence(const Scene& scene, const Keys& options = {}, const Scene* next = nullptr);

    size_t size() const;
    /// Renders on one device take turns, and each builds only what differs from the last.
    Frame render(size_t index, const OnProgress& progress = {}) const;

private:
    struct Data;
    std::shared_ptr<Data> data_;
};

/// For options that ask for one picture.
GLINT_API Frame render(const Scene& scene, const Keys& options = {}, const Scene* next = nullptr,
                       const OnProgress& progress = {});

/// Closes the devices, and forgets the models and textures that no scene uses.
GLINT_API void release();

GLINT_API std::string version();

struct OptionInfo {
    std::string name, value, help;
};
GLINT_API std::vector<OptionInfo> render_options();

struct GLINT_API Interrupted : std::runtime_error {
    Interrupted() : std::runtime_error("interrupted") {}
};

/// Both are called on the thread that called into the library.
struct Handlers {
    /// A warning tells of something doubtful or left out, and a note of a default. Without this, warnings go to
    /// standard error.
    std::function<void(bool is_warning, const std::string& text)> message;
    /// Asked during long work. If true, that writes its checkpoint and throws Interrupted.
    std::function<bool()> interrupted;
};
/// Call it before any other thread uses the library.
GLINT_API void set_handlers(Handlers handlers);

}  // namespace glint::api
