"""dist/ossa-VERSION-PLATFORM.tar.gz"""

from __future__ import annotations

import gzip
import os
import platform
import shutil
import tarfile
from pathlib import Path

from tools.package.tree import bundle, install
from tools.shell import BUILD, output

#: Every file's date, so that the same tree gives the same bytes. Hatchling's, for the wheel.
DATE = int(os.environ.get("SOURCE_DATE_EPOCH", 1580601600))


def impersonal(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    entry.mtime = DATE
    entry.mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry


def write_tarball(folder: Path) -> Path:
    tree = BUILD / "tarball"
    install(tree)
    bundle(tree)
    version = output(tree / "bin" / "ossa", "--version").split()[-1]
    system = platform.system().replace("Darwin", "macos")
    name = f"ossa-{version}-{system}-{platform.machine()}".lower()

    folder.mkdir(exist_ok=True)
    unfinished = folder / f".{name}.part"
    with (
        unfinished.open("wb") as file,
        gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as archive,
    ):
        archive.add(tree, name, filter=impersonal)
    shutil.rmtree(tree)
    return unfinished.replace(folder / f"{name}.tar.gz")
