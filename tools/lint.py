"""Formatters, linters and type checkers. clang-tidy's passes are remembered by content."""

from __future__ import annotations

import hashlib
import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from tools.shell import BUILD, CACHE, JOBS, PREFIX, ROOT, TaskError, capture, run

INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
PRECOMPILED = re.compile(r"-include (\S*cmake_pch\.hxx)")
CLANG_FLAGS = [f"-isystem{PREFIX / 'include'}", "-Wno-error", "-Wno-unknown-warning-option"]


def project_files(under: list[str]) -> list[Path]:
    listed, text = capture("git", "ls-files", "-z", "-co", "--exclude-standard", "--", *under)
    if not listed:
        raise TaskError(f"lint needs a git checkout: {text}")
    return sorted({Path(name) for name in text.split("\0") if (ROOT / name).is_file()})


@cache
def included_by(path: Path) -> list[Path]:
    folders = (path.parent, ROOT / "src", ROOT / "apps", ROOT / "tests", ROOT)
    names = INCLUDE.findall(path.read_text(encoding="utf-8"))
    return [folder / name for name in names for folder in folders if (folder / name).is_file()]


def content_key(source: Path) -> str:
    """A hash of all that clang-tidy's verdict on one source file depends on."""
    inputs = [source]
    for path in inputs:
        inputs += [header for header in included_by(path) if header not in inputs]
    inputs += [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    inputs.append(ROOT / "tools" / "packages" / "dev.txt")
    contents = (path.read_bytes() for path in inputs if path.exists())
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def tidy_database() -> Path:
    """The build's compile commands, with Clang's own precompiled headers in place of GCC's."""
    folder = BUILD / "tidy"
    folder.mkdir(exist_ok=True)
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    for entry in entries:
        if not (found := PRECOMPILED.search(entry["command"])):
            continue
        header = Path(found[1])
        compiled = folder / f"{header.parent.stem}.pch"
        sources = (header, PREFIX / "ossa-packages.txt")
        stale = not compiled.exists() or any(
            path.stat().st_mtime > compiled.stat().st_mtime for path in sources
        )
        if stale and entry["file"].endswith("cmake_pch.hxx.cxx"):
            flags = shlex.split(entry["command"].partition("-Winvalid-pch")[0])[1:]
            options = ["-w", "-fpch-instantiate-templates", "-x", "c++-header"]
            run("clang++-22", *flags, *CLANG_FLAGS, *options, header, "-o", compiled)
        command = entry["command"].replace(" -O3", "")  # Clang wants the header's own level
        entry["command"] = command.replace(found[0], f"-include-pch {compiled}")
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder


def clang_tidy(sources: list[Path]) -> None:
    passed = CACHE / "tidy"
    passed.mkdir(parents=True, exist_ok=True)
    marks = {source: passed / content_key(ROOT / source) for source in sources}
    if not (unchecked := [source for source, mark in marks.items() if not mark.exists()]):
        return
    database = tidy_database()

    def check(source: Path) -> bool:
        extra = [f"--extra-arg={flag}" for flag in CLANG_FLAGS]
        clean, text = capture("clang-tidy", "--quiet", "-p", database, *extra, source)
        if clean:
            marks[source].touch()
        else:
            print(text, flush=True)
        return clean

    with ThreadPoolExecutor(JOBS) as pool:
        if failures := list(pool.map(check, unchecked)).count(False):
            raise TaskError(f"clang-tidy failed on {failures} files")


def lint(under: list[str], fix: bool) -> None:
    """Checks the files under the given paths, or all of them."""
    files = project_files(under)

    def ending(*suffixes: str) -> list[Path]:
        return [path for path in files if path.name.endswith(suffixes)]

    if cpp := ending(".cpp", ".c", ".h"):
        run("clang-format", *(["-i"] if fix else ["--dry-run", "--Werror"]), *cpp)
    if python := ending(".py", ".pyi") + [path for path in files if path == Path("x")]:
        run("ruff", "format", "--quiet", *([] if fix else ["--diff"]), *python)
        run("ruff", "check", "--quiet", *(["--fix"] if fix else []), *python)
        run("mypy", "--no-error-summary")
    if scripts := ending(".js", ".mjs"):
        eslint = ROOT / "node_modules" / "eslint" / "bin" / "eslint.js"
        run("node", eslint, *(["--fix"] if fix else []), *scripts)
    if any(path.parts[0] == "web" or path.name == "ossa.js" for path in files):
        run("node", ROOT / "node_modules" / "typescript" / "bin" / "tsc", "--project", "web")
    if shell := ending(".sh") + [path for path in files if path.parent == Path(".ci")]:
        run("shellcheck", *shell)
    clang_tidy(ending(".cpp"))
    print(f"lint: {len(files)} files are clean")
