#include "calls.h"

namespace bindings {
namespace {

using glint::Frame;
using glint::Keys;
using glint::Sequence;
using Path = std::filesystem::path;

nb::object layer_array(glint::Layer layer) {
    const size_t height = layer.height, width = layer.width;
    if (layer.channels > 1) return to_array(std::move(layer.values), {height, width, layer.channels});
    if (!layer.whole_numbers) return to_array(std::move(layer.values), {height, width});
    std::vector<int32_t> whole(layer.values.size());
    // A file may hold anything.
    for (size_t i = 0; i < whole.size(); ++i)
        whole[i] = std::abs(layer.values[i]) < 0x1p31F ? int32_t(layer.values[i]) : 0;
    return to_array(std::move(whole), {height, width});
}

nb::object tone_mapped(const Frame& frame, const std::string& options) {
    glint::Pixels pixels = unlocked([&] { return frame.tone_mapped(Keys::from_json(options)); });
    return to_array(std::get<0>(std::move(pixels.values)), {pixels.height, pixels.width, pixels.channels});
}

nb::object project(const Frame& frame, const Input<double>& numbers) {
    std::vector<glint::Point> points(numbers.size() / 3);
    for (size_t i = 0; i < 3 * points.size(); ++i) points[i / 3][i % 3] = numbers.data()[i];
    std::vector<double> pixels;
    for (const auto& [x, y] : unlocked([&] { return frame.project(points); })) pixels.insert(pixels.end(), {x, y});
    return to_array(std::move(pixels), {points.size(), 2});
}

/// The callback is left alone for the first `delay` seconds, so that a quick render never takes the lock.
Frame render(const Sequence& sequence, size_t index, const nb::object& progress, double delay) {
    const bool wanted = !progress.is_none();
    const auto show = [&](const glint::Progress& now) {
        if (wanted && now.seconds >= delay) call_back([&] { progress(now.spp, now.fraction, now.seconds); });
    };
    return unlocked([&] { return sequence.render(index, show); });
}

template <class Side>
nb::tuple diff(const Side& a, const Side& b, const std::string& options) {
    glint::Difference found = unlocked([&] { return glint::diff(a, b, Keys::from_json(options)); });
    return nb::make_tuple(found.same, to_text(found.summary), to_text(found.report),
                          layer_array(std::move(found.heat)));
}

}  // namespace

void bind_frame(nb::module_& module) {
    nb::class_<Frame>(module, "Frame")
        .def_static("load", [](const Path& file) { return unlocked([&] { return Frame::load(file); }); })
        .def("size", [](const Frame& frame) { return std::pair(frame.width(), frame.height()); })
        .def("layers", &Frame::layers)
        .def("layer", [](const Frame& frame,
                         const std::string& name) { return layer_array(unlocked([&] { return frame.layer(name); })); })
        .def("tone_mapped", tone_mapped)
        .def("save", [](const Frame& frame, const Path& file) { run_unlocked([&] { frame.save(file); }); })
        .def("encode",
             [](const Frame& frame, const std::string& format) {
                 const std::string bytes = unlocked([&] { return frame.encode(format); });
                 return nb::bytes(bytes.data(), bytes.size());
             })
        .def("labels", &Frame::labels)
        .def("stats", &Frame::stats)
        .def("intrinsics", &Frame::intrinsics)
        .def("world_to_camera", &Frame::world_to_camera)
        .def("distortion", &Frame::distortion)
        .def("project", project);

    const auto start = [](const glint::Scene& scene, const std::string& options, const glint::Scene* next) {
        return unlocked([&] { return Sequence(scene, Keys::from_json(options), next); });
    };
    nb::class_<Sequence>(module, "Sequence")
        .def_static("start", start, nb::arg(), nb::arg(), nb::arg().none())
        .def("size", &Sequence::size)
        .def("render", render, nb::arg(), nb::arg().none(), nb::arg());

    module.def("diff", diff<Frame>);
    module.def("diff_seeds", diff<std::vector<Frame>>);
    module.def("release", [] { run_unlocked(glint::release); });
    module.def("version", glint::version);
    module.def("render_options", [] {
        std::vector<std::array<std::string, 3>> rows;
        for (const auto& [name, value, help] : glint::render_options()) rows.push_back({name, value, help});
        return rows;
    });
}

}  // namespace bindings
