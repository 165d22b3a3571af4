#include "scene/limits.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/free_memory.h"

namespace glint {

void check_limit(const std::string& place, uint64_t count, uint64_t limit, std::string_view what) {
    if (count > limit) throw InputError(fmt::format("{}: {} {} is over the limit of {}", place, count, what, limit));
}

void check_room_for_objects(const std::string& place, uint64_t count) {
    constexpr uint64_t kLeastBytesEach = 700;  // At the peak of a render, with one mesh for all.
    check_room(place, count, "objects", kLeastBytesEach);
}

}  // namespace glint
