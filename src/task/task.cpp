#include "task/task.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/destination.h"

namespace glint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCameraField = "{camera}";

bool has_frames(const RenderOptions& options) { return options.frame_range || options.turntable; }

/// A pattern's file name, in pieces.
class NamePattern {
public:
    NamePattern(const fs::path& pattern, const RenderOptions& options) {
        read(pattern.stem().native(), options);
        const size_t stem_end = pieces_.size();
        read(pattern.extension().native(), options);
        std::vector<Piece> added;
        if (options.all_cameras && has_frames(options) && !has(Kind::Camera)) added = {{"."}, {"", Kind::Camera}};
        if (!has(Kind::Number) && (has_frames(options) || !has(Kind::Camera))) {
            added.insert(added.end(), {{"."}, {"####", Kind::Number}});
        }
        pieces_.insert(pieces_.begin() + ptrdiff_t(stem_end), added.begin(), added.end());
    }

    std::string fill_in(const ShotLabel& label) const {
        std::string name;
        for (const auto& [text, kind] : pieces_) {
            name += kind == Kind::Number   ? fmt::format("{:0{}}", label.number, text.size())
                    : kind == Kind::Camera ? label.camera
                                           : text;
        }
        return name;
    }

private:
    enum class Kind { Text, Number, Camera };
    struct Piece {
        std::string text;
        Kind kind = Kind::Text;
    };

    bool has(Kind kind) const { return std::ranges::count(pieces_, kind, &Piece::kind) > 0; }

    void read(std::string_view rest, const RenderOptions& options) {
        while (!rest.empty()) {
            size_t length = 1;
            if (rest.starts_with("{#}") || rest.starts_with("{{}")) {
                length = 3;
                pieces_.push_back({{rest[1]}});
            } else if (options.all_cameras && rest.starts_with(kCameraField)) {
                length = kCameraField.size();
                pieces_.push_back({"", Kind::Camera});
            } else if (rest.starts_with('#')) {
                length = std::min(rest.find_first_not_of('#'), rest.size());
                // Only the last run is the number.
                const auto earlier = std::ranges::find(pieces_, Kind::Number, &Piece::kind);
                if (earlier != pieces_.end()) earlier->kind = Kind::Text;
                pieces_.push_back({std::string(length, '#'), Kind::Number});
            } else {
                length = std::min(rest.find_first_of("#{", 1), rest.size());
                pieces_.push_back({std::string(rest.substr(0, length))});
            }
            rest.remove_prefix(length);
        }
    }

    std::vector<Piece> pieces_;
};

}  // namespace

bool is_sequence(const RenderOptions& options) { return has_frames(options) || options.all_cameras; }

std::optional<std::vector<ShotLabel>> labels_without_scene(const RenderOptions& options) {
    const FrameRange range = options.frame_range.value_or(FrameRange{0, options.turntable.value_or(1) - 1});
    if (options.all_cameras || !range.last) return std::nullopt;
    std::vector<ShotLabel> labels;
    for (uint64_t frame = range.first; frame <= *range.last; frame += range.step) labels.push_back({uint32_t(frame)});
    return labels;
}

std::string escape_for_pattern(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        escaped += letter == '#' || letter == '{' ? std::string{'{', letter, '}'} : std::string{letter};
    }
    return escaped;
}

fs::path shot_file(const fs::path& pattern, const RenderOptions& options, const ShotLabel& label) {
    if (!is_sequence(options) || is_stream(pattern)) return pattern;
    return pattern.parent_path() / NamePattern(pattern, options).fill_in(label);
}

fs::path partial_file(const fs::path& output) {
    return output.parent_path() / (output.stem().native() + ".partial" + output.extension().native());
}

bool plan_outputs(FilePlan& plan, const RenderTask& task, std::span<const ShotLabel> labels, const std::string& owner) {
    using enum FilePlan::Content;
    const RenderOptions& options = task.options;
    bool replaces = false;
    const auto add = [&](const fs::path& pattern, const char* what, FilePlan::Content content, bool may_be_partial) {
        if (is_stream(pattern)) {
            plan.write(pattern, fmt::format("the {}{}", what, owner), content);
            return;
        }
        for (const ShotLabel& label : labels) {
            const fs::path file = shot_file(pattern, options, label);
            const std::string purpose = is_sequence(options) ? fmt::format("{} {}{}", what, label.number, owner)
                                                             : fmt::format("the {}{}", what, owner);
            replaces |= plan.write(file, purpose, content);
            if (may_be_partial) replaces |= plan.write(partial_file(file), purpose + ", if interrupted,", content);
        }
    };
    for (const fs::path& output : task.outputs) add(output, "image", Document, true);
    if (options.checkpoint) add(*options.checkpoint, "checkpoint", Document, false);
    if (options.stats) add(*options.stats, "statistics", Lines, true);
    return replaces;
}

}  // namespace glint
