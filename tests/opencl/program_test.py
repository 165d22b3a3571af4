"""The real program on PoCL, and on drivers that the layer of faults.h makes of it."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "viewer"))
from desktop import read_png

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["GLINT_BINARY_DIR"])
WARM_CACHE = Path(os.environ["XDG_CACHE_HOME"])
VIEW = (
    f"{shlex.quote(str(ROOT / 'assets/cornell-box/cornell-box.obj'))} --look-from 0,1,3.9 --look-at 0,1,0 --size 12x10"
)
RENDER = f"render {VIEW} --device opencl --spp 4 --stats stats.json"
# PoCL can be made to pass for a GPU, but its sub-groups are not a GPU's.
AS_A_GPU = "gpu=1,il=SPIR-V_1.2"


class OnPocl(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.variables = {"OPENCL_LAYERS": str(BUILD / "tests/libglint-opencl-faults.so"), "CUDA_VISIBLE_DEVICES": ""}

    def start(self, line, faults="", before=(), **variables):
        return subprocess.Popen(
            [*before, BUILD / "glint", *shlex.split(line)],
            env=os.environ | self.variables | {"GLINT_OPENCL_FAULTS": faults} | variables,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def finish(self, process, status=0):
        said = process.communicate()[0]
        self.assertEqual(process.returncode, status, said)
        return said

    def glint(self, line, faults="", status=0, **more):
        return self.finish(self.start(line, faults, **more), status)

    def device(self):
        return json.loads((self.folder / "stats.json").read_text())["device"]

    def assert_same(self, first, second):
        self.glint(f"diff --exact {first} {second}")


class Choosing(OnPocl):
    def test_devices_lists_each_and_why_it_cannot_be_used(self):
        listing = self.glint("devices", POCL_DEVICES="cpu cpu")
        self.assertRegex(listing, r"opencl:1 .*Portable Computing Language.*not a GPU")
        self.assertRegex(listing, r"OpenCL driver Portable Computing Language, OpenCL 3")
        self.assertRegex(self.glint("devices", "il= "), r"opencl:0 .*cannot be used: its driver does not take SPIR-V")
        self.assertRegex(
            self.glint("devices", "fail=GetDeviceIDs:1:-1"), r"OpenCL driver .*cannot be used: .* no device"
        )

    def test_auto_takes_a_gpu_and_no_other_runtime(self):
        self.assertRegex(self.glint(f"{RENDER} --device auto -o a.exr"), "rendering on the CPU: .*OpenCL has no GPU")
        self.assertEqual(self.device(), "cpu")
        self.assertIn("rendering through OpenCL", self.glint(f"{RENDER} --device auto -o a.exr", AS_A_GPU))
        self.assertEqual(self.device(), "opencl:0")
        self.assertIn("could not be trusted", self.glint(f"{RENDER} --device auto -o a.exr", AS_A_GPU + ",garble=1"))
        self.assertEqual(self.device(), "cpu")

    def test_auto_prefers_cuda(self):
        emulated = [BUILD / "tests/glint-emulated", *shlex.split(f"{RENDER} --device auto -o a.exr")]
        variables = os.environ | self.variables | {"GLINT_OPENCL_FAULTS": AS_A_GPU}
        subprocess.run(emulated, env=variables, cwd=self.folder, capture_output=True, check=True)
        self.assertEqual(self.device(), "cuda:0")

    def test_opencl_never_falls_back(self):
        (self.folder / "none").mkdir()
        said = self.glint(f"{RENDER} -o a.exr", status=3, OCL_ICD_VENDORS=str(self.folder / "none"))
        self.assertIn("no OpenCL driver is installed", said)
        self.assertIn("there is no opencl:1", self.glint(f"{RENDER} --device opencl:0,1 -o a.exr", status=3))
        (self.folder / "none/libOpenCL.so.1").write_text("not a library")
        self.assertIn(
            "no loader", self.glint(f"{RENDER} -o a.exr", status=3, LD_LIBRARY_PATH=str(self.folder / "none"))
        )
        self.assertFalse((self.folder / "a.exr").exists())

    def test_several_devices_give_the_bits_of_one(self):
        line = f"{RENDER} --spp 24 --light-paths on --aov all"
        self.glint(f"{line} -o one.exr")
        for choice in ("1,0", "all"):
            self.glint(f"{line} --device opencl:{choice} -o two.exr", POCL_DEVICES="cpu cpu")
            self.assertEqual(self.device(), "opencl:" + choice.replace("all", "0,1"))
            self.assert_same("one.exr", "two.exr")

    def test_the_viewer_shows_it(self):
        if not (BUILD / "src/viewer/glad").exists():
            self.skipTest("this build has no viewer")
        options = "--size 120x100 --spp 1 --tone-map srgb --window 800x500 --frames 2 --screenshot a.png"
        self.glint(f"view {VIEW} --device opencl {options}", before=["xvfb-run", "-a"])
        width, _, rgb = read_png(self.folder / "a.png")
        pixels = [(x, memoryview(rgb)[3 * (y * width + x) :][:3]) for y in range(240, 260) for x in range(320, 440)]
        red_wall = [x for x, (red, green, _) in pixels if red > 2 * green + 20]
        green_wall = [x for x, (red, green, _) in pixels if green > red + 20]
        self.assertGreater(sum(x < 380 for x in red_wall), 100)
        self.assertGreater(sum(x > 380 for x in green_wall), 100)


class Failing(OnPocl):
    LONG = f"{RENDER} --spp 400 --light-paths off"

    def test_a_failure_leaves_the_old_image_and_a_checkpoint_that_resumes_to_the_same_bits(self):
        self.variables["GLINT_OPENCL_TUNE"] = "schedule=wavefront,paths=1024"
        self.glint(f"{self.LONG} -o whole.exr")
        for fault in (
            "command:400:-5",
            "EnqueueNDRangeKernel:300:-5",
            "WaitForEvents:12:-14",
            "EnqueueReadBuffer:16:-6",
        ):
            with self.subTest(fault):
                (self.folder / "state").unlink(missing_ok=True)
                (self.folder / "a.exr").write_text("an earlier image")
                line = f"{self.LONG} -o a.exr --checkpoint state --checkpoint-every 0.000001"
                self.assertIn("OpenCL could not", self.glint(line, f"fail={fault}", status=3))
                self.assertEqual((self.folder / "a.exr").read_text(), "an earlier image")
                self.assertRegex(self.glint(line), r"\d+ from the checkpoint")
                self.assert_same("a.exr", "whole.exr")

    def test_a_failure_costs_a_batch_one_job(self):
        scene = str(ROOT / "assets/cornell-box/cornell-box.obj")
        jobs = [{"scene": scene, "output": f"{i}.exr"} for i in range(3)]
        (self.folder / "jobs.jsonl").write_text("\n".join(map(json.dumps, jobs)))
        line = "batch jobs.jsonl --device opencl --size 4x4 --spp 2 --force"
        said = self.glint(line, "fail=command:60:-5,once=once", status=1)
        self.assertEqual(re.findall(r'"status": ?"(\w+)"', said), ["failed", "ok", "ok"])


class Caching(OnPocl):
    def setUp(self):
        super().setUp()
        self.glint(f"{RENDER} -o expected.exr")
        self.cache = self.folder / "cache/glint/opencl"
        shutil.copytree(WARM_CACHE / "glint/opencl", self.cache)
        # PoCL's own cache stays warm, which keeps these quick.
        self.variables |= {
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "POCL_CACHE_DIR": str(WARM_CACHE / "pocl/kcache"),
        }

    def forget(self, pattern):
        for file in self.cache.glob(pattern):
            file.unlink()

    def render(self, faults=""):
        said = self.glint(f"{RENDER} -o a.exr", faults)
        self.assert_same("a.exr", "expected.exr")
        return said

    def test_a_second_run_compiles_nothing_and_another_driver_does(self):
        self.render("refuse=OpenCL.std")
        self.assertIn("could not compile", self.glint(f"{RENDER} -o a.exr", "refuse=OpenCL.std,driver=8.0", status=3))

    def test_damaged_entries_are_compiled_again_by_processes_that_share_them(self):
        for file in self.cache.glob("[FPS][ole][lal]*"):
            file.write_bytes(file.read_bytes()[:-100] + b"x" * 100)
        for process in [self.start(f"{RENDER} -o {i}.exr") for i in range(3)]:
            self.finish(process)
        self.assert_same("2.exr", "expected.exr")
        self.render("refuse=OpenCL.std")

    def test_an_entry_that_the_driver_refuses_is_compiled_again(self):
        self.render("fail=CreateProgramWithBinary:2:-42")

    def test_a_device_runs_without_the_fused_kernels_that_do_not_compile(self):
        self.forget("Fused*")
        self.assertIn("runs without the kernel FusedGeneral", self.render("refuse=Fused"))
        self.assertIn("runs without the kernel FusedMatte", self.render("crash=Fused"))
        self.assertEqual(json.loads((self.folder / "stats.json").read_text())["stage_seconds"]["fused"], 0)

    def test_a_compiler_that_crashes_on_one_twice_is_not_given_it_again(self):
        self.forget("FusedMatte*")
        for _ in range(2):
            self.glint(f"{RENDER} -o a.exr", "crash=FusedMatte", status=99)
        self.assertIn("runs without the kernel FusedMatte", self.render("crash=FusedMatte"))

    def test_only_an_intel_gpu_gets_what_intels_compiler_needs(self):
        for word in ("nosplitonspill", "igc-force-stackcall"):
            with self.subTest(word):
                self.glint(f"{RENDER} -o a.exr", f"{AS_A_GPU},vendor=8086,crash={word}", status=99)
                self.forget("Emit*")
                self.render(f"vendor=8086,crash={word}")
                self.forget("Emit*")
                self.render(f"{AS_A_GPU},vendor=1002,crash={word}")

    def test_a_batch_compiles_before_its_first_job_starts(self):
        self.forget("Fold*")
        scene = str(ROOT / "assets/cornell-box/cornell-box.obj")
        (self.folder / "jobs.jsonl").write_text(json.dumps({"scene": scene, "output": "a.exr", "device": "opencl"}))
        # A worker's end would cost only its job.
        self.glint("batch jobs.jsonl --size 4x4 --spp 1", "crash=Fold", status=99)
        self.glint("batch jobs.jsonl --size 4x4 --spp 1")

    def test_a_kernel_that_is_needed_is_named(self):
        self.forget("Fold*")
        self.assertIn("compile the kernel Fold", self.glint(f"{RENDER} -o a.exr", "refuse=Fold", status=3))
        self.render()

    def test_compiling_shows_progress_and_can_be_stopped(self):
        self.forget("*")
        with self.start(f"{RENDER} -o a.exr", POCL_CACHE_DIR=str(self.folder / "cold")) as process:
            shown = next(line for line in process.stdout if "%" in line)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 130)
        self.assertIn("compiling kernels for opencl:0", shown)


class Checking(OnPocl):
    def test_gpu_check_runs_every_step_that_is_not_cudas(self):
        options = ["--device", "opencl", "--quick", "--no-build", "--build-dir", BUILD, "--scenes", self.folder]
        done = subprocess.run(
            [ROOT / "scripts/gpu-check", *options], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("an OpenCL runtime for the CPU: no GPU took part", done.stdout)
        passed = re.findall(r"\| (\w+) \| passed", done.stdout)
        self.assertEqual(passed, "intrinsics agreement repeatability tests golden scenes speed sweep".split())


if __name__ == "__main__":
    unittest.main()
