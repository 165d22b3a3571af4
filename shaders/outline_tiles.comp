// Lists the tiles within reach of the silhouette's edge. They are few, which makes the outline cheap in software GL.
layout(local_size_x = 16, local_size_y = 16) in;

#include "outline.glsl"

void main() {
    ivec2 tile = low + ivec2(gl_GlobalInvocationID.xy) * kTileSide;
    if (any(greaterThanEqual(tile, high))) return;
    ivec2 first = max(tile - reach, low), last = min(tile + kTileSide + reach, high) - 1;
    vec2 per_pixel = 1.0 / vec2(textureSize(coverage, 0));
    vec4 least = vec4(1.0), most = vec4(0.0);
    for (int y = first.y; y <= last.y; y += 2) {
        for (int x = first.x; x <= last.x; x += 2) {
            vec4 four = textureGather(coverage, vec2(min(ivec2(x, y) + 1, last)) * per_pixel);
            least = min(least, four);
            most = max(most, four);
        }
    }
    if (least != vec4(1.0) && most != vec4(0.0)) tiles[atomicAdd(tile_count, 1u)] = uint(tile.x) | uint(tile.y) << 16;
}
