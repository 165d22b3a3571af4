#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "gpu/fixtures.h"

namespace glint::test {

/// Makes a GL context without a window current, on the first CUDA device if that is a card, and a buffer in it.
/// Skips its tests if it cannot.
class NeedsGl : public NeedsGpu {
protected:
    void SetUp() override;
    void TearDown() override;

    void resize_buffer(size_t pixels) const;
    /// Whether the GL buffer holds what the device resolves to the host.
    testing::AssertionResult buffer_shows(Device& device, size_t pixels) const;

    GLuint buffer_ = 0;
};

}  // namespace glint::test
