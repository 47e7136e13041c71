"""A file's content in memory, and the stages that work on it there."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ossa import _core
from ossa.jobs import Flag, PathName, Report, to_flags, to_report
from ossa.parts import Clip, Fields, Floats, Image, Material, Mesh, Morph, Node, Skin, transposed
from ossa.pose import Pose, Skinned, SkinnedSurface

Part = TypeVar("Part")
NO_CLIP = -1


def as_frames(array: Floats, dimensions: int) -> Floats:
    """With one leading axis in place of all that come before the last `dimensions`."""
    frames, each = array.shape[:-dimensions], array.shape[-dimensions:]
    return np.ascontiguousarray(array, np.float32).reshape(math.prod(frames), *each)


class Scene:
    """All that a file holds. It never changes, so threads may share it.

    Each stage gives a new scene that shares its arrays with this one. Keywords are the flags of the
    command of the same name.
    """

    def __init__(self, core: _core.Scene, report: str) -> None:
        self._core = core
        self._info = core.info()
        #: Of the call that made this scene, with its warnings and failures.
        self.report = to_report(report)

    def __repr__(self) -> str:
        counts = (f"{self._info[key]} {key}" for key in ("nodes", "meshes", "morphs", "clips"))
        return f"<ossa.Scene: {', '.join(counts)}>"

    def _all(
        self, key: str, get: Callable[[int], Fields], make: Callable[[Fields], Part]
    ) -> tuple[Part, ...]:
        return tuple(make(get(index)) for index in range(self._info[key]))

    @property
    def format(self) -> str:
        """Of the file that it came from: "GLB"."""
        return str(self._info["format"])

    @property
    def skinning(self) -> Literal["linear", "dual", "blend"]:
        rules: tuple[Literal["linear", "dual", "blend"], ...] = ("linear", "dual", "blend")
        return rules[int(self._info["skinning"])]

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return self._all("nodes", self._core.node, Node.of)

    @cached_property
    def meshes(self) -> tuple[Mesh, ...]:
        return self._all("meshes", self._core.mesh, Mesh.of)

    @cached_property
    def skins(self) -> tuple[Skin, ...]:
        return self._all("skins", self._core.skin, Skin.of)

    @cached_property
    def morphs(self) -> tuple[Morph, ...]:
        return self._all("morphs", self._core.morph, Morph.of)

    @cached_property
    def materials(self) -> tuple[Material, ...]:
        return self._all("materials", self._core.material, lambda fields: Material(**fields))

    @cached_property
    def images(self) -> tuple[Image, ...]:
        return self._all("images", self._core.image, lambda fields: Image(**fields))

    @cached_property
    def clips(self) -> tuple[Clip, ...]:
        return self._all("clips", self._core.clip, Clip.of)

    def find_node(self, name: str) -> int:
        """Like each `find`, it gives an index or raises KeyError."""
        return self._core.find_node(name)

    def find_morph(self, name: str) -> int:
        return self._core.find_morph(name)

    def find_clip(self, name: str) -> int:
        return self._core.find_clip(name)

    def find_role(self, role: str) -> int:
        """The node that plays a VRM role, such as "leftHand", whatever the rig calls it."""
        return self._core.find_role(role)

    def retarget(self, motion: Scene | PathName, **flags: Flag) -> Scene:
        """With the motion's clips after its own."""
        source = motion if isinstance(motion, Scene) else load(motion)
        made = Scene(*self._core.retarget(source._core, to_flags(flags)))
        if source is not motion:
            made.report["warnings"][:0] = source.report.warnings
        return made

    def rig(self, **flags: Flag) -> Scene:
        """With a skeleton and skin if it had none, at the height and on the preset asked for."""
        return Scene(*self._core.rig(to_flags(flags)))

    def mend(self, **flags: Flag) -> Scene:
        """With its weights repaired, and twist joints that keep the limbs' volume."""
        return Scene(*self._core.mend(to_flags(flags)))

    def dress(self, *garments: PathName, **flags: Flag) -> Scene:
        """Wearing the garments, innermost first, and any `shell`, `attach` and `hold`."""
        return Scene(*self._core.dress(to_flags({"wear": garments}) + to_flags(flags)))

    def with_shape(self, shape: Mapping[str, float] | None = None, **flags: Flag) -> Scene:
        """With that mix of its shape morphs, or a `template`; joints and sockets move too."""
        return Scene(*self._core.set_shape(list((shape or {}).items()), to_flags(flags)))

    def with_sockets(self, pins: Mapping[str, Sequence[float]] | None = None) -> Scene:
        """With the six sockets, any of which may be pinned to a point of the world at rest."""
        return Scene(*self._core.set_sockets(list((pins or {}).items())))

    def check(self, **flags: Flag) -> Report:
        """Measures the rig, and the skin on every frame."""
        return to_report(self._core.check(to_flags(flags)))

    def save(self, path: PathName, **flags: Flag) -> Report:
        """Writes the format of the path's extension."""
        return to_report(self._core.save(os.fspath(path), to_flags(flags)))

    @cached_property
    def _samplers(self) -> dict[int, _core.Sampler]:
        return {}

    def sample(self, clip: int | str | None = None, time_s: ArrayLike = 0.0) -> Pose:
        """The pose at one time or at an array of them; with no clip, the rest pose."""
        if isinstance(clip, str):
            index = self.find_clip(clip)
        else:
            index = NO_CLIP if clip is None else range(self._info["clips"])[clip]
        if index not in self._samplers:
            self._samplers[index] = self._core.sampler(index)
        times = np.asarray(time_s, np.float32)
        nodes, morphs = self._info["nodes"], self._info["morphs"]
        local, weights = self._samplers[index].sample(times.ravel(), nodes, morphs)
        return self.pose(
            local.reshape(*times.shape, nodes, 10), weights.reshape(*times.shape, morphs)
        )

    def pose(self, local: ArrayLike, weights: ArrayLike | None = None) -> Pose:
        """The pose of local transforms that you made or changed; morphs default to their rest."""
        transforms = np.asarray(local, np.float32)
        if transforms.shape[-2:] != (self._info["nodes"], 10):
            raise ValueError(f"local is {transforms.shape}, not (..., {self._info['nodes']}, 10)")
        if weights is None:
            weights = [morph.rest_weight for morph in self.morphs]
        mix = np.empty((*transforms.shape[:-2], self._info["morphs"]), np.float32)
        mix[...] = weights
        world = self._core.local_to_world(as_frames(transforms, 2))
        return Pose(transforms, transposed(world).reshape(*transforms.shape[:-1], 4, 4), mix)

    def skin(self, pose: Pose) -> Skinned:
        """Every mesh in that pose: morphs first, then skinning by the scene's rule."""
        positions, normals, surfaces = self._core.deform(
            as_frames(transposed(pose.world), 3), as_frames(pose.weights, 1)
        )
        shape = (*pose.world.shape[:-3], *positions.shape[1:])
        places = (
            SkinnedSurface(n, s, slice(first, first + size)) for n, s, first, size in surfaces
        )
        return Skinned(positions.reshape(shape), normals.reshape(shape), tuple(places))


def load(path: PathName, **flags: Flag) -> Scene:
    """Reads a file of any format, or a part such as "builtin:mannequin"."""
    return Scene(*_core.load(os.fspath(path), to_flags(flags)))


def decode(data: bytes, path: PathName, **flags: Flag) -> Scene:
    """Reads any format but USD from memory. `path` tells the format, and need not exist."""
    return Scene(*_core.decode(bytes(data), os.fspath(path), to_flags(flags)))
