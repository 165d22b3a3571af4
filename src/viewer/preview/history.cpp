#include "viewer/preview/history.h"

#include <utility>

#include "kernels/camera/camera.h"

namespace glint::viewer {
namespace {

const gl::Program& compiled(std::optional<gl::Program>& program, const char* file) {
    return program ? *program : program.emplace(file);
}

/// The uniforms of shaders/motion.glsl.
void set_motion(const gl::Program& program, const CameraData& camera, const Layer& past) {
    const Affine to_past = inverse(past.camera.to_world);
    const Vec2 corner = on_image_plane(camera, {0, 0});
    const Vec2 span = on_image_plane(camera, {1, 1}) - corner;
    const Vec2 past_corner = on_image_plane(past.camera, {0, 0});
    const Vec2 past_span = on_image_plane(past.camera, {1, 1}) - past_corner;
    const Vec2 scale{float(past.size().width) / past_span.x, float(past.size().height) / past_span.y};
    const auto turned = [&](Vec3 local) { return to_past.vector(camera.to_world.vector(local)); };
    const Vec3 travel = to_past.vector(camera.to_world.origin - past.camera.to_world.origin);
    program.set("plane", std::array{turned({corner.x, corner.y, 0}), turned({span.x, 0, 0}), turned({0, span.y, 0})});
    program.set("forward", std::array{turned({0, 0, -1})});
    program.set("travel", std::array{travel});
    program.set("orthographic", camera.projection == Projection::Orthographic);
    program.set("past_corner", past_corner);
    program.set("past_scale", scale);
    program.set("past_size", past.size().width, past.size().height);
}

}  // namespace

void Layer::resize(Size size) {
    color.resize(size);
    surface.resize(size);
}

void Layer::release() {
    color.release();
    surface.release();
}

void Layer::bind(GLuint unit, GLenum access) const {
    color.bind_image(unit, access);
    surface.bind_image(unit + 1, access);
}

void History::clear() {
    for (Layer& layer : layers_) layer.release();
    release_scratch();
    mixture_ = Mixture::None;
    empty_ = true;
    holds_ = false;
}

void History::merge(const CameraData& camera, const Glimpse& glimpse) {
    std::swap(shown_, past_);
    shown_->resize(glimpse.history);
    shown_->camera = camera;
    timer_.start();
    judge(glimpse.jitter());
    bound();
    reproject(glimpse.jitter());
    timer_.stop();
    mixture_ = Mixture::Merged;
    holds_ = false;
}

void History::judge(Vec2 jitter) {
    const gl::Program& program = compiled(judge_, "history_judge.comp");
    const Size film = intake_->size();
    std::swap(notes_, past_notes_);
    notes_->resize(film);
    set_motion(program, shown_->camera, *past_);
    program.set("film_size", film.width, film.height);
    program.set("past_notes_size", past_notes_->size().width, past_notes_->size().height);
    program.set("jitter", jitter);
    program.set("past_jitter", std::exchange(past_jitter_, jitter));
    notes_->bind_image(0, GL_WRITE_ONLY);
    past_notes_->bind_image(1, GL_READ_ONLY);
    intake_->bind(2, GL_READ_ONLY);
    past_->bind(4, GL_READ_ONLY);
    raw_.bind_image(6, GL_READ_ONLY);
    program.dispatch(film);
}

void History::bound() {
    const gl::Program& program = compiled(bounds_, "history_bounds.comp");
    const Size film = intake_->size();
    for (gl::Texture* texture : {&lows_, &highs_, &ranges_}) texture->resize(film);
    program.set("film_size", film.width, film.height);
    notes_->bind_image(0, GL_READ_ONLY);
    lows_.bind_image(1, GL_WRITE_ONLY);
    intake_->bind(2, GL_READ_WRITE);
    highs_.bind_image(4, GL_WRITE_ONLY);
    ranges_.bind_image(5, GL_WRITE_ONLY);
    raw_.bind_image(6, GL_READ_ONLY);
    program.dispatch(film);
}

void History::reproject(Vec2 jitter) {
    const gl::Program& program = compiled(merge_, "history_merge.comp");
    set_motion(program, shown_->camera, *past_);
    program.set("film_size", intake_->size().width, intake_->size().height);
    program.set("size", shown_->size().width, shown_->size().height);
    program.set("jitter", jitter);
    shown_->bind(0, GL_WRITE_ONLY);
    intake_->color.bind_image(2, GL_READ_ONLY);
    ranges_.bind_image(3, GL_READ_ONLY);
    past_->bind(4, GL_READ_ONLY);
    lows_.bind_image(6, GL_READ_ONLY);
    highs_.bind_image(7, GL_READ_ONLY);
    program.dispatch(shown_->size());
}

void History::release_scratch() {
    for (gl::Texture* texture : {&raw_, &lows_, &highs_, &ranges_, notes_, past_notes_}) texture->release();
}

void History::replace(const CameraData& camera, uint32_t samples) {
    const bool fades = holds_ && samples < kFadeSamples;
    if (fades && mixture_ == Mixture::Merged) std::swap(shown_, past_);
    std::swap(shown_, intake_);
    intake_->release();
    release_scratch();
    shown_->camera = camera;
    mixture_ = fades ? Mixture::Fading : Mixture::None;
    empty_ = false;
    if (!fades) return let_go();

    const gl::Program& fade = compiled(fade_, "history_fade.comp");
    shown_->bind(0, GL_READ_WRITE);
    past_->bind(4, GL_READ_ONLY);
    fade.set("size", shown_->size().width, shown_->size().height);
    fade.set("past_size", past_->size().width, past_->size().height);
    fade.set("remaining", 1 - float(samples) / kFadeSamples);
    timer_.start();
    fade.dispatch(shown_->size());
    timer_.stop();
}

void History::let_go() {
    past_->release();
    mixture_ = Mixture::None;
    holds_ = false;
}

size_t History::bytes() const {
    const size_t scratch = raw_.bytes() + lows_.bytes() + highs_.bytes() + ranges_.bytes();
    return shown_->bytes() + past_->bytes() + intake_->bytes() + notes_->bytes() + past_notes_->bytes() + scratch;
}

}  // namespace glint::viewer
