import contextlib
import pickle
import random
import warnings

import numpy as np
import pytest
from PIL import Image
from support import FRONT, SMALL, SQUARE, SQUARE_UVS, same_pixels, stage

import glint

V, F = SQUARE
LOOP = []
LOOP.append(LOOP)
MISTAKES = [
    ("vertices", lambda s: s.add_mesh(V[:, :2], F)),
    ("vertices", lambda s: s.add_mesh(V * np.nan, F)),
    ("vertices", lambda s: s.add_mesh(V * 1e300, F)),
    ("vertices", lambda s: s.add_mesh(V.astype(complex), F)),
    ("vertices", lambda s: s.add_mesh([[0, 0, 0], [1]], F)),
    ("vertices", lambda s: s.add_mesh(V[:0], F)),
    ("vertices", lambda s: s.add_mesh(np.ma.masked_less(V, 0), F)),
    ("faces", lambda s: s.add_mesh(V, F - 1)),
    ("faces", lambda s: s.add_mesh(V, F + 2**32)),
    ("faces", lambda s: s.add_mesh(V, F.astype(np.uint64) + np.uint64(2**63))),
    ("faces", lambda s: s.add_mesh(V, F * 1.0)),
    ("faces", lambda s: s.add_mesh(V, F.ravel())),
    ("faces", lambda s: s.add_mesh(V, F[:, :2])),
    ("normals", lambda s: s.add_mesh(V, F, normals=V[:3])),
    ("uvs", lambda s: s.add_mesh(V, F, uvs=np.full((4, 2), np.inf))),
    ("colors", lambda s: s.add_mesh(V, F, colors=V)),
    ("colors", lambda s: s.add_mesh(V, F, colors=np.full((4, 3), 255))),
    ("base_color", lambda s: s.add_shape("box", material={"base_color": np.zeros((2, 2, 5))})),
    ("base_color", lambda s: s.add_shape("box", material={"base_color": np.zeros((2, 2), int)})),
    ("base_color", lambda s: s.add_shape("box", material={"base_color": np.zeros((0, 2))})),
    ("sky", lambda s: setattr(s, "sky", np.full((2, 2, 3), np.nan))),
    ("absent.hdr", lambda s: setattr(s, "sky", "absent.hdr")),
    ("absent.glb", lambda s: s.add_model("absent.glb")),
    ("position", lambda s: s.add_shape("box", position=[0, np.nan, 0])),
    ("position", lambda s: s.add_shape("box", position=LOOP)),
    ("position", lambda s: s["wall"].set(position=[1, 2])),
    ("scale", lambda s: s["wall"].set(position=[1, 2, 3], scale=0)),
    ("matrix", lambda s: s["wall"].set(matrix=np.eye(3))),
    ("parent", lambda s: s["wall"].set(parent=s["wall"])),
    ("parent", lambda s: s["wall"].set(parent=stage().add_group("other"))),
    ("id", lambda s: s["wall"].set(id=9)),
    ("gold", lambda s: s["wall"].set(material="gold")),
    ("label", lambda s: s["wall"].set(label=3)),
    ("name", lambda s: s["wall"].set(name="\ud800")),
    ("type", lambda s: s.add_light("torch")),
    ("classes", lambda s: setattr(s, "classes", ["a", "a"])),
    ("camera", lambda s: setattr(s, "camera", 3)),
    ("fov", lambda s: FRONT.replace(fov=200)),
    ("aperture", lambda s: FRONT.replace(projection="fisheye", aperture=1)),
    ("distortion", lambda s: FRONT.replace(distortion=[1, 2, 3])),
    ("K", lambda s: glint.Camera.from_intrinsics(np.eye(4), np.eye(4), (4, 4))),
    ("intrinsics", lambda s: glint.Camera.from_intrinsics([[9, 0, 0], [0, 9, 0], [2, 2, 1]], np.eye(4), (4, 4))),
    ("world_to_camera", lambda s: glint.Camera.from_intrinsics(np.eye(3), np.diag([1, 1, -1, 1]), (4, 4))),
    ("directions", lambda s: s.cast_rays([0, 0, 0], [0, 0, 0])),
    ("origins", lambda s: s.cast_rays([0, np.nan, 0], [0, 0, 1])),
    ("max_bounces", lambda s: glint.render(s, max_bounce=1)),
    ("noise_target", lambda s: glint.render(s, min_spp=4)),
    ("size", lambda s: glint.render(s, size=(10**6, 10**6))),
    ("crop", lambda s: glint.render(s, crop=(60, 0, 9, 9), **SMALL)),
    ("next", lambda s: glint.render(s, aov="flow")),
    ("aov", lambda s: glint.render(s, next=s)),
    ("render_sequence", lambda s: glint.render(s, turntable=2)),
    ("aov", lambda s: glint.render(s, **SMALL)["depth"]),
    ("aov", lambda s: glint.render(s, **SMALL).boxes),
    ("scene", lambda s: glint.render("chair.obj")),
]


def walled():
    scene = stage()
    scene.add_mesh(V, F, name="wall")
    return scene


@pytest.mark.parametrize("word, mistake", MISTAKES)
def test_a_mistake_names_its_argument_and_changes_nothing(word, mistake):
    scene = walled()
    with pytest.raises(glint.InputError, match=word) as raised:
        mistake(scene)
    assert "--" not in str(raised.value) and "<memory>" not in str(raised.value)
    assert same_pixels(glint.render(scene, **SMALL), glint.render(walled(), **SMALL))


def test_a_tree_cannot_grow_too_deep_from_its_top():
    scene = stage()
    top = scene.add_shape("box")
    with pytest.raises(glint.InputError, match="limit of 64"):
        for _ in range(99):
            top.parent = top = scene.add_group("above")
    glint.render(scene, **SMALL)


def test_no_rays_and_no_points_give_empty_arrays():
    assert walled().cast_rays(np.empty((0, 3)), [0, 0, 1]).position.shape == (0, 3)
    assert glint.render(walled(), **SMALL).project(np.empty((0, 3))).shape == (0, 2)


def test_a_missing_card_is_a_device_error():
    with pytest.raises(glint.DeviceError):
        glint.render(walled(), device="cuda:63", **SMALL)


def test_no_output_replaces_an_input(tmp_path):
    texture = tmp_path / "paint.png"
    Image.new("RGB", (1, 1)).save(texture)
    before, scene = texture.read_bytes(), stage()
    scene.add_mesh(V, F, uvs=SQUARE_UVS, material={"base_color": texture})
    for write in (
        lambda: glint.render(scene, **SMALL).save(texture),
        lambda: glint.render(scene, stats=texture, **SMALL),
    ):
        with pytest.raises(glint.InputError, match="paint.png"):
            write()
    assert texture.read_bytes() == before


ODD = [None, True, 0, -1, 1, 2, 1e-30, 1e30, -1e38, 2**31, 10**400, 0.5, np.float32(3), object(), b"x"]
ODD += ["", "a", "a.b", "memory:0.unsaved", "box", "fisheye", "\n", {}, {"a": 1}, {1: 2}, {"texture": np.ones((1, 1))}]
ODD += [[], [0], [0, 0, 0], [1e30, 0, -1e30], [1, 2], [9, -9, 9, -9], [[]]]
ODD += [np.eye(4), np.zeros((3, 4)), np.ones((2, 2, 3))]
KEYS = """position rotate scale matrix facing look_at up parent id name label movable visible material materials parts
part mesh model shape group size radius type power intensity direction projection fov distortion skew pixel_aspect
image_circle intrinsics world_to_camera near_clip far_clip shift aperture file color absorption scattering base_color
blend like back""".split()
OPTIONS = """camera look_from look_at up fov fisheye panorama orthographic hide shadow_catcher stage z_up crop aov
variant animation_time photons""".split()


@pytest.mark.parametrize("seed", range(4))
def test_nothing_else_comes_of_odd_values(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dice, accepted = random.Random(seed), 0

    def some(names=KEYS):
        return {dice.choice(names): dice.choice(ODD) for _ in range(dice.randint(1, 2))}

    actions = [
        lambda s: s.add_shape(
            dice.choice(["box", "sphere", "disk"]), **{k: v for k, v in some().items() if k != "shape"}
        ),
        lambda s: s.add_shape("box", material=some()),
        lambda s: s.add_light("rectangle", **{k: v for k, v in some().items() if k != "type"}),
        lambda s: dice.choice(list(s)).set(**some()),
        lambda s: getattr(dice.choice(list(s)), dice.choice(KEYS), None),
        lambda s: setattr(s, "camera", FRONT.replace(**some())),
        lambda s: setattr(s, dice.choice(["sky", "fog", "settings", "classes"]), dice.choice([some(), *ODD])),
        lambda s: (dice.choice(list(s)).overlapping(), s.cast_rays([0, 0, 9], [0, 0, -1]), dice.choice(list(s)).drop()),
        lambda s: glint.render(s, size=(8, 8), spp=1, **some(OPTIONS)),
    ]
    for _ in range(60):
        scene = walled()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", glint.GlintWarning)
            for _ in range(40):
                with contextlib.suppress(glint.InputError):
                    dice.choice(actions)(scene)
                    accepted += 1
            with contextlib.suppress(glint.InputError):
                frame = glint.render(
                    pickle.loads(pickle.dumps(scene)), next=scene, size=(8, 8), spp=1, aov=["annotations", "flow"]
                )
                assert np.isfinite(frame.color).all() and all(each.id > 0 for each in frame.instances.values())
    assert accepted > 400
