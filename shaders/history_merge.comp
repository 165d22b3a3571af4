// Reprojects the history into the present view and adds a glimpse, which may be smaller, to it (Yang, Liu and Salvi
// 2020, A survey of temporal antialiasing techniques). It binds eight images, which is all that OpenGL 4.3 promises.
layout(local_size_x = 16, local_size_y = 16) in;

#include "motion.glsl"

layout(rgba32f, binding = 0) writeonly uniform image2D merged_colors;
layout(rg32f, binding = 1) writeonly uniform image2D merged_surfaces;
layout(rgba32f, binding = 2) readonly uniform image2D colors;
layout(rgba32f, binding = 3) readonly uniform image2D ranges;
layout(rgba32f, binding = 4) readonly uniform image2D past_colors;
layout(rg32f, binding = 5) readonly uniform image2D past_surfaces;
layout(rgba32f, binding = 6) readonly uniform image2D lows;
layout(rgba32f, binding = 7) readonly uniform image2D highs;

uniform ivec2 film_size, size;
uniform vec2 jitter;

// A sample's weight is a Gaussian of this many of the history's pixels, and a little for all up to the next sample.
const float kSigma = 0.7;
const float kBroadWeight = 0.02;
// The most that the past may weigh: where the light stands still, and where something nearer passes by.
const float kMostWeight = 4.0;
const float kEdgeWeight = 1.0;
// How much a change in the light shortens the history.
const float kForgetting = 20.0;
// In past pixels: how far a wrong nearness may displace a colour.
const float kMostSlip = 1.0;
const float kSameSurface = 0.05;

// Catmull-Rom, which blurs far less than a linear filter when it is applied again and again.
vec4 cubic_weights(float t) {
    float s = 1.0 - t;
    return vec4(-0.5 * t * s * s, 1.0 - t * t * (2.5 - 1.5 * t), 1.0 - s * s * (2.5 - 1.5 * s), -0.5 * s * t * t);
}

vec4 past_color(vec2 position) {
    vec2 at = position - 0.5;
    vec4 across = cubic_weights(fract(at.x)), down = cubic_weights(fract(at.y));
    vec4 sum = vec4(0.0), low = vec4(3e38), high = vec4(0.0);
    for (int y = 0; y < 4; ++y) {
        for (int x = 0; x < 4; ++x) {
            vec4 color = imageLoad(past_colors, clamp(ivec2(floor(at)) + ivec2(x, y) - 1, ivec2(0), past_size - 1));
            sum += color * (across[x] * down[y]);
            if (x == 0 || x == 3 || y == 0 || y == 3) continue;
            low = min(low, color);
            high = max(high, color);
        }
    }
    return clamp(sum, low, high);  // No ringing.
}

vec2 past_surface(vec3 past) { return imageLoad(past_surfaces, clamp(ivec2(past.xy), ivec2(0), past_size - 1)).xy; }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 position = (vec2(pixel) + 0.5) / vec2(size);
    vec2 at = position * vec2(film_size) - 0.5 - jitter;
    ivec2 cell = clamp(ivec2(floor(at)) + 1, ivec2(0), film_size - 1);
    vec4 range = imageLoad(ranges, cell);

    vec4 sum = vec4(0.0), nearnesses, closeness;
    float total = 0.0, smooth_nearness = 0.0, closest_nearness = 0.0;
    for (int i = 0; i < 4; ++i) {
        ivec2 corner = ivec2(i & 1, i >> 1), tap = clamp(ivec2(floor(at)) + corner, ivec2(0), film_size - 1);
        vec2 away = abs(vec2(corner) - fract(at)), pixels = away * vec2(size) / vec2(film_size);
        float linear = (1.0 - away.x) * (1.0 - away.y);
        nearnesses[i] = imageLoad(ranges, tap).z;
        closeness[i] = exp(-dot(pixels, pixels) / (2.0 * kSigma * kSigma));
        smooth_nearness += linear * nearnesses[i];
        if (corner == ivec2(fract(at) + 0.5)) closest_nearness = nearnesses[i];
        float weight = closeness[i] + kBroadWeight * linear;
        sum += imageLoad(colors, tap) * weight;
        total += weight;
    }

    // An edge may lie anywhere between two samples. The history knows where, so it is asked what it has in the place
    // that the nearest of the surfaces would have come from.
    Sight sight = sight_through(position);
    float parallax = parallax_of(sight, range.x);
    float nearness = clamp(nearness_now(sight, past_surface(in_past(sight, range.x)).x), range.y, range.x);
    if (abs(nearness - smooth_nearness) * parallax < kMostSlip / 2.0) nearness = smooth_nearness;
    vec3 past = in_past(sight, nearness);
    vec2 seen = past_surface(past);

    if (was_in_view(past) && abs(seen.x - past.z) * parallax <= kMostSlip) {
        float spread = float(past_size.x) * float(past_size.y) / (float(size.x) * float(size.y));
        float weight = min(seen.y * spread, kMostWeight / (1.0 + kForgetting * range.w));
        if ((range.x - nearness) * parallax > kMostSlip) weight = min(weight, kEdgeWeight);
        sum += clamp(past_color(past.xy), imageLoad(lows, cell), imageLoad(highs, cell)) * weight;
        total += weight;
        bvec4 other_surface = greaterThan(abs(nearnesses - nearness), vec4(kSameSurface * nearness));
        if (dot(closeness, vec4(other_surface)) > 0.5) nearness = closest_nearness;
    } else {
        nearness = closest_nearness;
    }
    imageStore(merged_colors, pixel, sum / total);
    imageStore(merged_surfaces, pixel, vec4(nearness, total, 0.0, 0.0));
}
