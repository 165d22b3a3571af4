#!/usr/bin/env python3
"""Measures the Python package on labelled images. Run it with a Python that has glint-render installed.

overhead  what a frame in which one object moved takes besides sampling
rate      labelled images a second, against Blender's Python module, which --blender names the interpreter of
example   the memory and the reprojection error of examples/python/dataset.py; it needs OpenCV
"""

import argparse
import json
import runpy
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import glint

ROOT = Path(__file__).resolve().parents[1]
MODEL = ROOT / "assets/still-life/still-life.obj"
PARTS = [
    "vase",
    "bowl",
    "plate",
    "pear",
    "bottle",
    "goblet",
    "candlestick",
    "egg-cup",
    "egg",
    "ball",
    "grapes",
    "candle",
]
WAYS: dict[str, dict[str, Any]] = {
    "with masks and boxes": dict(aov="instance"),
    "with all annotations": dict(aov="annotations"),
    "without light paths, as Cycles": dict(aov="instance", light_paths="off"),
    "one sample and no bounce": dict(aov="instance", spp=1, max_bounces=0),
}
TO_METRES = np.diag([0.01, 0.01, 0.01, 1])
SIDE, SPP, BOUNCES, FOV, SKY, SUN, GROUND, WARM_UP = 256, 8, 8, 40, 0.5, 2, 0.4, 3


def overhead(device: str) -> None:
    print(
        "| Objects | Parts | Image | Frame, ms | Not sampling, ms | Its mean |\n| --- | --- | --- | --- | --- | --- |"
    )
    for count, whole in ((12, False), (121, False), (32, True), (1000, False)):
        random, scene = np.random.default_rng(0), glint.Scene()
        things = [
            scene.add_model(
                MODEL,
                part=None if whole else PARTS[i % len(PARTS)],
                scale=0.01,
                position=random.uniform(-1, 1, 3) * [1, 0, 1],
            )
            for i in range(count)
        ]
        scene.sky, scene.camera = SKY, glint.Camera(position=[0, 1.5, 2], look_at=[0, 0, 0])
        for side in (1, SIDE):
            times = []
            for step in range(60):
                start = time.perf_counter()
                things[step % count].position = random.uniform(-1, 1, 3) * [1, 0, 1]
                frame = glint.render(scene, size=(side, side), spp=1 if side == 1 else SPP, device=device)
                assert frame.color.size > 0
                took = time.perf_counter() - start
                times.append((took, took - frame.stats["seconds"]["render"]))
            total, rest = np.transpose(times[1:]) * 1000
            cells = [count, count * 24 if whole else count, f"{side}x{side}"]
            cells += [f"{value:.2f}" for value in (np.median(total), np.median(rest), rest.mean())]
            print("|", *(f"{cell} |" for cell in cells))


def turned(degrees: float, position: NDArray[Any]) -> NDArray[Any]:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.vstack([np.column_stack([[[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]], position]), [0, 0, 0, 1]])


def plan(count: int) -> dict[str, Any]:
    """Every object and the camera move for every image."""
    random, model = np.random.default_rng(0), glint.load(MODEL)
    feet = [
        np.asarray(model[name].bounds).mean(axis=0) * [1, 0, 1] + np.asarray(model[name].bounds)[0] * [0, 1, 0]
        for name in PARTS
    ]
    cells = np.array([[x, 0, z] for x in np.linspace(-0.4, 0.4, 4) for z in np.linspace(-0.4, 0.4, 4)])
    images = []
    for _ in range(WARM_UP + count):
        places = random.permutation(cells)
        poses = [
            turned(random.uniform(0, 360), place) @ TO_METRES @ turned(0, -foot)
            for foot, place in zip(feet, places, strict=False)
        ]
        tilt = np.array([[1, 0, 0, 0], [0, 0.8, 0.6, 1], [0, -0.6, 0.8, 1.25], [0, 0, 0, 1]])
        images.append(
            {"poses": np.array(poses).tolist(), "camera": (turned(random.uniform(0, 360), np.zeros(3)) @ tilt).tolist()}
        )
    settings = dict(side=SIDE, spp=SPP, bounces=BOUNCES, fov=FOV, sky=SKY, sun=SUN, ground=GROUND)
    return settings | {"model": str(MODEL), "parts": PARTS, "images": images}


def glint_set(job: dict[str, Any], folder: Path, options: dict[str, Any]) -> tuple[float, glint.Frame]:
    scene = glint.Scene()
    things = [scene.add_model(MODEL, part=name, label=name) for name in PARTS]
    scene.add_shape("rectangle", size=20, facing=[0, 1, 0], material={"base_color": GROUND, "specular_weight": 0})
    scene.add_light("sun", direction=[-0.6, -0.8, 0], intensity=SUN, angular_diameter=5)
    scene.sky, times = SKY, []
    options = {"size": (SIDE, SIDE), "spp": SPP, "max_bounces": BOUNCES, **options}
    with glint.CocoWriter(folder) as coco:
        for index, image in enumerate(job["images"]):
            start = time.perf_counter()
            for thing, pose in zip(things, image["poses"], strict=True):
                thing.matrix = pose
            scene.camera = glint.Camera(matrix=image["camera"], fov=FOV)
            frame = glint.render(scene, seed=index, **options)
            coco.add(index, frame)
            times.append(time.perf_counter() - start)
    return 1 / float(np.mean(times[WARM_UP:])), frame


def rate(device: str, blender: str, count: int, keep: Path | None) -> None:
    job, rates = plan(count), []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "job.json").write_text(json.dumps(job))
            subprocess.run([blender, ROOT / "bench/library_blender.py", folder], check=True, stdout=subprocess.DEVNULL)
            peer = np.load(folder / "blender.npz")
            ours = [
                glint_set(job, folder / str(i), options | {"device": device}) for i, options in enumerate(WAYS.values())
            ]
            rates.append([1 / peer["seconds"][WARM_UP:].mean(), *(speed for speed, _ in ours)])
            frame = ours[0][1]
            if keep is not None:
                frame.save(keep / "glint.png")
                (keep / "blender.png").write_bytes((folder / f"{len(job['images']) - 1}.png").read_bytes())
    theirs, *speeds = np.median(rates, axis=0)
    ids = np.where(frame["instance"] > len(PARTS), 0, frame["instance"])
    print(f"Blender {peer['version']}: {theirs:.2f} images a second, with masks and boxes")
    for way, speed in zip(WAYS, speeds, strict=True):
        print(f"glint on {frame.stats['device']}, {way}: {speed:.2f} ({speed / theirs:.1f}x)")
    print(f"In the last image {(ids == peer['ids']).mean():.2%} of the IDs agree")
    print(f"Its means are {frame.color.mean():.4f} and {peer['mean']:.4f}")


def example(count: int) -> None:
    import cv2

    made = runpy.run_path(str(ROOT / "examples/python/dataset.py"))
    sizes, worst, start = [], 0.0, time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, glint.CocoWriter(folder, made["LABELS"]) as coco:
        for index in range(count):
            frame = glint.render(made["scene_for"](index), spp=8, seed=index, aov=["annotations", "position"])
            coco.add(index, frame)
            rows, columns = np.nonzero(frame["instance"][::5, ::5])
            pose, points = frame.world_to_camera, frame["position"][5 * rows, 5 * columns].astype(float)
            found = cv2.projectPoints(points, pose[:3, :3], pose[:3, 3], frame.intrinsics, frame.distortion)[0]
            worst = max(worst, np.abs(found[:, 0] - 5 * np.column_stack([columns, rows]) - 0.5).max())
            sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6)
    peaks = [max(part) for part in np.array_split(sizes, 10)]
    print(f"{count} images in {time.perf_counter() - start:.0f} s; the largest reprojection error is {worst:.5f} pixel")
    print("The most resident MB in each tenth:", *np.round(peaks, 1), f"({max(peaks) / peaks[0] - 1:+.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["overhead", "rate", "example"])
    parser.add_argument("--blender", default="python3", metavar="PYTHON")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--images", type=int, help="20 for rate, and 1000 for example")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for each renderer's last image")
    given = parser.parse_args()
    if given.measure == "overhead":
        overhead(given.device)
    elif given.measure == "rate":
        rate(given.device, given.blender, given.images or 20, given.keep)
    else:
        example(given.images or 1000)


main()
