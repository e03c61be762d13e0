"""The cluster of whoever runs the command line."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.core.clusters import Cluster, Identity
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig, items_at
from mergeops.repo.snapshot import decode


def callers_cluster(context: str | None) -> dict[str, Cluster]:
    """The caller reads and applies as themselves. The cluster goes by its context's name; there may be none."""
    configs = list(_kubeconfigs())
    listed = {str(dig(each, "name")) for config in configs for _, each in items_at(config, "contexts")}
    if context and listed and context not in listed:
        raise ChoiceNeededError(f"Your kubeconfig has no context {context}. Which do you mean?", sorted(listed))
    name = context or next((str(each["current-context"]) for each in configs if each.get("current-context")), None)
    caller = Identity(context=name)
    return {name: Cluster(reader=caller, applier=caller)} if name else {}


def _kubeconfigs() -> Iterator[dict[str, Any]]:
    """Read here, as importing the Kubernetes client would double the time of a plan that needs no cluster."""
    for name in (os.environ.get("KUBECONFIG") or "~/.kube/config").split(os.pathsep):
        if (path := Path(name).expanduser()).is_file():
            try:
                yield load_mapping(decode(path.read_bytes()))
            except (InputError, OSError) as error:
                raise InputError(f"Cannot read the kubeconfig {path}: {error}") from error
