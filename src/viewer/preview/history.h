#pragma once

#include <optional>

#include "viewer/gl/objects.h"
#include "viewer/preview/glimpse.h"

namespace glint::viewer {

/// A picture in linear light, with the surfaces that it shows. See shaders/history.glsl.
struct Layer {
    gl::Texture color{GL_RGBA32F}, surface{GL_RG32F};
    CameraData camera{};

    Size size() const { return color.size(); }
    size_t bytes() const { return color.bytes() + surface.bytes(); }
    void resize(Size size);
    void release();
    /// To this image unit and the next.
    void bind(GLuint unit, GLenum access) const;
};

/// The light of the last picture, which is carried into the view of the next.
class History {
public:
    /// From this many samples on, a film is shown alone.
    static constexpr uint32_t kFadeSamples = 16;

    bool empty() const { return empty_; }
    void clear();

    /// Where a film is recorded before `merge` or `replace`. A glimpse is also recorded as it was before the denoiser.
    Layer& intake() { return *intake_; }
    gl::Texture& raw_intake() { return raw_; }
    /// Reprojects the history into this camera's view, and adds the glimpse to it.
    void merge(const CameraData& camera, const Glimpse& glimpse);
    /// The film becomes the history, with what is held fading out under it.
    void replace(const CameraData& camera, uint32_t samples);

    /// The camera has stopped, and films of its view will follow.
    void hold() { holds_ = true; }
    /// Ends the fade.
    void let_go();

    const Layer& shown() const { return *shown_; }
    /// What the last merge knew of each pixel of its glimpse. See shaders/history.glsl.
    const gl::Texture& notes() const { return *notes_; }
    /// Whether `shown` is more than the last film.
    bool shows_through() const { return mixture_ != Mixture::None; }
    double seconds() { return timer_.seconds(); }
    size_t bytes() const;

private:
    enum class Mixture { None, Merged, Fading };

    void judge(Vec2 jitter);
    void bound();
    void reproject(Vec2 jitter);
    void release_scratch();

    Layer layers_[3];
    Layer *shown_ = &layers_[0], *past_ = &layers_[1], *intake_ = &layers_[2];
    gl::Texture raw_{GL_RGBA32F}, lows_{GL_RGBA32F}, highs_{GL_RGBA32F}, ranges_{GL_RGBA32F};
    gl::Texture note_pair_[2]{gl::Texture{GL_RGBA32UI}, gl::Texture{GL_RGBA32UI}};
    gl::Texture *notes_ = &note_pair_[0], *past_notes_ = &note_pair_[1];
    Vec2 past_jitter_{};
    std::optional<gl::Program> judge_, bounds_, merge_, fade_;
    gl::Timer timer_;
    Mixture mixture_ = Mixture::None;
    bool empty_ = true, holds_ = false;
};

}  // namespace glint::viewer
