#include "viewer/gl/raster.h"

#include "viewer/embedded.h"

namespace glint::viewer::gl {
namespace {

/// Returns the compiler's messages.
std::string attach(GLuint program, GLenum stage, const std::string& body) {
    const std::string source = "#version 430 core\n" + body;
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    char log[2048] = "";
    glGetShaderInfoLog(shader, sizeof log, nullptr, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return log;
}

void turn(GLenum capability, bool on) { on ? glEnable(capability) : glDisable(capability); }

}  // namespace

RasterProgram::RasterProgram(const std::string& file, const std::string& definitions) : id_(glCreateProgram()) {
    const std::string body = definitions + std::string(embedded_file(file));
    std::string messages = attach(id_, GL_VERTEX_SHADER, "#define VERTEX\n" + body);
    messages += attach(id_, GL_FRAGMENT_SHADER, body);
    glLinkProgram(id_);
    check_linked(id_, file, messages);
}

RasterProgram::~RasterProgram() { glDeleteProgram(id_); }

void RasterProgram::set(const char* name, int value) const {
    glProgramUniform1i(id_, glGetUniformLocation(id_, name), value);
}

void RasterProgram::set(const char* name, Vec2 value) const {
    glProgramUniform2f(id_, glGetUniformLocation(id_, name), value.x, value.y);
}

void RasterProgram::set(const char* name, const Affine& value) const {
    glProgramUniformMatrix4x3fv(id_, glGetUniformLocation(id_, name), 1, GL_FALSE, &value.x.x);
}

Framebuffer::~Framebuffer() {
    glDeleteFramebuffers(1, &id_);
    glDeleteRenderbuffers(1, &storage_);
}

void Framebuffer::draw_into(const Texture& texture) const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, id_);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture.id(), 0);
}

void Framebuffer::draw_multisampled(Size size, GLenum format, int samples) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, id_);
    if (size == storage_size_) return;
    if (storage_ == 0) glGenRenderbuffers(1, &storage_);
    glBindRenderbuffer(GL_RENDERBUFFER, storage_);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, GLsizei(size.width), GLsizei(size.height));
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage_);
    check("allocating a picture");
    storage_size_ = size;
}

RasterState::RasterState() {
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn_);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read_);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &vertex_array_);
    glGetIntegerv(GL_VIEWPORT, viewport_);
    glGetIntegerv(GL_SCISSOR_BOX, scissor_);
    for (size_t i = 0; i < kSwitches.size(); ++i) {
        enabled_[i] = glIsEnabled(kSwitches[i]) == GL_TRUE;
        turn(kSwitches[i], kSwitches[i] == GL_SCISSOR_TEST || kSwitches[i] == GL_MULTISAMPLE);
    }
}

RasterState::~RasterState() {
    for (size_t i = 0; i < kSwitches.size(); ++i) turn(kSwitches[i], enabled_[i]);
    glScissor(scissor_[0], scissor_[1], scissor_[2], scissor_[3]);
    glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
    glBindVertexArray(vertex_array_);
    glUseProgram(0);  // The one before may have been deleted while it was in use.
    glBindFramebuffer(GL_READ_FRAMEBUFFER, read_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn_);
}

}  // namespace glint::viewer::gl
