"""The licence of everything that is shipped and is not Ossa's, from the packages' own records."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tools.environment import PACKAGES, read_specs
from tools.shell import BUILD, PREFIX, ROOT

#: Of tools/packages/core.txt, these leave nothing of themselves in the program.
BUILD_TOOLS = {"cxx-compiler", "cmake", "ninja", "ccache"}
RULE = "=" * 100
PREFACE = """\
Ossa is shipped with the software below, each part under its own licence. Shared libraries are
conda-forge's builds, changed only in their symbols and in how they find each other, and you may
replace them. The source of each is at its project's home page.
"""


def notice(title: str, facts: Iterable[str], files: Iterable[Path]) -> str:
    texts = [file.read_text("utf-8", errors="replace").strip() for file in sorted(files)]
    return "\n".join([RULE, title, *facts, RULE, "", "\n\n".join(dict.fromkeys(texts)), ""])


def package_notice(record: dict[str, Any]) -> str:
    info = Path(record["extracted_package_dir"]) / "info"
    about = info / "about.json"  # Gone if conda's package cache was cleaned.
    home = json.loads(about.read_bytes()).get("home") if about.exists() else None
    files = [path for path in info.glob("licenses/**/*") if path.is_file()]
    # GCC's libraries install their licences instead.
    files += [PREFIX / name for name in record["files"] if name.startswith("share/licenses/")]
    known = {"Licence": record.get("license"), "Home": home}
    facts = [f"{key}: {value}" for key, value in known.items() if value]
    if not files:
        print(f"warning: the notices lack the licence text of {record['name']}", file=sys.stderr)
    return notice(f"{record['name']} {record['version']}", facts, files)


def npm_notice(folder: Path) -> str:
    about = json.loads((folder / "package.json").read_bytes())
    facts = [f"Licence: {about['license']}", f"Home: {about['homepage']}"]
    return notice(f"{about['name']} {about['version']}", facts, [folder / "LICENSE"])


def notices(libraries: Iterable[Path], compiled_in: Iterable[str]) -> str:
    """For the packages that own those files, those that are named, and all that Ossa builds on."""
    names = {spec.split("=")[0] for spec in read_specs(PACKAGES / "core.txt")} - BUILD_TOOLS
    names.update(compiled_in)
    shipped = {path.resolve().relative_to(PREFIX.resolve()).as_posix() for path in libraries}
    records = [json.loads(path.read_bytes()) for path in sorted(PREFIX.glob("conda-meta/*.json"))]
    used = [it for it in records if it["name"] in names or not shipped.isdisjoint(it["files"])]
    # The workbench's page is inside the program, with three.js from one of these.
    three = [it for home in (BUILD / "three", ROOT) for it in home.glob("node_modules/three")][:1]
    return "\n".join([PREFACE, *map(package_notice, used), *map(npm_notice, three)])
