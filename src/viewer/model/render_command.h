// The view as a command line with which `glint render` repeats it.
#pragma once

#include "settings/options.h"
#include "viewer/model/navigation.h"

namespace glint::viewer {

struct Shot {
    Camera camera;
    Viewpoint viewpoint;      ///< Of the camera.
    RenderSettings settings;  ///< With the picture's size, samples and whole exposure.
    bool denoise = false;
};

struct RenderCommand {
    RenderOptions options;
    /// What no option can express, such as "materials". A saved scene holds it.
    std::vector<std::string> left_out;
};

/// `loaded` is what `opened_with` made of the file, and `edited` what has become of it.
RenderCommand render_command(const Scene& loaded, const RenderOptions& opened_with, const Scene& edited,
                             const Shot& shot);

/// For a POSIX shell.
std::string command_line(const std::filesystem::path& scene, const RenderOptions& options,
                         const std::filesystem::path& output = "render.png");

}  // namespace glint::viewer
