"""`./x claims` on a copy of the manual, in which a fault is planted."""

import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT


@pytest.fixture
def claims(tmp_path, monkeypatch):
    monkeypatch.delenv("OSSA_DATA", raising=False)
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "README.md", tmp_path)

    def run(*words, code):
        line = [sys.executable, "-m", "bench.claims", "--root", tmp_path, *words]
        done = subprocess.run(line, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    return run


def plant(page, pattern, replacement):
    text, count = re.subn(pattern, replacement, page.read_text(), count=1)
    assert count == 1
    page.write_text(text)


def test_a_wrong_figure_fails_and_is_put_right(claims, tmp_path):
    page = tmp_path / "docs/builtins.md"
    true = page.read_text()
    assert "mannequin: held" in claims("mannequin", code=0)
    plant(page, "61 joints", "62 joints")
    assert re.search(r"builtins.md:\d+: says 62, is 61", claims("mannequin", code=1))
    claims("mannequin", "--write", code=0)
    assert page.read_text() == true


def test_a_measurement_that_nothing_derives_fails(claims, tmp_path):
    plant(tmp_path / "docs/weights.md", r"\| Kenney", "| A new rig | 0.01 |\n| Kenney")
    assert "no claim derives this row" in claims("mannequin", code=1)


def test_a_claim_without_its_data_is_unchecked(claims):
    assert "weights: unchecked; set OSSA_DATA" in claims("weights", code=0)
