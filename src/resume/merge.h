// Partial renders, and joining them.
#pragma once

#include "base/diagnostics.h"
#include "image/image.h"
#include "resume/mends.h"
#include "settings/options.h"

namespace glint {

/// What a partial render's header says of it.
struct Part {
    std::string identity;  ///< See `render_identity`.
    std::vector<SampleRange> ranges;
    uint32_t total_spp = 0;  ///< Of the whole render.
    MendRecord mends;
};

/// The options that `finish_image` and the encoding need, as arguments.
std::vector<std::string> finishing_arguments(const Scene& scene, const RenderOptions& options);

/// Also records the `finishing_arguments`, for the whole.
void mark_as_part(Image& image, const Part& part, const Scene& scene, const RenderOptions& options);

struct Merged {
    Image image;  ///< Still a part, and so not yet finished.
    uint32_t spp = 0;
    std::vector<SampleRange> missing;
    RenderOptions options;            ///< For finishing and encoding.
    std::vector<Diagnostic> remarks;  ///< On samples from earlier releases.
};

/// Holds two parts in memory at a time. Throws an InputError if they overlap or are not of one render.
Merged merge_parts(const std::vector<std::filesystem::path>& files);

/// Finishes a part as the whole render would have been, after which it cannot be merged again.
void finish_part(Image& image, const RenderOptions& options);

/// Such as "0:24,48:64".
std::string to_text(const std::vector<SampleRange>& ranges);

}  // namespace glint
