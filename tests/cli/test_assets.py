"""`assets`, `doctor` and the usage of `body`, with an empty cache and stand-ins for pip and npm."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")

SAVE_JUNK = 'while [ "$1" != --dest ]; do shift; done; echo junk > "$2/anny.whl"'


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """No real pip is on PATH, so nothing here can reach a network."""
    for name, folder in (("PATH", "bin"), ("TMPDIR", "tmp")):
        (tmp_path / folder).mkdir()
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.setenv("OSSA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def install_client(ossa, download, name="pip3"):
    pip = ossa.folder / "bin" / name
    pip.write_text(
        '#!/bin/sh\n[ "$1" = --version ] && { echo pip 99; exit; }\n'
        f'echo "$@" > arguments\n{download}\n'
    )
    pip.chmod(0o755)


def test_the_list_gives_size_and_licence(ossa, cache):
    report = ossa.json("assets", "list")
    anny = next(it for it in report["assets"] if it["name"] == "anny")
    assert (report["cache"], anny["state"]) == (str(cache), "missing")
    assert anny["download_bytes"] > 1e7
    assert "CC0" in anny["licence"]
    assert not cache.exists()


def test_doctor_says_what_is_present(ossa):
    install_client(ossa, "")
    tools = {it["name"]: it for it in ossa.json("doctor")["tools"]}
    assert [tools[name]["present"] for name in ("ffmpeg", "ossa-usd", "pip")] == [False, True, True]
    assert tools["pip"]["detail"] == "pip 99"
    assert "run: ossa assets fetch anny" in ossa("doctor").stdout


def test_a_download_is_pinned_and_its_hash_checked(ossa, cache):
    install_client(ossa, SAVE_JUNK)
    assert "SHA-256" in ossa.error("assets", "fetch", "anny")
    arguments = (ossa.folder / "arguments").read_text().split()
    assert {"download", "--no-deps", "--only-binary=:all:", "anny==0.6.2"} <= set(arguments)
    assert not cache.exists()
    assert not any((ossa.folder / "tmp").iterdir())


def test_the_pose_models_come_from_npm_with_no_script_run(ossa, cache):
    save_junk = SAVE_JUNK.replace("--dest", "--pack-destination")
    install_client(ossa, save_junk, "npm")
    assert "SHA-256" in ossa.error("assets", "fetch", "pose")
    arguments = set((ossa.folder / "arguments").read_text().split())
    assert {"pack", "--ignore-scripts", "@mediapipe/holistic@0.5.1675471629"} <= arguments
    assert not cache.exists()


def test_doctor_says_what_motion_capture_lacks(ossa, monkeypatch):
    def detail(name):
        tool = next(it for it in ossa.json("doctor")["tools"] if it["name"] == name)
        return tool["present"], tool["detail"]

    assert detail("openvino")[0]
    assert detail("models")[1].endswith("run: ossa assets fetch pose")
    monkeypatch.setenv("OSSA_OPENVINO", "nowhere.so")
    present, remedy = detail("openvino")
    assert not present
    assert "nowhere.so" in remedy


def test_without_a_working_pip_the_remedy_is_a_file(ossa):
    assert "--from FILE" in ossa.error("assets", "fetch", "anny")
    install_client(ossa, "echo trying >&2; echo ERROR: no route >&2; exit 1")
    assert "pip exited with code 1: ERROR: no route;" in ossa.error("assets", "fetch", "anny")
    assert "a.whl: no such file" in ossa.error("assets", "fetch", "anny", "--from", "a.whl")


def test_a_killed_fetch_leaves_no_asset(ossa, cache):
    install_client(ossa, f"{SAVE_JUNK}; kill -9 $PPID")
    ossa("assets", "fetch", "anny", code=-signal.SIGKILL)
    assert not cache.exists()


def test_away_from_a_terminal_body_prints_the_command(ossa):
    install_client(ossa, SAVE_JUNK)
    assert ossa.error("body", "-o", "a.glb").endswith("run: ossa assets fetch anny")
    assert not (ossa.folder / "arguments").exists()


@pytest.mark.parametrize(("answer", "fetches"), [("y", True), ("", False), ("no", False)])
def test_on_a_terminal_body_asks_first(ossa, answer, fetches):
    install_client(ossa, SAVE_JUNK)
    ours, theirs = os.openpty()
    os.write(ours, f"{answer}\n".encode())
    command = [ossa.program, "body", "-o", "a.glb"]
    subprocess.run(command, cwd=ossa.folder, stdin=theirs, stderr=theirs, timeout=60)
    shown = b""
    while b"ossa: " not in shown:
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"Download 48 MB with pip" in shown
    assert (ossa.folder / "arguments").exists() == fetches


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("body -o a.glb --set age=0.5", "only adults"),
        ("body -o a.glb --set weight=1.5", "from 0 to 1"),
        ("body -o a.glb --set weight=nan", "not a number"),
        ("body -o a.glb --set weight", "NAME=VALUE"),
        ("body -o a.glb --morphs heavy,child", "tall_muscular"),
        ("body -o a.glb --seed 3", "--random"),
        ("body -o a.glb --height 1.7 --set height=1", "choose one"),
        ("body", "-o is required"),
        ("assets fetch smplx", "the assets are anny"),
        ("assets fetch", "name the asset"),
        ("assets remove anny", "list or fetch"),
    ],
)
def test_bad_usage_is_refused_before_any_download(ossa, arguments, said):
    assert said in ossa.error(*arguments.split())
