// Meshes and bitmaps that a program gives as arrays. A scene's text names each by its contents, so equal arrays are one
// mesh with one BVH, and a checkpoint can tell when they have changed.
#pragma once

#include "base/diagnostics.h"
#include "glint/value.h"
#include "image/bitmap.h"
#include "scene/mesh.h"

namespace glint::api {

/// Both throw an InputError that names the array.
Mesh make_mesh(const MeshArrays& arrays, Diagnostics& diagnostics);
Bitmap make_bitmap(const Pixels& pixels, const std::string& name);

template <class T>
struct Named {
    std::string reference;
    std::shared_ptr<const T> contents;
};

/// The process knows each by its reference for as long as someone holds its contents.
/// Without a reference, one is made from the contents.
Named<Mesh> hold(Mesh mesh, std::string reference = "");
Named<Bitmap> hold(Bitmap bitmap, std::string reference = "");

inline bool is_array_reference(std::string_view reference) { return reference.starts_with("memory:"); }
/// Both throw an InputError if nobody does.
std::shared_ptr<const Mesh> held_mesh(const std::string& reference);
std::shared_ptr<const Bitmap> held_bitmap(const std::string& reference);

}  // namespace glint::api
