// A layer of the history is two images: premultiplied colour, and surfaces.
//
// A surface's x is its nearness, one over its depth, which is 0 for the sky and changes linearly across the picture of
// a plane. Its y is its weight: how many samples its colour is worth.

// What the last few glimpses have said about a pixel. All are running means, relative to the light there. The noise of
// one glimpse is unrelated to that of the others, so only what is real makes them agree.
struct Note {
    vec3 detail;  // What the denoiser took out.
    float lag;    // By how much the samples were brighter than the history.
    vec2 detail_agreement;  // Each new detail times the mean before it, and that mean squared.
    vec2 lag_agreement;     // Each new lag times the mean before it, and the new lag squared.
};

uvec4 pack_note(Note note) {
    return uvec4(packHalf2x16(note.detail.rg), packHalf2x16(vec2(note.detail.b, note.lag)),
                 packHalf2x16(note.detail_agreement), packHalf2x16(note.lag_agreement));
}

Note unpack_note(uvec4 bits) {
    vec4 means = vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
    return Note(means.rgb, means.w, unpackHalf2x16(bits.z), unpackHalf2x16(bits.w));
}

const Note kNoNote = Note(vec3(0.0), 0.0, vec2(0.0), vec2(0.0));

// `a` and `weight` times `b`.
Note added(Note a, Note b, float weight) {
    return Note(a.detail + weight * b.detail, a.lag + weight * b.lag,
                a.detail_agreement + weight * b.detail_agreement, a.lag_agreement + weight * b.lag_agreement);
}
