import concurrent.futures
import io
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import CORNELL, SMALL, SQUARE, SQUARE_UVS, same_pixels, stage

import glint


def test_ctrl_c_ends_a_render_and_keeps_its_checkpoint(tmp_path):
    scene, options = glint.load(CORNELL), dict(size=(32, 32), checkpoint=tmp_path / "state")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts with it ignored.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as kept_as_by_a_notebook:
        glint.render(scene, spp=10**9, **options)
    assert glint.render(scene, time=0.01, **options).stats["resumed_spp"] > 0 and kept_as_by_a_notebook.tb


def test_a_checkpoint_resumes_an_equal_scene_and_no_other(tmp_path):
    def made(shade):
        scene = stage()
        scene.add_mesh(*SQUARE, uvs=SQUARE_UVS, material={"base_color": np.full((2, 2, 3), shade)})
        return scene

    options = SMALL | {"checkpoint": tmp_path / "state"}
    glint.render(made(0.5), **options)
    resumed = glint.render(made(0.5), **options | {"spp": 4})
    assert resumed.stats["resumed_spp"] == 2 and same_pixels(resumed, glint.render(made(0.5), **SMALL | {"spp": 4}))
    with pytest.raises(glint.InputError, match="edits"):
        glint.render(made(0.6), **options)


def test_a_checkpoint_is_not_of_a_file_that_changed_after_it_was_read(tmp_path):
    model, options = tmp_path / "a.obj", SMALL | {"checkpoint": tmp_path / "state", "look_from": (0, 0, 4)}
    model.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    scene = glint.load(model)
    model.write_text("v 0 0 0\nv 1 0 0\nv 0.5 1 0\nf 1 2 3\n")
    glint.render(scene, **options)
    with pytest.raises(glint.InputError, match="edits"):
        glint.render(glint.load(model), **options)


def test_progress_is_reported_and_may_end_the_render(capfd):
    scene, seen = glint.load(CORNELL), []
    glint.render(scene, size=(16, 16), spp=64, progress=seen.append)
    assert [each.spp for each in seen] == sorted({each.spp for each in seen}) and seen[-1][:2] == (64, 1)
    with pytest.raises(ZeroDivisionError):
        glint.render(scene, size=(16, 16), spp=10**9, progress=lambda now: 1 / 0)
    with pytest.raises(glint.InputError, match="callback"):
        glint.render(scene, size=(16, 16), progress=lambda now: glint.render(scene))
    assert capfd.readouterr().err == ""
    glint.render(scene, size=(16, 16), spp=64, progress=True)
    assert "spp" in capfd.readouterr().err


def test_a_notebook_gets_a_png():
    frame = glint.render(glint.load(CORNELL), size=(16, 8), spp=1, transparent=True)
    assert np.array_equal(Image.open(io.BytesIO(frame._repr_png_())), frame.tone_mapped())
    assert frame.tone_mapped().shape == (8, 16, 4) and frame.tone_mapped(exposure=-3).sum() < frame.tone_mapped().sum()


def ball_at(x):
    scene = stage()
    scene.add_shape("sphere", position=[x, 0, 0])
    return glint.render(scene, **SMALL).color


def test_threads_and_forked_workers_get_their_own_pictures():
    places = np.linspace(-1, 1, 12)
    expected = [ball_at(x) for x in places]
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        assert np.array_equal(list(threads.map(ball_at, places)), expected)
    with multiprocessing.get_context("fork").Pool(2) as workers:
        assert np.array_equal(workers.map_async(ball_at, places).get(60), expected)


def test_one_scene_can_be_edited_while_it_renders():
    scene, until = stage(), time.monotonic() + 1

    def churn(number):
        while time.monotonic() < until:
            box = scene.add_shape("box", position=[0, number, 0])
            box.drop()
            assert box.id in glint.render(scene, size=(4, 4), spp=1, aov="annotations").instances
            scene.remove(box)

    with concurrent.futures.ThreadPoolExecutor(3) as threads:
        list(threads.map(churn, range(3)))


def test_the_interpreter_can_exit_while_a_daemon_renders():
    work = f"lambda: [glint.render(glint.load('{CORNELL}'), size=(32, 32), time=0.3) for _ in range(99)]"
    code = f"import glint, threading, time; threading.Thread(target={work}, daemon=True).start(); time.sleep(0.5)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=20)
    assert (done.returncode, done.stderr) == (0, "")


def test_lists_of_frames_compare_as_seeds():
    scene = glint.load(CORNELL)

    def renders(first, **options):
        return [glint.render(scene, size=(24, 24), spp=16, seed=first + i, **options) for i in range(6)]

    assert glint.diff(renders(0), renders(10)).same
    found = glint.diff(renders(0), renders(10, max_bounces=1))
    assert not found.same and "differ" in found.summary and found.heat.max() > 0


def test_arrays_compare_as_images():
    scene = glint.load(CORNELL)
    frames = [glint.render(scene, size=(24, 16), spp=16, seed=seed) for seed in range(12)]
    assert glint.diff(frames[0], frames[0].color.astype(float), exact=True).same
    assert glint.diff(frames[:6], [frame.color for frame in frames[6:]]).same
    assert not glint.diff(frames[:6], [frame.color * 1.2 for frame in frames[6:]]).same
    grey = np.full((8, 8, 3), 188, np.uint8)
    assert glint.diff(grey, np.full((8, 8, 3), 0.503)).same and not glint.diff(grey, grey / 255).same
    for wrong in (np.zeros((8, 8)), np.zeros((8, 8, 4)), np.zeros((0, 8, 3)), np.zeros((8, 8, 3), int)):
        with pytest.raises(glint.InputError, match=r"b: expected \(height"):
            glint.diff(grey, wrong)


def test_the_command_is_installed_and_runs_its_workers(tmp_path):
    (tmp_path / "jobs.jsonl").write_text(f'{{"scene": "{CORNELL}", "output": "a.png", "size": "8x8", "spp": 1}}\n')
    subprocess.run([Path(sys.executable).with_name("glint"), "batch", "jobs.jsonl"], cwd=tmp_path, check=True)
    assert Image.open(tmp_path / "a.png").size == (8, 8)
