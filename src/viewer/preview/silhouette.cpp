#include "viewer/preview/silhouette.h"

#include <algorithm>
#include <utility>

namespace glint::viewer {
namespace {

constexpr int kSamples = 4;
constexpr size_t kMostTrianglesInSoftware = 500'000, kMostTrianglesOnACard = 20'000'000;
/// Each takes two buffers and a call, however small it is.
constexpr size_t kMostMeshes = 4096;
constexpr GLuint kPositionAttribute = 0, kFirstInstanceAttribute = 1;
constexpr GLuint kPositionBinding = 0, kInstanceBinding = 1;
constexpr Bounds kUnitBox{{-1, -1, -1}, {1, 1, 1}}, kUnitSquare{{-1, -1, 0}, {1, 1, 0}};

bool is_software_gl() {
    const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return name.find("llvmpipe") != std::string_view::npos;
}

template <class T>
std::unique_ptr<gl::Buffer> buffer_of(const std::vector<T>& values) {
    auto buffer = std::make_unique<gl::Buffer>(values.size() * sizeof(T));
    buffer->write(std::as_bytes(std::span(values)));
    return buffer;
}

/// From the unit box. A flat one gets some thickness, since rays are carried back by the inverse.
Affine box_around(const Bounds& bounds) {
    return translation(bounds.center()) * scaling(max(bounds.extent() / 2, splat(1e-3F * bounds.radius())));
}

void describe_vertices() {
    glVertexAttribFormat(kPositionAttribute, 3, GL_FLOAT, GL_FALSE, 0);
    glVertexAttribBinding(kPositionAttribute, kPositionBinding);
    for (GLuint column = 0; column < 4; ++column) {
        glEnableVertexAttribArray(kFirstInstanceAttribute + column);
        glVertexAttribFormat(kFirstInstanceAttribute + column, 3, GL_FLOAT, GL_FALSE, column * GLuint{sizeof(Vec3)});
        glVertexAttribBinding(kFirstInstanceAttribute + column, kInstanceBinding);
    }
    glVertexBindingDivisor(kInstanceBinding, 1);
}

}  // namespace

Silhouette::Silhouette(size_t most_triangles)
    : most_triangles_(most_triangles != 0 ? most_triangles
                      : is_software_gl()  ? kMostTrianglesInSoftware
                                          : kMostTrianglesOnACard) {}

bool Silhouette::select(const Scene& scene, std::span<const uint32_t> objects) {
    std::map<uint32_t, std::vector<Affine>> by_mesh;
    std::vector<Affine> spheres, disks, boxes;
    for (const uint32_t index : objects) {
        if (index >= scene.objects.size()) continue;
        const Object& object = scene.objects[index];
        if (!object.visible || !is_finite(inverse(object.to_world))) continue;
        if (object.shape == Shape::Sphere) spheres.push_back(object.to_world);
        if (object.shape == Shape::Disk) disks.push_back(object.to_world);
        if (object.shape == Shape::Mesh && !scene.meshes[object.mesh]->triangles.empty())
            by_mesh[object.mesh].push_back(object.to_world);
    }
    const std::vector<Batch> batches = std::exchange(batches_, {});
    const std::vector<Affine> instances = std::exchange(instances_, {});
    const bool has_same_meshes = std::ranges::all_of(by_mesh, [&](const auto& placed) {
        const auto kept = meshes_.find(scene.meshes[placed.first].get());
        return kept != meshes_.end() && !kept->second.mesh.expired();
    });
    bounds_ = {};
    add_meshes(scene, by_mesh, boxes);
    add_batch(Figure::Sphere, nullptr, spheres);
    add_batch(Figure::Disk, nullptr, disks);
    add_batch(Figure::Box, nullptr, boxes);
    instance_buffer_ = instances_.empty() ? nullptr : buffer_of(instances_);
    gl::check("outlining the selection");
    return !has_same_meshes || batches != batches_ || instances != instances_;
}

void Silhouette::add_meshes(const Scene& scene, std::map<uint32_t, std::vector<Affine>>& placed,
                            std::vector<Affine>& boxes) {
    std::vector<std::pair<size_t, uint32_t>> by_cost;
    by_cost.reserve(placed.size());
    for (const auto& [mesh, places] : placed)
        by_cost.emplace_back(scene.meshes[mesh]->triangles.size() * places.size(), mesh);
    std::ranges::sort(by_cost);

    std::map<const Mesh*, KeptMesh> earlier = std::exchange(meshes_, {});
    size_t triangles = 0;
    for (const auto& [cost, index] : by_cost) {
        const std::shared_ptr<const Mesh>& mesh = scene.meshes[index];
        meshes_.insert(earlier.extract(mesh.get()));
        KeptMesh& kept = meshes_[mesh.get()];
        // If it has expired, this is another mesh at the same address.
        if (kept.mesh.expired()) kept = {mesh, mesh->bounds()};
        triangles += cost;
        if (triangles > most_triangles_ || batches_.size() == kMostMeshes) {
            for (const Affine& place : placed[index]) boxes.push_back(place * box_around(kept.bounds));
            continue;
        }
        if (!kept.positions) kept = {mesh, kept.bounds, buffer_of(mesh->positions), buffer_of(mesh->triangles)};
        add_batch(Figure::Mesh, &kept, placed[index]);
    }
}

void Silhouette::add_batch(Figure figure, const KeptMesh* mesh, std::span<const Affine> placed) {
    if (placed.empty()) return;
    batches_.push_back({figure, mesh, GLuint(instances_.size()), GLsizei(placed.size())});
    instances_.insert(instances_.end(), placed.begin(), placed.end());
    const Bounds& own = mesh != nullptr ? mesh->bounds : figure == Figure::Disk ? kUnitSquare : kUnitBox;
    for (const Affine& place : placed) bounds_.add(transformed(own, place));
}

size_t Silhouette::bytes() const {
    size_t sum = 0;
    for (const auto& [mesh, kept] : meshes_)
        sum += kept.positions ? kept.positions->bytes() + kept.triangles->bytes() : 0;
    return sum;
}

PixelRectangle Silhouette::rectangle(const CameraData& camera, Size size, int margin) const {
    if (bounds_.empty()) return {};
    const Affine to_camera = inverse(camera.to_world);
    Bounds picture;
    bool any_in_front = false;
    for (int i = 0; i < 8; ++i) {
        const Vec3 seen = to_camera.vector(bounds_.corner(i) - camera.to_world.origin);
        any_in_front |= -seen.z >= camera.near_clip;
        const Vec2 half = camera.half_extent * (camera.projection == Projection::Perspective ? -seen.z : 1);
        const Vec3 at{0.5F + 0.5F * seen.x / half.x - camera.shift.x, 0.5F - 0.5F * seen.y / half.y + camera.shift.y,
                      0};
        picture.add(half.x > 0 && is_finite(at) ? Bounds{at, at} : kUnitSquare);
    }
    if (!any_in_front || min(picture.high.x, picture.high.y) < 0 || max(picture.low.x, picture.low.y) > 1) return {};
    const auto pixel = [](float at, uint32_t side, int offset) {
        return clamp(int(saturate(at) * float(side)) + offset, 0, int(side));
    };
    return {pixel(picture.low.x, size.width, -margin), pixel(picture.low.y, size.height, -margin),
            pixel(picture.high.x, size.width, margin + 1), pixel(picture.high.y, size.height, margin + 1)};
}

PixelRectangle Silhouette::draw(const CameraData& camera, Size size, int margin) {
    const PixelRectangle area = rectangle(camera, size, margin);
    if (area.empty()) return {};
    const gl::RasterState state;
    coverage_.resize(size);
    samples_.draw_multisampled(size, GL_R8, kSamples);
    glViewport(0, 0, GLsizei(size.width), GLsizei(size.height));
    glScissor(area.left, area.top, area.width(), area.height());
    constexpr GLfloat kUncovered[4]{};
    glClearBufferfv(GL_COLOR, 0, kUncovered);
    draw_batches(camera);

    samples_.bind_for_reading();
    resolved_.draw_into(coverage_);
    glBlitFramebuffer(area.left, area.top, area.right, area.bottom, area.left, area.top, area.right, area.bottom,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return area;
}

void Silhouette::use_program(Figure figure, const CameraData& camera) {
    std::unique_ptr<gl::RasterProgram>& program = programs_[size_t(figure)];
    if (!program)
        program = std::make_unique<gl::RasterProgram>("silhouette.glsl",
                                                      "#define SHAPE " + std::to_string(int(figure)) + "\n");
    Affine view = inverse(camera.to_world);
    view.origin = camera.to_world.origin;
    program->set("camera", view);
    program->set("half_extent", camera.half_extent);
    program->set("shift", camera.shift);
    program->set("depths", Vec2{camera.near_clip, min(camera.far_clip, 1e30F)});
    program->set("perspective", camera.projection == Projection::Perspective);
    program->use();

    const bool mesh = figure == Figure::Mesh;
    for (const GLenum plane : {GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1}) mesh ? glEnable(plane) : glDisable(plane);
    mesh ? glEnableVertexAttribArray(kPositionAttribute) : glDisableVertexAttribArray(kPositionAttribute);
}

void Silhouette::draw_batches(const CameraData& camera) {
    // One that was kept would hold on to the last mesh's buffers.
    const gl::VertexArray vertices;
    vertices.bind();
    describe_vertices();
    glBindVertexBuffer(kInstanceBinding, instance_buffer_->id(), 0, sizeof(Affine));
    std::optional<Figure> current;
    for (const Batch& batch : batches_) {
        if (std::exchange(current, batch.figure) != batch.figure) use_program(batch.figure, camera);
        if (batch.mesh == nullptr) {
            glDrawArraysInstancedBaseInstance(GL_TRIANGLE_STRIP, 0, 4, batch.count, batch.first);
            continue;
        }
        glBindVertexBuffer(kPositionBinding, batch.mesh->positions->id(), 0, sizeof(Vec3));
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch.mesh->triangles->id());
        glDrawElementsInstancedBaseInstance(GL_TRIANGLES, GLsizei(batch.mesh->triangles->bytes() / sizeof(uint32_t)),
                                            GL_UNSIGNED_INT, nullptr, batch.count, batch.first);
    }
}

}  // namespace glint::viewer
