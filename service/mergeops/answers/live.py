"""Reads from the clusters what the fields of an answer are there."""

from collections.abc import Sequence
from dataclasses import replace

from mergeops.answers.fields import Field
from mergeops.answers.results import Values
from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.display import guarding
from mergeops.apps.targets import Target
from mergeops.contracts.scope import Scope
from mergeops.core.errors import MergeopsError
from mergeops.core.resources import dig
from mergeops.kube.cluster import Ref
from mergeops.kube.live import Live, OptionalReaders
from mergeops.kube.objects import Object


class LiveValues:
    """Each object is read once, and a cluster that does not answer is waited for once."""

    def __init__(self, catalog: Catalog, live: Live) -> None:
        self._catalog = catalog
        self._scope = Scope(live.clusters, OptionalReaders(live.clusters, live.binding).reader, live.binding)
        self._objects: dict[tuple[str, Ref], Object | None] = {}

    def add_to(self, result: Values, fields: Sequence[Field]) -> None:
        clusters = {target: self._cluster_of(target) for target in {each.app.target for each in fields}}
        problems = []
        for value, field in zip(result.values, fields, strict=True):
            resource, cluster = field.resource, clusters[field.app.target]
            if (
                not cluster
                or resource.kind == "Secret"
                or "apiVersion" not in resource.body
                or resource.family != "kubernetes"
            ):
                continue
            name = dig(resource.body, "metadata", "name")
            try:
                body = self._read(cluster, Ref(resource.body["apiVersion"], resource.kind, name, resource.namespace))
            except MergeopsError as error:
                problems.append(f"No live value was read from {cluster}. {error}")
                continue
            value.live_cluster = cluster
            value.live = body and field.shown_from(replace(resource, body=body), guarding(field.app.redactor, body))
        result.notes += dict.fromkeys(problems)

    def _cluster_of(self, target: Target) -> str | None:
        """The only cluster cannot hold two of an app's targets in one namespace, so it is then a guess for both."""
        config, others = self._catalog.config, self._catalog.targets
        twins = [each for each in others if (each.app, each.namespace) == (target.app, target.namespace)]
        cluster = self._scope.known_cluster(target, config, others)
        return cluster if len(twins) == 1 or self._scope.named_cluster(target, config) else None

    def _read(self, cluster: str, ref: Ref) -> Object | None:
        if (cluster, ref) not in self._objects:
            if not (reader := self._scope.reader_for(cluster)):
                raise MergeopsError("It does not answer.")
            self._objects[cluster, ref] = reader.get(ref)
        return self._objects[cluster, ref]
