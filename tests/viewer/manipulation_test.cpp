#include "viewer/model/manipulation.h"

#include <gtest/gtest.h>

namespace glint::viewer {
namespace {

constexpr Vec3 kPivot{1, 0.5F, -1};

class Manipulating : public testing::TestWithParam<Projection> {
protected:
    const Projector projector{
        {.to_world = look_at({4, 4, 7}, {0, 0, 0}), .projection = GetParam(), .orthographic_size = 8}, {400, 300}};

    Manipulation grab(Tool tool, Constraint constraint, Vec3 offset) const {
        return {tool, constraint, projector, {}, kPivot, {}, *projector.project(kPivot + offset)};
    }
    Affine pull(Manipulation& manipulation, Vec3 offset, bool snaps = false) const {
        return to_float(manipulation.change(*projector.project(kPivot + offset), snaps));
    }
};

TEST_P(Manipulating, WhatIsGrabbedFollowsThePointer) {
    for (const auto& [tool, constraint, from, to] :
         {std::tuple{Tool::Move, Constraint::X, Vec3{1, 0, 0}, Vec3{2.5F, 0, 0}},
          {Tool::Move, Constraint::Floor, {0.5F, 0, 0.5F}, {-1, 0, 2}},
          {Tool::Rotate, Constraint::Y, {1, 0, 0}, {0.6F, 0, -0.8F}},
          {Tool::Rotate, Constraint::Z, {1, 0, 0}, {0, -1, 0}}}) {
        Manipulation manipulation = grab(tool, constraint, from);
        EXPECT_LT(length(pull(manipulation, to).point(kPivot + from) - (kPivot + to)), 0.005F) << manipulation.caption;
    }
    Manipulation scaling = grab(Tool::Scale, Constraint::Y, {0, 0.5F, 0});
    const Affine change = pull(scaling, {0, 1, 0});
    EXPECT_NEAR(change.y.y, 2, 0.1);
    EXPECT_EQ(change.x, (Vec3{1, 0, 0}));
    EXPECT_LT(length(change.point(kPivot) - kPivot), 1e-6F);
}

TEST_P(Manipulating, ItSnapsWindsOnAndTakesATypedAmount) {
    Manipulation turn = grab(Tool::Rotate, Constraint::Y, {1, 0, 0});
    for (const float angle : {100.0F, 200.0F, 281.0F}) pull(turn, rotation({0, 1, 0}, radians(angle)).x, true);
    EXPECT_EQ(turn.caption, "Rotate Y  285°");
    Manipulation move = grab(Tool::Move, Constraint::Z, {0, 0, 1});
    EXPECT_EQ(pull(move, {0, 0, 2.04F}, true).origin, (Vec3{0, 0, 1}));
    move.typed = "-0.25";
    EXPECT_EQ(pull(move, {0, 0, 2}).origin, (Vec3{0, 0, -0.25F}));
}

INSTANTIATE_TEST_SUITE_P(Projections, Manipulating, testing::Values(Projection::Perspective, Projection::Orthographic));

}  // namespace
}  // namespace glint::viewer
