"""Fixtures for the tests that drive the built program as a user does."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Ossa:
    """Runs the program in one test's own folder."""

    program = Path(os.environ.get("OSSA_PROGRAM", ROOT / "build" / "bin" / "ossa"))

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, code=0):
        done = subprocess.run(
            [self.program, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == code, done.stderr
        return done

    def json(self, *arguments, code=0):
        return json.loads(self(*arguments, "--json", code=code).stdout)

    def error(self, *arguments):
        """The one message with which the program refuses."""
        (message,) = self(*arguments, code=2).stderr.splitlines()
        return message


@pytest.fixture
def ossa(tmp_path):
    return Ossa(tmp_path)


@pytest.fixture(scope="session")
def real_data():
    """A folder of third-party rigs and clips, which the project does not ship."""
    if "OSSA_DATA" not in os.environ:
        pytest.skip("set OSSA_DATA to a folder of real rigs and clips")
    return Path(os.environ["OSSA_DATA"]).resolve()
