"""What a generator gives for one Application, and how a selector is matched against that."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from mergeops.apps.targets import STAND_IN
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.render.clusters import IN_CLUSTER, Cluster
from mergeops.integrations.argocd.render.templates import flattened, go_text
from mergeops.kube.selectors import OPERATORS, selects

MAX_NAME_CHARS = 253


@dataclass(frozen=True)
class Parameters:
    values: dict[str, Any]
    files: tuple[str, ...] = ()
    """The files that git generators read them from."""
    clusters: tuple[Cluster, ...] = ()
    """Those that they describe."""

    def joined(self, other: "Parameters", values: dict[str, Any]) -> "Parameters":
        return Parameters(values, (*self.files, *other.files), (*self.clusters, *other.clusters))

    def may_match(self, selector: Any) -> bool:
        """A generator's own `selector`. A stand-in may have any label or annotation."""
        if not selector:
            return True
        texts = flattened(self.values)
        is_open = any(each.origin != "registered" for each in self.clusters)
        asked = {each["key"] for each in requirements_of(selector)}
        unknown = {key for key in asked - texts.keys() if is_open and key.startswith("metadata.")}
        return may_select(selector, texts | dict.fromkeys(unknown, STAND_IN), asked if self.clusters else ())


def cluster_values(cluster: Cluster, *, for_go: bool) -> dict[str, Any]:
    values = {
        "name": cluster.name,
        "nameNormalized": normalized(cluster.name),
        "server": cluster.server,
        "project": cluster.project,
    }
    if cluster is IN_CLUSTER:
        return values
    parts = {"labels": dict(cluster.labels), "annotations": dict(cluster.annotations)}
    described = {"metadata": {name: pairs for name, pairs in parts.items() if pairs}}
    return values | (described if for_go else flattened(described))


def requirements_of(selector: Any) -> list[dict[str, Any]]:
    """Argo CD compares values as text."""
    exact = items_at(selector, "matchLabels")
    found = [{"key": path[-1], "operator": "In", "values": [go_text(value)]} for path, value in exact]
    found += [each for _, each in items_at(selector, "matchExpressions")]
    for each in found:
        has_shape = isinstance(dig(each, "key"), str) and isinstance(dig(each, "values") or [], list)
        if not has_shape or str(each.get("operator")) not in OPERATORS:
            raise InputError("a generator's selector is not valid")
    return found


def may_select(selector: Any, labels: Mapping[str, str], of_cluster: Collection[str]) -> bool:
    """Under the keys `of_cluster`, a value that is not known meets any requirement on its text."""
    unknown = {key for key in of_cluster if STAND_IN in labels.get(key, "")}
    return selects(
        {"matchExpressions": [each for each in requirements_of(selector) if each["key"] not in unknown]}, labels
    )


def normalized(name: str) -> str:
    return re.sub(r"[^a-z0-9.-]", "-", name.lower())[:MAX_NAME_CHARS].strip("-.")
