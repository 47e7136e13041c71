"""Runs TokenRig (VAST-AI-Research/SkinTokens) as a predictor for Ossa, without Blender.

    ossa rig mesh.glb -o rigged.glb --predictor "python adapters/tokenrig.py --repo SkinTokens"

Use the Python in which that repository's requirements are installed. This was written from its
source, and has never been run with its weights; see docs/learned-riggers.md.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

CHECKPOINT = "experiments/articulation_xl_quantization_256_token_4/grpo_1400.ckpt"
#: How its authors sample by default.
SAMPLING = {
    "do_sample": True,
    "max_length": 2048,
    "num_beams": 10,
    "num_return_sequences": 1,
    "repetition_penalty": 2.0,
    "temperature": 1.0,
    "top_k": 5,
    "top_p": 0.95,
}
#: Turns rows from Ossa's axes to Blender's, in which the model was trained.
TO_Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]], dtype=np.float32)


def to_asset(request: Mapping[str, Array]) -> dict[str, Any]:
    """Ossa's request as the arrays that TokenRig's npz loader reads."""
    asset = {"vertices": request["vertices"] @ TO_Z_UP, "faces": request["faces"]}
    if "joints" in request:
        frames = np.tile(np.eye(4, dtype=np.float32), (len(request["joints"]), 1, 1))
        frames[:, :3, 3] = request["joints"] @ TO_Z_UP
        asset["matrix_local"] = frames
        asset["matrix_world"] = np.eye(4, dtype=np.float32)
        asset["parents"] = request["parents"]
        asset["joint_names"] = request["names"]
    return asset


def restore(points: Array, seen: Array, original: Array) -> Array:
    """Points in Ossa's space, given the vertices as the model saw them and as Ossa sent them."""
    points, seen = points @ TO_Z_UP.T, seen @ TO_Z_UP.T
    scale = np.ptp(original, axis=0).max() / np.ptp(seen, axis=0).max()
    restored: Array = (points - seen.min(axis=0)) * scale + original.min(axis=0)
    return restored


def load_batch(model: Any, asset: Path) -> dict[str, Any]:
    """The mesh, normalised and sampled by the model's own transforms."""
    dataset = import_module("src.data.dataset")
    transform = import_module("src.data.transform").Transform
    source = {"loader": "npz", "data_name": None, "filepaths": {"articulation": [str(asset)]}}
    config = dataset.DatasetConfig.parse(
        datapath=source,
        batch_size=1,
        shuffle=False,
        num_workers=0,
        persistent_workers=False,
        pin_memory=False,
    )
    module = dataset.RigDatasetModule(
        predict_dataset_config=config.split_by_cls(),
        predict_transform=transform.parse(**model.transform_config["predict_transform"]),
        tokenizer=model.tokenizer,
        process_fn=model._process_fn,
    )
    return dict(next(iter(module.predict_dataloader()["articulation"])))


def predict(request: Mapping[str, Array], checkpoint: str, device: str) -> dict[str, Any]:
    """The raw result, on the sampled points: Ossa does the finishing."""
    torch = import_module("torch")
    torch.manual_seed(0)
    np.random.seed(0)
    model = import_module("src.server.spec").get_model(checkpoint, device=device)
    with tempfile.TemporaryDirectory() as folder:
        asset = Path(folder) / "asset.npz"
        np.savez(asset, **to_asset(request))
        batch = load_batch(model, asset)
    for key in ("vertices", "normals"):
        batch[key] = batch[key].to(device)
    batch["generate_kwargs"] = SAMPLING
    given = None
    if "joints" in request:
        given = [np.asarray(batch["skeleton_tokens"][0][batch["skeleton_mask"][0] == 1])]
    with torch.no_grad():
        (result,) = model.predict_step(batch, skeleton_tokens=given)["results"]

    seen, original = batch["model_input"][0].asset.vertices, request["vertices"]
    skeleton = result.detokenize_output
    answer = {
        "version": np.array(1),
        "joints": restore(skeleton.joints, seen, original),
        "parents": np.array([-1 if parent is None else parent for parent in skeleton.parents]),
    }
    if result.skin_pred is not None:  # It may run out of tokens after the skeleton.
        answer["points"] = restore(batch["vertices"][0].float().cpu().numpy(), seen, original)
        answer["weights"] = result.skin_pred.float().cpu().numpy()
    return answer


def main() -> None:
    parser = argparse.ArgumentParser(description="Runs TokenRig as a predictor for Ossa.")
    parser.add_argument("--repo", type=Path, required=True, help="a clone of SkinTokens")
    parser.add_argument("--checkpoint", default=CHECKPOINT, help="relative to the clone")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    repo, output = arguments.repo.resolve(), arguments.output.resolve()
    if not (repo / arguments.checkpoint).is_file():
        sys.exit(f"{repo / arguments.checkpoint} is missing; download VAST-AI/SkinTokens there")
    with np.load(arguments.input, allow_pickle=False) as file:
        request = dict(file)
    os.chdir(repo)  # The checkpoint names its other files relative to the clone.
    sys.path.insert(0, str(repo))
    np.savez(output, **predict(request, arguments.checkpoint, arguments.device))


if __name__ == "__main__":
    main()
