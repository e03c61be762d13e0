"""Records the self-pin in each wheel."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).with_name("service")))

from mergeops.core.pin import PIN_FILE, pin_of, release_digest


class PinHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        if version == "editable":
            return
        included = self.build_config.builder.recurse_included_files()
        pin = pin_of(
            {Path(each.distribution_path).relative_to("mergeops").as_posix(): Path(each.path) for each in included}
        )
        (file := Path(self._scratch.name, PIN_FILE)).write_bytes(pin)
        build_data["force_include"][str(file)] = f"mergeops/{PIN_FILE}"
        self.app.display_info(f"The release's digest is {release_digest(pin)}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
