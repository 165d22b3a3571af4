#include "probe/piece.h"

#include <algorithm>
#include <bit>

#include "compile/bvh/wide_tree.h"

namespace glint {

Piece Piece::of_root(const BvhView& bvh, uint32_t root, const Affine& to_world) {
    Piece piece{{}, &bvh, &to_world, root};
    for (const Piece& part : piece.parts()) piece.box.add(part.box);
    return piece;
}

std::vector<Piece> Piece::parts() const {
    const WideNode& wide = bvh->nodes[node];
    Affine frame = *to_world;
    if (wide.is_oriented()) {
        const auto [pivot, axes] = NodeSpace::stored_in(bvh->nodes[wide.first_child - 1]);
        frame = frame * Affine{axes.x, axes.y, axes.z, pivot};
    }
    std::vector<Piece> found;
    for (uint32_t rest = wide.contents; rest != 0; rest &= rest - 1) {
        const auto position = uint32_t(std::countr_zero(rest));
        Piece& part = found.emplace_back(Piece{{}, bvh, to_world});
        if (position >= kChildShift) {
            part.node = wide.first_child + rank_in(wide.contents >> kChildShift, position - kChildShift);
            part.box = transformed(bvh::slot_bounds(wide, position - kChildShift), frame);
            continue;
        }
        const auto& rows = bvh->triangles[wide.first_item + rank_in(wide.contents, position)].rows;
        const auto corner = [&](int i) {
            const Vec3 point =
                to_world->point({rows[0].coordinates[i], rows[1].coordinates[i], rows[2].coordinates[i]});
            part.box.add(point);
            return point;
        };
        part.corners = {corner(0), corner(1), corner(2)};
    }
    return found;
}

bool search_pairs(const Piece& a, const Piece& b, const std::function<double(const Bounds&, const Bounds&)>& promise,
                  const std::function<bool(const Corners<Vec3>&, const Corners<Vec3>&)>& visit) {
    if (!(promise(a.box, b.box) >= 0)) return false;
    if (a.is_triangle() && b.is_triangle()) return visit(a.corners, b.corners);
    const bool splits_a = b.is_triangle() || (!a.is_triangle() && a.box.radius() > b.box.radius());
    const std::vector<Piece> parts = (splits_a ? a : b).parts();
    std::vector<std::pair<double, const Piece*>> order;
    for (const Piece& part : parts) {
        const double worth = splits_a ? promise(part.box, b.box) : promise(a.box, part.box);
        if (worth >= 0) order.emplace_back(worth, &part);
    }
    std::ranges::sort(order, std::greater<>());
    return std::ranges::any_of(order, [&](const auto& next) {
        return search_pairs(splits_a ? *next.second : a, splits_a ? b : *next.second, promise, visit);
    });
}

}  // namespace glint
