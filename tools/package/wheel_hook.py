"""Hatchling's way into the build, for `pip install` and `pip wheel`."""

from __future__ import annotations

import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import sys_tags


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.dont_write_bytecode = True
        sys.path.insert(0, self.root)
        from tools.package.wheel import build_package, platform_tag
        from tools.shell import TaskError

        if version == "editable":
            sys.exit("ossa: to edit the package, use `./x build all` and `./x run python` instead")
        try:
            package = build_package()
        except TaskError as error:
            sys.exit(f"ossa: {error}")
        python = next(iter(sys_tags()))
        build_data["force_include"][str(package)] = "ossa"
        build_data["pure_python"] = False
        build_data["tag"] = f"{python.interpreter}-{python.abi}-{platform_tag()}"
