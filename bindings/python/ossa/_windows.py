"""Windows has no search path inside a library, so it is told where the wheel keeps Ossa's."""

import os
import sys

if sys.platform == "win32":
    os.add_dll_directory(os.path.join(os.path.dirname(__file__), "native", "bin"))
