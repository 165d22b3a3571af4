"""`FOLDER` renders the labelled images of FOLDER/job.json with Cycles, and writes FOLDER/blender.npz."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector


def add_object(data: Any) -> Any:
    made = bpy.data.objects.new("object", data)
    bpy.context.scene.collection.objects.link(made)
    return made


def build_scene(job: dict[str, Any]) -> list[Any]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.wm.obj_import(filepath=job["model"], forward_axis="Y", up_axis="Z")
    for thing in list(bpy.data.objects):
        if thing.name in job["parts"]:
            thing.pass_index = job["parts"].index(thing.name) + 1
        else:
            bpy.data.objects.remove(thing)
    ground, matte = bpy.data.meshes.new("ground"), bpy.data.materials.new("matte")
    ground.from_pydata([(-10, 0, -10), (-10, 0, 10), (10, 0, 10), (10, 0, -10)], [], [(0, 1, 2, 3)])
    diffuse = matte.node_tree.nodes.new("ShaderNodeBsdfDiffuse")
    diffuse.inputs["Color"].default_value = (*[job["ground"]] * 3, 1)
    matte.node_tree.links.new(diffuse.outputs[0], matte.node_tree.nodes["Material Output"].inputs["Surface"])
    ground.materials.append(matte)
    add_object(ground)
    sun, lens, scene = bpy.data.lights.new("sun", "SUN"), bpy.data.cameras.new("lens"), bpy.context.scene
    sun.energy, sun.angle = job["sun"], math.radians(5)
    add_object(sun).rotation_euler = Vector((0.6, 0.8, 0)).to_track_quat("Z", "Y").to_euler()
    lens.angle = math.radians(job["fov"])
    scene.camera = add_object(lens)
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*[job["sky"]] * 3, 1)
    return [bpy.data.objects[name] for name in job["parts"]]


def set_fastest(scene: Any, job: dict[str, Any]) -> None:
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = job["side"]
    scene.render.use_persistent_data = True
    scene.render.use_compositing = scene.render.use_sequencer = False
    scene.view_layers[0].use_pass_object_index = True
    cycles = scene.cycles
    cycles.use_denoising = cycles.use_adaptive_sampling = cycles.use_light_tree = False
    cycles.samples, cycles.max_bounces = job["spp"], job["bounces"] - 1  # It does not count direct light.


def save(scene: Any, png: Path, exr: Path) -> None:
    settings, result = scene.render.image_settings, bpy.data.images["Render Result"]
    settings.media_type, settings.file_format = "IMAGE", "PNG"
    result.save_render(str(png))
    settings.media_type, settings.file_format = "MULTI_LAYER_IMAGE", "OPEN_EXR_MULTILAYER"
    settings.exr_codec, settings.use_exr_interleave = "NONE", True
    result.save_render(str(exr))


def main() -> None:
    bpy.utils.expose_bundled_modules()
    import OpenImageIO

    folder = Path(sys.argv[-1])
    job = json.loads((folder / "job.json").read_text())
    things, scene, seconds = build_scene(job), bpy.context.scene, []
    set_fastest(scene, job)
    for index, image in enumerate(job["images"]):
        start = time.perf_counter()
        for thing, pose in zip(things, image["poses"], strict=True):
            thing.matrix_world = Matrix(pose)
        scene.camera.matrix_world, scene.cycles.seed = Matrix(image["camera"]), index
        bpy.ops.render.render()
        save(scene, folder / f"{index}.png", folder / "passes.exr")
        file = OpenImageIO.ImageInput.open(str(folder / "passes.exr"))
        passes = dict(zip(file.spec().channelnames, np.moveaxis(file.read_image("float"), -1, 0), strict=True))
        ids = next(values for name, values in passes.items() if "Index" in name).astype(int)
        boxes = [
            (at.min(axis=0).tolist(), at.max(axis=0).tolist()) for i in np.unique(ids) for at in [np.argwhere(ids == i)]
        ]
        (folder / f"{index}.json").write_text(json.dumps(boxes))
        seconds.append(time.perf_counter() - start)
    mean = np.mean(
        [values for name, values in passes.items() if name[-10:] in ("Combined.R", "Combined.G", "Combined.B")]
    )
    np.savez(folder / "blender.npz", seconds=seconds, ids=ids, mean=mean, version=bpy.app.version_string)


main()
