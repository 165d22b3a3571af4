#include "viewer/gl/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <sstream>

#include "base/error.h"
#include "viewer/embedded.h"

namespace glint::viewer::gl {
namespace {

constexpr uint32_t kGroupSide = 16;

/// GLSL has no #include of its own.
std::string with_includes(std::string_view file) {
    constexpr std::string_view kInclude = "#include \"";
    std::istringstream lines{std::string(embedded_file(file))};
    std::string source;
    for (std::string line; std::getline(lines, line);) {
        const bool includes = line.starts_with(kInclude);
        source += includes ? with_includes(line.substr(kInclude.size(), line.rfind('"') - kInclude.size())) : line;
        source += '\n';
    }
    return source;
}

}  // namespace

void check(const char* activity) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) throw DeviceError(fmt::format("OpenGL ran out of memory while {}", activity));
    if (error != GL_NO_ERROR) throw DeviceError(fmt::format("OpenGL error {:#x} while {}", error, activity));
}

void check_linked(GLuint program, std::string_view file, std::string_view messages) {
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return;
    char log[2048] = "";
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    glDeleteProgram(program);
    throw DeviceError(fmt::format("the OpenGL driver cannot compile shaders/{}: {}{}", file, messages, log));
}

Buffer::Buffer(size_t bytes) : bytes_(bytes) {
    glGenBuffers(1, &id_);
    glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
    glBufferData(GL_COPY_WRITE_BUFFER, GLsizeiptr(bytes), nullptr, GL_DYNAMIC_DRAW);
}

Buffer::~Buffer() { glDeleteBuffers(1, &id_); }

void Buffer::write(std::span<const std::byte> data) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, id_);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, GLsizeiptr(data.size()), data.data());
}

void Buffer::read(size_t offset, std::span<std::byte> data) const {
    // Through a copy: a driver moves a buffer that the host reads out of the card's memory, where CUDA writes it.
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, GLsizeiptr(data.size()), nullptr, GL_STREAM_READ);
    glBindBuffer(GL_COPY_READ_BUFFER, id_);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GLintptr(offset), 0, GLsizeiptr(data.size()));
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, GLsizeiptr(data.size()), data.data());
    glDeleteBuffers(1, &copy);
}

void Texture::resize(Size size, bool mipmapped) {
    if (size == size_ && mipmapped == mipmapped_) return;
    release();
    glGenTextures(1, &id_);
    glBindTexture(GL_TEXTURE_2D, id_);
    const auto levels = GLsizei(mipmapped ? std::bit_width(std::max(size.width, size.height)) : 1);
    glTexStorage2D(GL_TEXTURE_2D, levels, format_, GLsizei(size.width), GLsizei(size.height));
    check("allocating a picture");
    // An integer texture with a linear filter is incomplete, even as an image.
    const GLint filter = format_ == GL_RGBA8 ? GL_LINEAR : GL_NEAREST;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, mipmapped ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    size_ = size;
    mipmapped_ = mipmapped;
}

void Texture::release() {
    glDeleteTextures(1, &id_);
    id_ = 0;
    size_ = {};
}

void Texture::update_mipmaps() {
    if (!mipmapped_) return;
    glBindTexture(GL_TEXTURE_2D, id_);
    glGenerateMipmap(GL_TEXTURE_2D);
}

void Texture::bind_image(GLuint unit, GLenum access) const {
    glBindImageTexture(unit, id_, 0, GL_FALSE, 0, access, format_);
}

void Texture::write(std::span<const Vec4> texels) {
    glBindTexture(GL_TEXTURE_2D, id_);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GLsizei(size_.width), GLsizei(size_.height), GL_RGBA, GL_FLOAT,
                    texels.data());
}

void Texture::assign(const Pixels& pixels) {
    resize(pixels.size, /*mipmapped=*/true);
    glBindTexture(GL_TEXTURE_2D, id_);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GLsizei(size_.width), GLsizei(size_.height), GL_RGBA, GL_UNSIGNED_BYTE,
                    pixels.rgba.data());
    update_mipmaps();
}

Pixels Texture::read() const {
    Pixels pixels{size_, std::vector<uint8_t>(size_.area() * 4)};
    glBindTexture(GL_TEXTURE_2D, id_);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.rgba.data());
    return pixels;
}

Program::Program(const std::string& file, const std::string& definitions) {
    const std::string source = "#version 430 core\n" + definitions + with_includes(file);
    const char* text = source.c_str();
    id_ = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    check_linked(id_, file);
}

Program::~Program() { glDeleteProgram(id_); }

void Program::set(const char* name, int value) const {
    glProgramUniform1i(id_, glGetUniformLocation(id_, name), value);
}

void Program::set(const char* name, float value) const {
    glProgramUniform1f(id_, glGetUniformLocation(id_, name), value);
}

void Program::set(const char* name, Vec2 value) const {
    glProgramUniform2f(id_, glGetUniformLocation(id_, name), value.x, value.y);
}

void Program::set(const char* name, uint32_t x, uint32_t y) const {
    glProgramUniform2i(id_, glGetUniformLocation(id_, name), GLint(x), GLint(y));
}

void Program::set(const char* name, std::span<const Vec3> values) const {
    glProgramUniform3fv(id_, glGetUniformLocation(id_, name), GLsizei(values.size()), &values.front().x);
}

void Program::dispatch(Size invocations) const {
    glUseProgram(id_);
    glDispatchCompute((invocations.width + kGroupSide - 1) / kGroupSide,
                      (invocations.height + kGroupSide - 1) / kGroupSide, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

Timer::Timer() { glGenQueries(2, queries_); }
Timer::~Timer() { glDeleteQueries(2, queries_); }

void Timer::start() {
    seconds();
    if (state_ == State::Pending) return;
    glQueryCounter(queries_[0], GL_TIMESTAMP);
    glFlush();  // Software GL reads its clock only when the command is sent.
    state_ = State::Running;
}

void Timer::stop() {
    if (state_ != State::Running) return;
    glQueryCounter(queries_[1], GL_TIMESTAMP);
    glFlush();
    state_ = State::Pending;
}

double Timer::seconds() {
    GLint available = GL_FALSE;
    if (state_ == State::Pending) glGetQueryObjectiv(queries_[1], GL_QUERY_RESULT_AVAILABLE, &available);
    if (available == GL_FALSE) return seconds_;
    GLuint64 start = 0;
    GLuint64 stop = 0;
    glGetQueryObjectui64v(queries_[0], GL_QUERY_RESULT, &start);
    glGetQueryObjectui64v(queries_[1], GL_QUERY_RESULT, &stop);
    state_ = State::Free;
    return seconds_ = stop > start ? double(stop - start) * 1e-9 : 0;
}

}  // namespace glint::viewer::gl
