// How a command describes itself to the parser.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace glint {

struct RenderOptions;
enum class OptionGroup;

/// An InputError that leaves `run` ends the program with kExitBadInput, any other exception with kExitFailure.
enum ExitStatus { kExitSuccess = 0, kExitDifference = 1, kExitBadInput = 2, kExitFailure = 3 };
inline constexpr const char* kExitStatusText =
    "0 success; 1 a difference or a failed job; 2 bad usage, input or output; 3 a device or\n"
    "system failure; 130 and 143 after SIGINT and SIGTERM.";

/// Receives an argument's text. It may throw an InputError, to which the parser adds the argument's name;
/// settings/option_values.h has parsers that do.
using SetValue = std::function<void(const std::string&)>;

template <class T>
SetValue store(T& target) {
    return [&target](const std::string& text) { target = text; };
}

/// For an argument that is `repeated`.
template <class T>
SetValue append_to(std::vector<T>& target) {
    return [&target](const std::string& text) { target.emplace_back(text); };
}

struct Argument {
    std::string names;       ///< "SCENE", "--json" or "-o,--output".
    std::string value_name;  ///< Of an option. Without one it is a flag, and `set` gets "true" or "false".
    std::string help;
    SetValue set;
    bool required = false;
    bool repeated = false;  ///< `set` is called for each value, not only for the last.
    std::string group = "Options";
    std::vector<std::string_view> words;  ///< Values for completion to offer.

    bool is_positional() const { return !names.starts_with('-'); }
};

struct Command {
    std::string name, summary;
    std::string footer;  ///< Examples, shown below the options. An empty summary hides the command.
    std::vector<Argument> arguments;
    /// Returns the exit status. It keeps alive whatever the arguments' `set` write to.
    std::function<int()> run;

    /// Such as "glint diff A B [OPTIONS]".
    std::string synopsis() const;

    /// Each returns the new argument, for changing the rest of it at once. A positional starts as required.
    Argument& positional(std::string names, std::string help, SetValue set);
    Argument& option(std::string names, std::string value_name, std::string help, SetValue set);
    Argument& flag(std::string names, std::string help, bool& target);

    /// Adds one render option by name, or those of the groups from `first` to `last`.
    void render_option(RenderOptions& options, const std::string& option_name);
    void render_options(RenderOptions& options, OptionGroup first, OptionGroup last);
};

/// Parses the command line and runs the command that it names. Throws an InputError for bad usage.
int run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace glint
