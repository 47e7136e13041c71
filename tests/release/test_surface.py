"""What programs may rely on. `surface.txt` only grows: OSSA_RECORD=1 adds what is new.

The C symbols, the Python names and the workbench's routes are recorded beside their own tests.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest
from pyarrow import parquet
from release.jobs import JOBS, prepare

RECORD = Path(__file__).with_name("surface.txt")


def json_keys(value, path=""):
    """The path of each value."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from json_keys(member, f"{path}.{key}")
    elif isinstance(value, list) and value:
        for item in value:
            yield from json_keys(item, f"{path}[]")
    else:
        yield path


def grouped(paths):
    """Siblings share a line: `.clips[] frames name`."""
    parents = {}
    for path in sorted(paths):
        parent, _, name = path.rpartition(".")
        parents.setdefault(parent or ".", set()).add(name)
    return parents


def differences(recorded, present):
    """What was lost, and what is new."""

    def only_in(a, b):
        return {f"{key} {name}" for key in a for name in a[key] - b.get(key, set())}

    return only_in(recorded, present), only_in(present, recorded)


def hold(subject, present):
    rows = [line.split("\t") for line in RECORD.read_text().splitlines()]
    recorded = {key: set(names.split()) for of, key, names in rows if of == subject}
    lost, new = differences(recorded, present)
    assert not lost, "programs rely on these"
    if new and os.environ.get("OSSA_RECORD"):
        rows = [row for row in rows if row[0] != subject]
        rows += [[subject, key, " ".join(sorted(names))] for key, names in present.items()]
        RECORD.write_text("".join("\t".join(row) + "\n" for row in sorted(rows)))
    else:
        assert not new, "run this test with OSSA_RECORD=1"


def test_commands_and_flags_stay(ossa):
    flags = {
        command["name"]: {name for option in command["options"] for name in option["names"]}
        | {"--json", "--threads"}
        for command in ossa.json("reference")["commands"]
    }
    hold("flags", flags)


@pytest.mark.parametrize("name", JOBS)
def test_the_keys_of_a_report_and_the_columns_of_tables_stay(ossa, name):
    words = [ossa.program, *prepare(ossa, name), "--json"]
    done = subprocess.run(words, cwd=ossa.folder, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    paths = {path.removesuffix("[]") for path in json_keys(json.loads(done.stdout))}
    tables = {
        path.name: {f"{it.name}:{it.type}".replace(" ", "") for it in parquet.read_schema(path)}
        for path in ossa.folder.glob("out/**/*.parquet")
    }
    hold(f"ossa {name}", grouped(paths) | tables)


def test_a_renamed_key_is_noticed():
    before, after = ({"clips": [{key: 30, "name": "walk"}]} for key in ("fps", "rate"))
    lost, new = differences(grouped(json_keys(before)), grouped(json_keys(after)))
    assert (lost, new) == ({".clips[] fps"}, {".clips[] rate"})
