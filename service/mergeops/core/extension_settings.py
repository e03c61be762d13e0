"""The settings of plugins, commands and scanners: what the server lets run, for whom, and with which environment."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PrivateAttr, StringConstraints, field_validator, model_validator

from mergeops.core.clusters import Section
from mergeops.core.errors import InputError
from mergeops.core.lists import Listed

PluginName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")]
VariableName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Program = Literal["aws", "az", "gcloud", "kubectl"]
ScannerName = Literal["checkov"]


class Credential(Section):
    """It is read once, so that what is handed out is always what is redacted."""

    file: Path | None = None
    variable: str | None = None
    """One of the server's own."""

    _value: str = PrivateAttr("")

    @model_validator(mode="after")
    def _read(self) -> Self:
        if (self.file is None) == (self.variable is None):
            raise ValueError("give either `file` or `variable`")
        try:
            text = self.file.expanduser().read_text("utf-8-sig") if self.file else os.environ[self.variable or ""]
        except (OSError, ValueError, KeyError):
            text = ""  # Only what needs it fails, and not the whole server.
        self._value = text.strip()
        return self

    @property
    def value(self) -> str:
        """Empty if it could not be read."""
        return self._value


class _WithEnvironment(Section):
    env: dict[VariableName, Credential | str] = Field({})
    """Plain text is for what is no secret, such as a region or a path."""

    def environment(self) -> dict[str, str]:
        for name, each in self.env.items():
            if isinstance(each, Credential) and not each.value:
                source = f"the file {each.file}" if each.file else f"the variable {each.variable}"
                raise InputError(f"{name} comes from {source}, which is empty or cannot be read.")
        return {name: each if isinstance(each, str) else each.value for name, each in self.env.items()}

    def secrets(self) -> Iterator[str]:
        return (each.value for each in self.env.values() if isinstance(each, Credential) and each.value)


class PluginSettings(_WithEnvironment):
    directory: Path | None = None
    """With `git`, a folder of that repository."""
    git: str | None = None
    commit: str | None = None
    repos: Listed[str] = Field(["*"])
    operators: Listed[str] = Field([])
    """Those that it extends, if it has no agents of its own."""
    read_only_tools: dict[str, Listed[str]] = Field({})
    """By server. The model is offered no others."""


class CommandSettings(_WithEnvironment):
    programs: Listed[Program] = Field(["aws", "az", "gcloud", "kubectl"])


class ScannerSettings(Section):
    program: Path | None = None
    """By default the scanner's name, on the PATH."""
    timeout_seconds: PositiveFloat = 180
    """For all that one review scans."""

    @field_validator("program")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()
