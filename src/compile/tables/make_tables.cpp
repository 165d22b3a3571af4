// Computes the kernels' tables, and writes them as a C++ source file.
#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <memory>
#include <vector>

#include "base/files.h"
#include "compile/tables/albedo_tables.h"
#include "kernels/camera/camera.h"
#include "kernels/math/color.h"

namespace glint {
namespace {

/// A primitive polynomial's degree and inner coefficients, and the first direction numbers (Joe and Kuo 2008).
struct SobolSeed {
    uint32_t degree, coefficients;
    std::array<uint32_t, 3> first;
};

std::array<uint32_t, 32> direction_numbers(const SobolSeed& seed) {
    std::array<uint32_t, 32> v{};
    for (uint32_t i = 0; i < v.size(); ++i) {
        if (seed.degree == 0) {
            v[i] = 1U << (31 - i);
        } else if (i < seed.degree) {
            v[i] = seed.first[i] << (31 - i);
        } else {
            v[i] = v[i - seed.degree] ^ (v[i - seed.degree] >> seed.degree);
            for (uint32_t k = 1; k < seed.degree; ++k)
                v[i] ^= (seed.coefficients >> (seed.degree - 1 - k) & 1) * v[i - k];
        }
    }
    return v;
}

void compute_sobol(Tables& tables) {
    constexpr std::array<SobolSeed, 4> kSeeds{{{0, 0, {}}, {1, 0, {1}}, {2, 1, {1, 3}}, {3, 1, {1, 3, 1}}}};
    for (size_t dimension = 0; dimension < kSeeds.size(); ++dimension) {
        const auto v = direction_numbers(kSeeds[dimension]);
        for (uint32_t entry = 0; entry < 4 * 256; ++entry) {
            for (uint32_t bit = 0; bit < 8; ++bit) {
                if (entry >> bit & 1) tables.sobol[entry].lane[dimension] ^= reverse_bits(v[entry / 256 * 8 + bit]);
            }
        }
    }
}

template <int Size>
void invert_filter(Grid<float, Size>& inverse, double radius, PixelFilter filter) {
    constexpr int kSteps = 1 << 16;
    const auto position = [&](double step) { return (2 * step / kSteps - 1) * radius; };
    std::vector<double> cumulative(kSteps + 1);
    for (int i = 0; i < kSteps; ++i)
        cumulative[i + 1] = cumulative[i] + filter_density(filter, float(position(i + 0.5)));
    for (int entry = 0, step = 0; entry < Size; ++entry) {
        while (step < kSteps && cumulative[step] < cumulative.back() * entry / (Size - 1)) ++step;
        inverse.values[entry] = float(position(step));
    }
}

void compute_filters(Tables& tables) {
    invert_filter(tables.gaussian_filter, 2, PixelFilter::Gaussian);
    invert_filter(tables.blackman_harris_filter, 1.5, PixelFilter::BlackmanHarris);
}

/// Lists every number in order, and leaves it to the compiler to restore the braces.
struct Initializer {
    std::string text;

    void add(uint32_t value) { text += fmt::format("{}U,\n", value); }
    void add(float value) { text += fmt::format("{:a}F,\n", value); }
    void add(Vec2 value) { add(value.x, value.y); }
    void add(const Bits4& bits) { add(bits.lane); }
    template <class T, int... Sizes>
    void add(const Grid<T, Sizes...>& grid) {
        add(grid.values);
    }
    template <class T, size_t Count>
    void add(const T (&values)[Count]) {
        for (const T& value : values) add(value);
    }
    template <class First, class Second, class... Rest>
    void add(const First& first, const Second& second, const Rest&... rest) {
        add(first);
        add(second, rest...);
    }
};

std::string source_text(const Tables& tables) {
    // The binding stops compiling when Tables gains a member.
    const auto& [sobol, srgb, gaussian, blackman_harris, albedo, mean, anisotropic, fuzz] = tables;
    Initializer values;
    values.add(sobol, srgb, gaussian, blackman_harris, albedo, mean, anisotropic, fuzz);
    return "#include \"compile/tables/tables.h\"\n#pragma GCC diagnostic ignored \"-Wmissing-braces\"\n"
           "const glint::Tables glint::kTables{\n" +
           values.text + "};\n";
}

}  // namespace
}  // namespace glint

int main(int argc, char** argv) try {
    using namespace glint;
    if (argc != 2) throw std::invalid_argument("usage: glint-make-tables OUTPUT.cpp");
    const auto tables = std::make_unique<Tables>();
    compute_sobol(*tables);
    for (int i = 0; i < 256; ++i) tables->srgb_to_linear[i] = srgb_to_linear(float(i) / 255);
    compute_filters(*tables);
    compute_albedo_tables(*tables);
    replace_file(argv[1], source_text(*tables));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
