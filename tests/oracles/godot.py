"""Godot 3 as a reader: its editor imports GLBs on a virtual screen, and its server plays them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

from oracles import gltf_json

PROGRAMS = ["godot3", "godot3-server", "xvfb-run"]
# By default the importer resamples at 15 frames a second, and drops keys within 5 cm.
PROJECT = """config_version=4
[importer_defaults]
scene={"animation/fps": 120, "animation/optimizer/enabled": false, "materials/storage": 0}
"""
PLUGIN = """[plugin]
name="leave"
description="Closes the editor once its files are imported."
author=""
version="1"
script="leave.gd"
"""
LEAVE = """tool
extends EditorPlugin
func _process(_delta):
\tvar files = get_editor_interface().get_resource_filesystem()
\tif files.get_filesystem().get_file_count() > 0 and not files.is_scanning():
\t\tget_tree().quit()
"""


def is_installed():
    return all(map(shutil.which, PROGRAMS))


def play(folder, jobs, script="play.gd", settings=""):
    """For each GLB in the folder and each of its {clip, time}: joints, shapes and the loop flag.

    The folder may hold addons, and another script that extends play.gd.
    """
    plugin = folder / "addons" / "leave"
    plugin.mkdir(parents=True)
    (plugin / "plugin.cfg").write_text(PLUGIN)
    (plugin / "leave.gd").write_text(LEAVE)
    addons = ", ".join(f'"{it.name}"' for it in sorted(plugin.parent.iterdir()))
    enabled = f"[editor_plugins]\nenabled=PoolStringArray({addons})\n"
    (folder / "project.godot").write_text(PROJECT + enabled + settings)
    (folder / "jobs.json").write_text(json.dumps(jobs))
    shutil.copy(Path(__file__).with_name("play.gd"), folder)
    home = {f"XDG_{kind}_HOME": str(folder / ".home") for kind in ("CONFIG", "DATA", "CACHE")}
    for command in (
        ["xvfb-run", "-a", "godot3", "--audio-driver", "Dummy", "--video-driver", "GLES2", "-e"],
        ["godot3-server", "-s", script],
    ):
        subprocess.run([*command, "--path", folder], env=os.environ | home, timeout=300)
    return json.loads((folder / "played.json").read_text())


def letters(name):
    """Godot 3 respells the names of bones, but keeps letters and numbers, less leading zeros."""
    return re.sub(r"[^a-z0-9]|(?<!\d)0+", "", name.lower())


def joint_gap_mm(path, ours, theirs):
    gltf = gltf_json(path)
    bones = {letters(name): at for name, at in theirs["joints"].items()}
    return 1000 * max(
        np.linalg.norm(
            np.subtract(
                bones[letters(gltf["nodes"][joint]["name"])], ours["nodes"][str(joint)]["position"]
            )
        )
        for skin in gltf["skins"]
        for joint in skin["joints"]
    )
