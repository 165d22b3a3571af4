"""Runs the code blocks of the README and the docs, and follows their links. pages.py says how a block is marked.

Each page runs from top to bottom in a folder of its own. For one page: docs_test.py -k tutorial
"""

import contextlib
import io
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from urllib.parse import unquote

import stand_ins
from pages import PAGES, ROOT, anchors_of, blocks_of, links_of

BUILD = Path(os.environ.get("GLINT_BINARY_DIR", "build")).resolve()
HAS_DENOISER = "Denoiser      Intel" in subprocess.check_output([BUILD / "glint", "devices"], text=True)

# These pages promise that the clone is enough, so no model is made up for them.
NEED_ONLY_THE_CLONE = {"tutorial.md"}
# These would change the machine or the build, or reach the network.
NEVER_RUN = re.compile(r"(?m)(^|[\s;&|(])(sudo|apt|apt-get|pip|pip3|cmake|cpack|ctest|git|curl|wget|micromamba) ")


def without_numbers(text):
    return " ".join(re.sub(r"[<=] ?(?=\d)|[-+]?\d[\d.,]*(e[-+]?\d+)?", "", text).split())


class Page:
    """What the blocks of one page share: a folder, Python's variables, and the last thing printed."""

    def __init__(self, test, path):
        self.test, self.path, self.variables, self.printed = test, path, {}, ""
        self.folder = Path(test.enterContext(tempfile.TemporaryDirectory()))
        stand_ins.furnish(self.folder)
        environment = {
            "PATH": f"{self.folder}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "BUILD": str(BUILD),
            "XDG_CONFIG_HOME": str(self.folder),
            "XDG_STATE_HOME": str(self.folder),
            # An mpirun fails if another test's makes their common folder there at the same moment.
            "TMPDIR": test.enterContext(tempfile.TemporaryDirectory()),
        }
        test.enterContext(mock.patch.dict(os.environ, environment))
        test.enterContext(contextlib.chdir(self.folder))

    def take(self, block):
        text = "".join(block.lines(run=True))
        if block.language == "sh":
            for line in block.lines(run=False):
                self.check_script(line)
        if block.is_output:
            for line in text.splitlines():
                self.test.assertIn(without_numbers(line), without_numbers(self.printed), self.printed)
        elif block.file:
            stand_ins.write(self.folder / block.file, text.encode())
            self.add_models((self.folder / block.file).parent, text)
        elif block.language == "sh" and text:
            self.add_models(self.folder, text)
            self.run_shell(text, block.status)
        elif block.language == "python" and text:
            self.add_models(self.folder, text)
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(compile(text, block.place, "exec"), self.variables)
            self.printed = printed.getvalue()

    def add_models(self, folder, text):
        if self.path.name not in NEED_ONLY_THE_CLONE:
            stand_ins.add_models(folder, text)

    def check_script(self, line):
        """Of a script that is not run, this much can be checked: it exists, and it knows the options."""
        if script := re.match(r"(?:sudo )?((?:scripts|bench)/\S+)", line):
            self.test.assertTrue(os.access(ROOT / script[1], os.X_OK), line)
            if script[1] not in ("scripts/run", "scripts/with-pocl"):
                for option in re.findall(r" (--[\w-]+)", line.partition("#")[0]):
                    self.test.assertTrue(option in (ROOT / script[1]).read_text(), f"{script[1]} has no {option}")

    def run_shell(self, script, status):
        self.test.assertNotRegex(script, NEVER_RUN, "mark this as not run")
        if "--denoise" in script and not HAS_DENOISER and "GLINT_REQUIRE_DENOISER" not in os.environ:
            script = script.replace("--denoise", "")
            with self.test.subTest("--denoise"):
                self.test.skipTest("there is no denoiser, so the commands run without --denoise")
        if "--mpi" in script and not (BUILD / "libglint-mpi.so").exists():
            self.test.skipTest("this build has no MPI")
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=300,
        )
        self.printed = done.stdout
        if "needs a helper" in done.stdout and "GLINT_REQUIRE_USD" not in os.environ:
            self.test.skipTest("the USD helper is not installed: run scripts/install-usd")
        self.test.assertEqual(done.returncode, status, f"\n{script}\n{done.stdout}")


class Docs(unittest.TestCase):
    def check_blocks(self, path):
        if blocks := blocks_of(path):
            page = Page(self, path)
            for block in blocks:
                with self.subTest(block.place):
                    page.take(block)

    def check_links(self, path):
        for target, anchor in links_of(path):
            with self.subTest(f"{target}#{anchor}"):
                linked = (path.parent / unquote(target)).resolve() if target else path
                self.assertTrue(linked.exists() and linked.is_relative_to(ROOT), "the clone has no such file")
                if anchor:
                    self.assertIn(anchor, anchors_of(linked))


for path in PAGES:
    setattr(Docs, f"test_blocks_of_{path.stem}", lambda self, path=path: self.check_blocks(path))
    setattr(Docs, f"test_links_of_{path.stem}", lambda self, path=path: self.check_links(path))


class TheTestItself(unittest.TestCase):
    def page(self, text):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "page.md"
        path.write_text("# A page\n\n" + text)
        return path

    def run_page(self, text):
        page = Page(self, self.page(text))
        for block in blocks_of(page.path):
            page.take(block)

    def test_blocks_share_a_folder_and_variables(self):
        self.run_page(
            "<!-- file: a/b.json -->\n```json\n[7]\n```\n\n    cp a/b.json c\n\n"
            "```python\nimport os\nx = os.listdir('a')\n```\n"
            "```python\nprint(7, 'is', x)\n```\n<!-- output -->\n```text\n8 is ['b.json']\n```\n"
            "<!-- not run `false`: it fails -->\n\n    false\n    touch d\n\n<!-- run: test -f d -->\n"
        )
        self.assertTrue(Path("d").exists())

    def test_a_wrong_page_fails(self):
        for text in (
            "    glint render a.obj -o a.png --no-such-option\n",
            "    glint info assets/no-such-model.obj\n",
            "1. In a list:\n\n   ```sh\n   false\n   true\n   ```\n",
            "<!-- status: 1 -->\n    true\n",
            "    echo this\n\n<!-- output -->\n```text\nthat\n```\n",
            "    pip --version\n",
            "<!-- not run: it is slow -->\n\n    scripts/wheel --no-such-option\n",
            "```python\nassert False\n```\n",
            "```json\n{}\n```\n",
            "<!-- not run -->\n\n    true\n",
            "<!-- not run `other`: it is slow -->\n\n    true\n",
            "<!-- not run: it is slow -->\nProse.\n\n    true\n",
        ):
            with self.subTest(text), self.assertRaises((AssertionError, ValueError)):
                self.run_page(text)

    def test_links_and_anchors_are_found(self):
        page = self.page('## `A` page\n\n[a](b.md#c) [d](https://e) `[f](g)` <img src="h">\n\n```sh\n# i\n```\n')
        self.assertEqual(links_of(page), [("b.md", "c"), ("h", "")])
        self.assertEqual(anchors_of(page), ["a-page", "a-page-1"])


if __name__ == "__main__":
    unittest.main()
