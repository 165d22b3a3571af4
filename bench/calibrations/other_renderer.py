"""The suite of examples/mitsuba, which needs `pip install mitsuba`."""

import shutil
import sys
from pathlib import Path

from .bench import ROOT, Bench, Result, differing, meets_limit, print_table

ALBEDO, PALER = "0.6, 0.3, 0.1", "0.612, 0.306, 0.102"


def judge_and_accept(bench: Bench, suite: Path, seed: int) -> Result:
    """Its renders become the next reference, so no two pairs have the same one."""
    result: Result = bench.json("test", suite, f"--seed={seed}", "--update-all")["tests"][0]["comparison"]
    return result


def measure(bench: Bench) -> bool:
    if not shutil.which("mitsuba"):
        sys.exit("there is no command `mitsuba`; run: pip install mitsuba")
    shutil.copytree(ROOT / "examples/mitsuba", bench.folder / "mitsuba")
    suite, scene = bench.folder / "mitsuba/suite.json", bench.folder / "mitsuba/scenes/corner.xml"
    text = scene.read_text()
    if text.count(ALBEDO) != 1:
        sys.exit(f"the ball of examples/mitsuba no longer has the albedo {ALBEDO}")
    bench.run("test", suite, "--update")
    unchanged = [judge_and_accept(bench, suite, seed) for seed in range(1, bench.pairs + 1)]
    rows = {"Unchanged": unchanged}
    changes = max(bench.pairs // 5, 1)
    seed, is_paler = bench.pairs, False
    for name, keeps_seeds in (("other seeds", False), ("the reference's seeds", True)):
        results = rows[f"The ball's albedo 2% higher or lower, with {name}"] = []
        for _ in range(changes):
            seed += 1
            if keeps_seeds:
                judge_and_accept(bench, suite, seed)
            is_paler = not is_paler
            scene.write_text(text.replace(ALBEDO, PALER) if is_paler else text)
            results.append(judge_and_accept(bench, suite, seed))
    print_table(
        ["Mitsuba's renders", "Failed"], [[name, f"{differing(row)} of {len(row)}"] for name, row in rows.items()]
    )
    return all(meets_limit(results, name != "Unchanged") for name, results in rows.items())
