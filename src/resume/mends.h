// A mend changes what some scenes converge to. Samples from before it may still be added to, with a warning.
#pragma once

#include <set>
#include <string>

#include "image/image.h"
#include "scene/scene.h"

namespace glint {

using MendNames = std::set<std::string>;

/// Those that this program renders with.
MendNames all_mends();

/// What is known of a set of samples. It goes by names, and so also carries the mends of later releases.
struct MendRecord {
    MendNames applied;  ///< Every sample was rendered with these.
    MendNames judged;   ///< The scene has been tested for these,
    MendNames bearing;  ///< and these may change its picture.

    void judge(const Scene& scene);
    /// Makes this the record of both sets, which are of one scene.
    void join(const MendRecord& other);
    /// Those that bear on the scene and that some samples lack.
    MendNames missing() const;
    /// The lines of a render's identity that the missing mends may have changed.
    std::set<std::string_view> excused_lines() const;
};

/// What to say of a file whose samples miss that mend.
std::string mend_warning(const std::string& name);

/// Sets the header's `glint/missingMends`, or removes it if none is missing.
void mark_missing_mends(Image& image, const MendRecord& record);

/// Apart by commas.
std::string to_text(const MendNames& names);
MendNames parse_mends(std::string_view text);

}  // namespace glint
