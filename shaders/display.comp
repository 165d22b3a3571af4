// Turns the film into the 8-bit picture that is shown and saved: sRGB-encoded, with straight alpha.
layout(local_size_x = 16, local_size_y = 16) in;

#include "film.glsl"
#include "meter.glsl"
#include "source.glsl"
#include "tone_map.glsl"

layout(rgba8, binding = 0) writeonly uniform image2D picture;

// VIEW, SOURCE and TONE_MAP are defined for each variant: software GL pays for every branch, taken or not.
const int kRender = 0, kAlbedo = 1, kNormal = 2, kDepth = 3, kCost = 4, kFalseColor = 5;

uniform float exposure;
uniform bool auto_exposure;
uniform bool dither;
uniform vec3 ramp[9];  // Of false colour or of cost; the legend is drawn from the same values.

vec3 along_ramp(float t) {
    float position = clamp(t, 0.0, 1.0) * 8.0;
    int below = min(int(position), 7);
    return mix(ramp[below], ramp[below + 1], position - float(below));
}

// Jimenez's interleaved gradient noise, within half a step so that no pixel ends more than one from its rounded value.
float dither_offset(ivec2 pixel) {
    return 0.98 * (fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715)))) - 0.5);
}

vec3 exposed_radiance(vec4 color_alpha) {
    vec3 color = color_alpha.a > 0.0 ? color_alpha.rgb / color_alpha.a : vec3(0.0);
    return max(color, 0.0) * exp2(exposure + (auto_exposure ? metered_stops : 0.0));
}

vec4 shade(ivec2 pixel, int index) {
    if (VIEW == kAlbedo) return vec4(encode_srgb(band[index].albedo_variance.rgb), 1.0);
    if (VIEW == kNormal || VIEW == kDepth) {
        vec4 normal_depth = band[index].normal_depth;
        if (normal_depth.w <= 0.0) return vec4(0.0, 0.0, 0.0, 1.0);
        if (VIEW == kNormal) return vec4(normal_depth.xyz * 0.5 + 0.5, 1.0);
        float relative = normal_depth.w * exp2(metered_stops) / kMiddleGrey;
        return vec4(vec3(1.0 / (1.0 + 2.0 * relative * relative * relative)), 1.0);
    }
    vec4 color_alpha = source_color(pixel, index);
    if (VIEW == kCost) return vec4(along_ramp(log2(max(color_alpha.r + color_alpha.g, 1.0)) / 8.0), 1.0);
    vec3 radiance = exposed_radiance(color_alpha);
    if (VIEW == kFalseColor) return vec4(along_ramp(log2(max(luminance(radiance), 1e-9) / kMiddleGrey) / 16.0 + 0.5), 1.0);
    return vec4(tone_map(radiance), color_alpha.a);
}

void main() {
    ivec2 pixel = band_pixel(1);
    if (!in_band(pixel)) return;
    vec4 steps = clamp(shade(pixel, band_index(pixel)), 0.0, 1.0) * 255.0;
    if (dither) steps.rgb += dither_offset(pixel);
    imageStore(picture, pixel, floor(steps + 0.5) / 255.0);
}
