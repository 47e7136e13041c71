"""Which of the toolchain's shared libraries Ossa needs."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from tools.shell import PREFIX, TaskError, output

LIBRARIES = PREFIX / ("Library/bin" if sys.platform == "win32" else "lib")
#: No binary names these: `mocap` opens the first, which opens the others.
OPENVINO = (
    "*openvino_c.*",
    "*openvino_tensorflow_lite_frontend.*",
    "openvino-*/*openvino_intel_cpu_plugin.*",
)
#: OpenUSD's plug-ins for files and schemas, and not those that draw or validate.
USD_PLUG_IN = re.compile(r"ar|sdf|sdr|usd(?!.*(Imaging|Valid)).*")


def library_matching(pattern: str) -> Path:
    """Under the shortest of its names, which is the one that it is opened by."""
    if found := sorted(LIBRARIES.glob(pattern), key=lambda path: len(path.name)):
        return found[0]
    raise TaskError(f"{LIBRARIES} has no {pattern}")


def usd_plug_ins() -> list[Path]:
    return sorted(path for path in LIBRARIES.glob("usd/*") if USD_PLUG_IN.fullmatch(path.name))


def usd_resources() -> list[Path]:
    """The descriptions and schemas that OpenUSD looks for beside its libraries."""
    files = [LIBRARIES / "usd" / "plugInfo.json"]
    for folder in usd_plug_ins():
        files += [*folder.glob("resources/plugInfo.json"), *folder.glob("resources/*.usda")]
    return files


def loaded_at_run_time() -> list[Path]:
    usd = [f"*usd_{folder.name}.*" for folder in usd_plug_ins()]
    return [library_matching(pattern) for pattern in (*OPENVINO, *usd)]


def linked_names(binary: Path) -> list[str]:
    if sys.platform == "win32":
        return re.findall(r"(?im)^ +(\S+\.dll)\s*$", output("dumpbin", "/dependents", binary))
    if sys.platform == "darwin":
        return re.findall(r"@rpath/(\S+)", output("otool", "-L", binary))
    return output("patchelf", "--print-needed", binary).split()


def needed_by(binaries: Iterable[Path]) -> set[Path]:
    """All that they link, however indirectly. What the toolchain lacks is the system's."""
    found: set[Path] = set()
    waiting = list(binaries)
    while waiting:
        linked = (LIBRARIES / name for name in linked_names(waiting.pop()))
        new = {library for library in linked if library.exists()} - found
        found |= new
        waiting += new
    return found
