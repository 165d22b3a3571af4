#pragma once

#include <array>
#include <limits>
#include <optional>

#include "glint/value.h"

namespace glint::api {

class Document;

using Point = std::array<double, 3>;

struct Box {
    Point low, high;
};

struct Ray {
    Point origin, direction;
};

struct RayHit {
    double distance = std::numeric_limits<double>::infinity();
    Point position{}, normal{};  ///< The normal faces the ray.
    uint32_t id = 0;             ///< As in the instance layer: 0 for a miss.
};

/// An object, group, light or camera of a scene, or a part of a model. It keeps its scene alive.
class GLINT_API Object {
public:
    /// Of its entry, which a part shares with its model.
    uint32_t id() const { return id_; }
    uint32_t part() const { return part_; }

    /// Changes these keys together, or none of them. Null removes one. A key replaces those that it excludes.
    void set(const Keys& keys);
    /// What the key says, or else what holds without it. Nothing if there is no such key.
    std::optional<Value> get(const std::string& key) const;
    /// Those that it has been given.
    Keys keys() const;

    /// These three count all that is below it, and no lamp. The box is the smallest; there is none around nothing.
    std::optional<Box> bounds() const;
    /// Those that pass through it, hold it or lie within it. Touching is no overlap.
    std::vector<Object> overlapping() const;
    /// Moves it straight down or up until it rests on the highest surface that lies below its top, or else on y = 0.
    void drop();

    bool operator==(const Object&) const = default;

private:
    friend class Scene;
    Object(std::shared_ptr<Document> document, uint32_t id, uint32_t part = 0)
        : document_(std::move(document)), id_(id), part_(part) {}

    std::shared_ptr<Document> document_;
    uint32_t id_, part_;
};

/// A scene file in memory. Paths are relative to the working folder. What is refused, with an InputError, changes
/// nothing. A scene may be used from several threads, and a copy shares its meshes and textures.
class GLINT_API Scene {
public:
    /// The options may be "allow_path".
    explicit Scene(const Keys& options = {});
    /// Any file that `glint render` takes. The options are those that decide how it is read.
    static Scene load(const std::filesystem::path& file, const Keys& options = {});
    Scene(const Scene& other);
    Scene& operator=(const Scene& other);

    /// These take the keys of the scene file's "objects", "lights" and "cameras".
    Object add_object(const Keys& keys);
    Object add_light(const Keys& keys);
    Object add_camera(const Keys& keys);
    Object add_mesh(const MeshArrays& mesh, Keys keys = {}) { return add_object(keys.add("mesh", mesh)); }
    Object add_model(const std::filesystem::path& file, Keys keys = {}) { return add_object(keys.add("model", file)); }
    /// With all that is below it. No other object ever gets its id.
    void remove(const Object& object);

    /// "sky", "fog", "settings", "classes" or "materials"; the last adds to those that there are.
    void set(const Keys& keys);
    Value get(const std::string& key) const;

    /// The one to render from. It replaces the last one that was set in this way.
    void set_camera(const Keys& keys);
    std::optional<Keys> camera() const;

    /// The entries, by rising id.
    std::vector<Object> objects() const;
    /// The entries of that name, or else the parts that have it as their name or path.
    std::vector<Object> find(const std::string& name) const;
    std::optional<Object> find(uint32_t id) const;
    bool holds(const Object& object) const;

    std::optional<Box> bounds() const;
    /// The first surface along each ray, whatever its material.
    std::vector<RayHit> cast(const std::vector<Ray>& rays) const;

    /// As a scene file. Arrays go into a folder beside it.
    void save(const std::filesystem::path& file) const;
    /// For another process that sees the same files. The bytes hold its arrays, and name its files.
    std::string to_bytes() const;
    static Scene from_bytes(std::string_view bytes);

private:
    friend class Sequence;
    explicit Scene(std::shared_ptr<Document> document) : document_(std::move(document)) {}

    std::shared_ptr<Document> document_;
};

}  // namespace glint::api
