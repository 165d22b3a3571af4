"""What the tests of the real window share: a display, a folder, and the viewer running in both."""

import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

from desktop import PATIENCE_SECONDS, Desktop, private_to, wait_for

BUILD = Path(os.environ.get("GLINT_BINARY_DIR", "build")).resolve()
GLINT = BUILD / "glint"


class ViewerTest(unittest.TestCase):
    desktop: Desktop
    screen = (900, 560)
    stored_preferences = "preferences-v1.json"

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.desktop = Desktop(Path(folder.name), *cls.screen)
        cls.addClassCleanup(cls.desktop.close)

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.preferences = self.folder / "glint/viewer.json"
        self.preferences.parent.mkdir()
        shutil.copy(Path(__file__).with_name(self.stored_preferences), self.preferences)
        self.environment = self.desktop.environment | private_to(self.folder)
        self.log = self.folder / "glint/stderr.txt"

    def run_program(self, *command: object, **variables: str) -> subprocess.CompletedProcess[str]:
        words = [str(word) for word in command]
        environment = self.environment | variables
        return subprocess.run(
            words,
            cwd=self.folder,
            env=environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )

    def start(self, scene: str, *options: str) -> None:
        """Returns once the picture is finished."""
        with self.log.open("a") as log:
            self.viewer = subprocess.Popen(
                [GLINT, "view", scene, *options], cwd=self.folder, env=self.environment, stderr=log
            )
        self.addCleanup(self.viewer.wait)
        self.addCleanup(self.viewer.kill)
        self.window = self.until("it opens", lambda: self.desktop.xdotool("search", "--name", f"^{scene} - glint$"))

    def until(self, what: str, condition: Callable[[], object]) -> object:
        def checked() -> object:
            self.assertIsNone(self.viewer.poll(), f"the viewer ended before {what}:\n{self.log.read_text()}")
            return condition()

        return wait_for(what, checked)

    def until_titled(self, title: str) -> None:
        self.until(f"the title is {title}", lambda: self.desktop.xdotool("getwindowname", self.window) == title)

    def keys(self, *keys: str) -> None:
        self.desktop.xdotool("key", *keys)

    def assert_exits_cleanly(self) -> None:
        self.assertEqual(self.viewer.wait(PATIENCE_SECONDS), 0)
        self.assertNotIn("error: ", self.log.read_text())
