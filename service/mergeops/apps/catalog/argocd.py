"""Targets from Argo CD Applications and ApplicationSets."""

from collections.abc import Iterator, Sequence

from mergeops.apps.argocd.application_sets import expand
from mergeops.apps.argocd.sources import application_sources, own_repository_urls, sources_in, url_of
from mergeops.apps.catalog import naming
from mergeops.apps.catalog.declarations import Declaration, text_at
from mergeops.apps.resources import dig
from mergeops.apps.targets import (
    NO_ENVIRONMENT,
    Controller,
    HelmSource,
    OpaqueSource,
    Target,
)
from mergeops.apps.tree import Tree
from mergeops.core.environments import Environments
from mergeops.core.errors import InputError

IN_CLUSTER = ("in-cluster", "https://kubernetes.default.svc")


def argocd_targets(tree: Tree, declarations: Sequence[Declaration], environments: Environments) -> Iterator[Target]:
    applications = [each for each in declarations if each.kind == "Application"]
    for each in (each for each in declarations if each.kind == "ApplicationSet"):
        try:
            for body, file in list(expand(tree, each.body)):
                applications.append(Declaration(body, file or each.home, each.files | {file or each.home}))
        except InputError as error:
            unknown = OpaqueSource(f"The ApplicationSet {each.name} was not expanded: {error}.")
            controller = Controller(each.name, None)
            yield Target(
                each.name, NO_ENVIRONMENT, (unknown,), delivery="argocd", controller=controller, defined_by=each.files
            )
    own_urls = own_repository_urls(tree, [source for each in applications for source in sources_in(each.body)])
    for each in applications:
        yield _target(tree, each, own_urls, environments)


def _target(tree: Tree, application: Declaration, own_urls: set[str], environments: Environments) -> Target:
    body, declared = application.body, sources_in(application.body)
    found = application_sources(tree, application, own_urls)
    sources = found.sources
    destination, labels = dig(body, "spec", "destination"), dig(body, "metadata", "labels")
    cluster = text_at(destination, "name") or text_at(destination, "server")
    namespace = text_at(destination, "namespace")
    value_files = [path for each in sources if isinstance(each, HelmSource) for path in reversed(each.value_files)]
    environment = text_at(labels, "environment") or text_at(labels, "env")
    clues = [application.name, *value_files, namespace, cluster, application.home]
    environment = environment or naming.environment_of(environments, found.folder or "", clues)
    automated = dig(body, "spec", "syncPolicy", "automated")
    return Target(
        app=naming.without_environment(application.name, environment, environments),
        environment=environment,
        sources=sources,
        cluster=None if cluster in IN_CLUSTER else cluster,
        namespace=namespace,
        delivery="argocd",
        controller=Controller(
            application.name,
            text_at(body, "metadata", "namespace"),
            revision=next((text_at(each, "targetRevision") for each in declared if url_of(each) in own_urls), None),
            auto_sync=automated is not None and dig(automated, "enabled") is not False,
        ),
        defined_by=application.files | found.files,
    )
