"""The adapter's changes of space. The model itself is never run."""

import runpy
from pathlib import Path

import numpy as np

ADAPTER = runpy.run_path(str(Path(__file__).parents[3] / "adapters" / "tokenrig.py"))


def test_joints_come_back_from_the_models_space():
    request = {
        "vertices": np.array([[-1, 0, 0], [2, 5, 0.5], [0, 1, -0.25]]),
        "faces": np.array([[0, 1, 2]]),
        "joints": np.array([[0.5, 4, 0.1]]),
        "parents": np.array([-1]),
        "names": np.array(["a"]),
    }
    asset = ADAPTER["to_asset"](request)
    assert np.allclose(asset["vertices"][1], [2, -0.5, 5])
    seen, joints = (0.4 * it - 1 for it in (asset["vertices"], asset["matrix_local"][:, :3, 3]))
    assert np.allclose(ADAPTER["restore"](joints, seen, request["vertices"]), request["joints"])
