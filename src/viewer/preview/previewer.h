#pragma once

#include <functional>

#include "image/image.h"
#include "viewer/clock.h"
#include "viewer/preview/denoise_job.h"
#include "viewer/preview/pacer.h"
#include "viewer/preview/picture_exchange.h"
#include "viewer/preview/request.h"

namespace glint::viewer {

/// Turns requests into ever better pictures, a short step at a time: first one that is small enough to come within
/// the frame target, then larger ones, then more samples. It needs a current GL context.
///
/// While only the camera changes, the small films are glimpses, which add to the history. The film of full size owes
/// nothing to them: the history only shows through its first samples.
class Previewer {
public:
    /// The clock gives the seconds that work is paced by.
    Previewer(std::unique_ptr<Device> device, PictureExchange& pictures, std::function<double()> clock = now);

    void use_device(std::unique_ptr<Device> device);
    void set_request(const Request& request, uint64_t revision);

    bool has_work() const;
    /// False until the film has been shown once, since a stream of changes would otherwise show nothing.
    bool may_abandon() const { return !restart_; }
    /// Returns whether it published a picture. After an exception there is no work until the film changes.
    bool step(const std::atomic<bool>& abandon);

    RenderStatus status();
    /// Positions run from (0, 0) at the picture's top left to (1, 1).
    std::optional<Pick> pick(Vec2 position) const;
    std::optional<Probe> probe(Vec2 position) const;
    /// The film as last shown, with Open Image Denoise's colours if they were. Nothing unless it was at full size.
    std::optional<Image> linear_image() const;

private:
    bool advance_film(const std::atomic<bool>& abandon);
    bool start_over();
    void update_scene();
    void begin_film(uint32_t divisor);
    void begin_glimpse(const PlannedMotion& plan);
    void begin_next_film(bool settled);
    bool refine(const std::atomic<bool>& abandon);
    void render_pass(const std::atomic<bool>* abandon);
    bool show(const std::atomic<bool>* abandon);
    bool develop(const std::atomic<bool>* abandon);
    void update_history();
    bool tend_denoiser();
    bool has_all_samples() const;
    bool wants_denoising() const;
    bool resolved_is_whole() const { return resolved_divisor_ == 1 && !resolved_glimpse_; }
    bool film_is_resolved() const { return resolved_.size == progress_.size && resolved_.samples == progress_.samples; }

    PictureExchange& pictures_;
    std::function<double()> clock_;
    // Each of these three refers to the one before.
    std::unique_ptr<CompiledScene> compiled_;
    std::unique_ptr<Device> device_;
    std::optional<FilmBuffer> buffer_;
    DisplayPipeline pipeline_;
    History history_;
    Pacer pacer_;
    DenoiseJob denoiser_;

    Request request_;
    uint64_t revision_ = 0;
    std::shared_ptr<const Scene> uploaded_;
    FilmProgress progress_;
    uint32_t divisor_ = 1;
    std::optional<Glimpse> glimpse_;  ///< If the film is one.
    uint32_t glimpses_ = 0;
    ResolvedFilm resolved_;
    uint32_t resolved_divisor_ = 1;
    std::optional<Glimpse> resolved_glimpse_;
    RenderStatus status_;
    double changed_at_ = 0, shown_at_ = 0, show_seconds_ = 0, resolve_seconds_ = 0, reproject_seconds_ = 0;
    bool restart_ = true, display_changed_ = false, history_is_behind_ = false;
    bool takes_light_paths_ = false;  ///< The last film that could did.
};

}  // namespace glint::viewer
