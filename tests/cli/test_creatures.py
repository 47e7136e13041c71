"""Real animals: retargeting between them, and what is refused."""

import pytest
from oracles import validator_errors


@pytest.mark.full
@pytest.mark.parametrize("target", ["m2m_dog.glb", "fox.glb"])
def test_a_fox_walks_on_other_four_legged_rigs(ossa, real_data, target):
    animals = real_data / "creatures"
    job = ["retarget", animals / target, animals / "m2m_fox.glb", "--clip", "Walk", "--drop-clips"]
    (clip,) = ossa.json(*job, "-o", "out.glb")["clips"]
    assert clip["root_space"] == "in_place"
    assert clip["contacts"] >= 4
    assert clip["ground_speed_m_s"] / clip["scale"] == pytest.approx(1.1, rel=0.15)
    assert validator_errors(ossa.folder / "out.glb") == [set()]


@pytest.mark.full
@pytest.mark.parametrize("target", ["m2m_spider.glb", "m2m_bird.glb", "m2m_snake.glb"])
def test_other_builds_are_refused(ossa, real_data, target):
    animals = real_data / "creatures"
    message = ossa.error("retarget", animals / target, animals / "m2m_fox.glb", "-o", "out.glb")
    assert "chains do not match" in message
