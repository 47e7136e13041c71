"""What programs that use Ossa rely on, against a record of it.

To record additions: ./x run python tests/bindings/test_api_surface.py
"""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import ossa as api

HERE = Path(__file__).resolve().parent
HEADER = HERE.parents[1] / "bindings" / "c" / "include" / "ossa.h"


def c_surface(header):
    """Each function, struct, constant and enumerator. A struct is one line, as its size counts."""
    code = " ".join(re.sub(r"/\*.*?\*/", "", header, flags=re.S).split())
    lines = re.findall(r"OSSA_API ((?:const )?\w+\*? ossa_\w+\(.*?\));", code)
    lines += re.findall(r"typedef (struct \w+ (?:\{.*?\}|\w+)|\w+ \(\*\w+\)\(.*?\))", code)
    lines += re.findall(r"#define (OSSA_(?:ABI_VERSION|NONE) \S+)", code)
    for body in re.findall(r"typedef enum \w+ \{(.*?)\}", code):
        value = -1
        for name, given in re.findall(r"(OSSA_\w+)(?: = (\d+))?", body):
            value = int(given) if given else value + 1
            lines.append(f"{name} = {value}")
    return {line.replace("( ", "(") for line in lines}


def describe(name, thing):
    """The name and, for a function, each parameter that a caller can name."""
    yield name
    if inspect.isfunction(thing):
        for it in inspect.signature(thing).parameters.values():
            if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY) and it.name != "self":
                yield f"{name}({it.name})"


def python_surface(package):
    lines = set()
    for name in package.__all__:
        thing = getattr(package, name)
        lines.update(describe(name, thing))
        if not inspect.isclass(thing):
            continue
        if dataclasses.is_dataclass(thing):
            lines.update(f"{name}.{field.name}" for field in dataclasses.fields(thing))
        else:
            lines.update(describe(name, thing.__init__))
        for member, value in vars(thing).items():
            if not member.startswith("_") and not isinstance(value, classmethod):
                lines.update(describe(f"{name}.{member}", value))
    return lines


def recorded(language):
    return set((HERE / f"surface_{language}.txt").read_text().splitlines())


def test_the_c_api_has_all_that_it_had():
    assert recorded("c") - c_surface(HEADER.read_text()) == set()


def test_the_python_package_has_all_that_it_had():
    assert recorded("python") - python_surface(api) == set()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ossa_scene_mend(", "ossa_scene_repair("),
        ("int32_t is_gear;", "int32_t is_gear, is_hidden;"),
        ("OSSA_NODE_OBJECT,", "OSSA_NODE_CAMERA, OSSA_NODE_OBJECT,"),
        ("uint64_t seed", "uint32_t seed"),
    ],
)
def test_a_break_of_the_c_api_is_noticed(old, new):
    assert recorded("c") - c_surface(HEADER.read_text().replace(old, new))


def test_a_break_of_the_python_package_is_noticed(monkeypatch):
    monkeypatch.delattr(api.Scene, "mend")
    monkeypatch.setattr(api, "load", lambda file, **flags: None)
    assert recorded("python") - python_surface(api) == {"Scene.mend", "load(path)"}


if __name__ == "__main__":
    for language, lines in (("c", c_surface(HEADER.read_text())), ("python", python_surface(api))):
        (HERE / f"surface_{language}.txt").write_text("".join(f"{it}\n" for it in sorted(lines)))
