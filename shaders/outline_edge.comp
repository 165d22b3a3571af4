// Grows the silhouette by the thickness, and keeps what that adds. A pixel's coverage tells where in it the edge lies.
layout(local_size_x = 16, local_size_y = 16) in;

#include "outline.glsl"

layout(rgba8, binding = 0) writeonly uniform image2D outline;

uniform float thickness;
uniform vec3 color;

float covered(ivec2 pixel) { return texelFetch(coverage, clamp(pixel, low, high - 1), 0).r; }

void main() {
    for (uint i = gl_WorkGroupID.x; i < tile_count; i += gl_NumWorkGroups.x) {
        ivec2 pixel = ivec2(tiles[i] & 0xFFFFu, tiles[i] >> 16) + ivec2(gl_LocalInvocationID.xy);
        float grown = 0.0;
        for (int y = -reach; y <= reach; ++y) {
            for (int x = -reach; x <= reach; ++x) {
                float other = covered(pixel + ivec2(x, y));
                grown = max(grown, other > 0.0 ? thickness + other - length(vec2(x, y)) : 0.0);
            }
        }
        if (all(lessThan(pixel, high))) imageStore(outline, pixel, vec4(color, min(grown, 1.0) - covered(pixel)));
    }
}
