#include "resume/merge.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace glint {
namespace {

struct MergeArguments {
    std::vector<std::filesystem::path> parts;
    std::filesystem::path output;
    RenderOptions options;
    bool strict = false;
};

int merge(const MergeArguments& arguments) {
    check_image_output(arguments.output);
    auto [image, spp, missing, options, remarks] = merge_parts(arguments.parts);
    for (const Diagnostic& remark : remarks) print_line(to_string(remark));
    override_options(options, arguments.options);
    const bool stays_a_part = !missing.empty() && lowercase_extension(arguments.output) == ".exr";
    if (!missing.empty()) {
        const std::string message = fmt::format("samples {} are in none of the parts", to_text(missing));
        if (arguments.strict) throw InputError(message);
        print_line("warning: " + message +
                   (stays_a_part ? "; the result is itself a part, to merge with the rest" : ""));
    }
    if (!stays_a_part) finish_part(image, options);
    const Display display{options.exposure.value_or(0), options.tone_map.value_or(ToneMap::AgX)};
    write_image(arguments.output, image, {display, options.half && !stays_a_part, options.png16});
    print_line(fmt::format("{}: {} spp from {} parts", arguments.output.string(), spp, arguments.parts.size()));
    return kExitSuccess;
}

}  // namespace

Command merge_command() {
    const auto arguments = std::make_shared<MergeArguments>();
    Command command{.name = "merge",
                    .summary = "Join the sample ranges of one render",
                    .footer =
                        "Example:\n"
                        "  glint render room.glb -o a.exr --spp 1024 --sample-range 0:512\n"
                        "  glint render room.glb -o b.exr --spp 1024 --sample-range 512:1024\n"
                        "  glint merge a.exr b.exr -o room.exr"};
    const SetValue add_part = [&parts = arguments->parts](const std::string& file) { parts.emplace_back(file); };
    command.positional("PART", "An .exr rendered with --sample-range", add_part).repeated = true;
    command.option("-o,--output", "FILE", "The whole image, in any format", store(arguments->output)).required = true;
    command.flag("--strict", "Missing samples are an error", arguments->strict);
    for (const char* name : {"exposure", "tone-map", "denoise", "half", "png16"})
        command.render_option(arguments->options, name);
    command.run = [arguments] { return merge(*arguments); };
    return command;
}

}  // namespace glint
