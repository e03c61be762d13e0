"""Follows docs/tutorial.md as a reader would: it types each `console` command into a shell, and checks the output."""

import os
import re
import shutil
import subprocess

from tests.docs.consoles import IDENTITY, exchanges, not_printed
from tests.docs.manual import blocks
from tests.harness import PROJECT

TUTORIAL = PROJECT / "docs/tutorial.md"
COMMANDS = [each for block in blocks(TUTORIAL) if block.language == "console" for each in exchanges(block.text)]
PLAN_ID = re.compile(r"scale-web-to-2-in-staging-[0-9a-f]{6}")


class Reader:
    """Starts where the tutorial's first step ends: in a folder that holds a clone of mergeops."""

    def __init__(self, folder):
        self.folder, self._plan_id = folder, None
        shutil.copytree(PROJECT / "infra/tutorial", folder / "mergeops/infra/tutorial")
        self._environment = os.environ | IDENTITY | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def follow(self, commands):
        for line, shown in commands:
            if line.startswith("cd "):
                self.folder /= line.removeprefix("cd ")
                continue
            code, printed = self._type(line)
            assert not not_printed(shown, printed), f"$ {line}\n{printed}"
            # A negative verdict is in order only where the tutorial shows one.
            is_negative = any(each.startswith("CRITICAL") or each.endswith(": refused") for each in shown)
            assert code == (1 if is_negative else 0), f"$ {line}\n{printed}"

    def _type(self, line):
        """The reader is told to use the id of their own plan."""
        command = ["bash", "-c", PLAN_ID.sub(self._plan_id, line) if self._plan_id else line]
        done = subprocess.run(
            command, cwd=self.folder, env=self._environment, capture_output=True, text=True, timeout=300
        )
        if found := PLAN_ID.search(done.stdout):
            self._plan_id = found[0]
        return done.returncode, done.stdout + done.stderr
