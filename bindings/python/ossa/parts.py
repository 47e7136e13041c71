"""What a scene holds, in metres and seconds, with +Y up and xyzw quaternions.

Arrays are read-only views of the scene's own memory, which they keep alive. Parts refer to each
other by position in the scene's lists.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]
Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
Fields = dict[str, Any]


def named(fields: Fields, **enums: tuple[str | None, ...]) -> Fields:
    """The fields with a name in place of the number of each C enum."""
    return fields | {key: names[fields[key]] for key, names in enums.items()}


def transposed(matrices: Floats) -> Floats:
    """Between C's columns and NumPy's rows, without a copy."""
    return matrices.swapaxes(-1, -2)


@dataclass(frozen=True)
class Node:
    name: str
    kind: Literal["object", "joint", "tip", "socket"]
    parent: int | None  #: Lower than the node's own index.
    mesh: int | None
    skin: int | None
    translation: Vector  #: At rest, relative to the parent.
    rotation: Quaternion
    scale: Vector

    @classmethod
    def of(cls, fields: Fields) -> Node:
        return cls(**named(fields, kind=("object", "joint", "tip", "socket")))


@dataclass(frozen=True, eq=False)
class MorphTarget:
    """How one morph moves one surface. A morph with in-betweens has several."""

    morph: int
    full_at: float  #: The morph's weight at which this shape is reached.
    vertices: Indices  #: (n,), ascending; the others do not move.
    positions: Floats  #: (n, 3) offsets.
    normals: Floats | None


@dataclass(frozen=True, eq=False, repr=False)
class Surface:
    """The part of a mesh that has one material."""

    material: int | None
    triangles: Indices  #: (triangles, 3), counter-clockwise.
    positions: Floats  #: (vertices, 3).
    normals: Floats | None
    tangents: Floats | None
    uvs: tuple[Floats, ...]  #: From the image's top left.
    colors: Floats | None
    dual_shares: Floats | None
    #: Vertex v has `joints` and `weights` from first_influence[v] up to first_influence[v + 1].
    first_influence: Indices | None
    joints: Indices  #: Positions in the skin's joints.
    weights: Floats
    targets: tuple[MorphTarget, ...]

    @classmethod
    def of(cls, fields: Fields) -> Surface:
        pairs = fields.pop("influences")
        targets = tuple(MorphTarget(**target) for target in fields.pop("targets"))
        weights = pairs.view(np.float32)[:, 1]
        return cls(**fields, joints=pairs[:, 0], weights=weights, targets=targets)

    def weight_matrix(self, skin: Skin) -> Floats:
        """A new (vertices, joints) array of every weight."""
        matrix = np.zeros((len(self.positions), len(skin.joints)), np.float32)
        if self.first_influence is not None:
            rows = np.repeat(np.arange(len(matrix)), np.diff(self.first_influence))
            np.add.at(matrix, (rows, self.joints), self.weights)
        return matrix

    def __repr__(self) -> str:
        return f"<Surface: {len(self.positions)} vertices, {len(self.triangles)} triangles>"


@dataclass(frozen=True, eq=False)
class Mesh:
    name: str
    is_gear: bool
    surfaces: tuple[Surface, ...]

    @classmethod
    def of(cls, fields: Fields) -> Mesh:
        return cls(fields["name"], fields["is_gear"], tuple(map(Surface.of, fields["surfaces"])))


@dataclass(frozen=True, eq=False)
class Skin:
    """A vertex goes to the sum of `weight * world[joint] @ inverse_bind @ vertex`."""

    name: str
    joints: NDArray[np.int32]  #: Nodes.
    inverse_binds: Floats = field(repr=False)  #: (joints, 4, 4).

    @classmethod
    def of(cls, fields: Fields) -> Skin:
        return cls(fields["name"], fields["joints"], transposed(fields["inverse_binds"]))


@dataclass(frozen=True)
class Morph:
    name: str
    kind: Literal["expression", "shape", "corrective"]
    rest_weight: float

    @classmethod
    def of(cls, fields: Fields) -> Morph:
        return cls(**named(fields, kind=("expression", "shape", "corrective")))


@dataclass(frozen=True)
class Material:
    """glTF's metallic-roughness model. Colours are linear."""

    name: str
    base_color: tuple[float, float, float, float]
    emissive: Vector
    metallic: float
    roughness: float
    double_sided: bool
    base_color_image: int | None
    metallic_roughness_image: int | None
    normal_image: int | None
    occlusion_image: int | None
    emissive_image: int | None


@dataclass(frozen=True, eq=False)
class Image:
    name: str
    mime_type: str
    data: NDArray[np.uint8] = field(repr=False)  #: As its file encoded it.


@dataclass(frozen=True, eq=False)
class Track:
    name: str  #: Of the target.
    target: int  #: A morph for a weight, and otherwise a node.
    property: Literal["translation", "rotation", "scale", "weight"]
    interpolation: Literal["step", "linear", "cubic"]
    times: Floats = field(repr=False)
    #: (keys, width); if cubic, (keys, 3, width): in-tangent, value and out-tangent.
    values: Floats = field(repr=False)

    @classmethod
    def of(cls, fields: Fields) -> Track:
        properties = ("translation", "rotation", "scale", "weight")
        return cls(**named(fields, property=properties, interpolation=("step", "linear", "cubic")))


class Contact(NamedTuple):
    """A span during which a hand or a foot is planted."""

    role: str
    start_s: float
    end_s: float


class Event(NamedTuple):
    name: str
    time_s: float


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    start_s: float
    end_s: float
    fps: float
    loop: bool
    ground_velocity: Vector  #: In place: how fast to move the body for its feet to stay put.
    tracks: tuple[Track, ...] = field(repr=False)
    contacts: tuple[Contact, ...] = field(repr=False)
    events: tuple[Event, ...] = field(repr=False)

    @classmethod
    def of(cls, fields: Fields) -> Clip:
        tracks = tuple(map(Track.of, fields.pop("tracks")))
        contacts = tuple(map(Contact._make, fields.pop("contacts")))
        events = tuple(map(Event._make, fields.pop("events")))
        return cls(**fields, tracks=tracks, contacts=contacts, events=events)

    @property
    def frame_times(self) -> Floats:
        """The time of every frame at the clip's own rate, the last included."""
        steps = round((self.end_s - self.start_s) * self.fps)
        return np.linspace(self.start_s, self.end_s, steps + 1, dtype=np.float32)
