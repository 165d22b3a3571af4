#include "import/gltf/primitive.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "import/gltf/accessor.h"

namespace glint::gltf {
namespace {

using Attributes = std::map<std::string, int>;

size_t triangle_count(int mode, size_t index_count) {
    return mode == TINYGLTF_MODE_TRIANGLES ? index_count / 3 : std::max<size_t>(index_count, 2) - 2;
}

std::array<size_t, 3> corners_of(int mode, size_t triangle) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP)
        return {triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2};
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {triangle + 1, triangle + 2, 0};
    return {3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
}

class PrimitiveReader {
public:
    PrimitiveReader(const Document& document, const tinygltf::Primitive& primitive, const MaterialEntry& material,
                    const std::string& place)
        : document_(document),
          primitive_(primitive),
          material_(material),
          place_(place),
          stored_vertices_(Accessor(document, primitive.attributes.at("POSITION"), {3}).size()) {}

    RestShape read() {
        RestShape shape{.tangent_uv_set = material_.tangent_uv_set, .place = place_};
        Mesh& mesh = shape.mesh;
        mesh.triangles = read_triangles();
        choose_vertices(mesh.triangles);
        read_attributes(primitive_.attributes, mesh);
        for (const Attributes& target : primitive_.targets) read_attributes(target, shape.targets.emplace_back());
        if (mesh.normals.empty()) mesh.tangents.clear();
        read_influences(shape);
        for (size_t set = 0; set < 2; ++set) {
            if (!material_.reads_uv_set[set] || !mesh.uvs[set].empty()) continue;
            warn(fmt::format("a textured primitive has no TEXCOORD_{}", material_.texcoords[set]));
        }
        return shape;
    }

private:
    void warn(const std::string& message) const { document_.context.diagnostics.warn(place_, message); }

    std::vector<TriangleIndices> read_triangles() {
        std::optional<Accessor> indices;
        if (primitive_.indices >= 0) indices = Accessor(document_, primitive_.indices, {1}).require_unsigned();
        const size_t index_count = indices ? indices->size() : stored_vertices_;
        if (primitive_.mode == TINYGLTF_MODE_TRIANGLES && index_count % 3 != 0)
            warn("ignored the incomplete last triangle of a primitive");
        const auto vertex = [&](size_t corner) {
            const uint32_t index = indices ? indices->integer(corner) : uint32_t(corner);
            if (index < stored_vertices_) return index;
            fail(indices->place(), fmt::format("element {} names vertex {} of {}", corner, index, stored_vertices_));
        };
        const size_t count = triangle_count(primitive_.mode, index_count);
        std::vector<TriangleIndices> triangles(count);
        for (size_t i = 0; i < count; ++i) {
            const auto [a, b, c] = corners_of(primitive_.mode, i);
            triangles[i] = {vertex(a), vertex(b), vertex(c)};
        }
        return triangles;
    }

    /// Some exporters give every primitive the vertices of the whole model. Each then takes only its own.
    void choose_vertices(std::vector<TriangleIndices>& triangles) {
        vertex_count_ = stored_vertices_;
        if (stored_vertices_ <= 3 * triangles.size()) return;
        for (const auto& [a, b, c] : triangles) chosen_.insert(chosen_.end(), {a, b, c});
        std::ranges::sort(chosen_);
        chosen_.erase(std::unique(chosen_.begin(), chosen_.end()), chosen_.end());
        vertex_count_ = chosen_.size();
        for (auto& [a, b, c] : triangles) {
            for (uint32_t* vertex : {&a, &b, &c})
                *vertex = uint32_t(std::ranges::lower_bound(chosen_, *vertex) - chosen_.begin());
        }
    }
    size_t stored_index(size_t vertex) const { return chosen_.empty() ? vertex : chosen_[vertex]; }

    std::optional<Accessor> open(const Attributes& attributes, const std::string& semantic,
                                 std::initializer_list<int> components) const {
        const auto entry = attributes.find(semantic);
        if (entry == attributes.end()) return std::nullopt;
        Accessor accessor(document_, entry->second, components);
        if (accessor.size() < stored_vertices_) {
            fail(accessor.place(),
                 fmt::format("has {} values of {} for {} vertices", accessor.size(), semantic, stored_vertices_));
        }
        return accessor;
    }

    template <class Value>
    void gather(const std::optional<Accessor>& accessor, std::vector<Value>& values) const {
        if (!accessor) return;
        values.resize(vertex_count_);
        for (size_t i = 0; i < vertex_count_; ++i) {
            const Vec4 element = (*accessor)[stored_index(i)];
            std::memcpy(&values[i], &element, sizeof(Value));
        }
    }

    template <class MeshOrTarget>
    void read_attributes(const Attributes& attributes, MeshOrTarget& into) const {
        constexpr bool kIsTarget = std::is_same_v<MeshOrTarget, MorphTarget>;
        gather(open(attributes, "POSITION", {3}), into.positions);
        gather(open(attributes, "NORMAL", {3}), into.normals);
        gather(open(attributes, "TANGENT", {kIsTarget ? 3 : 4}), into.tangents);
        for (size_t set = 0; set < 2; ++set) {
            gather(open(attributes, fmt::format("TEXCOORD_{}", material_.texcoords[set]), {2}), into.uvs[set]);
        }
        if (auto colors = open(attributes, "COLOR_0", {3, 4})) {
            gather(colors->normalized(), into.colors);
            if (!kIsTarget || colors->components() == 4) return;
            for (Vec4& offset : into.colors) offset.w = 0;
        }
    }

    void read_influences(RestShape& shape) const {
        std::vector<std::pair<Accessor, Accessor>> sets;
        while (auto joints = open(primitive_.attributes, fmt::format("JOINTS_{}", sets.size()), {4})) {
            auto weights = open(primitive_.attributes, fmt::format("WEIGHTS_{}", sets.size()), {4});
            if (!weights) fail(place_, fmt::format("has JOINTS_{0} but no WEIGHTS_{0}", sets.size()));
            sets.emplace_back(joints->require_unsigned(), weights->normalized());
        }
        for (size_t vertex = 0; vertex < vertex_count_ && !sets.empty(); ++vertex) {
            for (const auto& [joints, weights] : sets) {
                const auto four = std::bit_cast<std::array<float, 4>>(weights[stored_index(vertex)]);
                for (int i = 0; i < 4; ++i) {
                    // A joint without weight may be any number.
                    const uint32_t joint = four[i] == 0 ? 0 : min(joints.integer(stored_index(vertex), i), kNone - 1);
                    shape.influences.push_back({joint, four[i]});
                    shape.joints_needed = max(shape.joints_needed, joint + 1);
                }
            }
        }
    }

    const Document& document_;
    const tinygltf::Primitive& primitive_;
    const MaterialEntry& material_;
    const std::string& place_;
    size_t stored_vertices_, vertex_count_ = 0;
    std::vector<uint32_t> chosen_;  ///< Empty if all vertices are taken.
};

}  // namespace

PrimitiveSize primitive_size(const Document& document, const tinygltf::Primitive& primitive) {
    const auto position = primitive.attributes.find("POSITION");
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || position == primitive.attributes.end()) return {};
    const size_t stored = Accessor(document, position->second, {3}).size();
    const size_t triangles = triangle_count(
        primitive.mode, primitive.indices < 0 ? stored : Accessor(document, primitive.indices, {1}).size());
    size_t joint_sets = 0;
    while (primitive.attributes.contains(fmt::format("JOINTS_{}", joint_sets))) ++joint_sets;
    return {std::min(stored, 3 * triangles), triangles, primitive.targets.size() + joint_sets};
}

std::optional<RestShape> read_primitive(const Document& document, const tinygltf::Primitive& primitive,
                                        const MaterialEntry& material, const std::string& place) {
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES) {
        document.context.diagnostics.warn(place, "left out a primitive of points or lines, which have no area");
    } else if (!primitive.attributes.contains("POSITION")) {
        document.context.diagnostics.warn(place, "left out a primitive that has no positions");
    } else {
        return PrimitiveReader(document, primitive, material, place).read();
    }
    return std::nullopt;
}

}  // namespace glint::gltf
