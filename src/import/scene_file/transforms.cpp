#include "import/scene_file/transforms.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.h"

namespace glint::scene_file {
namespace {

/// About one axis, and exact at right angles, so that turned walls still meet.
PreciseAffine axis_rotation(int axis, double angle_degrees) {
    const auto turn = [axis](double degrees) -> AffineD {
        const double angle = std::fmod(degrees, 360) * std::numbers::pi / 180;
        const auto snapped = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
        const double c = snapped(std::cos(angle)), s = snapped(std::sin(angle));
        if (axis == 0) return {{1, 0, 0}, {0, c, s}, {0, -s, c}};
        if (axis == 1) return {{c, 0, -s}, {0, 1, 0}, {s, 0, c}};
        return {{c, s, 0}, {-s, c, 0}, {0, 0, 1}};
    };
    return {to_float(turn(float(angle_degrees))), turn(angle_degrees)};
}

PreciseAffine read_orientation(const JsonValue& json, const Vec3d& position) {
    refuse_together(json, "rotate", {"facing", "look_at"});
    refuse_together(json, "facing", {"look_at"});
    if (const JsonValue* rotate = json.find("rotate")) return euler_rotation(read_point(*rotate));
    if (const JsonValue* facing = json.find("facing")) return precise(look_at({0, 0, 0}, -read_direction(*facing)));
    if (const JsonValue* target = json.find("look_at"))
        return precise(look_at({0, 0, 0}, -read_line_of_sight(*target, position, {})));
    return {};
}

}  // namespace

Keys with_transform_keys(Keys keys) {
    keys.insert(keys.end(), {"position", "rotate", "facing", "look_at", "scale", "matrix"});
    return keys;
}

PreciseAffine read_transform(const JsonValue& json) {
    refuse_together(json, "matrix", {"position", "rotate", "facing", "look_at", "scale"});
    if (const JsonValue* matrix = json.find("matrix")) return read_matrix(*matrix);
    const Vec3d position = read_position(json);
    return precise_translation(position) * read_orientation(json, position) * precise_scaling(read_scale(json));
}

bool has_transform(const JsonValue& json) {
    return std::ranges::any_of(with_transform_keys({}), [&](std::string_view key) { return json.find(key); });
}

Vec3d read_scale(const JsonValue& json) {
    const JsonValue* given = json.find("scale");
    if (!given) return {1, 1, 1};
    const Vec3d factor = given->is_array() ? read_point(*given) : Vec3d{1, 1, 1} * given->number();
    if (min_component(abs(to_float(factor))) == 0) given->fail(R"(a scale cannot be 0; hide it with "visible": false)");
    return factor;
}

PreciseAffine euler_rotation(const Vec3d& degrees) {
    return axis_rotation(2, degrees.z) * axis_rotation(1, degrees.y) * axis_rotation(0, degrees.x);
}

Members write_transform(const AffineD& transform) {
    const Vec3d factor{transform.x.x, transform.y.y, transform.z.z};
    const Affine rounded = to_float(transform);
    if (rounded != translation(rounded.origin) * scaling(to_float(factor)) ||
        min_component(abs(to_float(factor))) == 0) {
        return {{"matrix", matrix_text(transform)}};
    }
    Members members;
    if (transform.origin != Vec3d{}) members.emplace_back("position", vector_text(transform.origin));
    const bool even = factor.x == factor.y && factor.x == factor.z;
    if (factor != Vec3d{1, 1, 1}) members.emplace_back("scale", even ? number_text(factor.x) : vector_text(factor));
    return members;
}

PreciseAffine read_matrix(const JsonValue& json) {
    const std::vector<JsonValue>& rows = json.items();
    if (rows.size() != 3 && rows.size() != 4) json.expected("3 rows of 4 numbers");
    if (rows.size() == 4 && read_numbers(rows[3], 4) != std::vector<float>{0, 0, 0, 1}) {
        rows[3].fail("a matrix's fourth row must be [0, 0, 0, 1]; the translation is its last column");
    }
    AffineD matrix;
    for (int i = 0; i < 3; ++i) {
        read_numbers(rows[i], 4);
        const std::vector<JsonValue>& row = rows[i].items();
        matrix.x[i] = row[0].number();
        matrix.y[i] = row[1].number();
        matrix.z[i] = row[2].number();
        matrix.origin[i] = row[3].number();
    }
    return precise(matrix);
}

std::string matrix_text(const AffineD& matrix) {
    const auto row = [&](int i) {
        return list_text({number_text(matrix.x[i]), number_text(matrix.y[i]), number_text(matrix.z[i]),
                          number_text(matrix.origin[i])});
    };
    return list_text({row(0), row(1), row(2)});
}

Vec3d read_position(const JsonValue& json) {
    const JsonValue* position = json.find("position");
    return position ? read_point(*position) : Vec3d{};
}

Vec3 read_direction(const JsonValue& json) {
    const Vec3 direction = read_vector(json);
    if (direction == splat(0)) json.fail(quote(json.key()) + " cannot be [0, 0, 0]");
    return direction;
}

Vec3 read_line_of_sight(const JsonValue& json, const Vec3d& position, const Vec3d& anchor) {
    const Vec3 sight = line_of_sight(position, read_point(json), anchor);
    if (sight == splat(0)) json.fail(quote(json.key()) + " must differ from the position");
    return sight;
}

void refuse_together(const JsonValue& json, std::string_view key, const Keys& others) {
    if (!json.find(key)) return;
    for (const std::string_view other : others) {
        if (const JsonValue* found = json.find(other))
            found->fail(quote(other) + " cannot be given with " + quote(key));
    }
}

}  // namespace glint::scene_file
