"""Prints, as JSON, the seconds that the `anny` package takes for a new identity in each round.

Usage: anny_identity.py ROUNDS. It runs in that package's own environment, on every core. The model
has its default compact basis and 32-bit floats, and gives rest vertices and joints with no pose.
"""

import json
import sys
import time

import anny
import torch

CALLS = 20


def main(rounds: int) -> None:
    model = anny.Anny(phenotypes="all", skinning_method="lbs").to(torch.float32)

    def seconds_each(batch: int) -> float:
        start = time.perf_counter()
        for _ in range(CALLS):
            values = {name: torch.rand(batch) for name in model.phenotype_labels}
            values["age"] = (2 + values["age"]) / 3
            model.get_rest_model(model.get_phenotype_blendshape_coefficients(**values))
        return (time.perf_counter() - start) / (CALLS * batch)

    with torch.no_grad():
        timed = {batch: [seconds_each(batch) for _ in range(rounds + 1)][1:] for batch in (1, 64)}
    print(json.dumps(timed))


if __name__ == "__main__":
    main(int(sys.argv[1]))
