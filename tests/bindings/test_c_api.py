"""The shared library as another language or another project sees it."""

import ctypes as c
import os
import re
import subprocess
import sys
import wave

import numpy as np
import pytest
from conftest import ROOT

BUILD = ROOT / "build"
HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "bindings/c/include/ossa.h").read_text(), flags=re.S)
#: Each function's name, with the type and name of each parameter.
FUNCTIONS = {
    name: [p.split() for p in parameters.split(",") if p != "void"]
    for name, parameters in re.findall(r"\nOSSA_API [\w *]+ (ossa_\w+)\((.*?)\);", HEADER, re.S)
}
OK, INPUT, ARGUMENT, HANDLE, INDEX = 0, 2, 3, 4, 5
WEIGHT = 3

BLINK = """#usda 1.0
(
  startTimeCode = 0
  endTimeCode = 24
  timeCodesPerSecond = 24
  metersPerUnit = 1
)
def SkelRoot "Face" (apiSchemas = ["SkelBindingAPI"]) {
  rel skel:skeleton = <Bones>
  rel skel:animationSource = <Blink>
  def Skeleton "Bones" {
    uniform token[] joints = ["Head"]
    uniform matrix4d[] bindTransforms = [((1,0,0,0), (0,1,0,0), (0,0,1,0), (0,0,0,1))]
    uniform matrix4d[] restTransforms = [((1,0,0,0), (0,1,0,0), (0,0,1,0), (0,0,0,1))]
  }
  def SkelAnimation "Blink" {
    uniform token[] blendShapes = ["shut"]
    float[] blendShapeWeights.timeSamples = {0: [0], 12: [1], 24: [0]}
  }
  def Mesh "Lid" (apiSchemas = ["SkelBindingAPI"]) {
    int[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]
    point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
    int[] primvars:skel:jointIndices = [0]
    float[] primvars:skel:jointWeights = [1]
    uniform token[] skel:blendShapes = ["shut"]
    rel skel:blendShapeTargets = <Shut>
    def BlendShape "Shut" {
      uniform int[] pointIndices = [2]
      uniform vector3f[] offsets = [(0, -0.75, 0)]
    }
  }
}
"""


def write_vowel(path):
    """Half a second of "aa": a 120 Hz buzz with resonances at 730 and 1,090 Hz."""
    phase, pitches = np.arange(8000) * 2 * np.pi / 16000, np.arange(120, 4000, 120)
    gains = np.prod(
        [1 / np.hypot(1 - (pitches / f) ** 2, pitches * 90 / f**2) for f in (730, 1090, 2440)], 0
    )
    sound = np.sin(np.outer(phase, pitches)) @ (gains / pitches)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes((20000 * sound / np.abs(sound).max()).astype("<i2").tobytes())
    return path


class Track(c.Structure):
    _fields_ = (
        ("name", c.c_char_p),
        ("target", c.c_int32),
        ("property", c.c_int),
        ("interpolation", c.c_int),
        ("width", c.c_int32),
        ("key_count", c.c_size_t),
        ("times", c.POINTER(c.c_float)),
        ("values", c.POINTER(c.c_float)),
    )


@pytest.fixture(scope="module")
def lib():
    library = c.CDLL(BUILD / "lib" / "libossa.so")
    library.ossa_last_error.restype = c.c_char_p
    return library


def load(lib, name):
    scene = c.c_void_p()
    assert lib.ossa_scene_load(os.fsencode(name), None, c.byref(scene), None) == OK, (
        lib.ossa_last_error()
    )
    return scene


def test_a_weight_track_is_read_from_usd_with_no_engine(lib, tmp_path):
    (tmp_path / "blink.usda").write_text(BLINK)
    scene, track, found = load(lib, tmp_path / "blink.usda"), Track(), []
    while lib.ossa_scene_get_track(scene, 0, len(found), c.byref(track)) == OK:
        keys = range(track.key_count)
        found.append(
            (track.property, track.name, [(track.times[k], track.values[k]) for k in keys])
        )
    assert [it for it in found if it[0] == WEIGHT] == [
        (WEIGHT, b"shut", [(0, 0), (0.5, 1), (1, 0)])
    ]
    assert lib.ossa_scene_free(scene) == OK


@pytest.fixture(scope="module")
def handles(lib, tmp_path_factory):
    """One live handle of each kind."""
    wav = write_vowel(tmp_path_factory.mktemp("voice") / "aa.wav")
    made = {
        kind: c.c_void_p() for kind in ("sampler", "skinner", "repertoire", "performer", "voice")
    }
    out = {kind: c.byref(handle) for kind, handle in made.items()}
    made["scene"] = scene = load(lib, "builtin:walk")
    assert lib.ossa_sampler_create(scene, 0, out["sampler"]) == OK
    assert lib.ossa_skinner_create(scene, out["skinner"]) == OK
    assert lib.ossa_repertoire_create(scene, None, out["repertoire"], None) == OK
    assert lib.ossa_performer_create(made["repertoire"], None, None, 0, out["performer"]) == OK
    assert lib.ossa_voice_load(os.fsencode(wav), out["voice"]) == OK
    yield made
    for kind, handle in made.items():
        assert getattr(lib, f"ossa_{kind}_free")(handle) == OK


def kind_of(words, handles):
    return next((kind for kind in handles if f"ossa_{kind}*" in words), None)


def call(lib, handles, function, **changed):
    """With plausible arguments but for those that are changed."""

    def plausible(words):
        *kind, name = words
        if handle := kind_of(words, handles):
            return handles[handle]
        if name in ("flags", "out_report", "ground", "user"):
            return None
        if kind[-1].endswith("*") or name == "out":
            return c.create_string_buffer(b"x" if "char*" in kind else b"", 4096)
        numbers = {"float": c.c_float(0), "double": c.c_double(0), "size_t": c.c_size_t(1)}
        return numbers.get(kind[-1], 0)

    arguments = [changed.get(words[-1], plausible(words)) for words in FUNCTIONS[function]]
    return getattr(lib, function)(*arguments)


def parameters():
    return [(function, words) for function, each in FUNCTIONS.items() for words in each]


def test_null_is_refused_wherever_it_has_no_meaning(lib, handles):
    optional = {"flags", "out_report", "user", "weights", "out_weights", "out_normals"}
    tried = 0
    for function, words in parameters():
        name = words[-1]
        if not words[-2].endswith("*") or name in optional or function.endswith("_free"):
            continue
        if function == "ossa_performer_get_pose" and name.startswith("out_"):
            continue
        assert call(lib, handles, function, **{name: None}) == ARGUMENT, (function, name)
        tried += 1
    assert tried > 70


def test_every_function_refuses_a_freed_handle(lib, handles):
    freed, tried = load(lib, "builtin:mannequin"), 0
    lib.ossa_scene_free(freed)
    for function, words in parameters():
        if kind_of(words, handles):
            assert call(lib, handles, function, **{words[-1]: freed}) == HANDLE, function
            tried += 1
    assert tried > 30


@pytest.mark.parametrize("index", [-2, 1000, 2**31 - 1, -(2**31)])
def test_every_index_is_checked(lib, handles, index):
    tried = 0
    for function, words in parameters():
        if words[0] == "int32_t" and words[-1] != "count":
            assert call(lib, handles, function, **{words[-1]: index}) == INDEX, (function, words)
            assert str(index).encode() in lib.ossa_last_error()
            tried += 1
    assert tried > 20


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF symbols")
def test_the_library_exports_the_header_and_nothing_else():
    listing = run("gcc-nm", "-D", "--defined-only", BUILD / "lib" / "libossa.so")
    assert {line.split()[-1] for line in listing.splitlines()} == set(FUNCTIONS)


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_example_builds_against_an_install_that_was_moved(ossa, tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "second")
    example = tmp_path / "example"
    strict = "-DCMAKE_C_FLAGS=-std=c99 -Wall -Wextra -pedantic -Werror"
    source = ROOT / "bindings" / "c" / "example"
    run("cmake", "-GNinja", "-S", source, "-B", example, f"-DCMAKE_PREFIX_PATH={prefix}", strict)
    run("cmake", "--build", example)
    said = run(example / "animate", "builtin:mannequin", "builtin:walk", tmp_path / "walk.usda")
    heights = [float(it) for it in re.findall(r"([\d.]+) m tall", said)]
    assert len(set(heights)) > 1
    assert all(1.6 < height < 1.9 for height in heights)
    assert len(ossa.json("info", "walk.usda")["clips"]) == 1
