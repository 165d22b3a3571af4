"""Images with variance, beside fixed thresholds."""

from statistics import median

from .bench import BLOCK_MATERIALS, BOX_VIEW, Bench, differing, meets_limit, print_table, write_box

VIEW = [*BOX_VIEW, "--size=96x96", "--aov=variance"]
METRICS = {"rmse": "RMSE", "relmse": "relative MSE", "flip": "FLIP"}


def measure(bench: Bench) -> bool:
    rows = {}
    for name, blocks in BLOCK_MATERIALS.items():
        scene = write_box(bench.folder / name, blocks)
        seconds = {"another seed": (scene, 128), "another seed and 16 samples": (scene, 16)}
        if blocks is None:
            seconds["white 1% paler"] = (write_box(bench.folder / "paler", None, 1.01), 128)
        references = bench.render_set(scene, "--spp=128", *VIEW)
        for change, (second, spp) in seconds.items():
            rows[f"{name}, {change}"] = bench.compare(references, bench.render_set(second, f"--spp={spp}", *VIEW))

    # Each threshold is the best that hindsight allows: the lowest that fails 1% of the unchanged matte pairs.
    unchanged = rows["matte, another seed"]
    thresholds = {m: sorted(r["metrics"][m] for r in unchanged)[-1 - len(unchanged) // 100] for m in METRICS}
    headings = [f"{METRICS[metric]} > {threshold:.3g}" for metric, threshold in thresholds.items()]
    table = []
    for name, results in rows.items():
        counts = [sum(r["metrics"][m] > threshold for r in results) for m, threshold in thresholds.items()]
        visible = median(r["detectable_change"]["image"] for r in results)
        table.append([name, differing(results), *counts, f"{visible:.2%}"])
    print_table(["Second render", "`glint diff`", *headings, "Smallest visible change"], table)
    return all(meets_limit(results, "paler" in name) for name, results in rows.items())
