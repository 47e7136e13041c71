"""A claim ties passages of a page to the code that derives their figures."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from bench.claims.lab import Lab

NUMBER = r"([-+]?\d[\d,]*(?:\.\d+)?)(?![\d.]*\d)"
SLOT = re.compile(r"\{(|max|min|ratio|time)\}")
#: By what factor a derived figure may differ from a stated one, either way.
TOLERANCE = {"ratio": 1.5, "time": 2.0}


@dataclass(frozen=True)
class Figure:
    """One number on a page."""

    page: str
    kind: str  #: "" for exact to its digits; or one of the words of SLOT.
    text: str
    start: int

    @property
    def value(self) -> float:
        return float(self.text.replace(",", ""))

    @property
    def decimals(self) -> int:
        return len(self.text.partition(".")[2])

    def holds_for(self, derived: float) -> bool:
        half_digit = 0.5 * 10.0**-self.decimals * (1 + 1e-6)
        if self.kind == "max":
            return derived <= self.value
        if self.kind == "min":
            return derived >= self.value
        factor = TOLERANCE.get(self.kind, 1.0)  # Only an exact figure may be negative.
        return (self.value - half_digit) / factor <= derived <= (self.value + half_digit) * factor

    def restated(self, derived: float) -> str:
        """With as many digits as it has."""
        steps = 10**self.decimals
        if self.kind in ("max", "min"):
            derived = (math.ceil if self.kind == "max" else math.floor)(derived * steps) / steps
        marks = "+" * (self.text[0] in "+-") + "," * ("," in self.text)
        return f"{derived:{marks}.{self.decimals}f}"


Derive = Callable[[Lab], Iterable[float]]


@dataclass(frozen=True)
class Claim:
    derive: Derive  #: Gives one value for each slot of the passages, in order.
    #: Each a page and its words, with a slot such as {} for each figure. Line breaks may differ.
    passages: Sequence[tuple[str, str]]
    needs: Sequence[str]  #: Of Lab.has. A claim that needs nothing is cheap.

    @property
    def name(self) -> str:
        return self.derive.__name__

    @property
    def refutation(self) -> str:
        return " ".join((self.derive.__doc__ or "").split())

    def figures(self, read: Callable[[str], str]) -> Iterator[Figure]:
        for page, words in self.passages:
            parts = SLOT.split(words)
            plain = (r"\s+".join(map(re.escape, re.split(r"\s+", it))) for it in parts[::2])
            if not (found := re.search(NUMBER.join(plain), read(page))):
                raise LookupError(f"{page} no longer says: {words}")
            for group, kind in enumerate(parts[1::2], 1):
                yield Figure(page, kind, found[group], found.start(group))


CLAIMS: list[Claim] = []


def claim(*passages: str, needs: str = "") -> Callable[[Derive], Derive]:
    """Registers a function, whose docstring says what result would refute it.

    A passage that ends in ".md" is instead the name of the page on which those after it stand.
    """

    def register(derive: Derive) -> Derive:
        placed, page = [], ""
        for passage in passages:
            if passage.endswith(".md"):
                page = passage
            else:
                placed.append((page, passage))
        CLAIMS.append(Claim(derive, placed, needs.split()))
        return derive

    return register


def rows(labels: Iterable[str], cells: str) -> list[str]:
    """The passages for a table whose rows are alike."""
    return [f"| {label} | {cells} |" for label in labels]
