"""A PNG reference of the still life, against the still life with one object hidden at a time."""

import json
import re

from .bench import ROOT, Bench, print_table

SCENE = ROOT / "assets/still-life/still-life.glint.json"
# Learning would change the noise everywhere, and give away an object that cannot be seen.
OPTIONS = {"size": "240x135", "spp": 64, "learning": "off"}


def measure(bench: Bench) -> bool:
    """Only the first test owns the reference, so the others are judged by their pictures and not their bounds."""
    objects = re.findall(r"(?m)object +(/.*)$", bench.run("info", SCENE, "--tree"))
    changes: dict[str, object] = {"whole": {}}
    changes |= {path.rpartition("/")[2]: {"hide": path} for path in objects}
    changes |= {"another seed": {"seed": 1}}
    tests = [
        {"name": name, "scene": str(SCENE), "reference": "whole.png", "options": how} for name, how in changes.items()
    ]
    suite = bench.folder / "suite.json"
    suite.write_text(json.dumps({"version": 2, "options": OPTIONS, "tests": tests}))
    bench.run("test", suite, "--update", "--only=whole")
    results = {test["name"]: test["comparison"] for test in bench.json("test", suite)["tests"]}
    other_tracer = bench.json("test", suite, "--only=whole", "--accel=glint")["tests"][0]["comparison"]
    other_seed = results.pop("another seed")
    del results["whole"]

    visible = {name: result for name, result in results.items() if result["largest_error"]["value"] > 1.5 / 255}
    faintest = min(visible, key=lambda name: visible[name]["worst_region"]["flip"])
    caught = sum(result["differ"] for result in visible.values())
    rows: list[list[object]] = [
        ["Objects whose loss changes a pixel by more than one step", f"{len(visible)} of {len(results)}"],
        [
            "Caught by the mean alone",
            sum(result["metrics"]["flip"] > result["threshold"] for result in visible.values()),
        ],
        ["Caught", caught],
        ["Taken for noise", sum(result["seems_noise"] for result in visible.values())],
        ["Lowest worst region", f"{visible[faintest]['worst_region']['flip']:.3f}, the {faintest}"],
        ["Unchanged, by the other tracer", "differs" if other_tracer["differ"] else "agrees"],
        ["Unchanged, with another seed", "seems to differ only by noise" if other_seed["seems_noise"] else "differs"],
    ]
    print_table(["The still life as a PNG", "Result"], rows)
    return caught == len(visible) and not other_tracer["differ"] and bool(other_seed["seems_noise"])
