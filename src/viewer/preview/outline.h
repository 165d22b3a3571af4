#pragma once

#include "viewer/preview/silhouette.h"

namespace glint::viewer {

/// A line around the selection. It is made, used and destroyed on the interface's thread, with its GL context current.
class Outline {
public:
    struct Overlay {
        GLuint texture = 0;  ///< RGBA8 with straight alpha, top row first; 0 if there is nothing to draw.
        Vec2 low{}, high{};  ///< The part of the picture that it covers, from (0, 0) at the top left to (1, 1).
        Vec2 uv_low{}, uv_high{};
    };

    /// `size` is the picture's on the screen, in pixels. The line lies outside the silhouette, and is at most 8 pixels
    /// thick. It is drawn anew only if it would differ, and is left out if that last took more than `most_seconds`.
    /// Throws a DeviceError if GL fails.
    Overlay draw(const std::shared_ptr<const Scene>& scene, const std::shared_ptr<const std::vector<uint32_t>>& objects,
                 const Camera& camera, Size size, float thickness_pixels, double most_seconds = kInfinity);

    const Silhouette& silhouette() const { return silhouette_; }

private:
    struct View {
        CameraData camera;
        Size size;
        float thickness;

        bool operator==(const View&) const = default;
    };

    Overlay draw_view(const View& view);
    void draw_edge(const PixelRectangle& area, float thickness);

    std::weak_ptr<const Scene> scene_;
    std::weak_ptr<const std::vector<uint32_t>> objects_;
    std::optional<View> view_;
    Overlay overlay_;
    double seconds_ = 0;

    Silhouette silhouette_;
    std::unique_ptr<gl::Program> find_tiles_, draw_tiles_;
    std::unique_ptr<gl::Buffer> tiles_;
    gl::Framebuffer framebuffer_;
    gl::Texture texture_{GL_RGBA8};
};

}  // namespace glint::viewer
