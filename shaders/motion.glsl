// From the present picture into the past one. Directions are in the past camera's space, and points are multiplied by
// their nearness, so that the sky is one of them.

uniform vec3 plane[3];  // The image plane's top left from its middle, its width and its height.
uniform vec3 forward;
uniform vec3 travel;  // Where the camera is now.
uniform bool orthographic;
uniform vec2 past_corner, past_scale;  // From the past image plane to its pixels.
uniform ivec2 past_size;

// The points of a pixel's ray are `far + nearness * shift`.
struct Sight {
    vec2 position;
    vec3 far, shift;
};

// `position` runs from (0, 0) at the top left to (1, 1).
Sight sight_through(vec2 position) {
    vec3 offset = plane[0] + plane[1] * position.x + plane[2] * position.y;
    return Sight(position, forward + (orthographic ? vec3(0.0) : offset), travel + (orthographic ? offset : vec3(0.0)));
}

// In past pixels, and with the nearness that it had there. That is negative behind the camera.
vec3 in_past(Sight sight, float nearness) {
    vec3 point = sight.far + nearness * sight.shift;
    float inverse = -1.0 / point.z;
    vec2 pixel = (point.xy * (orthographic ? 1.0 / nearness : inverse) - past_corner) * past_scale;
    // Parallel rays all see the same sky.
    if (orthographic && nearness == 0.0) pixel = sight.position * vec2(past_size);
    return vec3(pixel, inverse > 0.0 ? nearness * inverse : -1.0);
}

// The nearness of the ray's point that had this one in the past.
float nearness_now(Sight sight, float past) { return -sight.far.z * past / max(1.0 + sight.shift.z * past, 1e-6); }

// By how many past pixels the ray's point moves for each unit of nearness. For parallel rays it has no such rate, and
// this is the one at the nearness given.
float parallax_of(Sight sight, float nearness) {
    if (orthographic) return length(sight.far.xy * past_scale) / max(nearness * nearness, 1e-30);
    return length((sight.far.xy * sight.shift.z - sight.shift.xy * sight.far.z) * past_scale);
}

bool was_in_view(vec3 past) {
    return past.z >= 0.0 && all(greaterThanEqual(past.xy, vec2(0.0))) && all(lessThan(past.xy, vec2(past_size)));
}
