"""Makes Linux binaries find each other wherever they lie, and inside anyone's process."""

from __future__ import annotations

import os
import struct
from collections.abc import Sequence
from pathlib import Path

from tools.shell import PREFIX, output

#: A process holds one library of each name, and a host may have loaded older ones of these: NumPy
#: brings the system's libstdc++. So ours take names of their own.
PRIVATE_NAMES = {"libstdc++.so.6": "libstdc++-ossa.so.6", "libtbb.so.12": "libtbb-ossa.so.12"}
#: The toolchain ships these with their debugging information.
UNSTRIPPED = ("libstdc++", "libgcc_s", "libpython")
SHT_DYNSYM, STB_WEAK, STB_GNU_UNIQUE = 11, 2, 10


def binutil(name: str) -> Path:
    return next((PREFIX / "bin").glob(f"*-linux-gnu-{name}"))


def unshare_symbols(library: Path) -> None:
    """Turns GNU's unique symbols into weak ones.

    The loader merges unique symbols across the whole process, whatever the library. Two copies of
    libstdc++ would share some of their locale facets' numbers and not others, and streams crash.
    """
    data = bytearray(library.read_bytes())
    (sections,) = struct.unpack_from("<Q", data, 0x28)
    section_size, count = struct.unpack_from("<HH", data, 0x3A)
    for at in range(sections, sections + count * section_size, section_size):
        _, kind, _, _, start, size, _, _, _, step = struct.unpack_from("<IIQQQQIIQQ", data, at)
        if kind != SHT_DYNSYM:
            continue
        for info in range(start + 4, start + size, step):
            if data[info] >> 4 == STB_GNU_UNIQUE:
                data[info] = STB_WEAK << 4 | data[info] & 0xF
    library.write_bytes(data)


def relocate(binary: Path, folders: Sequence[Path]) -> None:
    """Makes it look for libraries in those folders alone, by their paths from itself."""
    if binary.name.startswith(UNSTRIPPED):
        output(binutil("strip"), "--strip-unneeded", binary)
    if private_name := PRIVATE_NAMES.get(binary.name):
        binary = binary.rename(binary.with_name(private_name))
        unshare_symbols(binary)
        output("patchelf", "--set-soname", private_name, binary)
    path = ":".join(f"$ORIGIN/{os.path.relpath(folder, binary.parent)}" for folder in folders)
    # RPATH, unlike RUNPATH, comes before LD_LIBRARY_PATH.
    output("patchelf", "--force-rpath", "--set-rpath", path, binary)
    renames = [word for names in PRIVATE_NAMES.items() for word in ("--replace-needed", *names)]
    output("patchelf", *renames, binary)
