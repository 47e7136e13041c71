"""Ossa turns a mesh and some motion into a checked, game-ready character.

>>> hero = ossa.load("builtin:mannequin").retarget("builtin:walk", in_place=True)
>>> vertices = hero.skin(hero.sample("walk", 0.5)).positions
>>> ossa.make("scan.obj", "walk.bvh", height=1.8, output="hero.glb").require_ok()
"""

from ossa import _windows  # noqa: F401  # isort: skip
from ossa._core import Error, version
from ossa.jobs import CheckError, Command, Group, Report, program, run, set_thread_count
from ossa.parts import (
    Clip,
    Contact,
    Event,
    Image,
    Material,
    Mesh,
    Morph,
    MorphTarget,
    Node,
    Skin,
    Surface,
    Track,
)
from ossa.performing import ChosenClip, Decision, Performer, Repertoire, Voice, blink
from ossa.pose import Pose, Skinned, SkinnedSurface
from ossa.scene import Scene, decode, load

__version__ = version()

assets = Group("assets")
body = Command("body")
build = Command("build")
check = Command("check")
convert = Command("convert")
corpus = Group("corpus")
doctor = Command("doctor")
dress = Command("dress")
info = Command("info")
init = Command("init")
library = Group("library")
make = Command("make")
mend = Command("mend")
mocap = Command("mocap")
morph = Command("morph")
perform = Command("perform")
render = Command("render")
retarget = Command("retarget")
rig = Command("rig")
watch = Command("watch")

__all__ = [
    "CheckError",
    "ChosenClip",
    "Clip",
    "Contact",
    "Decision",
    "Error",
    "Event",
    "Image",
    "Material",
    "Mesh",
    "Morph",
    "MorphTarget",
    "Node",
    "Performer",
    "Pose",
    "Repertoire",
    "Report",
    "Scene",
    "Skin",
    "Skinned",
    "SkinnedSurface",
    "Surface",
    "Track",
    "Voice",
    "assets",
    "blink",
    "body",
    "build",
    "check",
    "convert",
    "corpus",
    "decode",
    "doctor",
    "dress",
    "info",
    "init",
    "library",
    "load",
    "make",
    "mend",
    "mocap",
    "morph",
    "perform",
    "program",
    "render",
    "retarget",
    "rig",
    "run",
    "set_thread_count",
    "watch",
]
