// Each setting is declared once, in option_table.cpp. The command line, job and suite files, the scene file and its
// schema, help, completion, the viewer's panels and a render's identity all derive from that table.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glint {

struct RenderOptions;
struct RenderSettings;

/// Those up to Display mean something in a window too.
enum class OptionGroup { Sampling, Camera, Sky, Scene, Device, Display, Adaptive, Output, LongRenders, Sequences };

std::string_view title(OptionGroup group);

enum class OptionKind {
    Flag,   ///< "true" or "false".
    Whole,  ///< A number in the type's range.
    Real,   ///< A number in the type's range, or one of its words.
    Word,   ///< One of the type's words.
    Text,
    Path,   ///< In a JSON file it is relative to that file.
    Parts,  ///< Joined by the type's separator. In a JSON file it may be a list.
    Pair,   ///< NAME=VALUE. In a JSON file it may be an object.
};

struct OptionType {
    OptionKind kind;
    std::string_view value_name;  ///< Such as "WxH"; empty for a flag.
    double low = 0, high = 0;
    std::vector<std::string_view> words;  ///< For other kinds than Word and Real, some that completion offers.
    char separator = ',';
    bool repeats = false;  ///< Each value adds to the earlier ones. Otherwise the last one holds.
};

/// How a setting enters `render_identity`, which decides whether two sets of samples may be added together.
enum class InIdentity {
    No,
    AsLine,
    IfChanged,   ///< As a line, unless it has its default, which earlier releases' files are taken to have.
    IfAdaptive,  ///< As a line, where it decides which pixels get samples.
    ByEffect,    ///< Through the line of the scene, camera, sky or layers, or of another setting.
};

struct OptionSpec {
    std::string_view name;  ///< Without the dashes.
    OptionGroup group;
    InIdentity identity;
    std::string_view summary;
    OptionType type;

    /// Throws an InputError that says what it expected.
    std::function<void(RenderOptions&, std::string_view)> set;
    /// The values that `set` would need; none if the option is absent.
    std::function<std::vector<std::string>(const RenderOptions&)> get;
    std::function<void(RenderOptions&)> unset;

    /// For a setting that a scene stores: `apply` overrides it if the option is given, and `capture` does the reverse.
    std::function<void(RenderSettings&, const RenderOptions&)> apply;
    std::function<void(RenderOptions&, const RenderSettings&)> capture;

    bool is_stored() const { return bool(apply); }
    /// What a scene's settings hold, as the option would say it.
    std::string stored_value(const RenderSettings& settings) const;
    /// The summary, with the choices and the default.
    std::string help() const;
};

std::span<const OptionSpec> option_table();
/// Null if there is none of that name. An underscore does for a dash.
const OptionSpec* find_option(std::string_view name);

}  // namespace glint
