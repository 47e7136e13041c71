"""The README's commands run as they are shown, and the manual's links lead somewhere."""

import json
import re
import shlex
import subprocess

import pytest
from conftest import ROOT
from release.jobs import STORED, require_asset, write_blade

README = (ROOT / "README.md").read_text()


def commands_in(block):
    for line in block.splitlines():
        yield from filter(None, (shlex.split(it, comments=True) for it in line.split("&&")))


BLOCKS = [list(commands_in(it)) for it in re.findall(r"```sh\n(.*?)```", README, re.DOTALL)]


def test_ci_runs_the_set_up_commands():
    script = (ROOT / ".ci/run").read_text().splitlines()
    assert all(" ".join(words) in script for words in BLOCKS[0])


@pytest.fixture
def inputs(ossa):
    """Built-in parts stand in for the reader's own files."""
    for name in ("scan.obj", "sculpt.obj"):
        ossa("convert", "builtin:mannequin", "-o", name)
    for name in ("walk.bvh", "run.fbx", "clips/nod.bvh", "clips/point.bvh"):
        ossa("convert", f"builtin:{(ossa.folder / name).stem}", "-o", name)
    write_blade(ossa.folder / "sword.obj")
    scene = (STORED / "scene.toml").read_text()
    scene = scene.replace('profile = "profile.toml"', 'character = "hero.glb"')
    (ossa.folder / "scene.toml").write_text("size = [160, 90]\nfps = 10\n" + scene)


def run(ossa, words):
    assert words[0] == "ossa"
    if words[1] != "view":
        ossa(*words[1:])
        return
    line = [ossa.program, *words[1:], "--no-open", "--json"]
    with subprocess.Popen(line, cwd=ossa.folder, stdout=subprocess.PIPE, text=True) as server:
        report = "".join(iter(server.stdout.readline, "}\n")) + "}"
        server.terminate()
    assert json.loads(report)["url"].startswith("http://127.0.0.1:")


def test_the_commands_that_need_no_download(ossa, inputs):
    for words in BLOCKS[1]:
        run(ossa, words)


def test_the_commands_that_need_one(ossa, inputs):
    for name in ("pose", "anny"):
        require_asset(ossa, name)
    ossa("convert", "builtin:mannequin", "-o", "hero.glb")
    ossa("body", "-o", "actor.glb")
    ossa(
        "render",
        "actor.glb",
        "builtin:gesture",
        "--sides",
        "front",
        "--cell",
        "360x480",
        "-o",
        "a.mp4",
    )
    (ossa.folder / "a.mp4").rename(ossa.folder / "IMG_4242.mov")
    ossa("body", "--preset", "strong", "-o", "sculpt.obj")
    (block,) = BLOCKS[2:]
    for words in block:
        run(ossa, words)


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", it.lower()).replace(" ", "-") for it in titles}


def broken_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"{page.name}: {name}#{anchor}"


def test_no_link_is_broken(tmp_path):
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    assert [link for page in pages for link in broken_links(page)] == []
    (tmp_path / "a.md").write_text("# Top\n[1](#top) [2](#end) [3](b.md)")
    assert len(list(broken_links(tmp_path / "a.md"))) == 2
