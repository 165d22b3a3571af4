"""Renders a labelled set in COCO's format. Run it again to go on. usage: dataset.py FOLDER [IMAGES]"""

import sys
from pathlib import Path

import numpy as np

import glint

MODEL = Path(__file__).resolve().parents[2] / "assets/still-life/still-life.obj"
LABELS = ["vase", "bowl", "pear", "bottle", "goblet", "candlestick", "egg-cup", "ball"]
K = [[300, 0, 128], [0, 300, 128], [0, 0, 1]]
LENS = dict(intrinsics=K, size=(256, 256), distortion=[-0.2, 0.05, 0, 0])


def scene_for(index: int) -> glint.Scene:
    random, scene = np.random.default_rng(index), glint.Scene()
    scene.add_shape("rectangle", size=20, facing=[0, 1, 0], material={"base_color": random.uniform(0.1, 0.7, 3)})
    for label in random.choice(LABELS, 8):
        thing = scene.add_model(MODEL, part=label, label=label, scale=0.01, rotate=[0, random.uniform(0, 360), 0])
        thing.position = random.uniform(-0.3, 0.3, 3) + [0, 5, 0] - np.asarray(thing.bounds).mean(axis=0)
        thing.drop()
    scene.sky = {"color": random.uniform(0.3, 0.6, 3)}
    scene.add_light("sun", direction=random.normal(size=3) * [1, 0, 1] - [0, 2, 0], intensity=2, angular_diameter=5)
    scene.camera = glint.Camera(position=random.uniform([-0.8, 0.5, 0.6], [0.8, 1, 1]), look_at=[0, 0.1, 0], **LENS)
    return scene


if __name__ == "__main__":
    with glint.CocoWriter(sys.argv[1], LABELS) as coco:
        for index in coco.missing(int(sys.argv[2]) if len(sys.argv) > 2 else 1000):
            coco.add(index, glint.render(scene_for(index), spp=8, seed=index, aov="annotations"))
