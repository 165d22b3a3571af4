#include "cli/commands.h"
#include "cli/console.h"
#include "settings/option_codecs.h"
#include "settings/option_values.h"
#include "viewer/viewer.h"

namespace glint {

Command view_command() {
    const auto options = std::make_shared<viewer::ViewerOptions>();
    options->print = print_line;
    Command command{
        .name = "view", .summary = "Open the desktop viewer", .footer = "In the window, F1 lists the shortcuts."};
    command.positional("SCENE", "A scene as for `render` (default: a built-in one)", store(options->scene)).required =
        false;
    command.option("--window", "WxH", "The window's size (default: as it was last time)",
                   [options](const std::string& text) { options->window = parse_size(text); });
    command.option("--frames", "N", "Draw N frames without idling, from the first that shows the scene, and exit",
                   [options](const std::string& text) { options->frames = parse_whole_number(text, 1); });
    command.option("--screenshot", "FILE", "Save the whole window on exit", store(options->screenshot));
    command.render_options(options->render, OptionGroup::Sampling, OptionGroup::Display);
    command.run = [options] {
        viewer::run(*options);
        return kExitSuccess;
    };
    return command;
}

}  // namespace glint
