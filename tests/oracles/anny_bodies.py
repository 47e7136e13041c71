"""Evaluates bodies with the `anny` package. Runs in that package's own environment.

Usage: anny_bodies.py SETTINGS.json OUT.npz, where the settings are a list of {name: value}.
Positions are turned to +Y up, and stay about ANNY's own origin.
"""

import json
import sys
from pathlib import Path

import anny
import numpy as np
import torch


def y_up(points: torch.Tensor) -> np.ndarray:
    return points[0].numpy()[:, [0, 2, 1]] * [1, 1, -1]


def main(settings: str, output: str) -> None:
    model = anny.Anny(
        phenotypes="all",
        local_changes="all",
        facial_actions="all",
        phenotype_blendshapes="original",
        skinning_method="lbs",
    )
    kinds = {
        "phenotype_kwargs": model.phenotype_labels,
        "local_changes_kwargs": model.local_change_labels,
        "facial_actions": model.facial_action_labels,
    }
    bodies = [
        model(**{kind: {n: body[n] for n in names if n in body} for kind, names in kinds.items()})
        for body in json.loads(Path(settings).read_text())
    ]
    np.savez(
        output,
        vertices=[y_up(body["rest_vertices"]) for body in bodies],
        joints=[y_up(body["rest_bone_heads"]) for body in bodies],
        volumes=[anny.Anthropometry(model).volume(b["rest_vertices"]).item() for b in bodies],
        base_vertices=model.base_mesh_vertex_indices.numpy(),
        joint_names=model.bone_labels,
        parameters=model.phenotype_labels + model.local_change_labels,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
