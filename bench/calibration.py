#!/usr/bin/env python3
"""How often `glint diff` and `glint test` take noise for a change, and how often they find a real one."""

import argparse
import sys
import tempfile
from pathlib import Path

from calibrations import caustics, other_renderer, png, seeds, variance
from calibrations.bench import Bench

PARTS = {
    "variance": variance.measure,
    "caustics": caustics.measure,
    "seeds": seeds.measure,
    "png": png.measure,
    "mitsuba": other_renderer.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("glint", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="may be repeated; all but mitsuba by default")
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--renders", type=int, help="on each side; fewer than --pairs is quicker, but pairs share them")
    options = parser.parse_args()
    renders = options.renders or options.pairs
    if not 0 < renders <= options.pairs <= renders**2:
        parser.error("--pairs must lie between --renders and its square")
    missed = []
    for part in options.part or [name for name in PARTS if name != "mitsuba"]:
        print(f"{part} (counts are of {options.pairs} pairs, unless they say otherwise):\n", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            if not PARTS[part](Bench(options.glint.resolve(), Path(folder), renders, options.pairs)):
                missed.append(part)
    if missed:
        print(f"too many false alarms or too few changes found in: {', '.join(missed)}", file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
