// Where a pixel's light comes from. The numbers of SOURCE are known to src/viewer/preview/display_pipeline.h.
const int kFilm = 0, kFilteredLight = 1, kDenoisedColor = 2, kHistory = 3;

layout(rgba32f, binding = 2) readonly uniform image2D source;

// Premultiplied by its alpha.
vec4 source_color(ivec2 pixel, int index) {
    if (SOURCE == kHistory) return imageLoad(source, pixel);
    vec4 film = band[index].color_alpha;
    vec3 color = SOURCE == kFilm ? film.rgb : imageLoad(source, pixel).rgb;
    if (SOURCE == kFilteredLight) color *= modulation(band[index].albedo_variance.rgb);
    return vec4(color, film.a);
}
