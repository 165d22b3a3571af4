"""Input past each limit that the docs state is refused, with status 2, under a cap on memory and processor time."""

import json
import os
import resource
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

GLINT = os.environ["GLINT"]
MOST_BYTES, MOST_SECONDS = 1 << 30, 20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    # Each thread's stack would count as data.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def ply(vertices, faces, body=""):
    header = f"ply\nformat ascii 1.0\nelement vertex {vertices}\n" + "".join(f"property float {a}\n" for a in "xyz")
    return f"{header}element face {faces}\nproperty list int int vertex_indices\nend_header\n{body}"


def gltf(**members):
    return json.dumps({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]} | members)


def xml(body):
    return f'<scene version="3.0.0">{body}</scene>'


def scene(**members):
    return json.dumps({"version": 1} | members)


class Limits(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def refuses(self, cause, *words):
        with self.subTest(words):
            command = [GLINT, *words] if len(words) > 1 else [GLINT, "info", *words]
            done = subprocess.run(command, cwd=self.folder, preexec_fn=cap, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 2, done.stderr[-500:])
            self.assertRegex(done.stderr, cause)

    def test_file_sizes(self):
        for name, start, size in (("a.obj", "v", 16 << 30), ("a.json", "{", 1 << 30), ("a.gltf", "{", 2 << 30)):
            os.truncate(self.folder / self.write(name, start), size + 1)
            self.refuses("limit", name)

    def test_meshes(self):
        self.refuses("limit", self.write("vertices.ply", ply(500_000_001, 1)))
        self.refuses("limit", self.write("faces.ply", ply(3, 500_000_001)))
        self.refuses("limit", self.write("corners.ply", ply(3, 1, "0 0 0\n" * 3 + "100001" + " 0" * 100_001)))
        self.refuses("limit", self.write("corners.obj", "v 0 0 0\nf" + " 1" * 100_001))
        accessor = {"type": "VEC3", "componentType": 5126, "count": 50_000_001}
        meshes = [{"primitives": [{"attributes": {"POSITION": 0}}]}]
        self.refuses("limit", self.write("zeros.gltf", gltf(meshes=meshes, accessors=[accessor])))

    def test_gltf_totals_are_counted_before_any_part_is_read(self):
        accessors = [{"type": kind, "componentType": 5126, "count": 49_999_998} for kind in ("VEC3", "SCALAR")]
        part = {"attributes": {"POSITION": 0}}
        for meshes, nodes in (
            ([{"primitives": [part] * 11}], [{"mesh": 0}]),
            ([{"primitives": [part | {"targets": [{"POSITION": 0}] * 10}]}], [{"mesh": 0}]),
            ([{"primitives": [part | {"targets": [{"POSITION": 0}]}]}], [{"mesh": 0, "weights": [1]}] * 9),
        ):
            self.refuses("limit", self.write("a.gltf", gltf(meshes=meshes, nodes=nodes, accessors=accessors)))
        animations = [
            {
                "samplers": [{"input": 2 * i + 1, "output": 2 * i}],
                "channels": [{"sampler": 0, "target": {"node": i, "path": "scale"}}],
            }
            for i in range(3)
        ]
        document = gltf(nodes=[{}] * 3, accessors=accessors * 3, animations=animations)
        self.refuses("limit", self.write("a.gltf", document))

    def test_what_is_within_the_limits_but_not_the_memory(self):
        refined = 'WorldBegin Shape "loopsubdiv" "integer levels" 12 "point3 P" [0 0 0 1 0 0 0 1 0]'
        self.refuses("a.pbrt:1: .* subdivision need .* ulimit -d", self.write("a.pbrt", refined))
        self.write("square.ply", (Path(__file__).parents[1] / "pbrt/scenes/parts/square.ply").read_bytes())
        displaced = 'WorldBegin Shape "plymesh" "string filename" "square.ply" "float displacement" 1'
        self.refuses("displaced mesh need .* ulimit -d", self.write("a.pbrt", displaced + ' "float edgelength" 4e-4'))
        accessors = [{"type": "VEC3", "componentType": 5126, "count": 48_000_000}]
        meshes = [{"primitives": [{"attributes": {"POSITION": 0}}]}]
        self.refuses("16000000 triangles need", self.write("a.gltf", gltf(meshes=meshes, accessors=accessors)))

    def test_compressed_gltf(self):
        def with_data(data, **members):
            buffers = [{"uri": self.write("packed.bin", data), "byteLength": len(data)}]
            return self.write("packed.gltf", gltf(buffers=buffers, **members))

        huge = b"\x80\x80\x80\x80\x02"  # 2^29, as Draco writes numbers.
        draco = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
        # Sequential: faces and points. Edgebreaker: a traversal, vertices, faces, attributes, symbols and splits.
        for body in (b"\0\0\0\x01" + huge + b"\x01", b"\x01\0\0\0\x80\x80\x40" + huge + b"\0" + huge + b"\0"):
            data = b"DRACO\x02\x02\x01" + body + bytes(64)
            model = with_data(
                data,
                bufferViews=[{"buffer": 0, "byteLength": len(data)}],
                accessors=[{"type": "VEC3", "componentType": 5126, "count": 3}],
                meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "extensions": draco}]}],
            )
            self.refuses("536870912 .* limit", model)
        packed = {"buffer": 0, "byteLength": 1 << 20, "byteStride": 16, "count": 1 << 22, "mode": "ATTRIBUTES"}
        view = {"buffer": 0, "byteLength": 1 << 26, "extensions": {"EXT_meshopt_compression": packed}}
        self.refuses("limit", with_data(bytes(1 << 20), nodes=[], bufferViews=[view] * 257))

    def test_materials(self):
        self.write("many.mtl", "".join(f"newmtl m{i}\n" for i in range(1_000_001)))
        self.refuses("limit", self.write("many.obj", "mtllib many.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"))

    def instances(self, side):
        """Files of each format that hold `side` instances of `side` objects."""
        self.write("row.json", scene(objects=[{"shape": "sphere"}] * side))
        yield self.write("a.json", scene(objects=[{"model": "row.json"}] * side))
        group = '<shape type="shapegroup" id="g">' + '<shape type="sphere"/>' * side + "</shape>"
        yield self.write("a.xml", xml(group + '<shape type="instance"><ref id="g"/></shape>' * side))
        group = 'WorldBegin ObjectBegin "g"\n' + 'Shape "sphere"\n' * side + "ObjectEnd\n"
        yield self.write("a.pbrt", group + 'ObjectInstance "g"\n' * side)
        accessors = [{"type": "VEC3", "componentType": 5126, "count": count} for count in (3, side)]
        nodes = [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}]
        self.write("corners.bin", struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
        accessors[0]["bufferView"] = 0
        document = gltf(
            buffers=[{"uri": "corners.bin", "byteLength": 36}],
            bufferViews=[{"buffer": 0, "byteLength": 36}],
            meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}],
            accessors=accessors,
            nodes=nodes * side,
        )
        yield self.write("a.gltf", document)

    def test_instances(self):
        for name in self.instances(4001):
            self.refuses(f"{name}.* over the limit", name)
        for name in self.instances(2000):
            self.refuses(f"{name}.* 4000000 objects need .* ulimit -d", name)

    def test_usd_instances_that_do_not_fit(self):
        swarm = 'def Cube "a" {}'
        for path in ("/a/a/a", "/a/a"):
            copies = f"int[] protoIndices = {[0] * 1400}\npoint3f[] positions = {[(0, 0, 0)] * 1400}"
            swarm = f'def PointInstancer "a" {{\nrel prototypes = <{path}>\n{copies}\n{swarm}\n}}'
        empty = [GLINT, "info", self.folder / self.write("empty.usda", "#usda 1.0\n")]
        if "needs a helper" in subprocess.run(empty, capture_output=True, text=True, check=False).stderr:
            self.skipTest("the USD helper is not installed: run scripts/install-usd")
        self.refuses("a.usda: 1960000 objects need", self.write("a.usda", f"#usda 1.0\n{swarm}\n"))

    def test_images(self):
        for size in ((65_537, 1), (32_768, 16_385)):
            for name, data in (
                ("a.ppm", b"P6 %d %d 255\n" % size),
                ("a.hdr", b"#?RADIANCE\n\n-Y %d +X %d\n" % size),
                (
                    "a.png",
                    b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR" + struct.pack(">II", *size) + b"\x08\0\0\0\0....\0\0\0\0IDAT",
                ),
            ):
                self.refuses("limit", "diff", self.write(name, data), name)

    def test_nesting(self):
        deep = "[" * 1_000_000
        self.refuses("nest|deep", self.write("a.json", '{"version": 1, "objects": ' + deep))
        self.refuses("nest|deep", self.write("a.gltf", '{"asset": {"version": "2.0"}, "extras": ' + deep))
        self.refuses("nest|deep|limit", self.write("a.xml", xml('<shape type="merge">' * 99_999 + "</shape>" * 99_999)))
        material = {}
        for _ in range(9):
            material = {"back": material}
        self.refuses("limit", self.write("backs.json", scene(objects=[{"shape": "sphere", "material": material}])))
        for level in range(35):
            self.write(f"{level}.json", scene(objects=[{"model": f"{level + 1}.json"}]))
            self.write(f"{level}.xml", xml(f'<include filename="{level + 1}.xml"/>'))
        self.refuses("limit", "0.json")
        self.refuses("limit", "0.xml")

    def test_mitsuba(self):
        for level in range(8):
            self.write(f"{level}.xml", xml(f'<include filename="{level + 1}.xml"/>' * 20))
        self.write("8.xml", xml(""))
        self.refuses("limit", "0.xml")
        names = "".join(f'<default name="n{i + 1}_" value="{f"$n{i}_" * 20}"/>' for i in range(12))
        self.refuses("limit", self.write("names.xml", xml('<default name="n0_" value="1"/>' + names)))
        blends = '<bsdf type="diffuse" id="b0"/>' + "".join(
            f'<bsdf type="blendbsdf" id="b{i + 1}"><float name="weight" value="0.5"/>'
            + f'<ref id="b{i}"/>' * 2
            + "</bsdf>"
            for i in range(40)
        )
        self.refuses("limit", self.write("blends.xml", xml(blends + '<shape type="sphere"><ref id="b40"/></shape>')))
        textures = '<texture type="scale" name="reflectance">' * 34 + "</texture>" * 34
        sphere = f'<shape type="sphere"><bsdf type="diffuse">{textures}</bsdf></shape>'
        self.refuses("limit", self.write("textures.xml", xml(sphere)))
        self.refuses("limit", self.write("paths.xml", xml("".join(f'<path value="{i}"/>' for i in range(257)))))

    def test_options_and_suites(self):
        model = self.write("a.json", scene(objects=[{"shape": "sphere"}]))
        for option in ("--size=65537x1", "--size=32768x16385", f"--spp={2**30 + 1}"):
            self.refuses(option.partition("=")[0], "render", model, "-o", "a.exr", option)
        tests = [{"scene": model, "name": str(i)} for i in range(100_001)]
        self.refuses("100,?000", "test", self.write("suite.json", scene(tests=tests)))


if __name__ == "__main__":
    unittest.main()
