"""Rendering sets of images, and counting how many pairs of them are said to differ."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BOX_VIEW = ["--look-from=0,1,3.9", "--look-at=0,1,0", "--fov=38"]
BLOCK_MATERIALS = {
    "matte": None,
    "glossy": "Kd 0.9 0.8 0.6\nPm 1\nPr 0.25",
    "glass": "Kd 0 0 0\nKs 1 1 1\nTf 1 1 1\nNi 1.5\nNs 1000\nillum 7",
}
MOST_FALSE_ALARMS, FEWEST_FOUND = 0.01, 0.95

Result = dict[str, Any]
Item = TypeVar("Item")


def write_box(folder: Path, blocks: str | None, white_scale: float = 1) -> Path:
    """The Cornell box with another material on its blocks, and the albedo of its white surfaces scaled."""
    box = ROOT / "assets/cornell-box"
    obj, mtl = ((box / f"cornell-box.{kind}").read_text() for kind in ("obj", "mtl"))
    mtl, whites = re.subn(
        r"(?<=newmtl white\nKd ).*", lambda kd: " ".join(str(float(c) * white_scale) for c in kd[0].split()), mtl
    )
    obj, changed = re.subn(r"(?<=-block\nusemtl )white", "blocks" if blocks else "white", obj)
    if (whites, changed) != (1, 2):
        sys.exit(f"{box} no longer has one white material and two blocks")
    folder.mkdir()
    (folder / "cornell-box.mtl").write_text(mtl + (f"\nnewmtl blocks\n{blocks}\n" if blocks else ""))
    (folder / "cornell-box.obj").write_text(obj)
    return folder / "cornell-box.obj"


def write_caustic(folder: Path) -> Path:
    """A glass ball under a small lamp. Without paths from the lights, its caustic is a few very bright pixels."""
    scene = {
        "version": 2,
        "objects": [
            {"shape": "rectangle", "size": 20, "rotate": [-90, 0, 0], "material": {"specular_weight": 0}},
            {
                "shape": "sphere",
                "position": [0, 1.5, 0],
                "material": {"transmission_weight": 1, "specular_roughness": 0},
            },
        ],
        "lights": [
            {"type": "rectangle", "size": 0.2, "position": [-4, 6, 0], "look_at": [0, 1.5, 0], "intensity": 1300}
        ],
        "cameras": [{"position": [1.5, 4, 5], "look_at": [1.3, 0, 0], "fov": 30}],
    }
    (folder / "caustic.json").write_text(json.dumps(scene))
    return folder / "caustic.json"


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, items))


def differing(results: Sequence[Result]) -> int:
    return sum(result["differ"] for result in results)


def meets_limit(results: Sequence[Result], is_change: bool) -> bool:
    rate = differing(results) / len(results)
    return rate >= FEWEST_FOUND if is_change else rate <= MOST_FALSE_ALARMS


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


@dataclass
class Bench:
    glint: Path
    folder: Path
    renders: int
    pairs: int
    seeds_used: int = 0

    def run(self, *arguments: object) -> str:
        done = subprocess.run([self.glint, *map(str, arguments)], capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(done.stdout + done.stderr)
        return done.stdout

    def json(self, *arguments: object) -> Result:
        result: Result = json.loads(self.run(*arguments, "--json"))
        return result

    def render_set(self, scene: Path, *options: str, count: int = 0, extension: str = "exr") -> list[Path]:
        """No seed is used twice in a run."""
        seeds = range(self.seeds_used, self.seeds_used + (count or self.renders))
        self.seeds_used = seeds.stop
        images = [self.folder / f"{seed}.{extension}" for seed in seeds]
        for seed, image in zip(seeds, images, strict=True):
            self.run("render", scene, "-o", image, f"--seed={seed}", *options)
        return images

    def compare(self, first: list[Path], second: list[Path]) -> list[Result]:
        """Distinct pairs, in which every image takes part equally often."""
        pairs = [(first[i % len(first)], second[(i + i // len(first)) % len(second)]) for i in range(self.pairs)]
        return in_parallel(lambda pair: self.json("diff", *pair), pairs)
