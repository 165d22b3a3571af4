#pragma once

#include <fmt/core.h>

#include "base/json.h"
#include "image/image.h"
#include "program.h"
#include "settings/option_values.h"

namespace glint::test {

/// One member of each result line.
inline std::vector<std::string> column(const std::string& lines, const char* key = "status") {
    std::vector<std::string> values;
    for (const std::string_view line : split_value(lines, '\n')) {
        if (line.empty()) continue;
        const JsonValue result = parse_json(line, "result");
        const JsonValue& value = result.at(key);
        values.push_back(value.is_string() ? value.text() : fmt::format("{}", value.number()));
    }
    return values;
}

class Batch : public ProgramTest {
protected:
    /// A job for each entry, which adds members to it. The images are 0.pfm, 1.pfm and so on.
    void write_jobs(const std::vector<std::string>& members) const {
        std::string text;
        for (size_t i = 0; i < members.size(); ++i) {
            text += fmt::format("{{\"output\": \"{}.pfm\", {}{}}}\n", i,
                                members[i].starts_with("\"scene") ? "" : R"("scene": "box.obj")", members[i]);
        }
        folder_.write("jobs.jsonl", text);
    }

    static std::string arguments(const std::string& more = "") {
        return std::string("batch jobs.jsonl --device cpu --spp 2") + kSmall + more;
    }
    static std::string batch(const std::string& more = "") { return glint(arguments(more)); }

    static std::string tiny(const std::string& words) {
        return glint("batch --device cpu --spp 1 --size 4x4 " + words);
    }

    /// chair.obj, which needs wood.png.
    void write_textured_model() const {
        folder_.write("chair.obj", "mtllib chair.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 2 0\nvt 0 0\nf 1/1 2/1 3/1\n");
        folder_.write("chair.mtl", "newmtl m\nmap_Kd wood.png\n");
    }

    void write_texture(const std::string& name) const {
        Image image{1, 1};
        for (const char* channel : {"R", "G", "B"}) image.add(channel);
        write_image(folder_.write(name, ""), image);
    }

    static constexpr const char* kTriangle = "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n";
};

}  // namespace glint::test
