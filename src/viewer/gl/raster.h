// Owners of the GL objects that drawing into a texture needs. Framebuffers and vertex arrays belong to one context.
#pragma once

#include <array>

#include "kernels/math/affine.h"
#include "viewer/gl/objects.h"

namespace glint::viewer::gl {

/// A file of `shaders/` that holds two stages, and is compiled with VERTEX defined and then without.
class RasterProgram : Immovable {
public:
    explicit RasterProgram(const std::string& file, const std::string& definitions = {});
    ~RasterProgram();

    void use() const { glUseProgram(id_); }
    void set(const char* name, int value) const;
    void set(const char* name, Vec2 value) const;
    /// As a mat4x3.
    void set(const char* name, const Affine& value) const;

private:
    GLuint id_;
};

class VertexArray : Immovable {
public:
    VertexArray() { glGenVertexArrays(1, &id_); }
    ~VertexArray() { glDeleteVertexArrays(1, &id_); }

    void bind() const { glBindVertexArray(id_); }

private:
    GLuint id_ = 0;
};

class Framebuffer : Immovable {
public:
    Framebuffer() { glGenFramebuffers(1, &id_); }
    ~Framebuffer();

    /// Each binds it for drawing.
    void draw_into(const Texture& texture) const;
    /// Into storage of its own, whose contents are lost when the size changes.
    void draw_multisampled(Size size, GLenum format, int samples);

    void bind_for_reading() const { glBindFramebuffer(GL_READ_FRAMEBUFFER, id_); }

private:
    GLuint id_ = 0, storage_ = 0;
    Size storage_size_;
};

/// For its lifetime nothing blends or culls, and only the scissor test is on. It then puts back the switches,
/// framebuffers, viewport, scissor box and vertex array.
class RasterState : Immovable {
public:
    RasterState();
    ~RasterState();

private:
    static constexpr std::array<GLenum, 6> kSwitches{GL_SCISSOR_TEST, GL_MULTISAMPLE,    GL_BLEND,
                                                     GL_CULL_FACE,    GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1};

    std::array<bool, kSwitches.size()> enabled_{};
    GLint drawn_ = 0, read_ = 0, vertex_array_ = 0;
    GLint viewport_[4]{}, scissor_[4]{};
};

}  // namespace glint::viewer::gl
