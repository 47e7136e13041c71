"""The compiled part of a wheel, for the Python that is running."""

from __future__ import annotations

import json
import platform
import shutil
import sys
import sysconfig
from pathlib import Path

from tools.package.tree import NOTICES, bundle, fresh_folder, install
from tools.shell import BUILD, JOBS, PREFIX, ROOT, TaskError, run


def build_module(tree: Path, package: Path) -> Path:
    folder = fresh_folder(BUILD / "wheel-module")
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CMAKE_PREFIX_PATH": f"{tree};{PREFIX}",
        "Python_EXECUTABLE": sys.executable,
    }
    flags = [f"-D{name}={value}" for name, value in settings.items()]
    run("cmake", "-GNinja", "-S", ROOT / "bindings" / "python", "-B", folder, *flags)
    run("cmake", "--build", folder, "--parallel", str(JOBS))
    run("cmake", "--install", folder, "--strip", "--prefix", package)
    return next(package.glob("_core.*"))


def build_package() -> Path:
    """What goes beside the package's Python files: `_core`, and the tree as `native`."""
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        raise TaskError(f"{sys.executable} has no Python.h; install its headers, as python3-dev")
    package = fresh_folder(BUILD / "wheel")
    tree = package / "native"
    install(tree, "nanobind")
    bundle(tree, build_module(tree, package), compiled_in=("nanobind",))

    # A wheel holds no links, and what C programs and readers need is the tarball's job.
    (tree / NOTICES).rename(package / NOTICES.name)
    for unwanted in ("include", "lib/cmake", "share/doc"):
        shutil.rmtree(tree / unwanted)
    for link in filter(Path.is_symlink, list((tree / "lib").iterdir())):
        link.unlink()
    return package


def platform_tag() -> str:
    """On Linux, the oldest glibc that the toolchain builds for."""
    if sys.platform != "linux":
        return sysconfig.get_platform().replace("-", "_").replace(".", "_")
    sysroot = next(PREFIX.glob("conda-meta/sysroot_linux-*.json"))
    glibc = json.loads(sysroot.read_bytes())["version"]
    return f"manylinux_{glibc.replace('.', '_')}_{platform.machine()}"
