// Draws where objects cover the picture, as kernels/camera/camera.h sees them. Row 0 is the top of the picture.
// A mesh is rasterised. Any other SHAPE spans -1 to 1, and is met by rays within a rectangle around it.
#define MESH 0
#define SPHERE 1
#define DISK 2
#define BOX 3

uniform mat4x3 camera;  // The inverse of its axes, and its position.
uniform vec2 half_extent;
uniform vec2 shift;
uniform vec2 depths;  // Of the near and far planes.
uniform bool perspective;

#ifdef VERTEX

layout(location = 0) in vec3 position;
layout(location = 1) in mat4x3 to_world;

vec4 to_clip(vec3 seen) {
    float w = perspective ? -seen.z : 1.0;
    return vec4((seen.xy / half_extent - 2.0 * shift * w) * vec2(1.0, -1.0), 0.0, w);
}

#if SHAPE == MESH

void main() {
    // The camera's position is taken off first, which keeps the precision far from the origin.
    vec3 seen = mat3(camera) * (mat3(to_world) * position + (to_world[3] - camera[3]));
    gl_Position = to_clip(seen);
    gl_ClipDistance[0] = -seen.z - depths.x;
    gl_ClipDistance[1] = depths.y + seen.z;
}

#else

// In the shape's space. A ray's parameter is its depth.
sample out vec3 origin;
sample out vec3 direction;

void main() {
    mat3 axes = mat3(camera) * mat3(to_world);
    vec3 center = mat3(camera) * (to_world[3] - camera[3]);
    vec2 low = vec2(1.0), high = vec2(-1.0);
    int behind = 0;
    for (int i = 0; i < 8; ++i) {
        vec3 corner = vec3(i & 1, i >> 1 & 1, i >> 2) * 2.0 - 1.0;
        vec3 seen = axes * vec3(corner.xy, SHAPE == DISK ? 0.0 : corner.z) + center;
        vec4 clip = to_clip(seen);
        behind += int(seen.z >= 0.0);
        low = min(low, clip.w > 0.0 ? clip.xy / clip.w : vec2(-1.0));
        high = max(high, clip.w > 0.0 ? clip.xy / clip.w : vec2(1.0));
    }
    vec2 at = clamp(mix(low, high, bvec2(gl_VertexID & 1, gl_VertexID >> 1)), -1.0, 1.0);
    gl_Position = behind == 8 ? vec4(0.0, 0.0, 0.0, 1.0) : vec4(at, 0.0, 1.0);

    vec2 on_plane = (at * vec2(1.0, -1.0) + 2.0 * shift) * half_extent;
    mat3 to_shape = inverse(axes);
    origin = to_shape * (vec3(perspective ? vec2(0.0) : on_plane, 0.0) - center);
    direction = to_shape * vec3(perspective ? on_plane : vec2(0.0), -1.0);
}

#endif
#else

layout(location = 0) out float covered;

#if SHAPE == MESH

void main() { covered = 1.0; }

#else

sample in vec3 origin;
sample in vec3 direction;

bool in_view(float depth) { return depth >= depths.x && depth <= depths.y; }

bool is_met() {
#if SHAPE == SPHERE
    float per_squared = 1.0 / dot(direction, direction);
    float middle = -dot(origin, direction) * per_squared;
    vec3 nearest = origin + direction * middle;
    float inside = 1.0 - dot(nearest, nearest);
    float half_chord = sqrt(max(inside, 0.0) * per_squared);
    return inside >= 0.0 && (in_view(middle - half_chord) || in_view(middle + half_chord));
#elif SHAPE == DISK
    float depth = -origin.z / direction.z;
    vec2 met = origin.xy + direction.xy * depth;
    return dot(met, met) <= 1.0 && in_view(depth);
#else
    vec3 a = (-1.0 - origin) / direction, b = (1.0 - origin) / direction;
    vec3 enters = min(a, b), leaves = max(a, b);
    return max(max(enters.x, enters.y), max(enters.z, depths.x)) <= min(min(leaves.x, leaves.y), min(leaves.z, depths.y));
#endif
}

void main() {
    if (!is_met()) discard;
    covered = 1.0;
}

#endif
#endif
