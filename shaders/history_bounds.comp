// Sums up the 4x4 pixels of a glimpse around each one's top left corner, for the merge. Where the notes show that the
// denoiser takes out more than noise, it puts that back.
layout(local_size_x = 16, local_size_y = 16) in;

#include "history.glsl"

layout(rgba32ui, binding = 0) readonly uniform uimage2D notes;
// The colours that the history may have there (Salvi 2016, An excursion in temporal supersampling).
layout(rgba32f, binding = 1) writeonly uniform image2D lows;
layout(rgba32f, binding = 4) writeonly uniform image2D highs;
// The greatest and least nearness around, the pixel's own, and how fast its light changes.
layout(rgba32f, binding = 5) writeonly uniform image2D ranges;
layout(rgba32f, binding = 2) uniform image2D colors;
layout(rg32f, binding = 3) readonly uniform image2D surfaces;
layout(rgba32f, binding = 6) readonly uniform image2D raws;

uniform ivec2 film_size;

// The bounds' distance from the mean, in standard deviations.
const float kDeviations = 2.0;
// Keeps a little agreement from counting as proof.
const float kDoubt = 0.1;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, film_size))) return;
    vec4 mean = vec4(0.0), squares = vec4(0.0), low = vec4(3e38), high = vec4(0.0);
    float nearest = 0.0, farthest = 3e38;
    Note note = kNoNote;
    for (int y = -2; y < 2; ++y) {
        for (int x = -2; x < 2; ++x) {
            ivec2 tap = clamp(pixel + ivec2(x, y), ivec2(0), film_size - 1);
            bvec2 inner = bvec2(x == -1 || x == 0, y == -1 || y == 0);
            float weight = (inner.x ? 2.0 : 1.0) * (inner.y ? 2.0 : 1.0) / 36.0;
            vec4 raw = imageLoad(raws, tap);
            if (all(inner)) {
                low = min(low, raw);
                high = max(high, raw);
            }
            mean += raw * weight;
            squares += raw * raw * weight;
            float nearness = imageLoad(surfaces, tap).x;
            nearest = max(nearest, nearness);
            farthest = min(farthest, nearness);
            note = added(note, unpack_note(imageLoad(notes, tap)), weight);
        }
    }
    vec4 smoothed = imageLoad(colors, pixel);
    // Sixteen samples often miss a rare bright one, which the notes remember.
    vec4 reach = sqrt(max(squares - mean * mean, 0.0)) * kDeviations + smoothed * sqrt(note.lag_agreement.y);
    imageStore(lows, pixel, min(low, min(smoothed, mean) - reach));
    imageStore(highs, pixel, max(high, max(smoothed, mean) + reach));

    float real_share = clamp(note.detail_agreement.x / (note.detail_agreement.y + kDoubt), 0.0, 1.0);
    float change = max(note.lag_agreement.x / (note.lag_agreement.y + kDoubt), 0.0);
    imageStore(colors, pixel, mix(smoothed, imageLoad(raws, pixel), real_share));
    imageStore(ranges, pixel, vec4(nearest, farthest, imageLoad(surfaces, pixel).x, change));
}
