"""Makes a target of each Application, whether it is written or an ApplicationSet generates it."""

import json
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

from mergeops.apps.catalog import words
from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.own_repository import origin_name, repository_name
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.targets import NO_ENVIRONMENT, STAND_IN, Controller, OpaqueSource, Pruning, Target
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.integrations.argocd.render.addresses import own_repository_urls, sources_in, url_of
from mergeops.integrations.argocd.render.application_sets import CASCADING_FINALIZER, Expansion, expand
from mergeops.integrations.argocd.render.clusters import LOCAL_SERVER, Cluster, KnownClusters
from mergeops.integrations.argocd.render.fetched_sets import FetchedSet
from mergeops.integrations.argocd.render.generators import has_generator
from mergeops.integrations.argocd.render.git_generator import OtherRepositoryError
from mergeops.integrations.argocd.render.live_clusters import live_destinations
from mergeops.integrations.argocd.render.parameters import normalized
from mergeops.integrations.argocd.render.sources import application_sources
from mergeops.integrations.argocd.render.stand_in_fit import stand_in_gap
from mergeops.integrations.argocd.render.stand_ins import is_environment_label

IN_CLUSTER = ("in-cluster", LOCAL_SERVER)


def needs_clusters(owner: Declaration) -> bool:
    return any(has_generator(each, "clusters") for _, each in items_at(owner.body, "spec", "generators"))


def expansion_of(layout: Layout, application_set: Declaration) -> Expansion:
    return expand(layout.tree, application_set.body, _clusters_for(layout, application_set))


def _clusters_for(layout: Layout, application_set: Declaration) -> Sequence[Cluster]:
    if not needs_clusters(application_set):
        return []
    live = live_destinations(layout.live, application_set) if layout.live else []
    return [*layout.shared(KnownClusters).seen_by(application_set), *live]


class ApplicationFinder(Finder):
    """Remembers the sources that it has seen, since together they tell which addresses are this repository's."""

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._seen: dict[str, dict[str, Any]] = {}

    def deployed_by(self, declarations: Sequence[Declaration]) -> Iterator[TargetNode]:
        applications: list[tuple[Declaration, Sequence[Cluster]]] = []
        for each in declarations:
            if each.kind == "Application":
                applications.append((each, ()))
            elif each.kind == "ApplicationSet":
                try:
                    applications += self._generated(each)
                except OtherRepositoryError as error:
                    clusters_seen = tuple(_clusters_for(self.layout, each))
                    is_here = origin_name(self.tree) == repository_name(error.address)
                    yield _unexpanded(
                        each, error, None if is_here else FetchedSet(json.dumps(each.body), clusters_seen)
                    )
                except InputError as error:
                    yield _unexpanded(each, error)
        self.learn_from([application for application, _ in applications])
        own_urls = own_repository_urls(self.tree, list(self._seen.values())) if applications else set()
        for application, clusters in applications:
            node = self._node(application, own_urls)
            if clusters:
                self._place(node, application, clusters)
            yield node

    def learn_from(self, declarations: Sequence[Declaration]) -> None:
        self._seen |= {repr(source): source for each in declarations for source in sources_in(each.body)}

    def _generated(self, application_set: Declaration) -> Iterator[tuple[Declaration, Sequence[Cluster]]]:
        for body, read, clusters in expansion_of(self.layout, application_set).applications:
            home = read[0] if read else application_set.home
            files = application_set.files.union(read, *(each.files for each in clusters))
            yield replace(application_set, body=body, home=home, files=files, generated_by=application_set), clusters

    def _place(self, node: TargetNode, application: Declaration, clusters: Sequence[Cluster]) -> None:
        """Put a node on the cluster that it was generated for, by name even where the template gives the address."""
        target, controller, application_set = node.target, node.target.controller, application.generated_by
        assert controller
        assert application_set
        if gap := stand_in_gap(application_set, application.body, clusters):
            pin = target.pin and replace(target.pin, sources=(*target.pin.sources, gap))
            target = replace(target, sources=(*target.sources, gap), pin=pin)
        destination = controller.destination or LOCAL_SERVER
        if cluster := next((each for each in clusters if destination in (each.name, each.server)), None):
            is_local = cluster.server == LOCAL_SERVER
            controller = replace(controller, destination=None if is_local else cluster.name)
            word = normalized(cluster.name)
            app = application_set.name if target.app == word else words.without_word(target.app, word)
            target = replace(target, app=app, controller=controller)
            labels = (
                each for key, each in cluster.labels.items() if is_environment_label(key) and STAND_IN not in each
            )
            in_name = words.environment_word(cluster.name, self.layout.structure.environments) if is_local else None
            node.cluster_environment = next(labels, in_name)
        node.target = target

    def _node(self, application: Declaration, own_urls: Set[str]) -> TargetNode:
        body, application_set = application.body, application.generated_by
        found = application_sources(self.tree, application, own_urls)
        destination = dig(body, "spec", "destination")
        cluster = text_at(destination, "name") or text_at(destination, "server")
        ours = (each for each in sources_in(body) if url_of(each) in own_urls)
        controller = Controller(
            application.name,
            text_at(body, "metadata", "namespace"),
            revision=next((text_at(each, "targetRevision") for each in ours), None),
            auto_sync=_syncs_by_itself(body),
            destination=None if cluster in IN_CLUSTER else cluster,
            pruning=_pruning(body),
            cascades=_cascades(body, application_set),
            generated_by=application_set.name if application_set else None,
        )
        target = Target(
            application.name,
            NO_ENVIRONMENT,
            found.sources,
            namespace=text_at(destination, "namespace"),
            delivery="argocd",
            controller=controller,
            pin=found.pin,
            key=(*([application_set.reference] if application_set else []), application.reference),
            home=application.home,
            defined_by=application.files | found.files if found.files else application.files,
        )
        return TargetNode(target, found.folder, application)


def _unexpanded(application_set: Declaration, error: InputError, fetched: FetchedSet | None = None) -> TargetNode:
    digest = fingerprint_of(application_set.body.get("spec"))
    unknown = OpaqueSource(f"The ApplicationSet {application_set.name} was not expanded: {error}.", digest=digest)
    unknown = replace(unknown, cause="remote", when_fetched=fetched) if fetched else unknown
    namespace = text_at(application_set.body, "metadata", "namespace")
    cascades = not dig(application_set.body, "spec", "syncPolicy", "preserveResourcesOnDeletion")
    target = Target(
        application_set.name,
        NO_ENVIRONMENT,
        (unknown,),
        delivery="argocd",
        controller=Controller(
            application_set.name, namespace, pruning="automatic", cascades=cascades, generated_by=application_set.name
        ),
        key=(application_set.reference,),
        home=application_set.home,
        defined_by=application_set.files,
    )
    return TargetNode(target, None, application_set)


def _syncs_by_itself(application: dict[str, Any]) -> bool:
    automated = dig(application, "spec", "syncPolicy", "automated")
    return automated is not None and dig(automated, "enabled") is not False


def _pruning(application: dict[str, Any]) -> Pruning:
    if "Prune=false" in _sync_options(application):
        return "never"
    prunes = _syncs_by_itself(application) and dig(application, "spec", "syncPolicy", "automated", "prune")
    return "automatic" if prunes and "Prune=confirm" not in _sync_options(application) else "manual"


def _cascades(application: dict[str, Any], application_set: Declaration | None) -> bool:
    """An ApplicationSet gives the finalizer to each Application that has none, unless it is told to preserve them."""
    if "Delete=false" in _sync_options(application):
        return False
    finalizers = [str(each) for _, each in items_at(application, "metadata", "finalizers")]
    if application_set and not finalizers:
        return not dig(application_set.body, "spec", "syncPolicy", "preserveResourcesOnDeletion")
    return any(each.partition("/")[0] == CASCADING_FINALIZER for each in finalizers)


def _sync_options(application: dict[str, Any]) -> list[str]:
    return [str(each) for _, each in items_at(application, "spec", "syncPolicy", "syncOptions")]
