#pragma once

#include <map>
#include <memory>

#include "scene/scene.h"
#include "viewer/gl/raster.h"

namespace glint::viewer {

/// Pixels from the top left, up to but not including `right` and `bottom`.
struct PixelRectangle {
    int left = 0, top = 0, right = 0, bottom = 0;

    int width() const { return right - left; }
    int height() const { return bottom - top; }
    bool empty() const { return width() <= 0 || height() <= 0; }
};

/// Finds how much of each pixel some objects cover, whatever lies in front of them.
class Silhouette {
public:
    /// Past `most_triangles`, the costliest meshes are drawn as their boxes. By default it suits the driver.
    explicit Silhouette(size_t most_triangles = 0);

    /// Hidden objects, and numbers that the scene lacks, are left out. Returns whether it may look different now.
    bool select(const Scene& scene, std::span<const uint32_t> objects);
    /// Returns a rectangle that holds the objects and `margin` pixels around them. Only there is `coverage` valid.
    PixelRectangle draw(const CameraData& camera, Size size, int margin);

    /// In the red channel.
    const gl::Texture& coverage() const { return coverage_; }
    /// Of the meshes' buffers.
    size_t bytes() const;

private:
    /// As shaders/silhouette.glsl numbers them.
    enum class Figure { Mesh, Sphere, Disk, Box };

    struct KeptMesh {
        std::weak_ptr<const Mesh> mesh;
        Bounds bounds;
        std::unique_ptr<gl::Buffer> positions, triangles;  ///< Null while it is drawn as a box.
    };

    /// The instances of one figure.
    struct Batch {
        Figure figure;
        const KeptMesh* mesh;
        GLuint first;
        GLsizei count;

        bool operator==(const Batch&) const = default;
    };

    void add_meshes(const Scene& scene, std::map<uint32_t, std::vector<Affine>>& placed, std::vector<Affine>& boxes);
    void add_batch(Figure figure, const KeptMesh* mesh, std::span<const Affine> placed);
    PixelRectangle rectangle(const CameraData& camera, Size size, int margin) const;
    void use_program(Figure figure, const CameraData& camera);
    void draw_batches(const CameraData& camera);

    size_t most_triangles_;
    std::map<const Mesh*, KeptMesh> meshes_;
    std::vector<Batch> batches_;
    std::vector<Affine> instances_;
    Bounds bounds_;
    std::unique_ptr<gl::Buffer> instance_buffer_;
    std::array<std::unique_ptr<gl::RasterProgram>, 4> programs_;
    gl::Framebuffer samples_, resolved_;
    gl::Texture coverage_{GL_R8};
};

}  // namespace glint::viewer
