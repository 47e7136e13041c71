"""The program's commands as functions, with keywords for flags and a dict for the report."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from ossa import _core

PathName = Union[str, "os.PathLike[str]"]
Word = Union[PathName, float]
#: True sets a flag and None leaves it out. A list repeats it; a mapping is written "a=1,b=2".
Flag = Union[Word, None, Sequence[Word], Mapping[str, float]]


class Report(dict[str, Any]):
    """The object that a command prints with `--json`."""

    @property
    def ok(self) -> bool:
        """False where the program exits with 1: all was written, but there are `failures`."""
        return bool(self["ok"])

    @property
    def failures(self) -> list[str]:
        return list(self["failures"])

    @property
    def warnings(self) -> list[str]:
        return list(self["warnings"])

    @property
    def written(self) -> list[Path]:
        return [Path(name) for name in self["written"]]

    def require_ok(self) -> Report:
        """Raises CheckError if there are failures."""
        if not self.ok:
            raise CheckError(self)
        return self


class CheckError(_core.Error):
    """A job was done, but its result failed a check."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return "\n".join(self.report.failures)


def to_report(text: str) -> Report:
    return Report(json.loads(text))


def to_word(value: Word) -> str:
    if isinstance(value, os.PathLike):
        name = os.fspath(value)
        return os.path.join(os.curdir, name) if name.startswith("-") else name
    if isinstance(value, (bytes, list, tuple, dict, set)) or value is None:
        raise TypeError(f"expected text, a path or a number, not {type(value).__name__}")
    return str(value)


def spell(flag: str, value: Flag) -> Iterator[str]:
    if value is True:
        yield flag
    elif value is False:
        yield f"{flag}=false"  # So that a flag which does not exist is still refused.
    elif isinstance(value, Mapping):
        yield f"{flag}={','.join(f'{name}={number}' for name, number in value.items())}"
    elif isinstance(value, Sequence) and not isinstance(value, str):
        for item in value:
            yield from spell(flag, item)
    elif value is not None:
        word = to_word(value)
        yield from [f"{flag}={word}"] if word else [flag, ""]


def to_flags(flags: Mapping[str, Flag]) -> list[str]:
    """`in_place=True` is `--in-place`, and `from_="a"` is `--from=a`."""
    names = {key: "--" + key.rstrip("_").replace("_", "-") for key in flags}
    return [word for key, value in flags.items() for word in spell(names[key], value)]


def run(*arguments: Word, **flags: Flag) -> Report:
    """Runs any command in this process: `run("convert", "walk.bvh", output="walk.glb")`.

    A bad file or flag raises Error. A failed check does not: see `Report.ok`.
    """
    return to_report(_core.run([*map(to_word, arguments), *to_flags(flags)]))


class Command:
    """One command of the program, called as `run` is but without its name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.__doc__ = f"Runs `ossa {name}`; `help=True` prints its arguments and flags."

    def __call__(self, *arguments: Word, **flags: Flag) -> Report:
        return run(*self.name.split(), *arguments, **flags)

    def __repr__(self) -> str:
        return f"<ossa {self.name}>"


class Group(Command):
    """A command with others under it: `corpus.plan(...)` is `corpus("plan", ...)`."""

    def __getattr__(self, name: str) -> Command:
        if name.startswith("_"):
            raise AttributeError(name)
        return Command(f"{self.name} {name.rstrip('_').replace('_', '-')}")


def program() -> Path:
    """The `ossa` program of this package, for jobs that should have a process of their own."""
    return Path(_core.program())


def set_thread_count(count: int) -> None:
    """Limits each later call that is not given `threads`; 0 is one thread a core."""
    _core.set_thread_count(count)
