"""The logins that a person has made with Helm, Docker and git, read from where those programs keep them."""

import base64
import json
import os
import re
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from mergeops.core.resources import dig, items_at
from mergeops.remote.errors import NotFetchedError
from mergeops.remote.logins import Login, Protocol
from mergeops.remote.session import LOOPBACK
from mergeops.remote.sources import DOCKER_HUB, RemoteSource

HELPER_SECONDS = 20
DOCKER_HUB_KEY = "https://index.docker.io/v1/"
NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "SSH_ASKPASS": "", "GCM_INTERACTIVE": "never"}

UserAndPassword = tuple[str, str] | None


def own_logins(source: RemoteSource, protocol: Protocol) -> Login:
    find = {"git": _from_git, "registry": _for_registry, "web": _from_helm_repositories}[protocol]
    return Login("own", partial(find, source))


def _from_git(source: RemoteSource) -> UserAndPassword:
    scheme = "http" if source.host.partition(":")[0] in LOOPBACK else "https"
    answer = _output(["git", "credential", "fill"], f"protocol={scheme}\nhost={source.host}\npath={source.name}\n\n")
    fields = dict(re.findall(r"^(\w+)=(.*)$", answer, re.MULTILINE))
    return (fields.get("username", ""), fields["password"]) if fields.get("password") else None


def _from_helm_repositories(source: RemoteSource) -> UserAndPassword:
    """What `helm repo add` was given for this very repository."""
    for _, entry in items_at(_loaded(_helm_path("HELM_REPOSITORY_CONFIG")), "repositories"):
        if _source_at(dig(entry, "url")) == RemoteSource(source.host, source.name) and dig(entry, "password"):
            return str(dig(entry, "username") or ""), str(entry["password"])
    return None


def _for_registry(source: RemoteSource) -> UserAndPassword:
    """As in Helm, its own login comes before Docker's."""
    docker = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker") / "config.json"
    configs = map(_loaded, (_helm_path("HELM_REGISTRY_CONFIG"), docker))
    return next(filter(None, (_from_docker_config(each, source.host) for each in configs)), None)


def _from_docker_config(config: Any, host: str) -> UserAndPassword:
    server = DOCKER_HUB_KEY if host == DOCKER_HUB else host
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        if helper := dig(config, "credHelpers", server) or dig(config, "credsStore"):
            found = json.loads(_output([f"docker-credential-{helper}", "get"], server) or "{}")
            if found.get("Secret"):
                return str(found["Username"]), str(found["Secret"])
        for address, entry in config["auths"].items():
            if (known := _source_at(address)) and known.host == host and entry.get("auth"):
                user, _, password = base64.b64decode(entry["auth"]).decode().partition(":")
                return user, entry.get("identitytoken") or password
    return None


def _source_at(address: object) -> RemoteSource | None:
    with suppress(NotFetchedError):
        return RemoteSource.of(str(address))
    return None


def _helm_path(variable: str) -> Path:
    return Path(_output(["helm", "env", variable]).strip())


def _loaded(path: Path) -> Any:
    """None if the file is missing or broken. The host then says that it wants a login."""
    with suppress(OSError, ValueError, yaml.YAMLError):
        text = path.read_text("utf-8-sig")
        return json.loads(text) if text.lstrip().startswith("{") else yaml.load(text, yaml.BaseLoader)
    return None


def _output(command: list[str], given: str = "") -> str:
    """Empty if the program is missing or fails. What it prints as an error may hold a secret, and is dropped."""
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        done = subprocess.run(
            command, input=given, env=os.environ | NO_PROMPTS, capture_output=True, text=True, timeout=HELPER_SECONDS
        )
        return "" if done.returncode else done.stdout
    return ""
