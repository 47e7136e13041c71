"""The tarball, a wheel and a git URL, each used outside the checkout and with no environment."""

import json
import os
import re
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from conftest import ROOT

pytestmark = [pytest.mark.full, pytest.mark.skipif(sys.platform != "linux", reason="tried there")]

TOOLCHAIN = os.environ.get("OSSA_PREFIX", sys.prefix)
#: A user's PATH and Python. The toolchain's Python would bring the toolchain's libraries.
PATH = os.pathsep.join(it for it in os.get_exec_path() if not it.startswith(TOOLCHAIN))
USER = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PATH": PATH}
GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|util|resolv|pthread))\.so\.\d")

#: NumPy comes first, and brings the system's libstdc++.
SCRIPT = """
import sys, numpy, ossa
character, clip = sys.argv[1:]
ossa.make(character, clip, output="python.glb").require_ok()
ossa.load("python.glb").save("python.usdc")
hero = ossa.load("python.usdc")
body = ossa.Performer(ossa.Repertoire(hero))
assert [body.update(0.1, (0.15 * i, 0, 0)) for i in range(9)][-1].intent == "walk"
assert ossa.doctor().ok and ossa.program().is_relative_to(sys.prefix)
print(numpy.ptp(hero.skin(hero.sample(-1, 1.0)).positions[:, 1]))
"""

#: A C++ program that the system's own compiler builds, against the system's own libstdc++.
HOST = r"""
#include <ossa.h>
#include <iostream>
int main() {
  const char* good[] = {"make", "builtin:mannequin", "builtin:walk", "-o", "host.fbx", nullptr};
  const char* bad[] = {"info", "absent.glb", nullptr};
  std::cout << ossa_run(good, nullptr) << ' ' << ossa_run(bad, nullptr) << ' ' << 1.5;
}
"""


def run(*command, cwd=None, env=USER):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The working tree as a fresh repository. Its builds share the compiler cache."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=Ossa", "-c", "user.email=ossa@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "--message=Snapshot"]):
        run("git", *step, cwd=folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def unpacked(checkout, tmp_path_factory):
    run(checkout / "x", "package", cwd=checkout)
    (tarball,) = (checkout / "dist").iterdir()
    assert re.fullmatch(r"ossa-[\d.]+-linux-\w+\.tar\.gz", tarball.name)
    folder = tmp_path_factory.mktemp("tarball")
    run("tar", "-xf", tarball, cwd=folder)
    (top,) = folder.iterdir()
    yield top.rename(folder / "moved here é")
    shutil.rmtree(folder)


@pytest.fixture
def inputs(real_data):
    return real_data / "characters" / "cesiumman.glb", real_data / "motion" / "cmu_06_02.bvh"


def expect_the_main_job(program, inputs, ossa):
    """With no environment it writes the bytes that the development build does."""
    folder = ossa.folder
    run(program, "make", *inputs, "-o", "installed.glb", cwd=folder, env={})
    ossa("make", *inputs, "-o", "built.glb")
    assert (folder / "installed.glb").read_bytes() == (folder / "built.glb").read_bytes()


def present(doctor):
    return {tool["name"] for tool in doctor["tools"] if tool["present"]}


def expect_only_glibc(tree):
    binaries = [it for it in tree.rglob("*") if ".so" in it.name or it.parent.name == "bin"]
    assert len(binaries) > 20
    for binary in binaries:
        for name, place in re.findall(r"(?m)^\t(\S+) => (.*?)(?: \(0x\w+\))?$", run("ldd", binary)):
            assert GLIBC.fullmatch(name) or Path(place).resolve().is_relative_to(tree), (
                binary,
                name,
            )


def test_the_tarball_runs_the_main_job_through_a_link(unpacked, inputs, ossa, tmp_path):
    (tmp_path / "link").symlink_to(unpacked / "bin" / "ossa")
    expect_the_main_job(tmp_path / "link", inputs, ossa)


def test_the_tarball_needs_only_the_c_library(unpacked):
    expect_only_glibc(unpacked)


def test_the_tarballs_helpers_work(unpacked, ossa, tmp_path):
    program = unpacked / "bin" / "ossa"
    run(program, "retarget", "builtin:mannequin", "builtin:walk", "-o", tmp_path / "a.usdz", env={})
    report = json.loads(run(program, "info", "a.usdz", "--json", cwd=tmp_path, env={}))
    assert report == ossa.json("info", "a.usdz")
    # With the pose models fetched, this also runs them on their test vectors.
    bundled = present(json.loads(run(program, "doctor", "--json", env=USER)))
    assert bundled >= {"ossa-usd", "openvino"} | present(ossa.json("doctor")) & {"models"}


def test_the_tarball_writes_parquet(unpacked, ossa, tmp_path):
    line = ("corpus", "plan", "--motion", "builtin:walk", "--scenes", "2")
    run(unpacked / "bin" / "ossa", *line, tmp_path / "installed")
    ossa(*line, "built")
    tables = [(tmp_path / it / "people.parquet").read_bytes() for it in ("installed", "built")]
    assert tables[0] == tables[1]


def test_the_tarball_serves_the_workbench(unpacked):
    line = [unpacked / "bin" / "ossa", "view", "builtin:mannequin", "--no-open"]
    with subprocess.Popen(line, env={}, stdout=subprocess.PIPE, text=True) as server:
        try:
            host, path = re.search(r"http://([^/]+)(\S+)", server.stdout.readline()).groups()
            connection = HTTPConnection(host, timeout=60)
            connection.request("GET", f"{path}three/three.module.js")
            assert b"WebGLRenderer" in connection.getresponse().read()
        finally:
            server.terminate()


def test_the_tarball_has_completions_and_notices(unpacked):
    assert "--in-place" in (unpacked / "share/bash-completion/completions/ossa").read_text()
    notices = (unpacked / "share/doc/ossa/THIRD-PARTY-NOTICES.txt").read_text()
    texts = dict(re.findall(r"(?s)={100}\n(\S+) .*?={100}\n(.*?)(?=={100}\n|\Z)", notices))
    for name in ("eigen", "embree", "libparquet", "libopenvino", "libstdcxx", "openusd", "three"):
        assert len(texts[name]) > 500, name


def test_the_systems_compilers_build_against_the_tarball(unpacked, tmp_path):
    example = unpacked / "share/doc/ossa/bindings/c/example"
    run("cmake", "-S", example, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={unpacked}")
    run("cmake", "--build", tmp_path)
    line = ("builtin:mannequin", "builtin:walk", tmp_path / "walk.usda")
    assert "m tall" in run(tmp_path / "animate", *line, env={})

    (tmp_path / "host.cpp").write_text(HOST)
    flags = [f"-I{unpacked}/include", f"-L{unpacked}/lib", f"-Wl,-rpath,{unpacked}/lib"]
    run("c++", "host.cpp", *flags, "-lossa", "-o", "host", cwd=tmp_path)
    assert run(tmp_path / "host", cwd=tmp_path, env={}) == "0 2 1.5"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_the_command_and_the_package(source, checkout, inputs, ossa, tmp_path):
    venv = tmp_path / "venv"
    run("python3", "-m", "venv", venv)
    pip = venv / "bin" / "pip"
    if source == "wheel":
        run(pip, "wheel", "--no-deps", checkout, "--wheel-dir", tmp_path)
        run(pip, "install", *tmp_path.glob("ossa-*-manylinux_*.whl"))
    else:
        run(pip, "install", f"git+{checkout.as_uri()}")

    expect_the_main_job(venv / "bin" / "ossa", inputs, ossa)
    height = run(venv / "bin" / "python", "-c", SCRIPT, *inputs, cwd=tmp_path, env={})
    assert 1 < float(height) < 2
    assert (tmp_path / "python.glb").read_bytes() == (tmp_path / "built.glb").read_bytes()
    (package,) = venv.glob("lib/*/site-packages/ossa")
    assert {"py.typed", "_core.pyi", "THIRD-PARTY-NOTICES.txt"} <= set(os.listdir(package))
    expect_only_glibc(package)
    shutil.rmtree(venv)
