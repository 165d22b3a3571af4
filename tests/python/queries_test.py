import numpy as np
import pytest
from support import SMALL, TWO_PARTS, centres, stage

import glint


def ring(segments=48):
    """A torus about y, of radii 1 and 0.25."""
    u, v = np.meshgrid(*[np.arange(segments) * 2 * np.pi / segments] * 2, indexing="ij")
    vertices = np.stack([(1 + np.cos(v) / 4) * np.cos(u), np.sin(v) / 4, (1 + np.cos(v) / 4) * np.sin(u)], -1)
    a = np.arange(segments**2).reshape(segments, segments)
    return vertices.reshape(-1, 3), np.stack(
        [a, np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)], -1
    ).reshape(-1, 4)


def test_bounds_are_tight():
    scene = glint.Scene()
    thing = scene.add_mesh(*ring(), rotate=[30, 40, 50], position=[1, 2, 3])
    points = ring()[0] @ thing.matrix[:3, :3].T + thing.position
    assert np.allclose(thing.bounds, [points.min(0), points.max(0)], atol=1e-5)
    ball = scene.add_shape("sphere", rotate=[30, 40, 50], position=[9, 0, 0])
    assert np.allclose(ball.bounds, [[8, -1, -1], [10, 1, 1]], atol=1e-5)
    assert scene.add_light("disk", position=[99, 0, 0]).bounds is None and scene.bounds[1, 0] == pytest.approx(10)


@pytest.mark.parametrize("keys, expected", [
    (dict(shape="box", position=[1, 0, 0]), False),
    (dict(shape="box", position=[0, 1, 0]), False),
    (dict(shape="box", position=[0.99, 0, 0]), True),
    (dict(shape="box", position=[0.5, 0, 0.5]), True),
    (dict(shape="box"), True),
    (dict(shape="box", size=0.1), True),
    (dict(shape="box", size=9), True),
    (dict(shape="rectangle", size=9, position=[0, 0, 0.5]), False),
    (dict(shape="rectangle", size=0.5, position=[0, 0, -0.5]), False),
    (dict(shape="rectangle", size=9, position=[0, 0, 0.4]), True),
    (dict(shape="sphere", position=[1.22, 1.22, 0]), False),
    (dict(shape="sphere", position=[1.2, 1.2, 0]), True),
    (dict(shape="disk", radius=0.1), True),
    (dict(shape="box", visible=False), False),
])  # fmt: skip
def test_overlap_with_a_unit_box(keys, expected):
    scene = glint.Scene()
    box, other = scene.add_shape("box"), scene.add_shape(**keys)
    assert box.overlapping() == [other] * expected and other.overlapping() == [box] * expected


def boxes_overlap(a, b):
    """By the least overlap along a separating axis."""
    axes = [*a[:3, :3].T, *b[:3, :3].T, *(np.cross(p, q) for p in a[:3, :3].T for q in b[:3, :3].T)]
    axes = np.array(axes) / np.linalg.norm(axes, axis=1, keepdims=True)
    return (
        (np.abs(axes @ a[:3, :3]).sum(1) + np.abs(axes @ b[:3, :3]).sum(1)) / 2 - np.abs(axes @ (a - b)[:3, 3])
    ).min()


def test_turned_boxes_overlap_as_the_separating_axes_say():
    random, scene = np.random.default_rng(4), glint.Scene()
    a, b = scene.add_shape("box"), scene.add_shape("box")
    outcomes = []
    for _ in range(300):
        for box in (a, b):
            box.set(
                position=random.uniform(-1, 1, 3), rotate=random.uniform(0, 360, 3), scale=random.uniform(0.05, 2, 3)
            )
        depth = boxes_overlap(np.array(a.matrix), np.array(b.matrix))
        outcomes.append(bool(a.overlapping()))
        assert abs(depth) < 1e-3 or outcomes[-1] == (depth > 0)
    assert 60 < sum(outcomes) < 240


def test_linked_rings_do_not_overlap():
    scene = glint.Scene()
    first, second = scene.add_mesh(*ring()), scene.add_mesh(*ring(), rotate=[90, 0, 0], position=[1, 0, 0])
    assert not first.overlapping()
    second.position = [1.55, 0, 0]
    assert first.overlapping() == [second]


def test_things_rest_on_what_is_beneath_them():
    scene = glint.Scene()
    hoop = scene.add_mesh(*ring(), position=[0, -5, 0])
    hoop.drop()
    assert hoop.bounds[0, 1] == pytest.approx(0, abs=1e-6)
    ball = scene.add_shape("sphere", position=[0, 9, 0], parent=scene.add_group("turned", rotate=[0, 40, 0]))
    ball.drop()
    assert ball.position[1] == pytest.approx(0.25 + 0.75, abs=0.005)

    def dropped(**keys):
        box = scene.add_shape("box", **keys)
        box.drop()
        assert not box.overlapping()
        return box.bounds[0, 1]

    assert dropped(position=[9, 9, 0]) == pytest.approx(0, abs=1e-3)
    assert dropped(position=[10, 9, 0]) == pytest.approx(0, abs=1e-3)
    assert dropped(position=[9, 9, 0]) == pytest.approx(1, abs=1e-3)
    assert dropped(position=[20, 9, 0], size=[0.01, 2, 9]) == pytest.approx(0, abs=1e-3)
    assert dropped(position=[20, 9, 1], size=[9, 1, 0.01]) == pytest.approx(2, abs=1e-3)
    scene.add_shape("rectangle", size=9, facing=[0, 1, 0], position=[40, 3, 0])
    assert dropped(
        position=[20, 0, 0], parent=scene.add_group("g", rotate=[90, 0, 0], scale=2, position=[0, 3, 0])
    ) == pytest.approx(3, abs=1e-3)


def test_a_part_of_a_turned_model_drops_straight_down(tmp_path):
    (tmp_path / "chair.obj").write_text(TWO_PARTS)
    scene = glint.Scene()
    scene.add_model(tmp_path / "chair.obj", rotate=[0, 0, 90], scale=2, position=[0, 9, 0])
    before = scene["seat"].bounds
    scene["seat"].drop()
    assert np.allclose(scene["seat"].bounds, before - [0, before[0, 1], 0], atol=1e-5)


def test_a_pile_touches_and_does_not_overlap():
    random, scene = np.random.default_rng(5), glint.Scene()
    scene.add_shape("rectangle", size=99, facing=[0, 1, 0])
    for i in range(24):
        keys = dict(
            position=[*random.uniform(-1, 1, 1), 99, *random.uniform(-1, 1, 1)], rotate=random.uniform(0, 360, 3)
        )
        thing = (
            scene.add_mesh(*ring(), **keys)
            if i % 2
            else scene.add_shape("box", size=[3, 0.02, 0.02] if i % 4 else 1, **keys)
        )
        thing.drop()
        assert not thing.overlapping()
        thing.position -= [0, 0.02, 0]
        assert thing.overlapping()
        thing.position += [0, 0.02, 0]


def test_rays_meet_what_the_camera_sees():
    scene = stage()
    scene.add_mesh(*ring(), smooth=True, rotate=[60, 0, 0])
    scene.add_shape("sphere", radius=0.5)
    frame = glint.render(scene, aov=["instance", "position", "distance", "world_normal"], **SMALL)
    hits = scene.cast_rays([0, 0, 4], np.dstack([(centres(frame) - [32, 24]) * [1, -1], np.full((48, 64), -64)]))
    assert np.array_equal(hits.id, frame["instance"]) and np.isinf(hits.distance[0, 0])
    assert np.allclose(hits.position, frame["position"], atol=1e-4) and np.allclose(
        hits.normal, frame["world_normal"], atol=1e-3
    )
    assert scene.cast_rays([0, 0, 4], [0, 0, -7]).distance == pytest.approx(3.5)
    assert glint.Scene().cast_rays([0, 0, 0], [0, 0, 1]).id == 0
