"""`glint diff --seeds`, on renders that have no variance layer."""

import random
import tempfile
from pathlib import Path
from statistics import median

from .bench import (
    BLOCK_MATERIALS,
    BOX_VIEW,
    Bench,
    Result,
    differing,
    in_parallel,
    meets_limit,
    print_table,
    write_box,
    write_caustic,
)
from .caustics import CAMERA_PATHS, LOST

SIDE = 8
BOX = [*BOX_VIEW, "--size=64x64", "--spp=32"]


def compare_drawn(bench: Bench, first: list[Path], second: list[Path]) -> list[Result]:
    """Each pair has eight renders of each set, and never one render twice."""

    def compare(number: int) -> Result:
        draw = random.Random(number)
        side_a = draw.sample(first, SIDE)
        side_b = draw.sample([image for image in second if image not in side_a], SIDE)
        with tempfile.TemporaryDirectory() as folder:
            for name, images in (("a", side_a), ("b", side_b)):
                Path(folder, name).mkdir()
                for image in images:
                    Path(folder, name, image.name).symlink_to(image)
            return bench.json("diff", "--seeds", Path(folder, "a"), Path(folder, "b"))

    return in_parallel(compare, range(bench.pairs))


def measure(bench: Bench) -> bool:
    def renders(scene: Path, *options: str, extension: str = "exr") -> list[Path]:
        return bench.render_set(scene, *options, count=max(4 * bench.renders, 2 * SIDE), extension=extension)

    matte, paler = (write_box(bench.folder / f"white-{scale}", None, scale) for scale in (1, 1.01))
    glass = write_box(bench.folder / "glass", BLOCK_MATERIALS["glass"])
    caustic, view = write_caustic(bench.folder), ["--size=64x64", "--spp=64", "--learning=off"]
    plain, pictures = renders(matte, *BOX), renders(matte, *BOX, extension="png")
    light_paths = renders(glass, *BOX, "--light-paths=on")
    fireflies = renders(caustic, *view, *CAMERA_PATHS)
    sets = {
        "matte, unchanged": (False, plain, plain),
        "matte, at 4 samples": (False, plain, renders(matte, *BOX, "--spp=4")),
        "matte, white 1% paler": (True, plain, renders(paler, *BOX)),
        "matte as PNG, unchanged": (False, pictures, pictures),
        "matte as PNG, white 1% paler": (True, pictures, renders(paler, *BOX, extension="png")),
        "glass with paths from the lights, unchanged": (False, light_paths, light_paths),
        "glass, then without paths from the lights": (False, light_paths, renders(glass, *BOX, *CAMERA_PATHS)),
        "caustic, unchanged": (False, fireflies, fireflies),
        "caustic, clamped away": (True, fireflies, renders(caustic, *view, *LOST)),
    }
    rows = {name: compare_drawn(bench, first, second) for name, (_, first, second) in sets.items()}
    table = []
    for name, results in rows.items():
        visible = median(r["detectable_change"]["image"] or float("inf") for r in results)
        table.append([name, differing(results), f"{visible:.2%}" if visible < 1 else "none"])
    print_table(["Renders", "`glint diff --seeds`", "Smallest visible change"], table)
    return all(meets_limit(rows[name], is_change) for name, (is_change, _, _) in sets.items())
