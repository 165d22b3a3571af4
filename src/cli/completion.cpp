// Completion scripts, made from what the commands say of themselves.
#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.h"
#include "settings/option_values.h"

namespace glint {
namespace {

/// One name of an option.
struct Spelling {
    std::string_view name;
    const Argument& argument;

    bool takes_value() const { return !argument.value_name.empty(); }
    std::string words() const { return fmt::format("{}", fmt::join(argument.words, " ")); }
    bool takes_path() const {
        const std::string& value = argument.value_name;
        return value == "FILE" || value == "FOLDER" || name == "-o" || name == "--output";
    }
};

std::vector<Spelling> spellings(const Command& command) {
    std::vector<Spelling> all;
    for (const Argument& argument : command.arguments) {
        if (argument.is_positional()) continue;
        for (const std::string_view name : split_value(argument.names, ',')) all.push_back({name, argument});
    }
    return all;
}

/// For single quotes, and for zsh's brackets.
std::string plain(std::string text) {
    std::erase_if(text, [](char c) { return std::string_view("'\\[]").find(c) != std::string_view::npos; });
    return text;
}

void print_bash(const std::vector<Command>& commands) {
    std::string names, cases, values;
    for (const Command& command : commands) {
        std::string options, pathless;
        for (const Spelling& option : spellings(command)) {
            options += fmt::format("{} ", option.name);
            if (option.takes_value() && !option.takes_path()) pathless += fmt::format(" {} ", option.name);
            if (!option.words().empty())
                values += fmt::format("        '{} {}') values='{}' ;;\n", command.name, option.name, option.words());
        }
        names += command.name + ' ';
        cases += fmt::format("        {}) words='{}--help' pathless='{}' ;;\n", command.name, options, pathless);
    }
    fmt::print(R"(_glint() {{
    local words='{}--help --version' pathless= values=
    ((COMP_CWORD == 1)) || case ${{COMP_WORDS[1]}} in
{}    esac
    case "${{COMP_WORDS[1]}} $3" in
{}    esac
    COMPREPLY=()
    if [[ $pathless == *" $3 "* ]]; then
        compopt +o default 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -W "$values" -- "$2")
    elif [[ $COMP_CWORD == 1 || $2 == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
    fi
}}
complete -o default -F _glint glint
)",
               names, cases, values);
}

void print_zsh(const std::vector<Command>& commands) {
    fmt::print("#compdef glint\nif ((CURRENT == 2)); then\n    local -a known=(");
    for (const Command& command : commands) fmt::print(" '{}:{}'", command.name, plain(command.summary));
    fmt::print(" )\n    _describe command known\n    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n");
    for (const Command& command : commands) {
        fmt::print("    {}) _arguments", command.name);
        for (const Spelling& option : spellings(command)) {
            const bool joins = option.takes_value() && option.name.starts_with("--");
            fmt::print(" \\\n        '*{}{}[{}]{}'", option.name, joins ? "=" : "", plain(option.argument.help),
                       option.takes_path()       ? ":file:_files"
                       : !option.words().empty() ? ":value:(" + option.words() + ")"
                       : option.takes_value()    ? ":value: "
                                                 : "");
        }
        fmt::print(" '*:file:_files' ;;\n");
    }
    fmt::print("esac\n");
}

void print_fish(const std::vector<Command>& commands) {
    for (const Command& command : commands) {
        fmt::print("complete -c glint -f -n __fish_use_subcommand -a {} -d '{}'\n", command.name,
                   plain(command.summary));
        for (const Spelling& option : spellings(command)) {
            const bool is_long = option.name.starts_with("--");
            fmt::print("complete -c glint -n '__fish_seen_subcommand_from {}' {} {}{} -d '{}'\n", command.name,
                       is_long ? "-l" : "-s", option.name.substr(is_long ? 2 : 1),
                       option.takes_path()       ? " -r"
                       : !option.words().empty() ? " -x -a '" + option.words() + "'"
                       : option.takes_value()    ? " -x"
                                                 : "",
                       plain(option.argument.help));
        }
    }
}

}  // namespace

Command completion_command() {
    const auto print = std::make_shared<void (*)(const std::vector<Command>&)>();
    Command command{.name = "completion",
                    .summary = "Print a shell's completion script",
                    .footer = "Example:\n  source <(glint completion bash)"};
    command.positional("SHELL", "bash, zsh or fish", [print](const std::string& shell) {
        *print = shell == "bash" ? print_bash : shell == "zsh" ? print_zsh : shell == "fish" ? print_fish : nullptr;
        if (*print == nullptr) refuse_value("bash, zsh or fish", shell);
    });
    command.run = [print] {
        std::vector<Command> commands = all_commands();
        std::erase_if(commands, [](const Command& listed) { return listed.summary.empty(); });
        (*print)(commands);
        return kExitSuccess;
    };
    return command;
}

}  // namespace glint
