#include "cli/command.h"

#include <fmt/core.h>

#include <algorithm>

#include "settings/option_values.h"
#include "settings/options.h"

namespace glint {

std::string Command::synopsis() const {
    std::string text = "glint " + name;
    for (const Argument& argument : arguments) {
        if (argument.is_positional()) {
            const std::string word = argument.names + (argument.repeated ? "..." : "");
            text += argument.required ? " " + word : " [" + word + "]";
        } else if (argument.required) {
            text += fmt::format(" {} {}", split_value(argument.names, ',').front(), argument.value_name);
        }
    }
    return std::ranges::all_of(arguments, &Argument::is_positional) ? text : text + " [OPTIONS]";
}

Argument& Command::positional(std::string names, std::string help, SetValue set) {
    return arguments.emplace_back(Argument{std::move(names), "", std::move(help), std::move(set), true});
}

Argument& Command::option(std::string names, std::string value_name, std::string help, SetValue set) {
    return arguments.emplace_back(Argument{std::move(names), std::move(value_name), std::move(help), std::move(set)});
}

Argument& Command::flag(std::string names, std::string help, bool& target) {
    return option(std::move(names), "", std::move(help),
                  [&target](const std::string& text) { target = text == "true"; });
}

void Command::render_option(RenderOptions& options, const std::string& option_name) {
    const OptionSpec& spec = *find_option(option_name);
    Argument& argument = option("--" + option_name, std::string(spec.type.value_name), spec.help(),
                                [&options, &spec](const std::string& text) { spec.set(options, text); });
    argument.repeated = spec.type.repeats;
    argument.words = spec.type.words;
    argument.group = title(spec.group);
}

void Command::render_options(RenderOptions& options, OptionGroup first, OptionGroup last) {
    for (const OptionSpec& spec : option_table()) {
        if (spec.group >= first && spec.group <= last) render_option(options, std::string(spec.name));
    }
}

}  // namespace glint
