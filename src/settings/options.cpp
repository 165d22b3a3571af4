#include "settings/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "settings/option_codecs.h"
#include "settings/option_values.h"

namespace glint {
namespace {

using Texts = std::vector<std::string>;
using O = RenderOptions;

/// How one option reaches its field.
struct Binding {
    OptionKind kind;
    decltype(OptionSpec::set) set;
    decltype(OptionSpec::get) get;
};

template <class T>
std::string format_value(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
        return fmt::format("{}", value);
    } else if constexpr (std::is_convertible_v<T, std::string>) {
        return value;
    } else {
        return to_text(value);
    }
}

template <class T>
Binding value(std::optional<T> O::* field, const std::type_identity_t<std::function<T(std::string_view)>>& parse,
              OptionKind kind = OptionKind::Value) {
    return {kind, [=](O& options, std::string_view text) { options.*field = parse(text); },
            [=](const O& options) { return options.*field ? Texts{format_value(*(options.*field))} : Texts{}; }};
}

Binding whole(std::optional<uint32_t> O::* field, uint32_t low, uint32_t high) {
    return value(field, [=](std::string_view text) { return parse_whole_number(text, low, high); });
}

template <class T>
Binding real(std::optional<T> O::* field, double low = -kLargestNumber, double high = kLargestNumber) {
    return value(field, [=](std::string_view text) { return T(parse_real_number(text, low, high)); });
}

template <class T>
Binding positive(std::optional<T> O::* field) {
    return value(field, [](std::string_view text) { return T(parse_positive_number(text)); });
}

std::string parse_name(std::string_view text) {
    if (text.empty() || text.find('\0') != std::string_view::npos) refuse_value("a name", text);
    return std::string(text);
}

Binding name(std::optional<std::string> O::* field) { return value(field, parse_name); }
Binding path(std::optional<std::filesystem::path> O::* field) { return value(field, parse_name, OptionKind::Path); }

template <class T>
Binding choice(std::optional<T> O::* field, const std::vector<std::string_view>& names, const std::vector<T>& values) {
    return {OptionKind::Value,
            [=](O& options, std::string_view text) { options.*field = values[parse_choice(text, names)]; },
            [=](const O& options) {
                const auto found = std::find(values.begin(), values.end(), options.*field);
                return found == values.end() ? Texts{} : Texts{std::string(names[found - values.begin()])};
            }};
}

Binding flag(bool O::* field) {
    static constexpr std::array<std::string_view, 2> kNames{"false", "true"};
    return {OptionKind::Flag,
            [=](O& options, std::string_view text) { options.*field = parse_choice(text, kNames) == 1; },
            [=](const O& options) { return options.*field ? Texts{"true"} : Texts{}; }};
}

Binding defines() {
    return {OptionKind::Repeated,
            [](O& options, std::string_view text) {
                const size_t equals = text.find('=');
                if (equals == 0 || equals == std::string_view::npos) refuse_value("NAME=VALUE", text);
                options.defines[std::string(text.substr(0, equals))] = text.substr(equals + 1);
            },
            [](const O& options) {
                Texts texts;
                for (const auto& [key, text] : options.defines) texts.push_back(fmt::format("{}={}", key, text));
                return texts;
            }};
}

Binding shadow_catchers() {
    return {OptionKind::Repeated,
            [](O& options, std::string_view text) { options.shadow_catchers.push_back(parse_name(text)); },
            [](const O& options) { return options.shadow_catchers; }};
}

Binding allowed_paths() {
    return {OptionKind::Repeated,
            [](O& options, std::string_view text) { options.allow_paths.emplace_back(parse_name(text)); },
            [](const O& options) { return Texts(options.allow_paths.begin(), options.allow_paths.end()); }};
}

Binding aovs() {
    return {OptionKind::Repeated, [](O& options, std::string_view text) { options.aovs.merge(parse_aovs(text)); },
            [](const O& options) { return options.aovs.empty() ? Texts{} : Texts{to_text(options.aovs)}; }};
}

std::vector<OptionSpec> make_table() {
    std::vector<OptionSpec> table;
    OptionGroup group = OptionGroup::Sampling;
    const auto add = [&](std::string_view option, std::string_view value_name, Binding binding, std::string_view help) {
        table.push_back(
            {option, value_name, group, help, binding.kind, std::move(binding.set), std::move(binding.get)});
    };
    add("size", "WxH", value(&O::size, parse_size), "Resolution (default: the scene's, or 1280x720)");
    add("spp", "N", whole(&O::spp, 1, kMaxSamples), "Samples per pixel (default: the scene's, or 128)");
    add("time", "SECONDS", positive(&O::time), "Stop after rendering this long, or at --spp if given and sooner");
    add("seed", "N", whole(&O::seed, 0, kNone), "Another seed gives other noise");
    add("max-bounces", "N", whole(&O::max_bounces, 0, 10'000), "0 shows only what emits, 1 is direct lighting");
    add("filter", "NAME",
        choice(&O::filter, {"box", "tent", "gaussian", "blackman-harris"},
               {PixelFilter::Box, PixelFilter::Tent, PixelFilter::Gaussian, PixelFilter::BlackmanHarris}),
        "Pixel filter: box, tent, gaussian or blackman-harris (default)");
    add("clamp", "VALUE", real(&O::clamp, 0), "Limit indirect light in a sample, against fireflies; biased");
    add("regularize", "ROUGHNESS", real(&O::regularize, 0, 1), "Blur caustics to this least roughness; biased");

    group = OptionGroup::Camera;
    add("camera", "NAME|INDEX", name(&O::camera), "One of the scene's cameras");
    add("look-from", "X,Y,Z", value(&O::look_from, parse_point), "Where the camera stands");
    add("look-at", "X,Y,Z", value(&O::look_at, parse_point), "What it looks at");
    add("up", "X,Y,Z", value(&O::up, parse_vector), "Which way is up (default: 0,1,0)");
    add("fov", "DEGREES", real(&O::fov, 1e-6, 179.9), "Vertical field of view");
    add("orthographic", "HEIGHT", real(&O::orthographic, 0), "Parallel rays over this height; 0 fits the model");
    add("aperture", "RADIUS", real(&O::aperture, 0), "Lens radius in scene units, for depth of field");
    add("focus-distance", "DISTANCE", positive(&O::focus_distance), "What is sharp (default: the --look-at point)");

    group = OptionGroup::Sky;
    add("env", "FILE", path(&O::env), "Replace the sky with an equirectangular map");
    add("env-color", "R,G,B", value(&O::env_color, parse_color),
        "Replace the sky with a colour, or tint --env or --sky");
    add("sky", "NAME",
        choice(&O::sky, {"studio", "daylight", "none"}, {SkyKind::Studio, SkyKind::Daylight, SkyKind::None}),
        "Replace the sky with a built-in one: studio, daylight or none");
    add("env-strength", "FACTOR", real(&O::env_strength, 0), "The sky's brightness");
    add("env-rotation", "DEGREES", real(&O::env_rotation), "Turn the sky about +Y");
    add("transparent", "", flag(&O::transparent), "The sky lights the scene, but the background has alpha 0");

    group = OptionGroup::Scene;
    add("animation-time", "SECONDS", real(&O::animation_time, 0), "Pose a glTF animation at this time");
    add("animation", "NAME|INDEX", name(&O::animation), "Which glTF animation (default: the first)");
    add("variant", "NAME|INDEX", name(&O::variant), "A glTF material variant");
    add("define", "NAME=VALUE", defines(), "A Mitsuba scene's $NAME; may be repeated");
    add("shadow-catcher", "OBJECT", shadow_catchers(), "Show only the shadows on this object; may be repeated");
    add("allow-path", "FOLDER", allowed_paths(), "Let models read files in this folder too; may be repeated");
    add("strict", "", flag(&O::strict), "An importer's warning becomes an error");

    group = OptionGroup::Device;
    add("device", "DEVICE", value(&O::device, parse_device), "auto (default), cpu, cuda, cuda:I,J or cuda:all");
    add("threads", "N", whole(&O::threads, 0, 4096), "CPU threads (default: 0, for all cores)");
    add("accel", "NAME", choice(&O::accel, {"embree", "glint"}, {Accelerator::Embree, Accelerator::Glint}),
        "What traces rays on the CPU: glint for the GPU's BVH (default with AVX2), or embree");

    group = OptionGroup::Display;
    add("exposure", "STOPS", real(&O::exposure, -64, 64), "Brighten or darken PNG, JPEG and the window");
    add("tone-map", "NAME",
        choice(&O::tone_map, {"agx", "pbr-neutral", "srgb"}, {ToneMap::AgX, ToneMap::PbrNeutral, ToneMap::Srgb}),
        "For PNG, JPEG and the window: agx (default), pbr-neutral or srgb");
    add("denoise", "", flag(&O::denoise), "Remove noise with Intel Open Image Denoise");

    group = OptionGroup::Adaptive;
    add("noise-target", "LEVEL", real(&O::noise_target, 1e-6, 1),
        "Stop each pixel at this noise, such as 0.01, or at --spp");
    add("min-spp", "N", whole(&O::min_spp, 2, kMaxSamples), "Samples before a pixel may stop (default: 32)");

    group = OptionGroup::Output;
    add("aov", "NAME,...", aovs(),
        "EXR layers: alpha, albedo, normal, position, uv, depth, distance, object-id, material-id, cryptomatte, "
        "emission, direct, indirect, variance, samples or all");
    add("crop", "X,Y,W,H", value(&O::crop, parse_crop), "Render only these pixels, counted from the top left");
    add("half", "", flag(&O::half), "Write EXR colours as 16-bit floats");
    add("png16", "", flag(&O::png16), "Write PNG with 16 bits a channel");
    add("stats", "FILE", path(&O::stats), "Write samples, rays, times and memory as JSON");

    group = OptionGroup::LongRenders;
    add("sample-range", "A:B", value(&O::sample_range, parse_sample_range), "Only samples A to B-1, for `glint merge`");
    add("checkpoint", "FILE", path(&O::checkpoint), "Resume from FILE if it exists; write it as the render goes");
    add("checkpoint-every", "SECONDS", positive(&O::checkpoint_every), "Time between checkpoints (default: 60)");

    group = OptionGroup::Sequences;
    add("frame-range", "FIRST-LAST", value(&O::frame_range, parse_frame_range),
        "Frames of the animation: 0-47, 0-47x2, 12 or all");
    add("fps", "RATE", real(&O::fps, 1e-3, 1e5), "Frames in a second of animation (default: 24)");
    add("turntable", "N", whole(&O::turntable, 1, 100'000), "N views from all around the model");
    add("all-cameras", "", flag(&O::all_cameras), "One image from each of the scene's cameras");
    return table;
}

void refuse_if(bool contradiction, const char* message) {
    if (contradiction) throw InputError(message);
}

}  // namespace

std::string_view title(OptionGroup group) {
    return std::array{"Sampling",          "Camera", "Sky",          "Scene",    "Device", "Display",
                      "Adaptive sampling", "Output", "Long renders", "Sequences"}[size_t(group)];
}

std::span<const OptionSpec> option_table() {
    static const std::vector<OptionSpec> table = make_table();
    return table;
}

const OptionSpec* find_option(std::string_view name) {
    const auto table = option_table();
    const auto found = std::ranges::find(table, name, &OptionSpec::name);
    return found == table.end() ? nullptr : &*found;
}

void set_option(RenderOptions& options, std::string_view name, std::string_view value) {
    const OptionSpec* spec = find_option(name);
    if (spec == nullptr) throw InputError(fmt::format("there is no option --{}", name));
    try {
        spec->set(options, value);
    } catch (const InputError& error) {
        throw InputError(fmt::format("--{}: {}", name, error.what()));
    }
}

void override_options(RenderOptions& options, const RenderOptions& overrides) {
    for (const OptionSpec& spec : option_table()) {
        for (const std::string& text : spec.get(overrides)) spec.set(options, text);
    }
}

void check_options(const RenderOptions& o) {
    refuse_if(o.sample_range && o.spp && o.sample_range->end() > *o.spp, "--sample-range reaches past --spp");
    refuse_if(o.look_from && o.look_from == o.look_at, "--look-from and --look-at are the same point");
    refuse_if(o.up == Vec3{0, 0, 0}, "--up has no direction");
    refuse_if(o.fov && o.orthographic, "--fov and --orthographic exclude each other");
    refuse_if(o.env && o.sky, "--env and --sky exclude each other");
    refuse_if(o.min_spp && !o.noise_target, "--min-spp needs --noise-target");
    refuse_if(o.checkpoint_every && !o.checkpoint, "--checkpoint-every needs --checkpoint");
    refuse_if(o.fps && !o.frame_range, "--fps needs --frame-range");
    refuse_if(o.frame_range && o.animation_time, "--frame-range and --animation-time exclude each other");
    refuse_if(o.frame_range && o.turntable, "--frame-range and --turntable exclude each other");
    refuse_if(o.all_cameras && (o.camera || o.look_from || o.turntable),
              "--all-cameras excludes --camera, --look-from and --turntable");
    refuse_if(o.sample_range && o.noise_target,
              "--sample-range and --noise-target exclude each other: a part cannot know the whole render's noise");
}

std::vector<std::string> to_arguments(const RenderOptions& options) {
    Texts arguments;
    for (const OptionSpec& spec : option_table()) {
        for (const std::string& text : spec.get(options)) {
            arguments.push_back(spec.kind == OptionKind::Flag ? fmt::format("--{}", spec.name)
                                                              : fmt::format("--{}={}", spec.name, text));
        }
    }
    return arguments;
}

RenderOptions from_arguments(std::span<const std::string> arguments) {
    RenderOptions options;
    for (const std::string_view argument : arguments) {
        if (!argument.starts_with("--")) refuse_value("--name=value", argument);
        const size_t equals = argument.find('=');
        set_option(options, argument.substr(0, equals).substr(2),
                   equals == std::string_view::npos ? "true" : argument.substr(equals + 1));
    }
    return options;
}

}  // namespace glint
