// From a film's sums to an image's channels.
#pragma once

#include "image/image.h"
#include "layers/denoiser.h"
#include "layers/film.h"
#include "settings/options.h"

namespace glint {

/// What a film must hold for these options.
FilmLayout film_layout(const Scene& scene, const RenderOptions& options);
/// The same by names that outlast a change of the film's channels, such as "guides" and "variance".
std::set<std::string_view> kept_layers(const Scene& scene, const RenderOptions& options);

/// R, G and B and the blended layers. Each channel but the variance and the mattes is a mean over samples, so that
/// parts can be merged; `finish_image` does what is not linear.
Image develop(const Film& film, const Scene& scene, const RenderOptions& options);
/// As for the film's channel that it shows. One that is computed from several, such as "indirect.R", is a sum.
Combine how_to_combine(std::string_view image_channel);

/// Whether any layer is wanted that comes from one ray through each pixel's centre, unblended.
bool wants_surface_layers(const RenderOptions& options);
/// Whether any of those is one that truth/truth.h derives from where the rays hit.
bool wants_truth_layers(const RenderOptions& options);
/// The frame that traces those rays.
FrameParams surface_frame(FrameParams frame, const RenderOptions& options);
void add_surface_layers(Image& image, const Film& film, const Scene& scene, const RenderOptions& options);

std::unique_ptr<Denoiser> make_denoiser(const RenderOptions& options);

/// Turns what a shadow catcher caught into a shadow, denoises if given a denoiser, and drops the channels that
/// served only those ends.
void finish_image(Image& image, const std::set<Aov>& wanted, Denoiser* denoiser);

/// Puts the camera's matrices, the seed, the version and the options in the header.
void describe_render(Image& image, const Scene& scene, const FrameParams& frame, const RenderOptions& options);
/// Records their bias in the header, if the settings merge photons.
void mark_photons(Image& image, const RenderSettings& settings);

}  // namespace glint
