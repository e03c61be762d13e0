"""Chooses the clusters for a `clusters` generator, and makes up those that git does not describe.

If no known cluster matches a selector, a stand-in does: one for each value that the selector allows a label. A `merge`
may name further clusters. So may the live Applications, and the folders and files that a template's paths could mean.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

from mergeops.apps.catalog.environment_hints import ENVIRONMENT_LABELS
from mergeops.apps.targets import STAND_IN
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import items_at, leaves
from mergeops.integrations.argocd.render.clusters import (
    IN_CLUSTER,
    LOCAL_SERVER,
    SECRET_TYPE,
    Cluster,
    unknown_server,
    unknown_value,
)
from mergeops.integrations.argocd.render.parameters import may_select, normalized, requirements_of

MAX_STAND_INS = 100
# `metadata.labels.env`, or `index .metadata.labels "env"`.
METADATA_KEY = re.compile(r"""metadata\.(labels|annotations)(?:\.([\w./-]+)|\s+["`]([^"`]+)["`])""")

Guess = Mapping[str, str]
"""Real values for some of the texts that stand for unknown ones."""


class ClusterChoice:
    """For one ApplicationSet. `guesses` holds, by a stand-in's name, the clusters that it may stand for."""

    def __init__(self, spec: Any, known: Sequence[Cluster], guesses: Mapping[str, Sequence[Guess]]) -> None:
        self._spec, self._guesses = spec, guesses
        self._known = [each for each in known if each.origin == "registered"]
        self._live = [each for each in known if each.origin != "registered"]
        self._names: dict[str, str] = {}

    def selected(self, selector: Any, mentioned: Sequence[Cluster]) -> list[Cluster]:
        """`mentioned` are those that the other generators of a merge speak of."""
        found = [each for each in self._known if may_select(selector, each.labels, each.labels.keys())]
        if found:
            mentioned = [each for each in mentioned if each.origin == "named"]
            # Argo CD's own cluster needs no Secret, but then no selector matches it.
            if not requirements_of(selector) and all(each.server != LOCAL_SERVER for each in found):
                found.append(IN_CLUSTER)
        else:
            found, mentioned = self._stand_ins(selector), [*mentioned, *self._live]
        taken = {fact for each in (*self._known, *found) for fact in (normalized(each.name), each.server)}
        required = {key: values[0] for key, values in _allowed_labels(selector).items() if len(values) == 1}
        for cluster in mentioned:
            if taken.isdisjoint(facts := (normalized(cluster.name), cluster.server)):
                taken.update(facts)
                found.append(self._completed(replace(cluster, labels={**required, **cluster.labels})))
        guessed = [_guessed(each, guess) for each in found for guess in self._guesses.get(each.name, ())]
        return [*found, *{each.name: each for each in guessed if normalized(each.name) not in taken}.values()]

    def _stand_ins(self, selector: Any) -> list[Cluster]:
        allowed = _allowed_labels(selector)
        choices = [
            dict(zip(allowed, each, strict=True)) for each in islice(product(*allowed.values()), MAX_STAND_INS + 1)
        ]
        if len(choices) > MAX_STAND_INS:
            raise InputError(f"its selector allows over {MAX_STAND_INS} kinds of cluster. List `argocd_clusters`")
        telling = [key for key, values in allowed.items() if len(values) > 1 or is_environment_label(key)]
        names = [self._name(selector, labels, telling) for labels in choices]
        return [
            self._completed(Cluster(name, unknown_server(name), labels=labels, origin="stand-in"))
            for name, labels in zip(names, choices, strict=True)
        ]

    def _name(self, selector: Any, labels: Mapping[str, str], telling: Sequence[str]) -> str:
        """The shortest that no stand-in for another selector has."""
        identity = json.dumps([selector, labels], sort_keys=True)
        suffixes = ([labels[key] for key in telling], labels.values(), [str(len(self._names) + 1)])
        names = [
            normalized("-".join([STAND_IN, *(each for each in words if STAND_IN not in each)])) for words in suffixes
        ]
        earlier = (name for name, owner in self._names.items() if owner == identity)
        return next(earlier, None) or next(each for each in names if self._names.setdefault(each, identity) == identity)

    def _completed(self, cluster: Cluster) -> Cluster:
        """With each label and annotation that the ApplicationSet reads."""
        labels = {**self._read["labels"], **cluster.labels}
        return replace(cluster, project=unknown_value("project"), labels=labels, annotations=self._read["annotations"])

    @cached_property
    def _read(self) -> dict[str, dict[str, str]]:
        read: dict[str, dict[str, str]] = {"labels": {SECRET_TYPE: "cluster"}, "annotations": {}}
        for _, text in leaves(self._spec):
            for part, plain, quoted in METADATA_KEY.findall(text) if isinstance(text, str) and "{{" in text else ():
                read[part].setdefault(plain or quoted, unknown_value(plain or quoted))
        return read


def is_environment_label(key: str) -> bool:
    return key.rpartition("/")[2] in ENVIRONMENT_LABELS


def mentioned_by(values: Mapping[str, Any], merge_keys: Sequence[str]) -> Cluster | None:
    """The cluster that one entry of a merge is meant for."""
    keys = {key: value for key in merge_keys if isinstance(value := values.get(key), str) and value}
    labels = {key.split(".", 2)[2]: value for key, value in keys.items() if key.startswith("metadata.labels.")}
    server = keys.get("server")
    if name := keys.get("name") or keys.get("nameNormalized") or (server == LOCAL_SERVER and IN_CLUSTER.name):
        return Cluster(name, server or unknown_server(name), labels=labels, origin="named")
    if not server and not labels:
        return None
    name = normalized("-".join([STAND_IN, *([server.rpartition("://")[2]] if server else labels.values())]))
    return Cluster(name, server or unknown_server(name), labels=labels, origin="named" if server else "stand-in")


def _allowed_labels(selector: Any) -> dict[str, list[str]]:
    """The labels that a selector requires, each with the values that it allows."""
    allowed: dict[str, list[str]] = {}
    for each in requirements_of(selector):
        if each["operator"] == "In":
            allowed[each["key"]] = [str(value) for _, value in items_at(each, "values")]
        elif each["operator"] == "Exists":
            allowed.setdefault(each["key"], [unknown_value(each["key"])])
    return allowed


def _guessed(cluster: Cluster, guess: Guess) -> Cluster:
    name = guess.get(cluster.name) or normalized("-".join([cluster.name, *guess.values()]))
    labels, annotations = (
        {key: guess.get(value, value) for key, value in each.items()} for each in (cluster.labels, cluster.annotations)
    )
    return Cluster(
        name, unknown_server(name), guess.get(cluster.project, cluster.project), labels, annotations, origin="guessed"
    )
