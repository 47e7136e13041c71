"""Builds Ossa and lays it out with all that it loads, in a folder that can be moved."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from tools import environment
from tools.cmake import compile_targets
from tools.package import elf
from tools.package.libraries import LIBRARIES, loaded_at_run_time, needed_by, usd_resources
from tools.package.notices import notices
from tools.shell import BUILD, output, run

#: Where the outside libraries go. Windows looks only beside the program.
PRIVATE = Path("bin" if sys.platform == "win32" else "lib/ossa")
NOTICES = Path("share/doc/ossa/THIRD-PARTY-NOTICES.txt")
COMPLETIONS = {
    "bash": "share/bash-completion/completions/ossa",
    "zsh": "share/zsh/site-functions/_ossa",
    "fish": "share/fish/vendor_completions.d/ossa.fish",
}


def fresh_folder(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def install(tree: Path, *groups: str) -> None:
    """Ossa's own files, which still load their libraries from the toolchain."""
    system = ["linux"] if sys.platform == "linux" else []
    environment.ensure("core", "helpers", "web", *system, *groups)
    compile_targets("release")
    output("cmake", "--install", BUILD, "--strip", "--prefix", fresh_folder(tree))
    for shell, name in COMPLETIONS.items():
        write(tree / name, output(tree / "bin" / "ossa", "completions", shell))


def bundle(tree: Path, *modules: Path, compiled_in: tuple[str, ...] = ()) -> None:
    """Adds the libraries, with their notices. `modules` lie outside the tree, and use it."""
    files = [*(tree / "bin").iterdir(), *(tree / "lib").glob("libossa.*"), *modules]
    own = [file for file in files if file.suffix != ".lib" and not file.is_symlink()]
    plug_ins = loaded_at_run_time()
    libraries = sorted({*plug_ins, *needed_by([*own, *plug_ins])})
    copies = [tree / PRIVATE / library.relative_to(LIBRARIES) for library in libraries]
    for library, copy in zip(libraries, copies):
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(library, copy)
        copy.chmod(0o755)
    for resource in usd_resources():
        write(tree / PRIVATE / resource.relative_to(LIBRARIES), resource.read_text("utf-8"))
    write(tree / NOTICES, notices(libraries, compiled_in))
    if sys.platform == "linux":
        for file in own + copies:
            elf.relocate(file, [tree / PRIVATE, *([tree / "lib"] if file in modules else [])])
    run(tree / "bin" / "ossa", "--version")
