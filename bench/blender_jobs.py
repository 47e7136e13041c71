"""Runs inside Blender, and does what Ossa is timed doing.

Arguments after `--`: `retarget CHARACTER.glb MOTION.bvh MAP.json OUT.glb`, where the map gives
each role's source and target bone, `convert IN.fbx OUT.glb`, or `weights RIGGED.glb OUT.glb`.
"""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy
from io_anim_bvh import import_bvh

# Blender 3.4's importers use a NumPy alias and a file mode that have since been removed.
vars(numpy).setdefault("bool", bool)
import_bvh.open = lambda path, _mode: Path(path).open(encoding="utf-8")  # noqa: SIM115

NEXT_IN_LIMB = {
    side + upper: side + lower
    for side in ("left", "right")
    for limb in (("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot"))
    for upper, lower in zip(limb, limb[1:])
}


def activate(armature: Any, mode: str) -> None:
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.object.select_all(action="DESELECT")
    armature.select_set(True)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode=mode)


def span(armature: Any, start: str, end: str) -> Any:
    """From one joint to another, at rest and in the world."""
    bones = armature.data.bones
    return armature.matrix_world.to_3x3() @ (bones[end].head_local - bones[start].head_local)


def add_guides(source: Any, target: Any, pairs: dict[str, list[str]]) -> None:
    """Gives each source bone a child with the target bone's axes, limbs laid along the source's."""
    activate(source, "EDIT")
    bones = source.data.edit_bones
    for role, (theirs, ours) in pairs.items():
        rest = (target.matrix_world @ target.data.bones[ours].matrix_local).to_quaternion()
        if below := pairs.get(NEXT_IN_LIMB.get(role, "")):
            along = span(source, theirs, below[0])
            rest = span(target, ours, below[1]).rotation_difference(along) @ rest
        guide = bones.new(f"guide {role}")
        guide.tail = (0, 1, 0)
        guide.matrix = rest.to_matrix().to_4x4()
        guide.translate(bones[theirs].head)
        guide.parent = bones[theirs]


def retarget(character: str, motion: str, bone_map: str) -> None:
    pairs = json.loads(Path(bone_map).read_text(encoding="utf-8"))
    bpy.ops.import_scene.gltf(filepath=character)
    target = next(each for each in bpy.data.objects if each.type == "ARMATURE")
    bpy.ops.import_anim.bvh(filepath=motion, update_scene_fps=True)
    source = bpy.context.object
    source_leg, target_leg = zip(pairs["leftUpperLeg"], pairs["leftFoot"])
    source.scale *= span(target, *target_leg).length / span(source, *source_leg).length
    add_guides(source, target, pairs)

    activate(target, "POSE")
    bpy.ops.pose.select_all(action="DESELECT")
    for role, (_, ours) in pairs.items():
        target.data.bones[ours].select = True
        for kind in ["COPY_ROTATION", *(["COPY_LOCATION"] if role == "hips" else [])]:
            constraint = target.pose.bones[ours].constraints.new(kind)
            constraint.target, constraint.subtarget = source, f"guide {role}"
    action = source.animation_data.action
    first, last = map(int, action.frame_range)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = first, last
    # The bake steps through the frames, and need not skin the meshes on each.
    for child in target.children:
        child.hide_viewport = True
    bpy.ops.nla.bake(
        frame_start=first,
        frame_end=last,
        only_selected=True,
        visual_keying=True,
        clear_constraints=True,
        bake_types={"POSE"},
    )
    bpy.ops.object.mode_set(mode="OBJECT")
    for child in target.children:
        child.hide_viewport = False
    bpy.data.objects.remove(source)
    bpy.data.actions.remove(action)


def convert(source: str) -> None:
    bpy.ops.import_scene.fbx(filepath=source)
    # The exporter fails on a texture whose file is missing.
    for material in bpy.data.materials:
        for node in list(material.node_tree.nodes if material.node_tree else []):
            if node.type == "TEX_IMAGE" and not (node.image and node.image.size[0]):
                material.node_tree.nodes.remove(node)


def weights(rigged: str) -> None:
    """Replaces the character's weights by automatic ones, and prints how long that alone took."""
    bpy.ops.import_scene.gltf(filepath=rigged, merge_vertices=True)
    activate(next(each for each in bpy.data.objects if each.type == "ARMATURE"), "OBJECT")
    for mesh in (each for each in bpy.data.objects if each.type == "MESH"):
        mesh.vertex_groups.clear()
        mesh.modifiers.clear()
        mesh.select_set(True)
    start = time.perf_counter()
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    print("weights took", time.perf_counter() - start)
    # The exporter fails on vertices that were left without weights.
    for mesh in [each for each in bpy.data.objects if each.type == "MESH"]:
        bpy.data.objects.remove(mesh)


def main() -> None:
    job, *inputs, output = sys.argv[sys.argv.index("--") + 1 :]
    for default in list(bpy.data.objects):
        bpy.data.objects.remove(default)
    if job == "retarget":
        retarget(*inputs)
    elif job == "weights":
        weights(*inputs)
    else:
        convert(*inputs)
    # Every frame has its keys already, so the exporter need not play the clip again.
    bpy.ops.export_scene.gltf(filepath=output, export_format="GLB", export_force_sampling=False)


main()
