#pragma once

#include <optional>

#include "glint/frame.h"
#include "image/image.h"
#include "task/scene_files.h"
#include "truth/calibration.h"

namespace glint::api {

struct Frame::Data {
    Image image;
    std::optional<Image> part;  ///< With "sample_range": what an EXR holds, so that it can be merged.
    ImageEncoding encoding;
    std::string stats = "null";
    std::optional<Calibration> camera;
    std::filesystem::path scene;
    std::shared_ptr<const SceneFiles> inputs;
    std::optional<std::filesystem::path> checkpoint;
};

}  // namespace glint::api
