"""The build's choices and messages on other people's machines, with stand-ins for their toolkits and cards."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# As nvcc 12.0 answers where the default compiler is GCC 13.
NVCC = """
case "$*" in
    --version) echo "Cuda compilation tools, release {version}, V{version}.140" ;;
    --list-gpu-code) printf 'sm_%s\\n' 50 61 70 75 80 86 87 89 90 ;;
    *"/g++-2 "* | *"/g++-3 "*) ;;
    *) echo "host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later than 12 are not" \\
        "supported! The nvcc flag '-allow-unsupported-compiler' can be used to override this version check" >&2
        exit 1 ;;
esac
"""
CHOOSE = """
include({root}/cmake/CudaToolkit.cmake)
glint_find_nvcc(problem)
glint_choose_architectures("${{ALL}}" cards)
message(STATUS "problem=${{problem}}. host=${{CMAKE_CUDA_HOST_COMPILER}}. cards=${{cards}}.")
"""


class Machine(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "bin").mkdir()
        self.environment = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}

    def program(self, name, script=""):
        (self.folder / "bin" / name).write_text("#!/bin/sh\n" + script)
        (self.folder / "bin" / name).chmod(0o755)

    def project(self, text):
        preamble = "cmake_minimum_required(VERSION 3.25)\nproject(a NONE)\n"
        (self.folder / "CMakeLists.txt").write_text(preamble + text)

    def run_(self, *command, status=0):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, cwd=self.folder, env=self.environment, text=True, check=False, **pipes)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def configure(self, *options):
        return self.run_("cmake", "--fresh", "-S", ".", "-B", "build", "-G", "Ninja", *options)

    def copy(self, *names):
        for name in names:
            (self.folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / name, self.folder / name)


class OpenCl(Machine):
    def setUp(self):
        super().setUp()
        self.project(f'include({ROOT}/cmake/OpenCl.cmake)\nmessage("OpenCL is ${{GLINT_HAS_OPENCL}}")')
        (self.folder / "scripts").mkdir()
        self.program("../scripts/wants-opencl", "exit 1")

    def test_without_its_tools_the_build_goes_on_and_names_them(self):
        self.program("spirv-val")
        nowhere = [f"-DCMAKE_FIND_USE_{kind}_PATH=OFF" for kind in ("SYSTEM_ENVIRONMENT", "CMAKE_SYSTEM")]
        nowhere += [f"-DCMAKE_PROGRAM_PATH={self.folder}/bin", f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}"]
        said = self.configure("-DGLINT_OPENCL=ON", *nowhere)
        self.assertIn("without OpenCL: the build found no clang-22, llvm-22, python3, opencl-c-headers,", said)
        self.assertIn("OpenCL is OFF", said)

    def test_a_machine_with_no_use_for_it_does_not_build_it_unasked(self):
        unwanted = "no OpenCL driver for a GPU"
        self.assertIn(unwanted, self.configure("-DGLINT_OPENCL=AUTO"))
        for option in ("-DGLINT_TESTS=ON", "-DGLINT_CUDA_ALL_CARDS=ON", "-DGLINT_OPENCL=ON"):
            self.assertNotIn(unwanted, self.configure("-DGLINT_OPENCL=AUTO", option))
        self.program("../scripts/wants-opencl", "exit 0")
        self.assertNotIn(unwanted, self.configure("-DGLINT_OPENCL=AUTO"))


class Toolkit(Machine):
    def setUp(self):
        super().setUp()
        self.program("nvcc", NVCC.format(version="12.0"))

    def test_one_that_cannot_be_used_gives_a_cpu_build_and_the_reason(self):
        self.project(f'set(GLINT_CUDA ON)\ninclude({ROOT}/cmake/Cuda.cmake)\nmessage("CUDA is ${{GLINT_HAS_CUDA}}")')
        for script, reason in (
            (NVCC.format(version="12.0"), r"nvcc 12.0 cannot compile here \(unsupported GNU .* not supported\), so"),
            (NVCC.format(version="11.8"), "is version 11.8, so install"),
            ("exit 127", "does not run"),
        ):
            self.program("nvcc", script)
            said = self.configure()
            self.assertRegex(said, f"Building without CUDA: .*{reason}.*build again.\n")
            self.assertIn("CUDA is OFF", said)

    def test_the_newest_compiler_that_nvcc_takes_is_chosen_once_it_is_installed(self):
        self.project(CHOOSE.format(root=ROOT))
        self.assertIn("problem=nvcc 12.0 cannot", self.configure())
        for name in ("g++-2", "g++-3", "g++-13"):
            self.program(name)
        self.assertIn(f"problem=. host={self.folder}/bin/g++-3.", self.run_("cmake", "--build", "build"))
        self.assertIn("problem=nvcc 12.0 cannot", self.configure("-DCMAKE_CUDA_HOST_COMPILER=g++-13"))

    def test_cards(self):
        self.project(CHOOSE.format(root=ROOT))
        self.program("g++-2")
        for present, chosen in (
            ("", "90-real;75-virtual"),
            ("8.9 8.6 8.9", "86-real;89-real;86-virtual"),
            ("6.1 8.6", "86-real;86-virtual"),
            ("12.0 8.9", "89-real;75-virtual"),
            ("12.0", "75-virtual"),
        ):
            self.program("nvidia-smi", f"printf '%s\\n' {present}")
            self.assertIn(f"cards={chosen}.", self.configure())
        self.assertIn("cards=75-real;80-real;86-real;89-real;90-real;75-virtual.", self.configure("-DALL=ON"))


class Scripts(Machine):
    def setUp(self):
        super().setUp()
        self.copy("scripts/build", "scripts/gpu-bundle", "scripts/list-skipped", "packaging/generators.cmake")
        self.project("""
            option(GLINT_CUDA_ALL_CARDS "" OFF)
            file(GLOB watched CONFIGURE_DEPENDS *.txt)
            add_custom_command(OUTPUT program COMMAND echo ${GLINT_CUDA_ALL_CARDS} > program COMMENT Compiling)
            add_custom_target(glint DEPENDS program)
            add_custom_target(glint-command DEPENDS program)""")

    def test_a_build_shows_progress_only_when_there_is_work(self):
        self.assertRegex(self.run_("scripts/build", "glint"), r"\[\d/\d\] Compiling")
        self.assertEqual(self.run_("scripts/build", "glint"), "")
        self.assertIn("unknown target", self.run_("scripts/build", "absent", status=1))

    def test_a_package_is_for_all_cards_and_the_next_build_is_not(self):
        self.run_("scripts/build", "glint")
        settings = [f"-DCPACK_INSTALL_CMAKE_PROJECTS={self.folder}/build", "-DCPACK_GLINT_HAS_CUDA=ON"]
        self.run_("cmake", *settings, "-P", "packaging/generators.cmake")
        self.assertEqual((self.folder / "build/program").read_text(), "ON\n")
        self.run_("scripts/build", "glint")
        self.assertEqual((self.folder / "build/program").read_text(), "OFF\n")

    def test_a_bundle_turns_the_tests_on_and_gives_the_builds_reason_for_having_no_cuda(self):
        self.program("../scripts/setup")
        self.project("""
            set(GLINT_NO_CUDA_REASON "nvcc is old" CACHE INTERNAL "")
            set(GLINT_NO_OPENCL_REASON "no clang" CACHE INTERNAL "")
            add_custom_target(glint_base)
        """)
        self.run_("scripts/build")
        self.assertIn("no CUDA back end: nvcc is old", self.run_("scripts/gpu-bundle", "out", status=2))
        self.assertRegex((self.folder / "build/CMakeCache.txt").read_text(), r"GLINT_TESTS:\w+=ON")

    def test_skips_are_listed_with_their_reasons(self):
        self.project(r"""
            enable_testing()
            add_test(a printf "a.cpp:3: Skipped\\nno MPI\\n")
            add_test(b echo "test_b (B.test_b) ... skipped 'no browser'")
            add_test(c echo "Skipped: no card")
            add_test(d echo passed)""")
        self.configure()
        self.run_("ctest", "--test-dir", "build")
        listed = self.run_("scripts/list-skipped", "build").splitlines()
        self.assertEqual(listed, ["Skipped in a: no MPI", "Skipped in b: no browser", "Skipped in c: no card"])


if __name__ == "__main__":
    unittest.main()
