"""A caustic of rare bright paths, kept and lost."""

from .bench import Bench, differing, meets_limit, print_table, write_caustic

VIEW = ["--size=64x64", "--aov=variance", "--learning=off"]
CAMERA_PATHS = ["--light-paths=off"]
LOST = [*CAMERA_PATHS, "--clamp=2"]


def measure(bench: Bench) -> bool:
    scene = write_caustic(bench.folder)
    references = bench.render_set(scene, "--spp=128", *VIEW, *CAMERA_PATHS)
    seconds = {
        "another seed": (False, ["--spp=128", *CAMERA_PATHS]),
        "another seed and 32 samples": (False, ["--spp=32", *CAMERA_PATHS]),
        "another seed and 512 samples": (False, ["--spp=512", *CAMERA_PATHS]),
        "the caustic clamped away": (True, ["--spp=128", *LOST]),
        "the caustic clamped away, at 512 samples": (True, ["--spp=512", *LOST]),
    }
    rows = {name: bench.compare(references, bench.render_set(scene, *VIEW, *how)) for name, (_, how) in seconds.items()}
    print_table(["Second render", "`glint diff`"], [[name, differing(results)] for name, results in rows.items()])
    return all(meets_limit(rows[name], is_change) for name, (is_change, _) in seconds.items())
