"""The program with none of a login's variables."""

import json
import os
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(os.name != "posix", reason="reads the account database")
def test_without_home_the_assets_are_in_the_accounts_folder(ossa):
    import pwd

    said = subprocess.check_output([ossa.program, "doctor", "--json"], env={})
    assert Path(json.loads(said)["cache"]).is_relative_to(pwd.getpwuid(os.getuid()).pw_dir)
