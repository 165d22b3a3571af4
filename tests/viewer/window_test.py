"""The real program in a real window, used as a person would and judged by its pixels."""

import json
import shlex
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from desktop import Box, Color, read_png
from viewer_case import BUILD, GLINT, ViewerTest

# The window of preferences-v1.json.
WINDOW = Box(0, 0, 800, 500)
PICTURE = Box(200, 27, 320, 446)
PROPERTIES = Box(520, 27, 280, 446)
BELOW_THUMBNAIL = Box(520, 180, 280, 293)

# A red square in front of a green one, which only a turn of the camera shows, under a white sky.
SCENE = """mtllib cards.mtl
o front
usemtl red
v -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\nf 1 2 3 4
o back
usemtl green
v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nf 5 6 7 8
"""
MATERIALS = "newmtl red\nKd 0.8 0 0\nnewmtl green\nKd 0 0.8 0\n"
OPTIONS = ["--look-from=0,0,8", "--look-at=0,0,0", "--fov=40", "--env-color=1", "--spp=2", "--max-bounces=1"]
OPTIONS += ["--tone-map=srgb", "--filter=box", "--device=cpu"]


def pure(channel: int) -> Callable[[Color], bool]:
    return lambda color: color[channel] > 120 and sum(color) - color[channel] < 40


RED, GREEN, BLUE = pure(0), pure(1), pure(2)


def white(color: Color) -> bool:
    return min(color) >= 254


def accent(color: Color) -> bool:
    return color == (244, 176, 66)


def error_icon(color: Color) -> bool:
    return color == (240, 98, 88)


class Cards(ViewerTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "cards.obj").write_text(SCENE)
        (self.folder / "cards.mtl").write_text(MATERIALS)


class InUse(Cards):
    def setUp(self) -> None:
        super().setUp()
        self.start("cards.obj", *OPTIONS)
        self.desktop.xdotool("mousemove", 360, 40)
        self.until_shown(RED)

    def until_shown(self, color: Callable[[Color], bool], box: Box = PICTURE, least: int = 300) -> tuple[int, int]:
        """Returns a point in the middle of that colour."""
        points: list[tuple[int, int]] = []

        def enough() -> bool:
            points[:] = self.desktop.find(box, color)
            return len(points) >= least

        self.until(f"a colour shows in {box}", enough)
        return sorted(x for x, _ in points)[len(points) // 2], points[len(points) // 2][1]

    def answer_dialog(self, shortcut: str, name: str) -> None:
        corner = Box(PICTURE.left, PICTURE.top, 3, 3)
        self.until_shown(white, corner, 1)
        self.keys(shortcut)
        self.until("a dialog dims the window", lambda: not self.desktop.find(corner, white))
        self.desktop.xdotool("type", "--delay", 1, name)
        self.keys("Return")

    def save_image(self, name: str) -> bytes:
        self.answer_dialog("ctrl+e", name)
        self.until("the image is saved", (self.folder / name).exists)
        self.keys("Escape")  # Dismisses the message, which would otherwise fade.
        return read_png(self.folder / name)[2]

    def assert_renders_to(self, expected: bytes, *arguments: str) -> None:
        done = self.run_program(GLINT, *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        rendered = read_png(self.folder / "render.png")[2]
        self.assertLessEqual(max(abs(a - b) for a, b in zip(expected, rendered, strict=True)), 1)

    def test_orbit_then_save_the_image_and_copy_its_command(self) -> None:
        self.assertFalse(self.desktop.find(PICTURE, GREEN))
        self.desktop.drag((260, 80), (360, 110))
        self.until_shown(GREEN)
        self.keys("Down")
        self.until("the sky is darker", lambda: not self.desktop.find(PICTURE, white))
        self.keys("Up")
        self.until_shown(white)
        self.until_titled("cards.obj - glint")

        saved = self.save_image("shown.png")
        self.until("the screen is what was saved", lambda: self.desktop.grab(PICTURE) == saved)
        self.keys("ctrl+shift+c")
        line = self.until("a command is copied", lambda: self.desktop.run("xclip", "-o", "-selection", "clipboard"))
        self.assert_renders_to(saved, *shlex.split(str(line))[1:])
        self.keys("ctrl+q")
        self.assert_exits_cleanly()
        self.assertEqual(json.loads(self.preferences.read_text())["recent_files"], [str(self.folder / "cards.obj")])

    def test_select_edit_undo_and_save_the_scene(self) -> None:
        self.desktop.click(*self.until_shown(RED))
        self.desktop.click(*self.until_shown(RED, BELOW_THUMBNAIL, 100))
        self.desktop.click(*self.until_shown(BLUE, WINDOW, 3))  # On the colour picker's bar of hues.
        self.keys("Escape")
        self.until_shown(BLUE)
        self.until_titled("cards.obj* - glint")
        self.keys("ctrl+z")
        self.until_shown(RED)
        self.until_titled("cards.obj - glint")
        self.keys("h")
        self.until_shown(GREEN)
        self.keys("ctrl+z", "ctrl+shift+z", "alt+h", "Delete")
        self.until_titled("cards.obj* - glint")
        self.until_shown(GREEN)

        self.answer_dialog("ctrl+s", "edited")
        self.until_titled("edited.glint.json - glint")
        self.assert_renders_to(self.save_image("shown.png"), "render", "edited.glint.json", "-o", "render.png")

        self.keys("ctrl+z", "ctrl+q")
        self.until("it asks about the edit", lambda: not self.desktop.find(PICTURE, white))
        self.keys("Delete")
        self.assert_exits_cleanly()

    def test_saving_asks_before_it_loses_an_edit_made_outside(self) -> None:
        self.answer_dialog("ctrl+s", "mine")
        self.until_titled("mine.glint.json - glint")
        self.keys("Escape")
        self.desktop.click(*self.until_shown(RED))
        self.until_shown(RED, PROPERTIES, 100)
        self.keys("h")
        self.until_titled("mine.glint.json* - glint")
        theirs = '{"version": 1}'
        (self.folder / "mine.glint.json").write_text(theirs)
        self.keys("ctrl+s")
        self.until("it asks", lambda: not self.desktop.find(PICTURE, white))
        self.keys("Return")
        self.until("it asks for a name", lambda: self.desktop.find(Box(85, 100, 60, 60), accent, step=1))
        self.desktop.xdotool("type", "--delay", 1, "other")
        self.keys("Return")
        self.until_titled("other.glint.json - glint")
        self.assertEqual((self.folder / "mine.glint.json").read_text(), theirs)

    def test_every_panel_draws_and_changes_nothing(self) -> None:
        for tab in range(6):
            before = self.desktop.grab(PROPERTIES)
            self.desktop.click(PROPERTIES.left + 25 + 46 * tab, 48)
            self.until("the panel shows", lambda old=before: self.desktop.grab(PROPERTIES) != old)
        self.keys("ctrl+q")
        self.assert_exits_cleanly()

    def test_bad_file_reload_resize_and_idle(self) -> None:
        (self.folder / "bad.obj").write_text("v 0 0 0\nf 1 2 9\n")
        self.answer_dialog("ctrl+o", "bad.obj")
        self.until("the error shows", lambda: self.desktop.find(Box(200, 380, 320, 93), error_icon, step=1))
        self.until_shown(RED)
        self.until_titled("cards.obj - glint")

        (self.folder / "cards.mtl").write_text(MATERIALS.replace("0.8 0 0", "0 0 0.8"))
        self.until_shown(BLUE)

        self.desktop.xdotool("windowunmap", self.window, "windowsize", self.window, 1, 1, "windowmap", self.window)
        self.until("it has shrunk", lambda: not self.desktop.find(PICTURE, white))
        self.desktop.xdotool("windowsize", self.window, 900, 560)
        self.until_shown(white, Box(560, 60, 50, 400), 2000)
        self.until_titled("cards.obj - glint")

        def is_idle() -> bool:
            def ticks() -> int:
                return sum(map(int, Path(f"/proc/{self.viewer.pid}/stat").read_text().split()[13:15]))

            before = ticks()
            time.sleep(0.6)
            return ticks() == before

        self.until("it uses no CPU", is_idle)


class Scripted(Cards):
    def test_frames_and_screenshot_through_emulated_interop(self) -> None:
        command = [BUILD / "tests/glint-emulated", "view", "cards.obj", *OPTIONS, "--device=cuda", "--size=60x60"]
        done = self.run_program(*command, "--frames=2", "--screenshot=window.png", GLINT_EMULATED_COUNTS="counts.json")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("cudaGraphicsMapResources", (self.folder / "counts.json").read_text())
        width, height, rgb = read_png(self.folder / "window.png")
        self.assertEqual((width, height), WINDOW[2:])
        at = 3 * (250 * width + 360)
        self.assertTrue(RED((rgb[at], rgb[at + 1], rgb[at + 2])))

    def test_a_bad_file_ends_a_scripted_run_with_status_2(self) -> None:
        done = self.run_program(GLINT, "view", "missing.obj", "--frames=1", "--window=640x400")
        self.assertEqual((done.returncode, done.stderr.count("missing.obj")), (2, 1), done.stderr)

    def test_a_screenshot_never_replaces_a_file_of_the_scene(self) -> None:
        image = self.folder / "paint.png"
        self.run_program(GLINT, "render", "cards.obj", "--size=2x2", "--spp=1", "-o", image)
        before = image.read_bytes()
        (self.folder / "cards.mtl").write_text(MATERIALS + "map_Kd paint.png\n")
        done = self.run_program(GLINT, "view", "cards.obj", *OPTIONS, "--frames=1", "--screenshot=paint.png")
        self.assertEqual((done.returncode, image.read_bytes()), (2, before))
        self.assertIn("paint.png: cannot write: the scene uses this file", done.stderr)

    def test_without_a_display_or_with_old_gl_it_points_to_render(self) -> None:
        for variables, reason in ({"DISPLAY": ""}, "no display"), ({"MESA_GL_VERSION_OVERRIDE": "4.1"}, "OpenGL 4.3"):
            done = self.run_program(GLINT, "view", **variables)
            self.assertEqual(done.returncode, 3)
            self.assertRegex(done.stderr, f"(?s){reason}.*glint render")

    def test_the_program_starts_without_x_or_gl_libraries(self) -> None:
        libraries = self.run_program("ldd", GLINT).stdout
        self.assertIn("libc.so", libraries)
        self.assertNotRegex(libraries, "libX|libxcb|libGL|libEGL|libOpenGL|libglfw")


if __name__ == "__main__":
    unittest.main()
