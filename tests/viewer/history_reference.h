// The sums of shaders/history_*.comp on the CPU. Motion is found with the camera's own rays, not with their uniforms.
#pragma once

#include <algorithm>

#include "kernels/math/color.h"
#include "viewer/model/navigation.h"

namespace glint::viewer::reference {

template <typename T>
struct Grid {
    Size size;
    std::vector<T> values = std::vector<T>(size.area());

    const T& at(int x, int y) const {
        return values[size_t(clamp(y, 0, int(size.height) - 1)) * size.width + clamp(x, 0, int(size.width) - 1)];
    }
    const T& under(Vec2 pixel) const { return at(int(floorf(pixel.x)), int(floorf(pixel.y))); }
    Vec2 extent() const { return {float(size.width), float(size.height)}; }

    /// Calls `take(value, offset)` for the four nearest pixels. Their middles lie at whole numbers.
    void around(Vec2 place, auto take) const {
        for (const int y : {int(floorf(place.y)), int(floorf(place.y)) + 1}) {
            for (const int x : {int(floorf(place.x)), int(floorf(place.x)) + 1})
                take(at(x, y), Vec2{float(x), float(y)} - place);
        }
    }

    static Grid of(Size size, auto make) {
        Grid grid{size};
        for (size_t i = 0; i < size.area(); ++i) grid.values[i] = make(int(i % size.width), int(i / size.width));
        return grid;
    }
};

struct Pixel {
    Vec4 color{};
    float nearness = 0, weight = 1;
};

struct Sample {
    Vec4 smoothed{}, raw{};
    float nearness = 0;
};

struct Note {
    Vec4 means{};       ///< Detail and lag.
    Vec4 agreements{};  ///< Two for each.
};

struct Limits {
    Vec4 color, low, high;
    float nearest, farthest, nearness, change;
};

inline float tent(Vec2 offset) { return (1 - fabsf(offset.x)) * (1 - fabsf(offset.y)); }
inline Vec2 middle(int x, int y) { return {float(x) + 0.5F, float(y) + 0.5F}; }
inline Vec2 times(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
inline Vec2 over(Vec2 a, Vec2 b) { return {a.x / b.x, a.y / b.y}; }
inline Vec4 each(Vec4 a, Vec4 b, auto f) { return {f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w)}; }
inline Vec4 operator-(Vec4 a, Vec4 b) { return each(a, b, std::minus{}); }
inline float length_of(Vec2 v) { return hypotf(v.x, v.y); }
inline Vec4 lower(Vec4 a, Vec4 b) { return each(a, b, fminf); }
inline Vec4 higher(Vec4 a, Vec4 b) { return each(a, b, fmaxf); }

struct Motion {
    Projector now, then;
    Grid<Pixel> past;

    struct Place {
        Vec2 pixel;
        float nearness;
    };

    bool parallel() const { return now.camera().projection == Projection::Orthographic; }

    Place before(Vec2 position, float nearness) const {
        if (nearness == 0 && parallel()) return {times(position, past.extent()), 0};
        const Vec3 sky = then.camera().to_world.origin + now.ray(position).direction;
        const Vec3 point = nearness > 0 ? now.unproject(position, 1 / nearness) : sky;
        return {times(then.project(point).value(), past.extent()), nearness > 0 ? 1 / then.depth(point) : 0};
    }

    bool in_view(Vec2 pixel) const {
        return pixel.x >= 0 && pixel.y >= 0 && pixel.x < past.extent().x && pixel.y < past.extent().y;
    }

    /// Of the ray's point that had this nearness.
    float nearness_now(Vec2 position, float nearness_then) const {
        const float at_0 = then.depth(now.unproject(position, 0)), at_1 = then.depth(now.unproject(position, 1));
        return (at_1 - at_0) * nearness_then / (1 - at_0 * nearness_then);
    }

    /// Past pixels for each unit of nearness.
    float parallax(Vec2 position, float nearest) const {
        if (parallel() && nearest == 0) return 0;
        const Place a = before(position, parallel() ? nearest * 0.98F : 0);
        const Place b = before(position, parallel() ? nearest * 1.02F : 0.2F);
        return length_of(a.pixel - b.pixel) / fabsf(a.nearness - b.nearness);
    }
};

inline Vec3 detail_of(Vec4 color, Vec4 smoothed) {
    return min((color - smoothed).xyz() / max_component(smoothed.xyz()), splat(20));
}

inline Grid<Note> judge(const Grid<Sample>& film, Vec2 jitter, const Motion& motion, const Grid<Note>& past_notes,
                        Vec2 past_jitter) {
    return Grid<Note>::of(film.size, [&](int x, int y) -> Note {
        const Sample& sample = film.at(x, y);
        const Vec3 detail = detail_of(sample.raw, sample.smoothed);
        const auto [pixel, nearness] = motion.before(over(middle(x, y) + jitter, film.extent()), sample.nearness);
        const Pixel& seen = motion.past.under(pixel);
        if (!motion.in_view(pixel) || fabsf(seen.nearness - nearness) > 0.05F * nearness)
            return {with_w(detail * 0.25F, 0), {0, 0.05F, 0, 0.05F}};

        Note old{with_w(detail_of(seen.color, sample.smoothed), 0)};
        if (!past_notes.values.empty()) {
            old = {};
            const Vec2 place = times(over(pixel, motion.past.extent()), past_notes.extent());
            past_notes.around(place - middle(0, 0) - past_jitter, [&](const Note& note, Vec2 offset) {
                old = {old.means + note.means * tent(offset), old.agreements + note.agreements * tent(offset)};
            });
        }
        const float level = luminance((seen.color + sample.smoothed).xyz()) / 2;
        const float lag = clamp(luminance((sample.raw - seen.color).xyz()) / level, -20.0F, 20.0F);
        const Vec4 agreements{dot(detail, old.means.xyz()), length_squared(old.means.xyz()), lag * old.means.w,
                              sqr(lag)};
        return {with_w(mix(old.means.xyz(), detail, 0.25F), mix(old.means.w, lag, 0.4F)),
                old.agreements * 0.85F + agreements * 0.15F};
    });
}

inline Grid<Limits> bound(const Grid<Sample>& film, const Grid<Note>& notes) {
    return Grid<Limits>::of(film.size, [&](int x, int y) {
        const Sample& own = film.at(x, y);
        Limits limits{{}, own.raw, own.raw, own.nearness, own.nearness, own.nearness, 0};
        Vec4 mean{}, squares{}, agreements{};
        for (int tap = 0; tap < 16; ++tap) {
            constexpr std::array kWeights{1.0F, 2.0F, 2.0F, 1.0F};
            const float weight = kWeights[tap % 4] * kWeights[tap / 4];
            const Sample& sample = film.at(x + tap % 4 - 2, y + tap / 4 - 2);
            mean = mean + sample.raw * (weight / 36);
            squares = squares + each(sample.raw, sample.raw, std::multiplies{}) * (weight / 36);
            agreements = agreements + notes.at(x + tap % 4 - 2, y + tap / 4 - 2).agreements * (weight / 36);
            limits.nearest = max(limits.nearest, sample.nearness);
            limits.farthest = min(limits.farthest, sample.nearness);
            if (weight < 4) continue;
            limits.low = lower(limits.low, sample.raw);
            limits.high = higher(limits.high, sample.raw);
        }
        const Vec4 reach = each(mean, squares, [](float m, float s) { return 2 * sqrtf(max(s - m * m, 0.0F)); }) +
                           own.smoothed * sqrtf(agreements.w);
        limits.low = lower(limits.low, lower(own.smoothed, mean) - reach);
        limits.high = higher(limits.high, higher(own.smoothed, mean) + reach);
        limits.color = own.smoothed + (own.raw - own.smoothed) * saturate(agreements.x / (agreements.y + 0.1F));
        limits.change = max(agreements.z / (agreements.w + 0.1F), 0.0F);
        return limits;
    });
}

inline Vec4 catmull_rom(const Grid<Pixel>& picture, Vec2 pixel) {
    const auto kernel = [](float d) {
        return d < 1 ? 1.5F * d * d * d - 2.5F * d * d + 1 : -0.5F * d * d * d + 2.5F * d * d - 4 * d + 2;
    };
    const Vec2 place = pixel - middle(0, 0);
    Vec4 sum{}, low = picture.under(pixel).color, high = low;
    for (int tap = 0; tap < 16; ++tap) {
        const int x = int(floorf(place.x)) + tap % 4 - 1, y = int(floorf(place.y)) + tap / 4 - 1;
        sum = sum + picture.at(x, y).color * (kernel(fabsf(float(x) - place.x)) * kernel(fabsf(float(y) - place.y)));
    }
    picture.around(place, [&](const Pixel& near, Vec2) {
        low = lower(low, near.color);
        high = higher(high, near.color);
    });
    return lower(higher(sum, low), high);
}

inline Grid<Pixel> merge(const Grid<Limits>& film, Vec2 jitter, const Motion& motion, Size size) {
    const Vec2 extent{float(size.width), float(size.height)};
    const auto closeness = [&](Vec2 offset) {
        return expf(-sqr(length_of(times(offset, over(extent, film.extent())))) / (2 * sqr(0.7F)));
    };
    return Grid<Pixel>::of(size, [&](int x, int y) -> Pixel {
        const Vec2 position = over(middle(x, y), extent);
        const Vec2 place = times(position, film.extent()) - middle(0, 0) - jitter;
        Vec4 sum{};
        float total = 0, smooth = 0;
        film.around(place, [&](const Limits& sample, Vec2 offset) {
            const float weight = closeness(offset) + 0.02F * tent(offset);
            sum = sum + sample.color * weight;
            total += weight;
            smooth += sample.nearness * tent(offset);
        });
        const Limits& limits = film.under(place + Vec2{1, 1});
        const float closest = film.under(place + middle(0, 0)).nearness;
        const float parallax = motion.parallax(position, limits.nearest);
        const float remembered = motion.past.under(motion.before(position, limits.nearest).pixel).nearness;
        float nearness = clamp(motion.nearness_now(position, remembered), limits.farthest, limits.nearest);
        if (fabsf(nearness - smooth) * parallax < 0.5F) nearness = smooth;

        const Motion::Place was = motion.before(position, nearness);
        const Pixel& seen = motion.past.under(was.pixel);
        if (!motion.in_view(was.pixel) || fabsf(seen.nearness - was.nearness) * parallax > 1)
            return {sum * (1 / total), closest, total};
        const float weight =
            std::min({seen.weight * float(motion.past.size.area()) / float(size.area()), 4 / (1 + 20 * limits.change),
                      (limits.nearest - nearness) * parallax > 1 ? 1 : kInfinity});
        sum = sum + lower(higher(catmull_rom(motion.past, was.pixel), limits.low), limits.high) * weight;
        float against = 0;
        film.around(place, [&](const Limits& sample, Vec2 offset) {
            against += fabsf(sample.nearness - nearness) > 0.05F * nearness ? closeness(offset) : 0;
        });
        return {sum * (1 / (total + weight)), against > 0.5F ? closest : nearness, total + weight};
    });
}

inline Grid<Pixel> fade(const Grid<Pixel>& film, const Grid<Pixel>& past, float remaining) {
    const float share = remaining * float(past.size.area()) / float(film.size.area());
    return Grid<Pixel>::of(film.size, [&](int x, int y) -> Pixel {
        const Pixel& own = film.at(x, y);
        Vec4 sum = own.color * own.weight;
        float total = own.weight;
        past.around(times(over(middle(x, y), film.extent()), past.extent()) - middle(0, 0),
                    [&](const Pixel& old, Vec2 offset) {
                        sum = sum + old.color * (old.weight * share * tent(offset));
                        total += old.weight * share * tent(offset);
                    });
        return {sum * (1 / total), own.nearness, own.weight};
    });
}

}  // namespace glint::viewer::reference
