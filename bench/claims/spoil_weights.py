"""Stands in for a learned rigger: answers with an artist's weights, spoilt as a network might.

    spoil_weights.py ARTIST.glb ERROR.txt REQUEST.npz RESULT.npz

ERROR.txt gets the spoilt weights' mean difference from the artist's, over the vertices.
"""

from __future__ import annotations

import importlib
import os
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]


def artists_weights(path: str, names: list[str]) -> tuple[Table, Table]:
    """The skinned vertices, and for each a row with a column for each name."""
    sys.path.insert(0, str(Path(os.environ["OSSA_MEASURE"]).parent))
    scene = importlib.import_module("scene").Scene(path)
    tables = []
    for part in scene.parts:
        table = np.zeros((len(part.points), len(names)))
        if part.skin:
            named = [scene.names[joint] for joint in part.skin]
            columns = np.array([names.index(it) if it in names else 0 for it in named])
            np.add.at(table, (np.arange(len(table))[:, None], columns[part.joints]), part.weights)
        tables.append(table)
    points, weights = scene.points(scene.world()[0]), np.concatenate(tables)
    return points[weights.any(1)], weights[weights.any(1)]


def spoil(weights: Table, points: Table, joints: Table) -> Table:
    chance = np.random.default_rng(1)
    apart = np.linalg.norm(points[:, None] - joints, axis=2) / np.ptp(points, axis=0).max()
    haze = 0.01 + 0.05 * (apart < 0.1)
    spoilt: Table = weights * chance.uniform(0.7, 1.3, weights.shape)
    spoilt += haze * chance.random(weights.shape)
    strays = np.flatnonzero(chance.random(len(points)) < 0.2)
    spoilt[strays, chance.integers(len(joints), size=len(strays))] += 0.3
    spoilt /= spoilt.sum(1)[:, None]
    return spoilt


def main(artist: str, error_file: str, request_file: str, result_file: str) -> None:
    request = np.load(request_file)
    points, weights = artists_weights(artist, list(request["names"]))
    spoilt = spoil(weights, points, request["joints"])
    Path(error_file).write_text(str(np.abs(spoilt - weights).sum(1).mean()))
    sums = np.random.default_rng(2).uniform(0.05, 2.6, (len(points), 1))
    np.savez(result_file, weights=spoilt * sums, points=points, names=request["names"])


if __name__ == "__main__":
    main(*sys.argv[1:])
