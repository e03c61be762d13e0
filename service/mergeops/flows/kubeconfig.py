"""The cluster of whoever runs the command line."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.core.clusters import Cluster, Identity
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig, items_at
from mergeops.repo.snapshot import decode


def callers_cluster(context: str | None, configured: Mapping[str, Cluster] = {}) -> dict[str, Cluster]:
    """The caller reads and applies as themselves. The cluster goes by its context's name; there may be none.

    It has the addresses of Prometheus and the other systems from its entry among the `configured` clusters.
    """
    configs = list(_kubeconfigs())
    listed = {str(dig(each, "name")) for config in configs for _, each in items_at(config, "contexts")}
    if context and listed and context not in listed:
        raise ChoiceNeededError(f"Your kubeconfig has no context {context}. Which do you mean?", sorted(listed))
    name = context or _current_context(configs)
    if not name:
        return {}
    caller = Identity(context=name)
    entry = _entry_for(caller, configured) or Cluster(reader=caller)
    return {
        name: entry.model_copy(update={"reader": caller, "applier": caller, "namespace_readers": {}, "argocd": None})
    }


def _entry_for(caller: Identity, configured: Mapping[str, Cluster]) -> Cluster | None:
    """Never a guess: a silence must not go to the Alertmanager of another cluster."""
    if caller.context and caller.context in configured:
        return configured[caller.context]
    named = [each for each in configured.values() if each.reader.context == caller.context]
    server = _api_server(caller) if configured and not named else None
    found = named or [each for each in configured.values() if server and _api_server(each.reader) == server]
    return found[0] if len(found) == 1 else None


def _api_server(identity: Identity) -> str | None:
    try:
        configs = list(_kubeconfigs(identity.kubeconfig))
    except (InputError, OSError):
        return None  # The server's own kubeconfig need not be readable to whoever shares its settings.

    def field_of(section: str, name: object, key: str) -> object:
        entries = (each for config in configs for _, each in items_at(config, f"{section}s"))
        return next((dig(each, section, key) for each in entries if dig(each, "name") == name), None)

    cluster = field_of("context", identity.context or _current_context(configs), "cluster")
    return str(field_of("cluster", cluster, "server") or "").rstrip("/") or None


def _current_context(configs: list[dict[str, Any]]) -> str | None:
    return next((str(each["current-context"]) for each in configs if each.get("current-context")), None)


def _kubeconfigs(file: Path | None = None) -> Iterator[dict[str, Any]]:
    """Read here, as importing the Kubernetes client would double the time of a plan that needs no cluster."""
    for name in str(file or os.environ.get("KUBECONFIG") or "~/.kube/config").split(os.pathsep):
        if (path := Path(name).expanduser()).is_file():
            try:
                yield load_mapping(decode(path.read_bytes()))
            except (InputError, OSError) as error:
                raise InputError(f"Cannot read the kubeconfig {path}: {error}") from error
