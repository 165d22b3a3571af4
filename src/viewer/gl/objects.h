// Owners of GL objects. Each is made, used and destroyed while a context of its share group is current.
#pragma once

#include <glad/gl.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "kernels/math/vector.h"
#include "viewer/pixels.h"

namespace glint::viewer::gl {

/// Throws a DeviceError if GL has recorded an error, such as running out of memory.
void check(const char* activity);
/// Deletes a program that has not linked, and throws a DeviceError with these messages and its own.
void check_linked(GLuint program, std::string_view file, std::string_view messages = {});

struct Immovable {
    Immovable() = default;
    Immovable(const Immovable&) = delete;
    Immovable& operator=(const Immovable&) = delete;
};

class Buffer : Immovable {
public:
    explicit Buffer(size_t bytes);
    ~Buffer();

    GLuint id() const { return id_; }
    size_t bytes() const { return bytes_; }
    void write(std::span<const std::byte> data);
    void read(size_t offset, std::span<std::byte> data) const;

private:
    GLuint id_ = 0;
    size_t bytes_;
};

class Texture : Immovable {
public:
    explicit Texture(GLenum format) : format_(format) {}
    ~Texture() { release(); }

    GLuint id() const { return id_; }
    Size size() const { return size_; }
    size_t bytes() const { return size_.area() * (format_ == GL_RGBA8 ? 4 : format_ == GL_RG32F ? 8 : 16); }

    /// The contents are lost unless nothing changes.
    void resize(Size size, bool mipmapped = false);
    void release();
    void update_mipmaps();
    void bind_image(GLuint unit, GLenum access) const;
    void write(std::span<const Vec4> texels);
    /// Takes their size, and has mipmaps.
    void assign(const Pixels& pixels);
    Pixels read() const;

private:
    GLuint id_ = 0;
    GLenum format_;
    Size size_;
    bool mipmapped_ = false;
};

/// A compute shader of `shaders/`, with work groups of 16 by 16.
class Program : Immovable {
public:
    explicit Program(const std::string& file, const std::string& definitions = {});
    ~Program();

    void set(const char* name, int value) const;
    void set(const char* name, float value) const;
    void set(const char* name, Vec2 value) const;
    void set(const char* name, uint32_t x, uint32_t y) const;
    void set(const char* name, std::span<const Vec3> values) const;
    /// What it writes is visible to every later command.
    void dispatch(Size invocations) const;

private:
    GLuint id_;
};

/// Times the commands between `start` and `stop` on the GPU. It belongs to one context.
class Timer : Immovable {
public:
    Timer();
    ~Timer();

    void start();
    void stop();
    /// Of the latest interval that has ended on the GPU. Never waits: intervals that begin before then are not timed.
    double seconds();

private:
    enum class State { Free, Running, Pending };

    GLuint queries_[2]{};
    State state_ = State::Free;
    double seconds_ = 0;
};

}  // namespace glint::viewer::gl
