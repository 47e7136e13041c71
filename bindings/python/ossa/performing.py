"""A live body that is told where to be and what to do, and works out its pose."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ossa import _core
from ossa.jobs import PathName, to_flags, to_report
from ossa.parts import Quaternion, Vector, named, transposed
from ossa.pose import Pose
from ossa.scene import Scene

#: In the order of the C API's `ossa_intent`.
INTENTS = (None, "idle", "talk", "walk", "run", "gesture", "point", "nod", "react")
Point = Sequence[float]


class ChosenClip(NamedTuple):
    name: str
    source: str  #: "map", "name", "library", "procedural", "idle" or "rest".
    coverage: float  #: The share of the character's roles that it moves.
    duration_s: float
    speed_m_s: float


@dataclass(frozen=True)
class Decision:
    """What a performer made of its last cue."""

    intent: str  #: What the body is to do: a gait whenever it travels.
    playing: str  #: Whose clip shows most.
    overlay: str | None  #: A one-shot on the upper body, over a gait.
    speed_m_s: float
    walk_weight: float
    run_weight: float
    planted: tuple[bool, bool]  #: The left and right foot.
    position: Vector  #: With `rotation`, from the character's own space to the world.
    rotation: Quaternion


class Repertoire:
    """One character with a clip for each intent, which any number of performers share."""

    def __init__(
        self, character: Scene, *, profile: PathName | None = None, library: PathName | None = None
    ) -> None:
        flags = to_flags({"profile": profile, "library": library})
        self._core, report = _core.repertoire(character._core, flags)
        self.report = to_report(report)
        #: What the poses are for: the character, with a mouth card if it had no mouth to move.
        self.scene = Scene(self._core.scene(), report)
        self.clips = {
            name: ChosenClip(*self._core.clip(number))
            for number, name in enumerate(INTENTS)
            if name is not None
        }


class Performer:
    """Stands idle at the origin until it is updated.

    `ground(x, z)` gives the floor's height; without it the floor is level with each position.
    Performers with different seeds do not breathe in step.
    """

    def __init__(
        self,
        repertoire: Repertoire,
        *,
        ground: Callable[[float, float], float] | None = None,
        seed: int = 0,
    ) -> None:
        self.repertoire = repertoire
        self._ground = ground
        self._core = repertoire._core.performer(ground, seed)

    def update(
        self,
        elapsed_s: float,
        position: Point = (0, 0, 0),
        *,
        heading_rad: float | None = None,
        trajectory: Sequence[Sequence[float]] = (),
        beat: str | None = None,
        take: int = 0,
        speaking: bool = False,
        listening: bool = False,
        look_at: Point | None = None,
        point_at: Point | None = None,
        left_hand: Point | None = None,
        right_hand: Point | None = None,
        mouth: Sequence[float] = (0, 0, 0, 0, 0),
        blink: float = 0,
        expressions: Mapping[str, float] | None = None,
    ) -> Decision:
        """Moves on by `elapsed_s`. Points are in the world, and the legs follow `position`.

        Without a heading the body turns the way it goes. `trajectory` has rows of x, y, z and
        heading, 0.1 s apart, by which the feet plan corners and stops. A one-shot starts when
        `beat` becomes one, or when `take` changes. At most two expressions show at once.
        """
        find = self.repertoire._core.find_expression
        shown = [(find(name), weight) for name, weight in (expressions or {}).items()]
        if len(shown) > 2:
            raise ValueError(f"at most 2 expressions show at once, not {len(shown)}")
        cue = {
            "position": position,
            "heading_rad": heading_rad,
            "trajectory": trajectory,
            "beat": 0 if beat is None else _core.find_intent(beat),
            "take": take,
            "speaking": int(speaking),
            "listening": int(listening),
            "look_at": look_at,
            "point_at": point_at,
            "left_hand": left_hand,
            "right_hand": right_hand,
            "mouth": mouth,
            "blink": blink,
            "expressions": shown + [(0, 0.0)] * (2 - len(shown)),
        }
        fields = self._core.update(cue, elapsed_s, self._ground)
        return Decision(**named(fields, intent=INTENTS, playing=INTENTS, overlay=INTENTS))

    def pose(self) -> Pose:
        """For the repertoire's scene. `world` includes where the body stands; `local` does not."""
        scene = self.repertoire.scene
        local, world, weights = self._core.pose(len(scene.nodes), len(scene.morphs))
        return Pose(local, transposed(world), weights)


class Voice:
    """The mouth of one speaker over the length of a WAV file."""

    def __init__(self, path: PathName) -> None:
        self._core = _core.load_voice(os.fspath(path))

    def mouth(self, time_s: float) -> tuple[float, ...]:
        """The weights of aa, ih, ou, ee and oh; all 0 outside the recording."""
        return self._core.mouth(time_s)


def blink(time_s: float, seed: int = 0) -> float:
    """How far naturally blinking eyes are closed, from 0 to 1. Each seed has its own rhythm."""
    return _core.blink(seed, time_s)
