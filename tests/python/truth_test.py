import json

import numpy as np
import pytest
from support import FRONT, ROOT, SMALL, SQUARE, SQUARE_UVS, TWO_PARTS, centres, run, stage

import glint


def test_a_model_or_a_labelled_group_is_one_instance(tmp_path):
    (tmp_path / "chair.obj").write_text(TWO_PARTS)
    scene = stage()
    chair = scene.add_model(tmp_path / "chair.obj", label="chair")
    pair = scene.add_group("pair", label="shoes", position=[1.5, 0, 0])
    for y in (-1, 1):
        scene.add_shape("rectangle", size=0.5, position=[0, y, 0], parent=pair)
    plain = scene.add_shape("rectangle", size=0.5, position=[-1.5, -1, 0])
    frame = glint.render(scene, aov=["instance", "class", "object-id"], **SMALL)
    assert frame.boxes == {chair.id: (16, 8, 32, 32), pair.id: (52, 4, 8, 40), plain.id: (4, 36, 8, 8)}
    assert len(np.unique(frame["object_id"])) == 6 and frame["instance"].dtype == np.int32
    assert np.array_equal(frame["class"], (frame["instance"] == chair.id) + 2 * (frame["instance"] == pair.id))
    assert frame.classes == ("chair", "shoes") and frame.instances[chair.id].pixels == 512


def test_normals_have_unit_length_at_edges_and_face_the_camera():
    scene = stage()
    scene.add_shape("sphere")
    scene.add_mesh(SQUARE[0] * 9 - [0, 0, 3], SQUARE[1][:, ::-1])
    frame = glint.render(
        scene,
        look_from=(2, 1, 3),
        look_at=(0, 0, 0),
        aov=["world_normal", "camera_normal", "position", "instance"],
        **SMALL,
    )
    ball, normals = frame["instance"] == 2, frame["world_normal"]
    assert np.allclose(normals[ball], frame["position"][ball], atol=1e-5) and np.allclose(
        normals[frame["instance"] == 3], [0, 0, 1]
    )
    assert np.allclose(frame["camera_normal"], normals @ frame.world_to_camera[:3, :3].T, atol=1e-5)
    assert np.allclose(frame["camera_normal"][24, 32], [0, 0, -1], atol=0.05)


@pytest.mark.parametrize(
    "options", [{}, {"accel": "embree"}, {"fisheye": 90}, {"orthographic": 4}, {"crop": (20, 10, 30, 20)}]
)
def test_a_visible_fraction_is_that_of_the_object_alone(options):
    random, scene = np.random.default_rng(3), stage()
    holes = {"geometry_opacity": {"texture": {"file": random.random((5, 5)), "nearest": True}}}
    kinds = [
        {},
        {"material": holes},
        {"material": {"culls_back": True}},
        {"movable": False},
        {"visible_to_camera": False},
    ]
    things = []
    for i in range(15):
        keys = dict(position=random.uniform(-1, 1, 3), rotate=random.uniform(0, 360, 3), scale=0.6) | kinds[i % 5]
        things.append(
            scene.add_shape("sphere", **keys) if i % 3 == 0 else scene.add_mesh(*SQUARE, uvs=SQUARE_UVS, **keys)
        )
    found = glint.render(scene, aov="annotations", **SMALL, **options).instances
    for thing in things:
        alone = scene.copy()
        for other in things:
            alone[other.id].visible = other == thing
        whole = glint.render(alone, aov="instance", **SMALL, **options).instances[thing.id].pixels
        assert found[thing.id].visible_fraction == pytest.approx(found[thing.id].pixels / max(whole, 1))
    assert sum(0 < each.visible_fraction < 1 for each in found.values()) >= 4


@pytest.mark.parametrize("options", [{}, {"z_up": True}, {"turntable": 5, "turntable_of": "box"}, {"turntable": 5}])
def test_poses_and_boxes_hold_the_points_that_are_seen(options):
    scene = stage()
    box = scene.add_shape(
        "box",
        size=[1, 2, 0.5],
        scale=0.7,
        rotate=[20, 30, 40],
        position=[0.2, 0.1, 0],
        parent=scene.add_group("g", rotate=[0, 0, 15]),
    )
    *_, frame = glint.render_sequence(scene, aov=["annotations", "position"], **SMALL, **options)
    found = frame.instances[box.id]
    assert np.allclose(found.box_3d, [[-0.5, -1, -0.25], [0.5, 1, 0.25]], atol=1e-5)
    seen = np.column_stack([frame["position"][frame["instance"] == box.id], np.ones(found.pixels)])
    own = seen @ np.linalg.inv(found.object_to_world).T
    assert np.allclose(np.abs(own[:, :3] / found.box_3d[1]).max(axis=1), 1, atol=1e-4)
    pixels = (own @ found.object_to_camera.T)[:, :3] @ frame.intrinsics.T
    assert np.allclose(pixels[:, :2] / pixels[:, 2:], centres(frame)[frame["instance"] == box.id], atol=0.01)


@pytest.mark.parametrize(
    "lens",
    [{}, {"distortion": [-0.2, 0.05, 0.01, 0]}, {"projection": "fisheye", "fov": 120}, {"projection": "orthographic"}],
)
def test_flow_leads_to_the_same_point_of_the_object(lens):
    scene = stage()
    scene.camera = FRONT.replace(**lens)
    ball = scene.add_shape("sphere")
    later = scene.copy()
    later[ball.id].set(position=[0.1, 0, 0.2], rotate=[0, 10, 5], scale=1.1)
    later.camera = later.camera.replace(position=[0.3, 0.2, 4])
    frame, after = (
        glint.render(scene, next=later, aov=["flow", "position", "instance"], **SMALL),
        glint.render(later, **SMALL),
    )
    on = frame["instance"] == ball.id
    moved = frame["position"][on] @ later[ball.id].matrix[:3, :3].T + later[ball.id].position
    assert np.allclose(frame["flow"][on], after.project(moved) - centres(frame)[on], atol=0.01)


def test_flow_follows_vertices_and_the_sky_and_not_what_is_gone():
    scene = stage()
    sheet, gone = scene.add_mesh(*SQUARE), scene.add_shape("box", size=0.3, position=[-1.5, 0, 0])
    later = scene.copy()
    later[sheet.id].set_mesh(SQUARE[0] * [1.5, 1, 1], SQUARE[1])
    later.remove(gone.id)
    frame = glint.render(scene, next=later, aov=["flow", "instance"], **SMALL)
    assert np.allclose(frame["flow"][8:40, 16:48], (centres(frame)[8:40, 16:48] - 32) * [0.5, 0], atol=1e-3)
    assert np.isnan(frame["flow"][frame["instance"] == gone.id]).all() and not frame["flow"][0].any()
    later[sheet.id].set_mesh(SQUARE[0][:3], SQUARE[1][:1])
    with pytest.raises(glint.InputError, match="vertices"):
        glint.render(scene, next=later, aov="flow", **SMALL)

    now, turned = glint.Scene(), glint.Scene()
    now.camera = glint.Camera(projection="panoramic", look_at=[0, 0, -1])
    turned.camera = now.camera.replace(look_at=[1, 0, 0])
    assert np.allclose(glint.render(now, next=turned, aov="flow", **SMALL)["flow"], [-16, 0], atol=1e-3)


def test_flow_in_an_animation_is_to_its_next_frame(tmp_path):
    data = np.array([-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1.5, 0, 0], np.float32)
    (tmp_path / "slide.bin").write_bytes(data.tobytes())
    layouts = [
        (0, 3, "VEC3", [-1, -1, 0], [1, 1, 0]),
        (36, 2, "SCALAR", [0], [1]),
        (44, 2, "VEC3", [0, 0, 0], [1.5, 0, 0]),
    ]
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "slide.bin", "byteLength": 68}],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [
            dict(bufferView=0, byteOffset=at, componentType=5126, count=n, type=kind, min=low, max=high)
            for at, n, kind, low, high in layouts
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
        "animations": [
            {
                "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            }
        ],
    }
    (tmp_path / "slide.gltf").write_text(json.dumps(model))
    scene = stage()
    slider = scene.add_model(tmp_path / "slide.gltf")
    frames = list(glint.render_sequence(scene, frame_range="0-4x2", aov=["flow", "instance"], **SMALL))
    assert [frame.boxes[slider.id][0] for frame in frames] == [16, 18, 20]
    assert all(np.allclose(frame["flow"][24, 32], [2, 0], atol=1e-3) for frame in frames)
    assert glint.render(scene, animation_time=0.5, aov="instance", **SMALL).boxes[slider.id][0] == 28
    slider.time = 0.25
    assert np.allclose(slider.bounds[0, 0], -0.625)


def test_parts_merge_with_their_labels(tmp_path):
    scene = glint.load(ROOT / "assets/still-life/still-life.glint.json")
    options = dict(size=(32, 24), spp=4, aov=["annotations", "class", "world_normal"])
    for name, samples in (("a", (0, 1)), ("b", (1, 4))):
        glint.render(scene, sample_range=samples, **options).save(tmp_path / f"{name}.exr")
    assert run("merge", tmp_path / "a.exr", tmp_path / "b.exr", "--half", "-o", tmp_path / "all.exr").returncode == 0
    merged, whole = glint.Frame.load(tmp_path / "all.exr"), glint.render(scene, **options)
    assert merged.boxes == whole.boxes and np.array_equal(merged["world_normal"], whole["world_normal"])


def test_the_next_scene_is_an_input(tmp_path):
    stage().save(tmp_path / "a.json")
    stage().save(tmp_path / "b.json")
    done = run(
        "render",
        tmp_path / "a.json",
        "--aov=flow",
        "--next",
        tmp_path / "b.json",
        "--stats",
        tmp_path / "b.json",
        "-o",
        tmp_path / "a.exr",
    )
    assert done.returncode == 2 and "b.json" in done.stderr
