"""Each way of installing gives a program that works from any folder, and needs nothing of the checkout."""

import os
import re
import shutil
import struct
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GLINT_BINARY_DIR", "build")).resolve()


class Installed(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_(self, *command):
        environment = os.environ | {"XDG_CONFIG_HOME": str(self.folder)}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def package(self, generator, pattern):
        options = ["-D", "CPACK_GLINT_AS_BUILT=ON", "-G", generator, "-B", self.folder / "packages"]
        self.run_("cpack", "--config", BUILD / "CPackConfig.cmake", *options)
        (package,) = (self.folder / "packages").glob(pattern)
        return package

    def moved_and_used(self, prefix):
        prefix = prefix.rename(self.folder / "moved here")
        glint = prefix / "bin/glint"
        scene = prefix / "share/glint/assets/still-life/still-life.glint.json"
        self.run_(glint, "render", scene, "--strict", "--size=16x9", "--spp=1", "-o", "render.png")
        self.assertEqual((self.folder / "render.png").read_bytes()[:4], b"\x89PNG")
        with zipfile.ZipFile(self.folder / "part.zip", "w") as archive:
            archive.writestr("part.stl", bytes(80) + struct.pack("<I12fH", 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0))
        self.assertRegex(self.run_(glint, "info", "part.zip"), r"triangles +1\n")
        view = [glint, "view", scene, "--size=16x9", "--window=800x500", "--frames=1", "--screenshot=window.png"]
        self.run_("xvfb-run", "-a", *view)
        self.assertGreater((self.folder / "window.png").stat().st_size, 20_000)
        for file in (glint, prefix / "lib/libglint.so"):
            self.assertNotIn(str(ROOT), self.run_("readelf", "--dynamic", file))
            for folder in ("assets", "shaders", "docs"):
                self.assertFalse(bytes(ROOT / folder) in file.read_bytes(), folder)
        return prefix

    def test_cmake_install(self):
        self.run_("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        share = self.moved_and_used(self.folder / "prefix") / "share"
        self.assertEqual(self.run_("desktop-file-validate", share / "applications/glint.desktop"), "")
        self.assertEqual(self.run_("groff", "-man", "-ww", "-z", share / "man/man1/glint.1"), "")
        self.assertIn("--max-bounces N", self.run_("groff", "-man", "-Tascii", "-P-cbou", share / "man/man1/glint.1"))

        def complete(*words):
            script = 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _glint glint "${@: -1}" "${@: -2:1}"'
            file = share / "bash-completion/completions/glint"
            return self.run_("bash", "-c", script + '; echo "${COMPREPLY[@]}"', file, "glint", *words).split()

        self.assertEqual(complete("d"), ["devices", "diff"])
        self.assertEqual(complete("render", "a.obj", "--look"), ["--look-from", "--look-at"])
        self.assertEqual(complete("render", "--exposure", "-"), [])

    @unittest.skipUnless(shutil.which("dpkg"), "not Debian")
    def test_deb(self):
        package = self.package("DEB", "*.deb")
        self.run_("dpkg-deb", "--extract", package, "root")
        prefix = self.moved_and_used(self.folder / "root/usr")
        depends = re.findall(r"lib[\w.+-]+|zlib1g", self.run_("dpkg-deb", "--field", package, "Depends"))
        self.assertIn("libglfw3", depends)
        installed = self.run_("dpkg-query", "--listfiles", *(name for name in depends if "wayland" not in name))
        for library in re.findall(r"NEEDED.*\[(.*)\]", self.run_("readelf", "--dynamic", prefix / "lib/libglint.so")):
            self.assertIn(f"/{library}\n", installed)

    def assert_has_the_terms_of_its_libraries(self, prefix):
        def sources(packages):
            return set(self.run_("dpkg-query", "--show", "--showformat=${source:Package} ", *packages).split())

        carried = [file.name for file in prefix.glob("lib/glint/*.so.*") if not file.name.startswith("libjbig")]
        owners = self.run_("dpkg-query", "--search", *(f"*/x86_64-linux-gnu/{name}" for name in carried))
        credited = [file.name for file in prefix.glob("share/doc/glint/licenses/[a-z]*")]
        self.assertEqual(sources(re.findall(r"^(\S+): ", owners, re.MULTILINE)) - sources(credited), set())

    def test_tarball(self):
        self.run_("tar", "xf", self.package("TGZ", "*.tar.gz"))
        prefix = self.moved_and_used(next(self.folder.glob("glint-*")))
        self.assertNotIn(b"JBIG-KIT", (prefix / "lib/glint/libjbig.so.0").read_bytes())
        picture = ROOT / "tests/image/data/ramp.tif"
        loaded = self.run_("env", "LD_DEBUG=files", prefix / "bin/glint", "diff", picture, picture)
        self.assertIn("libtiff", loaded)
        outside = re.findall(r"calling init: (?!.*moved here).*/(lib[^/]+)\.so", loaded)
        self.assertLessEqual(set(outside), {"libc", "libm", "libgcc_s", "libstdc++"})
        if shutil.which("dpkg"):
            self.assert_has_the_terms_of_its_libraries(prefix)

        programs = prefix / "bin/glint", prefix / "lib/glint/glint-assimp"
        outside = re.findall(r"(\S+)\.so\S* => (?!.*moved here)", self.run_("ldd", *programs))
        self.assertLessEqual(set(outside), {"libc", "libm", "libgcc_s", "libstdc++"})

        self.run_(
            "cmake", "-S", prefix / "share/doc/glint/examples/cpp", "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        self.run_("cmake", "--build", "example")
        # The sphere's radius is 60 / tan(20 degrees) / sqrt(35) = 27.9 pixels.
        self.assertEqual(self.run_(self.folder / "example/boxes"), "ball: 52 32 56 56\n")


if __name__ == "__main__":
    unittest.main()
