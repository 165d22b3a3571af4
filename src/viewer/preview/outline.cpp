#include "viewer/preview/outline.h"

#include <utility>

#include "base/stopwatch.h"
#include "viewer/model/navigation.h"

namespace glint::viewer {
namespace {

constexpr Vec3 kAccent{244.0F / 255, 176.0F / 255, 66.0F / 255};
constexpr float kThickest = 8;
/// A larger picture gets a stretched outline.
constexpr uint32_t kLongestSide = 4096;
constexpr uint32_t kTileSide = 16;
/// They share out the listed tiles, whose number only the GPU knows.
constexpr uint32_t kEdgeGroups = 64;

template <class T>
bool is_same(const std::weak_ptr<T>& kept, const std::shared_ptr<T>& given) {
    return !kept.owner_before(given) && !given.owner_before(kept) && kept.lock() == given;
}

Size drawn_size(Size size) {
    const uint32_t longest = max(max(size.width, size.height), kLongestSide);
    const auto shrunk = [&](uint32_t side) { return max(uint32_t(uint64_t{side} * kLongestSide / longest), 1U); };
    return {shrunk(size.width), shrunk(size.height)};
}

uint32_t tiles_across(int pixels) { return (pixels + kTileSide - 1) / kTileSide; }

}  // namespace

Outline::Overlay Outline::draw(const std::shared_ptr<const Scene>& scene,
                               const std::shared_ptr<const std::vector<uint32_t>>& objects, const Camera& camera,
                               Size size, float thickness_pixels, double most_seconds) {
    if (!is_same(scene_, scene) || !is_same(objects_, objects)) {
        const std::optional<View> drawn = std::exchange(view_, std::nullopt);
        if (!(scene && objects ? silhouette_.select(*scene, *objects) : silhouette_.select({}, {}))) view_ = drawn;
        scene_ = scene;
        objects_ = objects;
    }
    // A rasteriser cannot follow a curved lens.
    if (size.area() == 0 || !(thickness_pixels > 0) || camera.is_curved()) return {};
    const View view{Projector(camera, size).camera(), drawn_size(size), min(thickness_pixels, kThickest)};
    if (view == view_) return overlay_;
    if (seconds_ > most_seconds) return {};
    const Stopwatch watch;
    overlay_ = draw_view(view);
    seconds_ = watch.seconds();
    view_ = view;
    return overlay_;
}

Outline::Overlay Outline::draw_view(const View& view) {
    const PixelRectangle area = silhouette_.draw(view.camera, view.size, int(std::ceil(view.thickness)) + 1);
    if (area.empty()) return {};
    texture_.resize(view.size);
    draw_edge(area, view.thickness);
    const auto in_picture = [&](int x, int y) {
        return Vec2{float(x) / float(view.size.width), float(y) / float(view.size.height)};
    };
    const Vec2 low = in_picture(area.left, area.top), high = in_picture(area.right, area.bottom);
    return {texture_.id(), low, high, low, high};
}

void Outline::draw_edge(const PixelRectangle& area, float thickness) {
    const gl::RasterState state;
    framebuffer_.draw_into(texture_);
    // With one pixel more, which filtering may read.
    glScissor(area.left - 1, area.top - 1, area.width() + 2, area.height() + 2);
    constexpr GLfloat kClear[]{kAccent.x, kAccent.y, kAccent.z, 0};
    glClearBufferfv(GL_COLOR, 0, kClear);

    const Size tiles{tiles_across(area.width()), tiles_across(area.height())};
    const size_t bytes = (1 + tiles.area()) * sizeof(uint32_t);
    if (!tiles_ || tiles_->bytes() < bytes) tiles_ = std::make_unique<gl::Buffer>(bytes);
    constexpr uint32_t kNoTiles[]{0};
    tiles_->write(std::as_bytes(std::span(kNoTiles)));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, tiles_->id());
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, silhouette_.coverage().id());
    texture_.bind_image(0, GL_WRITE_ONLY);

    if (!find_tiles_) find_tiles_ = std::make_unique<gl::Program>("outline_tiles.comp");
    if (!draw_tiles_) draw_tiles_ = std::make_unique<gl::Program>("outline_edge.comp");
    for (const gl::Program* program : {find_tiles_.get(), draw_tiles_.get()}) {
        program->set("low", area.left, area.top);
        program->set("high", area.right, area.bottom);
        program->set("reach", int(std::ceil(thickness)));
    }
    draw_tiles_->set("thickness", thickness);
    draw_tiles_->set("color", std::span(&kAccent, 1));
    find_tiles_->dispatch(tiles);
    draw_tiles_->dispatch({kEdgeGroups * kTileSide, kTileSide});
}

}  // namespace glint::viewer
