"""Installs the conda-forge toolchain and libraries, each group when it is first needed."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from tools.shell import BUILD, CACHE, PREFIX, ROOT, run

CHANNEL = "conda-forge"
PACKAGES = ROOT / "tools" / "packages"
#: Holds the Python package `anny` and PyTorch, apart from the toolchain.
ANNY_PREFIX = CACHE / "anny"


def read_specs(path: Path) -> set[str]:
    lines = path.read_text().splitlines() if path.exists() else []
    return {spec for line in lines if (spec := line.split("#")[0].strip())}


def write_specs(path: Path, specs: set[str]) -> None:
    path.write_text("".join(f"{spec}\n" for spec in sorted(specs)))


def python_in(prefix: Path) -> Path:
    return prefix / ("python.exe" if os.name == "nt" else "bin/python")


def install_with_rattler(specs: list[str], prefix: Path) -> None:
    """For machines with no conda: PyPI's py-rattler solves and links the same packages."""
    home = CACHE / "rattler"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(sys.executable, "-m", "venv", home)
    run(python, "-m", "pip", "install", "--quiet", "py-rattler==0.30.*")
    run(python, ROOT / "tools" / "rattler_install.py", CHANNEL, prefix, *specs)


def install(specs: list[str], prefix: Path = PREFIX) -> None:
    manager = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    print(f"Installing {len(specs)} {CHANNEL} packages in {prefix}", file=sys.stderr, flush=True)
    CACHE.mkdir(parents=True, exist_ok=True)
    if manager is None:
        install_with_rattler(specs, prefix)
        return
    verb = "install" if (prefix / "conda-meta").is_dir() else "create"
    options = ["--yes", "--quiet", "--override-channels", "--channel", CHANNEL]
    run(manager, verb, *options, "--prefix", prefix, *specs)


def ensure(*groups: str) -> None:
    """Makes sure that the groups listed in tools/packages are installed. None is ever removed."""
    record = PREFIX / "ossa-packages.txt"
    specs = {path.stem: read_specs(path) for path in PACKAGES.glob("*.txt") if path.stem != "pypi"}
    wanted = set().union(*(specs[group] for group in groups))
    present = read_specs(record)
    if not wanted <= present:
        wanted |= present & set().union(*specs.values())
        install(sorted(wanted))
        write_specs(record, wanted)


def ensure_dev_tools() -> None:
    """Everything that the tests and linters need, from conda-forge, PyPI and npm."""
    ensure("core", "helpers", "dev", "nanobind", "python")
    record = PREFIX / "ossa-pypi.txt"
    if (wanted := read_specs(PACKAGES / "pypi.txt")) - read_specs(record):
        run("python", "-m", "pip", "install", "-q", "--root-user-action=ignore", *sorted(wanted))
        write_specs(record, wanted)

    home, manifest = CACHE / "node", (PACKAGES / "package.json").read_text()
    record = home / "installed.json"
    if not record.exists() or record.read_text() != manifest:
        home.mkdir(parents=True, exist_ok=True)
        (home / "package.json").write_text(manifest)
        run("npm", "install", "--silent", "--no-package-lock", "--no-audit", "--no-fund", cwd=home)
        record.write_text(manifest)
    # Node finds packages only in a node_modules above the importing script.
    link = ROOT / "node_modules"
    if not link.exists():
        link.unlink(missing_ok=True)
        link.symlink_to(home / "node_modules", target_is_directory=True)


def ensure_anny() -> None:
    """The `anny` package, which bodies are compared with. It takes over a gigabyte."""
    conda, pypi = (read_specs(PACKAGES / "anny" / name) for name in ("conda.txt", "pypi.txt"))
    record = ANNY_PREFIX / "ossa-packages.txt"
    if conda | pypi != read_specs(record):
        install(sorted(conda), ANNY_PREFIX)
        # Its own dependencies would bring CUDA.
        options = ["-q", "--no-deps", "--root-user-action=ignore"]
        run(python_in(ANNY_PREFIX), "-m", "pip", "install", *options, *sorted(pypi))
        write_specs(record, conda | pypi)


def anny_variables() -> dict[str, str]:
    """Installs ANNY for Python and for Ossa, and tells the tests and benchmarks where it is."""
    ensure_anny()
    run(BUILD / "bin" / "ossa", "assets", "fetch", "anny")
    return {
        "OSSA_ANNY_PYTHON": str(python_in(ANNY_PREFIX)),
        "ANNY_CACHE_DIR": str(ANNY_PREFIX / "cache"),
    }
