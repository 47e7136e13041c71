"""`ossa init` and `ossa build`."""

import html
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "mannequin"
BASE = 'name = "hero"\n[base]\nsource = "builtin:mannequin"\n[textures]\nicons = 32\n'
GEAR = (
    BASE + '[gear.vest]\nshell = "chest_sleeveless"\n[gear.boots]\nshell = "feet"\n'
    "[limits]\nshow_through = 100\nholes = 100\n"
)
# Counts its runs, and draws three bars, as tall as its prompt says, on a grey sheet.
PAINTER = """
import struct, sys
open("runs", "a").write("x")
tall = int(open("prompt.txt").read())
rows = [bytes(0 if x % 20 // 5 == 1 and 5 <= y < 5 + tall else 200 for x in range(60)
              for _ in "bgr") for y in range(40)]
header = struct.pack("<2sI4xIIiiHH24x", b"BM", 7254, 54, 40, 60, 40, 1, 24)
open(sys.argv[1], "wb").write(header + b"".join(rows))
sys.exit("out of credit" if tall == 13 else 0)
"""
GENERATORS = f"""{BASE}
[skins.grey]
base_color = "art/front.png"
[generate.front]
front_view = "art/a, $b.bmp"
size = 32
outputs = ["art/front.png"]
[generate.sheet]
command = [{json.dumps(sys.executable)}, "paint.py", "art/a, $b.bmp"]
inputs = ["paint.py", "prompt.txt"]
outputs = ["art/a, $b.bmp"]
approve = true
"""


def write(ossa, name, text):
    (ossa.folder / name).write_text(text)


def edit(ossa, old, new):
    text = (ossa.folder / "ossa.toml").read_text()
    assert old in text
    write(ossa, "ossa.toml", text.replace(old, new))


def states(ossa, *flags, code=0):
    return {it["name"]: it["status"] for it in ossa.json("build", *flags, code=code)["steps"]}


def ran(ossa, *flags, code=0):
    return {name for name, state in states(ossa, *flags, code=code).items() if state == "ran"}


def contents(folder):
    return {it.relative_to(folder): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def dates(folder):
    return {it: it.stat().st_mtime_ns for it in folder.rglob("*") if it.is_file()}


def test_init_builds_as_it_stands_and_is_never_overwritten(ossa):
    ossa("init", "knight")
    written = ossa.json("build", "knight")["written"]
    assert {"knight/out/hero.glb", "knight/out/items/vest.glb"} <= set(written)
    assert "already" in ossa.error("init", "knight")
    assert "ossa init" in ossa.error("build")


def test_the_keys_that_init_comments_out_are_real(ossa):
    ossa("init")
    text = (ossa.folder / "ossa.toml").read_text()
    write(ossa, "ossa.toml", re.sub(r"(?m)^# (?=\[|(?!presets)\w+ = )", "", text))
    assert "generator sheet: draw.py: no such file" in ossa.error("build")


def test_the_example_builds(ossa):
    shutil.copy(EXAMPLE / "ossa.toml", ossa.folder)
    steps = {it["name"]: it for it in ossa.json("build")["steps"]}
    assert steps["check:shirt"]["verdict"] in ("pass", "warn")
    out = ossa.folder / "out"
    (template,) = json.loads((out / "scout.templates.json").read_text())["templates"]
    assert template["shape"] == {"tall": pytest.approx(0.8)}
    assert struct.unpack(">II", (out / "icons/gloves.png").read_bytes()[16:24]) == (128, 128)
    assert "<th>tall</th>" in (out / "report.html").read_text()
    ossa("check", "out/scout.glb", "--wear", "out/items/shirt.glb", "--only", "holes")


def test_only_what_changed_is_made_again(ossa):
    write(ossa, "ossa.toml", GEAR)
    out = ossa.folder / "out"
    ossa("build")
    first, dated = contents(out), dates(out)
    write(ossa, "ossa.toml", "# A comment.\n" + GEAR)
    assert ran(ossa) == set()
    assert dates(out) == dated

    (out / "hero.glb").unlink()
    (out / "items/vest.glb").write_text("scribble")
    assert sorted(ossa.json("build")["written"]) == ["out/hero.glb", "out/items/vest.glb"]
    shutil.rmtree(ossa.folder / ".ossa")
    assert ossa.json("build", "--threads", 1)["written"] == []
    assert contents(out) == first

    entries = len(contents(ossa.folder / ".ossa"))
    edit(ossa, '"feet"', '"feet"\ncolor = "#ff0000"')
    assert ran(ossa) == {"fit:boots", "item:boots", "check:boots", "icon:boots"}
    assert len(contents(ossa.folder / ".ossa")) == entries
    edit(ossa, "holes = 100", "holes = 99")
    assert ran(ossa) == {"check", "check:vest", "check:boots"}


def test_side_files_and_folders_are_inputs(ossa):
    ossa("convert", "builtin:walk", "-o", "clips/walk.gltf")
    write(ossa, "ossa.toml", BASE + '[clips]\nsources = ["clips"]\n')
    ossa("build")
    with open(ossa.folder / "clips/walk.bin", "ab") as buffer:
        buffer.write(bytes(4))
    assert "clips" in ran(ossa)
    ossa("convert", "builtin:idle", "-o", "clips/idle.glb")
    assert {"clips", "character", "credits"} <= ran(ossa)


def test_a_failed_check_fails_when_cached_too(ossa):
    write(ossa, "ossa.toml", BASE + '[clips]\nsources = "builtin:walk"\n')
    ossa("build")
    edit(ossa, "[clips]", "[limits]\nstrict = true\npinch = 0.01\n[clips]")
    assert ran(ossa, code=1) == {"check"}
    assert ran(ossa, code=1) == set()
    assert "pinch" in ossa("build", code=1).stderr


def test_painted_icons_and_other_files_of_the_user_survive(ossa):
    write(ossa, "ossa.toml", GEAR)
    ossa("build")

    def is_flagged():
        return any("painted" in it for it in ossa.json("build")["warnings"])

    write(ossa, "out/icons/boots.png", "painting")
    write(ossa, "out/notes.txt", "mine")
    assert not is_flagged()
    edit(ossa, '"feet"', '"feet"\ncolor = "#ff0000"')
    assert is_flagged()
    assert is_flagged()
    write(ossa, "out/icons/boots.png", "new painting")
    assert not is_flagged()

    write(ossa, "ossa.toml", BASE)
    ossa("build")
    left = contents(ossa.folder / "out")
    assert left[Path("icons/boots.png")] == b"new painting"
    assert {it.name for it in left if it.suffix in (".glb", ".png", ".txt")} == {
        "hero.glb",
        "boots.png",
        "notes.txt",
        "credits.txt",
    }


def test_no_output_overwrites_a_source(ossa):
    ossa("convert", "builtin:mannequin", "-o", "hero.glb")
    write(ossa, "ossa.toml", 'output = "."\n' + BASE.replace("builtin:mannequin", "hero.glb"))
    assert "would be overwritten" in ossa.error("build")
    edit(ossa, "hero.glb", "gone.glb")
    assert "line 4: gone.glb: no such file" in ossa.error("build")


def test_credits_say_what_is_unstated_and_stay_text(ossa):
    ossa("convert", "builtin:mannequin", "-o", "body.glb")
    credit = '[credits."body.glb"]\nauthor = "<b>Ann</b>"\n'
    write(ossa, "ossa.toml", BASE.replace("builtin:mannequin", "body.glb") + credit)
    ossa("build")
    text = (ossa.folder / "out/credits.txt").read_text()
    assert re.search(r"author: +<b>Ann</b>\n +licence: +not stated\n.*\n +generator: Ossa", text)
    page = (ossa.folder / "out/report.html").read_text()
    assert "<b>Ann" not in page
    assert "<b>Ann</b>" in html.unescape(page)


def start(ossa):
    return subprocess.Popen(
        [ossa.program, "build"], cwd=ossa.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )


def wait_for_a_step(ossa, process):
    while process.poll() is None and not list(ossa.folder.glob(".ossa/*/*.step")):
        time.sleep(0.001)


def test_kills_edits_and_rivals_leave_one_version(ossa):
    write(ossa, "ossa.toml", GEAR)
    ossa("build")
    expected = contents(ossa.folder / "out")
    for name in ("out", ".ossa"):
        shutil.rmtree(ossa.folder / name)
    edit(ossa, '"feet"', '"gloves"')
    with start(ossa) as killed:
        wait_for_a_step(ossa, killed)
        killed.kill()

    with start(ossa) as one, start(ossa) as other:
        write(ossa, "next.toml", GEAR)
        os.replace(ossa.folder / "next.toml", ossa.folder / "ossa.toml")
        assert (one.wait(), other.wait()) == (0, 0)
    assert contents(ossa.folder / "out") == expected


@pytest.fixture
def studio(ossa):
    write(ossa, "ossa.toml", GENERATORS)
    write(ossa, "paint.py", PAINTER)
    write(ossa, "prompt.txt", "30")
    return ossa


def test_generators_wait_for_consent_and_approval(studio):
    assert states(studio, code=1) == {
        "generate:sheet": "needs_generate",
        "generate:front": "blocked",
    }
    assert not (studio.folder / "runs").exists()
    both = ("--generate", "--approve", "sheet")
    assert states(studio, *both, code=1)["generate:sheet"] == "needs_approval"
    assert not (studio.folder / "out").exists()
    assert "sheet" in studio.error("build", "--approve", "shete")
    assert "generate:front" in ran(studio, "--approve", "sheet")
    assert (studio.folder / "out/hero.grey.base_color.png").exists()

    shutil.rmtree(studio.folder / ".ossa")
    assert states(studio, "--generate")["generate:sheet"] == "cached"
    assert (studio.folder / "runs").read_text() == "x"
    with open(studio.folder / "art/a, $b.bmp", "ab") as sheet:
        sheet.write(b"retouched")
    assert states(studio, code=1)["generate:sheet"] == "needs_approval"


def test_generated_art_is_never_lost(studio):
    studio("build", "--generate", code=1)
    studio("build", "--approve", "sheet")
    sheet = studio.folder / "art/a, $b.bmp"
    first = sheet.read_bytes()
    write(studio, "prompt.txt", "13")
    assert states(studio)["generate:sheet"] == "stale"
    assert "out of credit" in studio.error("build", "--generate")
    assert sheet.read_bytes() == first
    write(studio, "prompt.txt", "20")
    assert "earlier-1" in studio("build", "--generate", code=1).stderr
    assert sheet.with_suffix(".earlier-1.bmp").read_bytes() == first != sheet.read_bytes()
