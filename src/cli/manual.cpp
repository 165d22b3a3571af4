// The man page, made from what the commands say of themselves.
#include <fmt/core.h>

#include "cli/commands.h"

namespace glint {
namespace {

std::string roff(std::string_view text) {
    std::string escaped = "\\&";  // So that no line starts with a request.
    for (const char c : text) {
        switch (c) {
            case '\\': escaped += "\\e"; break;
            case '-': escaped += "\\-"; break;
            case '\'': escaped += "\\(aq"; break;
            case '\n': escaped += "\n\\&"; break;
            default: escaped += c;
        }
    }
    return escaped;
}

void print_command(const Command& command) {
    fmt::print(".SS {}\n{}.\n", roff(command.synopsis()), roff(command.summary));
    for (const Argument& argument : command.arguments) {
        fmt::print(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(argument.names), roff(argument.value_name),
                   roff(argument.help));
    }
    if (!command.footer.empty()) fmt::print(".PP\n.EX\n{}\n.EE\n", roff(command.footer));
}

int print_manual() {
    fmt::print(
        ".TH GLINT 1 \"\" \"glint {}\"\n.SH NAME\nglint \\- a path tracer for CUDA, OpenCL and the CPU\n"
        ".SH SYNOPSIS\n\\fBglint\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n.SH COMMANDS\n",
        GLINT_VERSION);
    for (const Command& command : all_commands()) {
        if (!command.summary.empty()) print_command(command);
    }
    fmt::print(
        ".SH EXIT STATUS\n{}\n.SH SEE ALSO\nThe manual in share/doc/glint, under the same prefix as this page.\n",
        roff(kExitStatusText));
    return kExitSuccess;
}

}  // namespace

Command manual_command() { return {.name = "manual", .run = print_manual}; }

}  // namespace glint
