// Makes a layer of the history from the film. With KEEPS_RAW, it also keeps the light as it was before the denoiser.
layout(local_size_x = 16, local_size_y = 16) in;

#include "film.glsl"
#include "source.glsl"

layout(rgba32f, binding = 0) writeonly uniform image2D colors;
layout(rg32f, binding = 1) writeonly uniform image2D surfaces;
layout(rgba32f, binding = 3) writeonly uniform image2D raws;

uniform float samples;

void main() {
    ivec2 pixel = band_pixel(1);
    if (!in_band(pixel)) return;
    int index = band_index(pixel);
    vec4 normal_depth = band[index].normal_depth;
    // Samples of the sky add nothing to either mean, so the normal's length undoes their share of the depth.
    float nearness = normal_depth.w > 0.0 ? length(normal_depth.xyz) / normal_depth.w : 0.0;
    imageStore(colors, pixel, source_color(pixel, index));
    imageStore(surfaces, pixel, vec4(nearness, samples, 0.0, 0.0));
    if (KEEPS_RAW) imageStore(raws, pixel, band[index].color_alpha);
}
