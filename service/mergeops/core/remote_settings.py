"""The server's logins to private chart repositories, registries and git hosts."""

import re
from typing import Annotated

from pydantic import Field, StringConstraints, field_validator

from mergeops.core.clusters import Section
from mergeops.core.extension_settings import Credential
from mergeops.core.lists import Listed


class HostCredential(Section):
    host: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
    """One host, with its port unless that is the usual one."""
    paths: Listed[str] = Field(["*"])
    """The repositories and charts on the host that it may be used for."""
    username: str
    password: Credential
    repos: Listed[str] = Field(min_length=1)
    """The GitHub repositories whose requests may use it. A public one never does."""

    @field_validator("host")
    @classmethod
    def _one_host(cls, host: str) -> str:
        found = re.fullmatch(r"(?:[a-z0-9](?:[a-z0-9._-]*[a-z0-9])?|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?", host)
        if not found or int(found[1] or 0) >= 2**16:
            raise ValueError("give one host alone, with no scheme, path or `*`")
        return host
