// The Astronomical Almanac's formulas of low precision, which hold to 0.01 degrees from 1950 to 2050.
#include "import/mitsuba/sun_position.h"

#include <chrono>
#include <cmath>
#include <numbers>

namespace glint::mitsuba {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

/// From noon at Greenwich on 1 January 2000.
double read_days(const Plugin& emitter) {
    using namespace std::chrono;
    const year_month_day date{year(int(emitter.integer("year", 2010, -9999, 9999))),
                              month(unsigned(emitter.integer("month", 7, 1, 12))),
                              day(unsigned(emitter.integer("day", 10, 1, 31)))};
    const auto number = [&](std::string_view name, float usual) {
        return double(emitter.number(name, usual, -1e6F, 1e6F));
    };
    const double hour =
        number("hour", 15) + number("minute", 0) / 60 + number("second", 0) / 3600 - number("timezone", 9);
    return double((sys_days(date) - sys_days(2000y / January / 1)).count()) + (hour - 12) / 24;
}

}  // namespace

SunPosition read_sun_position(const Plugin& emitter) {
    const double days = read_days(emitter);
    const double latitude = emitter.number("latitude", 35.6894F, -360, 360) * kDegree;
    const double longitude = emitter.number("longitude", 139.6917F, -360, 360) * kDegree;

    const double anomaly = (357.528 + 0.9856003 * days) * kDegree;
    const double ecliptic =
        (280.460 + 0.9856474 * days + 1.915 * std::sin(anomaly) + 0.020 * std::sin(2 * anomaly)) * kDegree;
    const double obliquity = (23.439 - 4e-7 * days) * kDegree;
    const double right_ascension = std::atan2(std::cos(obliquity) * std::sin(ecliptic), std::cos(ecliptic));
    const double declination = std::asin(std::sin(obliquity) * std::sin(ecliptic));
    const double hour_angle = (280.46062 + 360.98564737 * days) * kDegree + longitude - right_ascension;

    const double polewards = std::sin(declination), outwards = std::cos(declination) * std::cos(hour_angle);
    return {float(-std::cos(declination) * std::sin(hour_angle)),
            float(polewards * std::cos(latitude) - outwards * std::sin(latitude)),
            float(polewards * std::sin(latitude) + outwards * std::cos(latitude))};
}

}  // namespace glint::mitsuba
