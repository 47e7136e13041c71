"""Runs inside Blender, and renders with Cycles what Ossa's lit rung renders.

Arguments after `--`: `SETS.jsonl SAMPLES FOLDER`, where the sets are what `ossa_corpus_set` prints.
Surfaces are matt and light does not bounce. Prints the seconds of rendering alone, by the wall
clock and by the processor, without start-up and without building the scenes.
"""

from __future__ import annotations

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy


def new_object(data: Any) -> Any:
    made = bpy.data.objects.new("", data)
    bpy.context.scene.collection.objects.link(made)
    made.rotation_mode = "QUATERNION"
    return made


def matt_material() -> Any:
    material = bpy.data.materials.new("matt")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    color, matt = nodes.new("ShaderNodeAttribute"), nodes.new("ShaderNodeBsdfDiffuse")
    color.attribute_name = "albedo"
    links.new(color.outputs["Color"], matt.inputs["Color"])
    links.new(matt.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def add_thing(thing: dict[str, Any], material: Any) -> None:
    mesh = bpy.data.meshes.new("")
    mesh.from_pydata(thing["positions"], [], thing["triangles"])
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    albedo = mesh.attributes.new("albedo", "FLOAT_VECTOR", "FACE")
    albedo.data.foreach_set("vector", [value for color in thing["colors"] for value in color])
    mesh.materials.append(material)
    new_object(mesh)


def add_light(light: dict[str, Any]) -> None:
    if light["kind"] == "sky":
        sky = bpy.context.scene.world.node_tree.nodes["Background"]
        sky.inputs["Color"].default_value = [*light["color"], 1]
        return
    sun = bpy.data.lights.new("", "SUN")
    sun.color, sun.energy, sun.angle = light["color"], math.pi, 2 * light["radius_rad"]
    lamp = new_object(sun)
    lamp.location = light["direction"]
    lamp.rotation_quaternion = lamp.location.to_track_quat("Z", "Y")


def look_through(camera: dict[str, Any]) -> None:
    scene = bpy.context.scene
    width, height = scene.render.resolution_x, scene.render.resolution_y = camera["size"]
    lens = bpy.data.cameras.new("")
    lens.sensor_fit = "HORIZONTAL"
    lens.lens = camera["focal_px"][0] * lens.sensor_width / width
    lens.shift_x = (width / 2 - camera["centre_px"][0]) / width
    lens.shift_y = (camera["centre_px"][1] - height / 2) / width
    scene.camera = new_object(lens)
    scene.camera.location = camera["position"]
    x, y, z, w = camera["rotation"]
    scene.camera.rotation_quaternion = (-x, w, z, -y)  # Half a turn about X: it looks down -Z.


def set_up(samples: int) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True  # A scene's views share one tree of triangles.
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples = samples
    scene.cycles.max_bounces = 0
    scene.cycles.use_denoising = False


def main() -> None:
    sets, samples, folder = sys.argv[sys.argv.index("--") + 1 :]
    set_up(int(samples))
    material = matt_material()
    wall_s = processor_s = 0.0
    for line in Path(sets).read_text(encoding="utf-8").splitlines():
        for old in list(bpy.data.objects):
            bpy.data.objects.remove(old)
        scene = json.loads(line)
        corners = [(-65, 0, -65), (-65, 0, 65), (65, 0, 65), (65, 0, -65)]
        floor = {"positions": corners, "triangles": [(0, 1, 2, 3)], "colors": [scene["floor"]]}
        for thing in [floor, *scene["things"]]:
            add_thing(thing, material)
        for light in scene["lights"]:
            add_light(light)
        for camera in scene["cameras"]:
            look_through(camera)
            bpy.context.scene.render.filepath = str(Path(folder) / f"{camera['id']}.png")
            wall_start, processor_start = time.perf_counter(), time.process_time()
            bpy.ops.render.render(write_still=True)
            wall_s += time.perf_counter() - wall_start
            processor_s += time.process_time() - processor_start
    print("rendering took", wall_s, processor_s)


main()
