"""A catalogue shot, made in the real window with the keyboard and the pointer alone."""

import base64
import json
import math
import shlex
import struct
import unittest
from collections.abc import Callable
from typing import Any

from desktop import Box, Color, read_png
from viewer_case import GLINT, ViewerTest

Saved = dict[str, Any]

# Places in the window of preferences-v2.json.
PICTURE = Box(240, 27, 460, 646)
EMPTY_FLOOR = (330, 560)
MENU_BAR = Box(400, 1, 1, 1)
OBJECT_TAB, CAMERA_TAB = (725, 50), (825, 50)
FIRST_IN_LIBRARY = (45, 500)
VARIANT, ASPECT, F_STOP = (890, 171), (890, 222), (880, 410)
DIALOG_ROWS = [(397, 164 + 25 * row) for row in range(7)]
COPY_COMMAND = (400, 507)

OPTIONS = ["--spp=2", "--max-bounces=2", "--device=cpu"]
CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (0.0, 1.0) for z in (-0.5, 0.5)]
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def chair() -> str:
    """A seat and a back, red or in one variant green."""
    points = [CORNERS[side[i]] for side in SIDES for i in (0, 1, 2, 0, 2, 3)]
    data = b"".join(struct.pack("<3f", *point) for point in points)
    encoded = base64.b64encode(data).decode()
    mapping = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    colors = [0.8, 0, 0, 1], [0, 0.6, 0, 1]
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0, 1]}],
            "nodes": [
                {"name": "seat", "mesh": 0, "scale": [1, 0.4, 1]},
                {"name": "back", "mesh": 0, "scale": [1, 0.8, 0.2], "translation": [0, 0.4, -0.4]},
            ],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "extensions": mapping}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": c, "metallicFactor": 0}} for c in colors],
            "extensions": {"KHR_materials_variants": {"variants": [{"name": "moss"}]}},
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": "data:application/gltf-buffer;base64," + encoded}],
        }
    )


def plinth() -> str:
    vertices = [f"v {0.6 * x} {y} {0.6 * z}" for x, y, z in CORNERS]
    faces = ["f " + " ".join(str(i + 1) for i in side) for side in SIDES]
    return "\n".join(["mtllib plinth.mtl", "usemtl blue", *vertices, *faces])


def mostly(channel: int) -> Callable[[Color], bool]:
    return lambda color: color[channel] > 30 + sum(color) - color[channel]


RED, GREEN, BLUE = mostly(0), mostly(1), mostly(2)


def amber(color: Color) -> bool:
    return color[0] > color[1] > color[2] + 20


def light(scene: Saved, name: str) -> Saved:
    return next(entry for entry in scene["lights"] if entry["name"] == name)


class Job(ViewerTest):
    screen = (1000, 700)
    stored_preferences = "preferences-v2.json"

    def setUp(self) -> None:
        super().setUp()
        (self.folder / "chair.gltf").write_text(chair())
        (self.folder / "plinth.obj").write_text(plinth())
        (self.folder / "plinth.mtl").write_text("newmtl blue\nKd 0 0 0.8\n")
        self.start("chair.gltf", *OPTIONS)
        self.desktop.xdotool("mousemove", *EMPTY_FLOOR)
        self.undimmed = self.desktop.grab(MENU_BAR)

    def point_on(self, color: Callable[[Color], bool]) -> tuple[int, int]:
        """A point well within that colour, in a finished picture."""
        self.until("the picture is finished", lambda: "%" not in self.desktop.xdotool("getwindowname", self.window))
        self.until("the colour shows", lambda: len(self.desktop.find(PICTURE, color, 8)) > 50)
        points = self.desktop.find(PICTURE, color, 8)
        return max(points, key=lambda point: sum(math.dist(point, other) < 30 for other in points))

    def until_dialog(self, is_open: bool) -> None:
        what = "a dialog dims the window" if is_open else "the dialog closes"
        self.until(what, lambda: (self.desktop.grab(MENU_BAR) != self.undimmed) == is_open)

    def enter(self, text: object) -> None:
        self.desktop.xdotool("type", "--delay", 1, text)
        self.keys("Return")

    def name_file(self, shortcut: str, name: str) -> None:
        self.keys(shortcut)
        self.until_dialog(is_open=True)
        self.enter(name)
        self.until_dialog(is_open=False)

    def search(self, name: str) -> None:
        self.keys("F3")
        self.enter(name)

    def pick(self, menu: tuple[int, int], row: int) -> None:
        self.desktop.click(*menu)
        self.desktop.click(menu[0] - 30, menu[1] + 26 + 19 * row)

    def type_into(self, field: tuple[int, int], value: object) -> None:
        self.desktop.click(*field)
        self.keys("ctrl+a")
        self.enter(value)

    def saved(self, what: str, holds: Callable[[Saved], object]) -> Saved:
        """Saves until the file shows the edit, since some wait for a pick or for a model to be read."""
        file = self.folder / "shot.glint.json"

        def check() -> bool:
            self.keys("ctrl+s")
            return bool(holds(json.loads(file.read_text())))

        self.until(f"the file has {what}", check)
        self.until_titled("shot.glint.json - glint")
        return json.loads(file.read_text())

    def stage(self) -> None:
        self.name_file("ctrl+i", "plinth.obj")
        self.point_on(BLUE)
        self.keys("b", "shift+c")
        self.name_file("ctrl+s", "shot")
        self.until_titled("shot.glint.json - glint")

        self.desktop.click(*self.point_on(RED))
        self.desktop.click(*OBJECT_TAB)
        self.until("the chair is selected", lambda: self.desktop.find(Box(20, 92, 200, 20), amber))
        self.keys("r", "3", "0", "Return")
        self.pick(VARIANT, 1)
        self.saved("the variant", lambda scene: "variant" in scene["objects"][0])
        self.point_on(GREEN)
        self.desktop.drag(FIRST_IN_LIBRARY, self.point_on(BLUE))
        self.saved("a library material", lambda scene: "Brass" in scene["materials"])

    def aim_lights(self) -> None:
        rig = self.saved("a rig", lambda scene: len(scene["lights"]) == 3)
        self.search("Key")
        self.keys("l")
        self.desktop.drag(EMPTY_FLOOR, (EMPTY_FLOOR[0] - 40, EMPTY_FLOOR[1]))
        self.keys("Escape")
        key = light(self.saved("the key light moved", lambda s: light(s, "Key") != light(rig, "Key")), "Key")
        self.assertEqual(key["look_at"], light(rig, "Key")["look_at"])

        self.search("Rim")
        self.keys("shift+t")
        self.desktop.click(*self.point_on(GREEN))
        self.saved("a highlight", lambda s: light(s, "Rim")["position"] != light(rig, "Rim")["position"])
        self.keys("Escape")

        self.search("Fill")
        self.keys("g", "y", "1", "Return", "t")
        fill = light(self.saved("the fill light aimed", lambda s: light(s, "Fill") != light(rig, "Fill")), "Fill")
        self.assertAlmostEqual(fill["position"][1], light(rig, "Fill")["position"][1] + 1)
        self.assertAlmostEqual(fill["look_at"][1], 0.6, delta=0.01, msg="half of the product's height")

    def compose(self) -> None:
        self.desktop.click(*CAMERA_TAB)
        self.pick(ASPECT, 1)
        self.type_into(F_STOP, 1.4)
        first = self.saved("depth of field", lambda scene: "aperture" in scene["cameras"][0])["cameras"][0]
        self.desktop.drag(EMPTY_FLOOR, (EMPTY_FLOOR[0] + 50, EMPTY_FLOOR[1]))
        self.keys("shift+c")
        cameras = self.saved("two cameras", lambda scene: len(scene["cameras"]) == 2)["cameras"]
        self.assertEqual(cameras[0], first)
        self.assertNotEqual(cameras[1]["position"], first["position"])

    def render_in_dialog(self, images: int, *arguments: str) -> list[bytes]:
        """Its images must be those of `glint render` with these arguments, and of the command that it copies."""
        names = [f"shot.{i:04}.png" for i in range(images)]

        def take_images() -> list[bytes]:
            pixels = [read_png(self.folder / name) for name in names]
            self.assertEqual({image[:2] for image in pixels}, {(48, 60)})
            for name in names:
                (self.folder / name).unlink()
            return [image[2] for image in pixels]

        def copied() -> str:
            self.desktop.click(*COPY_COMMAND)
            line = self.desktop.run("xclip", "-o", "-selection", "clipboard")
            return line if arguments[0] in line else ""

        self.keys("Return")
        self.until("the last image is written", (self.folder / names[-1]).exists)
        made = take_images()
        line = self.until("its command is copied", copied)
        for command in shlex.split(str(line))[1:], ["render", "shot.glint.json", *arguments, "-o", "shot.png"]:
            done = self.run_program(GLINT, *command)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(take_images(), made)
        self.assertEqual(len(set(made)), images)
        return made

    def render(self) -> None:
        self.keys("F12")
        self.until_dialog(is_open=True)
        self.type_into(DIALOG_ROWS[3], 48)
        self.type_into(DIALOG_ROWS[4], 60)
        self.keys("Escape")
        self.saved("the size", lambda scene: scene["settings"]["height"] == 60)

        self.keys("F12")
        self.until_dialog(is_open=True)
        self.pick(DIALOG_ROWS[0], 1)
        self.render_in_dialog(2, "--all-cameras")
        self.pick(DIALOG_ROWS[0], 2)
        self.type_into(DIALOG_ROWS[2], 3)
        self.render_in_dialog(3, "--turntable", "3", "--turntable-of", "chair", "--turntable-of", "plinth")
        self.keys("Escape")
        self.until_dialog(is_open=False)

    def test_a_catalogue_shot(self) -> None:
        self.stage()
        self.aim_lights()
        self.compose()
        scene = self.saved("it all", bool)
        self.assertEqual(scene["objects"][0], {"model": "chair.gltf", "rotate": [0, 30, 0], "variant": "moss"})
        self.assertEqual(scene["objects"][1]["model"], "plinth.obj")
        self.assertIn("Brass", json.dumps(scene["objects"][1]))
        self.assertEqual(scene["objects"][3]["shape"], "backdrop")
        self.assertEqual(scene["settings"]["width"], round(scene["settings"]["height"] * 4 / 5))
        self.keys("ctrl+q")
        self.assert_exits_cleanly()

        self.start("shot.glint.json", "--device=cpu")
        self.point_on(GREEN)
        self.render()
        self.keys("ctrl+q")
        self.assert_exits_cleanly()

    def test_edits_are_recovered_after_a_kill(self) -> None:
        self.search("chair")
        self.keys("r", "4", "5", "Return")
        recovery = self.folder / "glint/recovery"

        def is_kept() -> bool:
            folders = [file.parent for file in recovery.glob("*/scene.glint.json") if "[0, 45, 0]" in file.read_text()]
            return any(len(list(folder.glob("*.json"))) == 2 for folder in folders)

        self.until("the edit is kept", is_kept)
        self.viewer.kill()
        self.viewer.wait()

        self.start("plinth.obj", *OPTIONS)
        self.until_dialog(is_open=True)
        self.keys("Return")
        self.until("it is recovered", lambda: "chair.gltf*" in self.desktop.xdotool("getwindowname", self.window))
        self.until_dialog(is_open=False)
        self.name_file("ctrl+s", "shot")
        self.until_titled("shot.glint.json - glint")
        self.assertEqual(self.saved("it", bool)["objects"], [{"model": "chair.gltf", "rotate": [0, 45, 0]}])
        self.keys("ctrl+q")
        self.assert_exits_cleanly()
        self.assertEqual(list(recovery.glob("*/*.json")), [])


if __name__ == "__main__":
    unittest.main()
