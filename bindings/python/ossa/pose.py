"""Poses and skinned vertices. Each array starts with the shape of the times that were asked for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ossa.parts import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Pose:
    local: Floats  #: (..., nodes, 10): translation, xyzw rotation and scale within the parent.
    world: Floats  #: (..., nodes, 4, 4), to multiply column vectors.
    weights: Floats  #: (..., morphs).

    @property
    def positions(self) -> Floats:
        """(..., nodes, 3), in the world."""
        return self.world[..., :3, 3]


class SkinnedSurface(NamedTuple):
    """Where one surface, as one node shows it, lies among the skinned vertices."""

    node: int
    surface: int
    vertices: slice


@dataclass(frozen=True, eq=False, repr=False)
class Skinned:
    positions: Floats  #: (..., vertices, 3), in the world.
    normals: Floats  #: The same shape; zero on a surface that has none.
    surfaces: tuple[SkinnedSurface, ...]
