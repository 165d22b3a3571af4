// What the two passes that outline a silhouette share. Tiles are 16 pixels a side.

layout(binding = 0) uniform sampler2D coverage;

layout(std430, binding = 0) buffer Tiles {
    uint tile_count;
    uint tiles[];  // The first pixel of each that the outline may cross: x, and y in the upper half.
};

uniform ivec2 low, high;  // Coverage is valid from the first pixel up to the second.
uniform int reach;        // The thickness, rounded up.

const int kTileSide = 16;
