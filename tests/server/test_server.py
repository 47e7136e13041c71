"""`ossa view` without a browser: its guards, its routes, and the files that it gives."""

import json
import re
import socket
import sys
import time
from pathlib import Path

import pytest
from serving import LEDGER_HEADING, ledger_line, serving

ROOT = Path(__file__).resolve().parents[2]
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec_WebSocket_Version": "13",
    "Sec_WebSocket_Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
#: Scripts rely on these. Within a version, routes and keys are only added.
ROUTES = """POST api/look
POST api/shape
POST api/place
POST api/pose
POST api/screenshot
GET api/state
POST api/figures
GET api/figures/{id}/checks
GET api/figures/{id}/model.glb
GET api/figures/{id}/character.glb
GET api/figures/{id}/map.toml
GET api/figures/{id}/hints.toml
POST api/figures/{id}/clips
POST api/figures/{id}/drop
POST api/figures/{id}/role
POST api/figures/{id}/pins
POST api/figures/{id}/rig
POST api/figures/{id}/revert
POST api/figures/{id}/close
GET api/ledgers/{ledger}/{row}/review.mp4
POST api/ledgers/{ledger}/{row}/open"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "private.txt").write_text("private")
    (folder / "a.review.mp4").write_bytes(b"0123456789")
    (folder / "link.mp4").symlink_to("private.txt")
    reviews = ("a.review.mp4", "private.txt", "link.mp4", "gone.mp4")
    rows = [ledger_line("a.mov", "ok", clip="private.txt", review=it) for it in reviews]
    (folder / "ledger.tsv").write_text(LEDGER_HEADING + "".join(rows))
    with serving(folder, "builtin:mannequin", ".", "--max-upload", 1) as running:
        running.folder = folder
        yield running


def until(condition):
    for _ in range(1200):
        if value := condition():
            return value
        time.sleep(0.05)
    raise AssertionError("it never happened")


def figure_of(server):
    return server.get("api/state").json["figures"][0]


def test_the_routes_are_those_recorded_and_documented(server):
    source = (ROOT / "src/ossa/server/routes.cpp").read_text()
    assert [" ".join(it) for it in re.findall(r'Route{"(\w+)", "(\S+)"', source)] == ROUTES.split(
        "\n"
    )
    manual = (ROOT / "docs/workbench.md").read_text()
    for route in ROUTES.split("\n"):
        assert f"`{route}" in manual
        method, pattern = route.split()
        other = server.send("POST" if method == "GET" else "GET", re.sub(r"{\w+}", "1", pattern))
        assert (other.status, other.json["error"]) == (405, f"use {method}")
    state = server.get("api/state").json
    assert list(state) == ["version", "ok", "figures", "ledgers", "roles", "maxUpload"]
    keys = "id revision name problem warnings bare fitted edited roleProblem pins joints clips"
    assert (state["version"], " ".join(state["figures"][0])) == (1, keys)


def test_the_page_comes_whole_from_the_program(server):
    page = server.get("")
    assert page.status == 200
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "//" not in page.body.decode()
    assert b"MIT" in server.get("three/LICENSE").body


def test_nothing_is_served_without_this_runs_token(server, tmp_path):
    for path in ("/", "/api/state", "/main.js", f"/{'0' * 32}/", f"/{server.token[:-1]}/"):
        refused = server.get(path)
        assert refused.status == 403 and "token" in refused.json["error"]
        assert server.token.encode() not in refused.body
    assert server.post("/api/figures/1/close").status == 403
    assert server.get("/x/api/socket", **UPGRADE).status == 403
    with serving(tmp_path) as other:
        assert other.token != server.token and len(other.token) == 32


def test_other_hosts_and_origins_are_refused(server):
    own = f"localhost:{server.port}"
    assert server.get("api/state", Host=own, Origin=f"http://{own}").status == 200
    for host in (f"site.example:{server.port}", "127.0.0.1:1", "localhost"):
        assert "Host" in server.get("api/state", Host=host).json["error"]
    for origin in ("http://site.example", "null", "http://127.0.0.1:1"):
        assert "Origin" in server.post("api/figures/1/close", Origin=origin).json["error"]
        assert server.get("api/socket", Origin=origin, **UPGRADE).status == 403
    assert server.get("api/socket", **UPGRADE).status == 101
    assert figure_of(server)["id"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of sockets")
def test_it_listens_on_loopback_alone(server):
    tables = [it for it in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if it.exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()]
    ours = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{server.port:04X}")]
    assert ours == [f"0100007F:{server.port:04X}"]


def test_no_file_is_served_that_was_not_given(server):
    private = server.folder / "private.txt"
    for path in (
        "private.txt",
        "../private.txt",
        "%2e%2e/private.txt",
        f"./{private}",
        "ledger.tsv",
    ):
        assert server.get(path).status == 404
    assert server.get("api/figures/1/private.txt").status == 404
    statuses = [server.get(f"api/ledgers/0/{row}/review.mp4").status for row in range(5)]
    assert statuses == [200, 404, 404, 404, 404]
    assert server.post("api/ledgers/0/0/open").status == 404
    part = server.get("api/ledgers/0/0/review.mp4", Range="bytes=2-4")
    assert (part.status, part.body) == (206, b"234")


@pytest.mark.parametrize("relative", [True, False])
def test_an_upload_cannot_bring_in_a_file_of_the_machine(server, relative):
    uri = "private.txt" if relative else str(server.folder / "private.txt")
    model = {"asset": {"version": "2.0"}, "buffers": [{"uri": uri, "byteLength": 7}]}
    reply = server.post(f"api/figures?name={server.folder}/a.gltf", model)
    assert reply.status == 400 and reply.json["error"].startswith("a.gltf: ")


def test_uploads_are_limited_whether_or_not_they_state_a_length(server):
    stated = server.post("api/figures?name=a.obj", b" " * (2**20 + 1))
    chunked = server.post("api/figures?name=a.obj", iter([b" " * 2**20, b" "]))
    for reply in (stated, chunked):
        assert reply.status == 413 and "--max-upload" in reply.json["error"]
    assert server.post("api/figures?name=a.obj", b" " * 2**20).status == 400


@pytest.mark.parametrize(
    ("path", "body", "said"),
    [
        ("api/figures", b"v 0 0 0", "?name="),
        ("api/figures?name=a.txt", b"text", ".txt"),
        ("api/figures?name=%ff.glb", b"", "empty"),
        ("api/figures/1/clips?name=a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "no animation"),
        ("api/figures/9/rig", None, "no figure 9"),
        ("api/figures/1/role", {"role": "tail"}, "not a role"),
        ("api/figures/1/role", {"role": "head", "node": 9999}, "9999"),
        ("api/figures/1/pins", {"head": [1, 2]}, "[x, y, z]"),
        ("api/figures/1/pins", {"tail": [1, 2, 3]}, "tail"),
        ("api/look", b"[]", "JSON object"),
        ("api/look", b"{", "the body"),
    ],
)
def test_a_bad_request_says_why_and_changes_nothing(server, path, body, said):
    before = server.get("api/state").json
    assert said in server.post(path, body).json["error"]
    assert server.get("api/state").json == before


def test_an_order_needs_a_page(server):
    reply = server.post("api/screenshot")
    assert reply.status == 503 and "no page is open" in reply.json["error"]


def test_bad_usage_is_refused_before_serving(ossa, server):
    assert "missing.glb" in ossa.error("view", "missing.glb")
    assert "no such ledger" in ossa.error("view", "missing.tsv")
    (ossa.folder / "other.tsv").write_text("some\tother\ttable\n")
    assert "heading" in ossa.error("view", "other.tsv")
    assert f"port {server.port}" in ossa.error("view", "--port", server.port)


def test_the_browser_is_given_the_address_of_the_chosen_port(tmp_path, monkeypatch):
    browser, opened = tmp_path / "a browser", tmp_path / "opened"
    browser.write_text('#!/bin/sh\necho "$1" > opening && mv opening opened\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with serving(tmp_path, "--port", port, browser=True) as server:
        until(opened.exists)
        assert opened.read_text() == f"http://127.0.0.1:{port}/{server.token}/\n"


def test_hints_are_saved_in_the_meshs_own_space(ossa):
    """The mesh lies on its back, in centimetres, and the page sees it standing, in metres."""
    ossa("convert", "builtin:mannequin", "-o", "upright.obj")
    text = (ossa.folder / "upright.obj").read_text()

    def lay_down(line):
        x, y, z = (100 * float(it) for it in line[1].split()[:3])
        return f"v {x + 30} {-z} {y}"

    (ossa.folder / "scan.obj").write_text(re.sub(r"^v (.*)", lay_down, text, flags=re.MULTILINE))
    knee, hat = [0.1, 0.56, 0.02], [0, 1.9, 0.05]
    with serving(ossa.folder, "scan.obj") as server:
        assert figure_of(server)["bare"]
        (warning,) = server.post("api/figures/1/rig").json["figure"]["warnings"]
        assert "a unit is taken for 0.01 m" in warning
        server.post("api/figures/1/pins", {"leftLowerLeg": knee, "socket.head": hat})
        (ossa.folder / "hints.toml").write_bytes(server.get("api/figures/1/hints.toml").body)
        (ossa.folder / "seen.glb").write_bytes(server.get("api/figures/1/character.glb").body)
    ossa("rig", "scan.obj", "--hints", "hints.toml", "-o", "made.glb")
    assert (ossa.folder / "made.glb").read_bytes() == (ossa.folder / "seen.glb").read_bytes()
    sockets = {it["name"]: it["position"] for it in ossa.json("info", "made.glb")["sockets"]}
    assert sockets["socket.head"] == pytest.approx(hat, abs=0.005)
    with serving(ossa.folder, "scan.obj", "--hints", "hints.toml") as server:
        assert figure_of(server)["pins"] == ["leftLowerLeg", "socket.head"]


def test_a_map_may_be_wrong_while_it_is_corrected(ossa):
    with serving(ossa.folder, "builtin:mannequin") as server:
        nodes = {it["role"]: it["node"] for it in figure_of(server)["joints"]}
        swap = {"role": "leftHand", "node": nodes["rightHand"]}
        swapped = server.post("api/figures/1/role", swap).json["figure"]
        assert swapped["roleProblem"]
        assert {it["role"]: it["node"] for it in swapped["joints"]}["rightHand"] == nodes[
            "leftHand"
        ]
        back = {"role": "leftHand", "node": nodes["leftHand"]}
        assert not server.post("api/figures/1/role", back).json["figure"]["roleProblem"]
        server.post("api/figures/1/role", {"role": "leftToes", "node": None})
        (ossa.folder / "map.toml").write_bytes(server.get("api/figures/1/map.toml").body)
    assert '# leftToes = ""' in (ossa.folder / "map.toml").read_text()
    ossa("info", "builtin:mannequin", "--map", "map.toml")
    with serving(ossa.folder, "builtin:mannequin", "--map", "map.toml") as server:
        assert "leftToes" not in [it["role"] for it in figure_of(server)["joints"]]


def test_checks_are_those_of_the_command(ossa):
    ossa("convert", "builtin:walk", "-o", "walk.bvh")
    with serving(ossa.folder, "walk.bvh") as server:
        assert (
            server.get("api/figures/1/checks").json["checks"]
            == ossa.json("check", "walk.bvh")["checks"]
        )


def test_a_side_file_is_watched_and_edits_outlive_a_reload(ossa):
    ossa("convert", "builtin:mannequin", "-o", "hero.gltf")
    ossa("convert", "builtin:nod", "-o", "nod.bvh")
    buffer = ossa.folder / json.loads((ossa.folder / "hero.gltf").read_text())["buffers"][0]["uri"]
    with serving(ossa.folder, "hero.gltf") as server:
        server.post("api/figures/1/clips?name=nod.bvh", (ossa.folder / "nod.bvh").read_bytes())
        buffer.rename(ossa.folder / "away")
        assert buffer.name in until(lambda: figure_of(server)["problem"])
        (ossa.folder / "away").rename(buffer)
        until(lambda: not figure_of(server)["problem"])
        assert figure_of(server)["revision"] == 3
        assert [server.get(f"api/figures/1/model.glb?revision={n}").status for n in (2, 3)] == [
            204,
            200,
        ]
        assert [it["name"] for it in figure_of(server)["clips"]] == ["nod"]
