// Carries each pixel's note into the present view, and adds what this glimpse says to it.
layout(local_size_x = 16, local_size_y = 16) in;

#include "history.glsl"
#include "motion.glsl"

layout(rgba32ui, binding = 0) writeonly uniform uimage2D notes;
layout(rgba32ui, binding = 1) readonly uniform uimage2D past_notes;
layout(rgba32f, binding = 2) readonly uniform image2D colors;
layout(rg32f, binding = 3) readonly uniform image2D surfaces;
layout(rgba32f, binding = 4) readonly uniform image2D past_colors;
layout(rg32f, binding = 5) readonly uniform image2D past_surfaces;
layout(rgba32f, binding = 6) readonly uniform image2D raws;

uniform ivec2 film_size, past_notes_size;  // There are no past notes after a film at rest.
uniform vec2 jitter, past_jitter;

// Of one sample's say, in multiples of the light around it.
const float kLimit = 20.0;
// The newest glimpse's share in each mean.
const float kDetailRate = 0.25;
const float kLagRate = 0.4;
const float kAgreementRate = 0.15;
// Points whose nearness differs by more than this share lie on different surfaces.
const float kSameSurface = 0.05;
// The disagreement that a surface starts with when it comes into view.
const float kFirstDoubt = 0.05;
const vec3 kLuminance = vec3(0.2126, 0.7152, 0.0722);

Note past_note(vec2 past_pixel) {
    vec2 at = past_pixel * vec2(past_notes_size) / vec2(past_size) - 0.5 - past_jitter;
    Note sum = kNoNote;
    for (int i = 0; i < 4; ++i) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec2 weights = mix(1.0 - fract(at), fract(at), vec2(corner));
        ivec2 tap = clamp(ivec2(floor(at)) + corner, ivec2(0), past_notes_size - 1);
        sum = added(sum, unpack_note(imageLoad(past_notes, tap)), weights.x * weights.y);
    }
    return sum;
}

vec3 detail_of(vec3 color, vec3 smoothed) {
    return min((color - smoothed) / (max(smoothed.r, max(smoothed.g, smoothed.b)) + 1e-9), kLimit);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, film_size))) return;
    vec3 smoothed = imageLoad(colors, pixel).rgb, raw = imageLoad(raws, pixel).rgb;
    vec3 detail = detail_of(raw, smoothed);
    vec3 past = in_past(sight_through((vec2(pixel) + 0.5 + jitter) / vec2(film_size)), imageLoad(surfaces, pixel).x);

    Note note = Note(detail * kDetailRate, 0.0, vec2(0.0, kFirstDoubt), vec2(0.0, kFirstDoubt));
    if (was_in_view(past) && abs(imageLoad(past_surfaces, ivec2(past.xy)).x - past.z) <= kSameSurface * past.z) {
        vec3 shown = imageLoad(past_colors, ivec2(past.xy)).rgb;
        float level = dot(shown + smoothed, kLuminance) * 0.5 + 1e-9;
        float lag = clamp(dot(raw - shown, kLuminance) / level, -kLimit, kLimit);
        Note old = kNoNote;
        old.detail = detail_of(shown, smoothed);
        if (past_notes_size.x > 0) old = past_note(past.xy);
        vec2 detail_agreement = vec2(dot(detail, old.detail), dot(old.detail, old.detail));
        note = Note(mix(old.detail, detail, kDetailRate), mix(old.lag, lag, kLagRate),
                    mix(old.detail_agreement, detail_agreement, kAgreementRate),
                    mix(old.lag_agreement, vec2(lag * old.lag, lag * lag), kAgreementRate));
    }
    imageStore(notes, pixel, pack_note(note));
}
