// Calling into glint without the interpreter's lock.
#pragma once

#include <glint/glint.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace bindings {

namespace nb = nanobind;

/// Afterwards it raises what a signal's handler or a callback has raised meanwhile, and passes on glint's messages.
void run_unlocked(const std::function<void()>& work);

template <class Work>
auto unlocked(const Work& work) {
    std::optional<decltype(work())> result;
    run_unlocked([&] { result.emplace(work()); });
    return std::move(*result);
}

/// From within `run_unlocked`. If it raises, the work is interrupted as by Ctrl-C.
void call_back(const std::function<void()>& python);

/// A file's name in it need not be UTF-8.
nb::str to_text(std::string_view text);

template <class T>
using Input = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
std::vector<T> to_vector(const Input<T>& array) {
    return {array.data(), array.data() + array.size()};
}

/// It owns the values.
template <class T>
nb::object to_array(std::vector<T> values, std::initializer_list<size_t> shape) {
    auto* const kept = new std::vector<T>(std::move(values));
    const nb::capsule owner(kept, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
    return nb::cast(nb::ndarray<nb::numpy, T>(kept->data(), shape, owner));
}

void bind_calls(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_frame(nb::module_& module);

}  // namespace bindings
