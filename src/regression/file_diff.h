// `glint diff`: two images, two folders of seeds, or two folders of images paired by name.
#pragma once

#include "base/file_plan.h"
#include "regression/results.h"

namespace glint {

/// An image, or a folder of its independent renders.
struct DiffSide {
    std::filesystem::path name;
    std::vector<std::filesystem::path> files;  ///< None if this side lacks the image.
};

struct DiffPair {
    std::string name;
    DiffSide a, b;
    std::optional<std::filesystem::path> heat_map, difference;
};

struct DiffJob {
    std::filesystem::path a, b;
    bool seeds = false;
    CompareSettings compare;
    std::optional<std::filesystem::path> heat_map, difference;  ///< Folders, if `pairs_folders`.
    float difference_scale = 1;
    bool keeps_pictures = false;

    bool pairs_folders() const;
    /// Adds a note for what it leaves out. Throws an InputError if there is nothing to compare.
    std::vector<DiffPair> pairs(std::vector<std::string>& notes) const;
    /// An InputError becomes the outcome. `count` pairs share the false-alarm rate.
    TestResult run(const DiffPair& pair, size_t count) const;
};

void plan_pair(FilePlan& plan, const DiffPair& pair);

}  // namespace glint
