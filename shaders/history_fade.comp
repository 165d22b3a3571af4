// Lets the history of the same view show through the first samples of a film.
layout(local_size_x = 16, local_size_y = 16) in;

layout(rgba32f, binding = 0) uniform image2D colors;
layout(rg32f, binding = 1) readonly uniform image2D surfaces;
layout(rgba32f, binding = 4) readonly uniform image2D past_colors;
layout(rg32f, binding = 5) readonly uniform image2D past_surfaces;

uniform ivec2 size, past_size;
uniform float remaining;  // The share of its weight that the history still has.

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 scale = vec2(past_size) / vec2(size), at = (vec2(pixel) + 0.5) * scale - 0.5;
    vec4 sum = imageLoad(colors, pixel) * imageLoad(surfaces, pixel).y;
    float total = imageLoad(surfaces, pixel).y;
    for (int i = 0; i < 4; ++i) {
        ivec2 corner = ivec2(i & 1, i >> 1), tap = clamp(ivec2(floor(at)) + corner, ivec2(0), past_size - 1);
        vec2 linear = mix(1.0 - fract(at), fract(at), vec2(corner));
        float weight = linear.x * linear.y * imageLoad(past_surfaces, tap).y * scale.x * scale.y * remaining;
        sum += imageLoad(past_colors, tap) * weight;
        total += weight;
    }
    imageStore(colors, pixel, sum / total);
}
