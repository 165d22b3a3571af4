import cv2
import numpy as np
import pytest
from support import FRONT, SMALL, centres, run, same_pixels, stage

import glint

SIZE = (640, 480)
K = np.array([[505.0, 0, 331.25], [0, 490, 228.5], [0, 0, 1]])
TURN, STEP = np.array([0.3, -0.4, 0.2]), np.array([0.1, -0.2, 0.3])
POSE = np.column_stack([cv2.Rodrigues(TURN)[0], STEP])
FULL = [-0.28, 0.09, 0.002, -0.003, -0.01, 0.02, -0.004, 0.001, 0.003, -0.001, 0.002, 0.0005, 0.02, -0.03]
LENSES = {
    "distorted": dict(fov=70, distortion=[-0.2, 0.03, 0.01, -0.01], skew=0.1, pixel_aspect=1.2, aperture=0.05),
    "folded": dict(fov=80, distortion=[-0.4, 0, 0, 0]),
    "fisheye": dict(projection="fisheye", fov=230, image_circle=250, distortion=[-0.03, 0.002, 0, 0], near_clip=0.1),
    "panoramic": dict(projection="panoramic"),
}


def positions(camera):
    scene = glint.Scene()
    scene.add_shape("box", size=6)
    scene.camera = camera
    frame = glint.render(scene, spp=1, aov=["position", "instance", "depth", "distance"])
    return frame, frame["position"].astype(float).reshape(-1, 1, 3)


@pytest.mark.parametrize("distortion", [None, FULL[:4], FULL[:5], FULL[:8], FULL[:12], FULL, [0.3, 0.1, 0, 0]])
def test_opencv_takes_each_pixels_point_back_to_it(distortion):
    frame, points = positions(glint.Camera.from_intrinsics(K, POSE, SIZE, distortion and np.array([distortion])))
    assert frame.size == SIZE and frame["instance"].all()
    found = cv2.projectPoints(points, TURN, STEP, K, np.array(distortion or np.zeros(4)))[0]
    assert np.abs(found.reshape(480, 640, 2) - centres(frame)).max() < 0.01
    assert np.abs(frame.project(frame["position"]) - centres(frame)).max() < 0.01
    assert np.allclose(frame.intrinsics, K, atol=1e-3) and np.allclose(frame.world_to_camera[:3], POSE, atol=1e-6)
    assert np.allclose(frame.distortion[: len(distortion or [])], distortion or [])


def test_opencvs_fisheye_does_too():
    wide, distortion = np.array([[290.0, 2.9, 325], [0, 288, 236], [0, 0, 1]]), np.array([0.05, -0.01, 0.003, -0.0004])
    frame, points = positions(glint.Camera.from_intrinsics(wide, POSE, SIZE, distortion, projection="fisheye"))
    found = cv2.fisheye.projectPoints(points, TURN, STEP, wide, distortion, alpha=0.01)[0]
    assert np.abs(found.reshape(480, 640, 2) - centres(frame)).max() < 0.01
    assert np.array_equal(frame["depth"], frame["distance"])


def directions(**lens):
    frame, points = positions(glint.Camera(position=[0, 0, 0], look_at=[0, 0, -1], **lens))
    return frame, frame["position"] / np.maximum(frame["depth"][..., None], 1e-9)


def test_a_fisheye_sees_behind_itself_and_nothing_beyond_its_circle():
    frame, seen = directions(projection="fisheye", fov=300, image_circle=300, size=(200, 200))
    angle = np.linalg.norm(centres(frame) - 100, axis=-1) * 1.5
    assert np.array_equal(frame["instance"] > 0, angle < 150)
    assert np.allclose(
        np.degrees(np.arctan2(np.hypot(seen[..., 0], seen[..., 1]), -seen[..., 2]))[angle < 150],
        angle[angle < 150],
        atol=1e-3,
    )


def test_a_panorama_is_longitude_and_latitude():
    frame, seen = directions(projection="panoramic", size=(360, 180))
    found = np.degrees(
        np.stack(
            [
                np.pi + np.arctan2(seen[..., 0], -seen[..., 2]),
                np.arctan2(np.hypot(seen[..., 0], seen[..., 2]), seen[..., 1]),
            ],
            -1,
        )
    )
    assert np.abs(found - centres(frame)).max() < 0.002


def test_a_panorama_that_faces_along_x_is_the_sky_map():
    scene = glint.Scene()
    scene.sky = sky = np.random.default_rng(0).random((8, 16, 3))
    frame = glint.render(
        scene, panorama=True, look_from=(0, 0, 0), look_at=(1, 0, 0), size=(16 * 31, 8 * 31), spp=1, filter="box"
    )
    assert np.allclose(frame.color[15::31, 15::31], sky, atol=0.03)


def test_where_a_lens_shows_nothing_is_black_even_in_fog():
    scene = stage()
    scene.add_shape("sphere", radius=9, material={"model": "boundary", "interior": {"scattering": 0.1}})
    frame = glint.render(scene, camera=FRONT.replace(**LENSES["folded"]), aov="variance", **SMALL)
    assert not frame.color[0, 0].any() and frame.color[14:34, 22:42].mean() == pytest.approx(1, abs=0.05)
    assert frame.stats["dropped_samples"] == 0


def room(lens):
    scene = glint.Scene()
    scene.add_shape("box", size=4, material={"base_color": 0.6, "specular_weight": 0})
    scene.add_shape(
        "sphere", radius=0.5, position=[0.7, -1, -1], material={"base_color": [0.8, 0.2, 0.2], "specular_weight": 0}
    )
    scene.add_light("point", position=[-0.5, 0.8, 0.5], intensity=2)
    scene.camera = glint.Camera(position=[0, 0, 1], look_at=[0.2, 0, -2], **LENSES[lens])
    return scene


@pytest.mark.parametrize("paths", ["only", "on"])
@pytest.mark.parametrize("lens", LENSES)
def test_light_paths_give_the_picture_that_camera_paths_do(lens, paths):
    options = dict(size=(16, 8), spp=1024, max_bounces=3, filter="gaussian")
    plain, other = (
        np.array([glint.render(room(lens), light_paths=way, seed=seed, **options).color.mean(-1) for seed in range(8)])
        for way in ("off", paths)
    )
    noise = np.sqrt((plain.var(0) + other.var(0)) / 7)
    assert (np.abs(plain.mean(0) - other.mean(0)) <= 6 * noise + 2e-3 * plain.mean()).all()
    assert other.mean() == pytest.approx(plain.mean(), rel=0.01)


@pytest.mark.parametrize("lens", LENSES)
def test_the_emulated_gpu_gives_the_same_picture_and_labels(lens, tmp_path):
    scene = room(lens)
    later = scene.copy()
    later["sphere"].position += [0.1, 0, 0]
    scene.save(tmp_path / "a.json")
    later.save(tmp_path / "b.json")
    layers = "variance,depth,annotations,class,world-normal,camera-normal,flow"
    options = ["--device=cuda", "--size=24x16", "--spp=16", "--light-paths=on", "--max-bounces=3", "--aov", layers]
    files = [tmp_path / "a.json", "--next", tmp_path / "b.json", "-o", tmp_path / "gpu.exr"]
    done = run("render", *files, *options, program="tests/glint-emulated")
    assert done.returncode == 0, done.stderr
    frame = glint.render(
        scene, next=later, device="cpu", size=(24, 16), spp=16, seed=1, light_paths="on", max_bounces=3, aov=layers
    )
    found = glint.diff(frame, tmp_path / "gpu.exr")
    assert found.same, found.summary
    assert glint.Frame.load(tmp_path / "gpu.exr").boxes == frame.boxes


def test_a_calibration_scales_with_the_image_and_follows_a_crop():
    scene = stage()
    scene.camera = glint.Camera.from_intrinsics(K, POSE, SIZE)
    frame = glint.render(scene, size=(64, 48), crop=(10, 5, 20, 20), spp=1)
    assert np.allclose(frame.intrinsics, [[50.5, 0, 23.125], [0, 49, 17.85], [0, 0, 1]], atol=1e-4)


def test_one_key_of_a_calibrated_camera_can_be_replaced():
    scene, camera = stage(), glint.Camera.from_intrinsics(K, POSE, SIZE)
    scene.add_shape("box", size=6)
    moved = camera.replace(position=camera.position, fov=camera.fov)
    assert glint.diff(
        *(glint.render(scene, camera=each, aov="position", **SMALL) for each in (camera, moved)), channels=["position"]
    ).same
    assert not same_pixels(
        *(glint.render(scene, camera=each, aov="position", **SMALL) for each in (camera, camera.replace(fov=20)))
    )


def test_a_checkpoint_knows_the_distortion(tmp_path):
    scene = room("folded")
    glint.render(scene, size=(8, 8), spp=1, checkpoint=tmp_path / "state")
    with pytest.raises(glint.InputError, match="distortion"):
        glint.render(
            scene,
            camera=scene.camera.replace(distortion=[-0.3, 0, 0, 0]),
            size=(8, 8),
            spp=1,
            checkpoint=tmp_path / "state",
        )
