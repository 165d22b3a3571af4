#!/usr/bin/env python3
"""Writes low-sun.obj beside this script: the glassware of low-sun.glint.json. Lengths are centimetres."""

import numpy as np
from make import FOLDER, pairs
from modelling import Array, ObjWriter, lathe, placed, spline

GOBLET = pairs(
    "0,0 3,0 3.5,.15 3,.4 .9,.9 .42,2.5 .38,6 .9,7.7 3.1,9.3 4.2,12 3.9,15.3 3.3,17.6 3.15,17.6 "
    "3.72,15.3 4,12 2.9,9.5 0,8.3"
)
WINE = pairs("0,8.2 2.97,9.42 4.08,12 4.13,12.6 3.9,12.62 3.4,12.6 0,12.6")


def cut(below: str, wall: str, above: str, sides: int, rows: int, relief: float) -> Array:
    """A turned body whose wall is cut into six-sided pyramids. The three profiles follow one another."""
    first = len(pairs(below))
    radius, height = np.concatenate([pairs(below), spline(pairs(wall), rows), pairs(above)]).T[:, :, None]
    row, column = np.arange(len(radius))[:, None], np.arange(sides + 1)
    radius = radius + relief * ((row > first) & (row < first + rows - 1) & ((row + column) % 3 == 0))
    angle = 2 * np.pi * (column % sides - row / 2) / sides
    return np.stack([radius * np.sin(angle), height + 0 * angle, radius * np.cos(angle)], axis=-1)


def main() -> None:
    obj = ObjWriter(["# Written by low_sun.py. Lengths are centimetres.", "mtllib low-sun.mtl"], 0)

    def put(name: str, material: str, surface: Array, x: float, z: float) -> None:
        obj.start(name, material)
        obj.add(placed(surface, (x, 0.02, z)))

    for wine, x, z in (("red", -24, 0), ("white", -19, -13)):
        put(f"{wine}-goblet", "glass", lathe(GOBLET, 56, smoothing=3), x, z)
        put(f"{wine}-wine", f"{wine}-wine", lathe(WINE, 56, smoothing=3), x, z)
    put("ring", "gold", lathe(pairs("3,0 3.2,0 3.2,.1 3.2,1.5 3.2,1.6 3,1.6 3,1.5 3,.1 3,0"), 96, smoothing=1), -9, 26)
    put("whisky", "whisky", lathe(pairs("0,1.4 3.2,1.4 3.5,1.7 3.55,4.3 3.55,4.4 3.4,4.4 0,4.4"), 48, 1), -22, 14)
    put("rose", "rose", lathe(pairs("0,.8 3.9,.8 5.2,3.5 5.9,7 5.75,8.9 5.72,9 5.6,9 0,9"), 48, 1), -6, -22)

    obj.lines.append("s off")
    put("tumbler", "crystal", cut("0,0", "3.6,0 3.9,6", "4,9 3.7,9 3.5,6 3.3,1.5 0,1.5", 36, 11, 0.3), -22, 14)
    neck = "1.7,17 1.6,21 2.7,22.5 2.4,22.6 1.2,21 1.3,17 3.2,13.4 5.3,10 5.7,7 5,3.5 3.8,.9 0,.9"
    put("decanter", "crystal", cut("0,0", "4.3,0 5.7,3.5 6.3,7 5.8,10.3 3.7,13.7", neck, 42, 17, 0.45), -6, -22)
    stopper = cut("0,-4.6 1,-4.6 1.15,-2.3", "1.5,-1.8 2.4,0 1.5,1.8", "0,2.4", 9, 5, 0)
    put("stopper", "crystal", placed(stopper, (0, 2.25, 0), (-17, 40, 0) + np.array([90, 0, 0])), 20, -26)
    (FOLDER / "low-sun.obj").write_text(obj.text())


if __name__ == "__main__":
    main()
