"""What a catalog leaves open, and only the repository's team can settle."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.chart_reference import RemoteChart
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, OpaqueSource, Target, WorkflowSource
from mergeops.core.clusters import matches
from mergeops.flows.listing import listed

Topic = Literal["apps", "environment", "no-environment", "delivery", "cluster", "chart-hosts", "rendering"]


@dataclass(frozen=True)
class Decision:
    topic: Topic
    text: str
    environments: list[str] = field(default_factory=list)
    """Keys for the config's `environments` that would settle it."""
    apps: list[dict[str, str]] = field(default_factory=list)
    """Entries for the config's `apps` that would settle it."""


def deployable(catalog: Catalog) -> list[Target]:
    return [each for each in catalog.targets if not any(isinstance(one, WorkflowSource) for one in each.sources)]


def open_decisions(catalog: Catalog) -> list[Decision]:
    # Nothing says that a chart's bare defaults are deployed, so there is nothing to decide about them.
    if not (targets := [each for each in deployable(catalog) if not each.is_guessed]):
        found = "No chart, kustomization, manifest or Terraform was found in what is committed. List any under `apps`."
        return [Decision("apps", found, apps=[{"name": "NAME", "environment": "staging", "path": "FOLDER"}])]
    return [
        *_unclassified(targets, catalog),
        *_without_environment(targets),
        *_external(targets, catalog),
        *_clusters(targets),
        *_chart_hosts(targets, catalog.chart_hosts),
        *_opaque(targets),
    ]


def _unclassified(targets: Sequence[Target], catalog: Catalog) -> Iterator[Decision]:
    names = {each.environment for each in targets} - {NO_ENVIRONMENT, ""}
    if unknown := sorted(each for each in names if not catalog.environments.classify(each)):
        text = (
            f"These environments count as production, since their names say nothing: {listed(unknown)}. If one is "
            "not, add it to another's `aliases`, or list it under `environments`."
        )
        yield Decision("environment", text, environments=unknown)


def _without_environment(targets: Sequence[Target]) -> Iterator[Decision]:
    if names := sorted({each.app for each in targets if each.environment in (NO_ENVIRONMENT, "")}):
        text = f"These apps are in no environment, and so count as production: {listed(names)}. Give each its own."
        yield Decision("no-environment", text, apps=[{"name": name, "environment": "production"} for name in names])


def _external(targets: Sequence[Target], catalog: Catalog) -> Iterator[Decision]:
    settled = {each.name for each in catalog.config.apps if each.delivery == "external"}
    undriven = [each for each in targets if each.delivery == "external" and not each.is_terraform]
    if undriven := [each for each in undriven if each.app not in settled]:
        labels = listed(each.label for each in undriven)
        text = (
            f"No Argo CD or Flux deploys these, so their delivery is `external`: {labels}. "
            "After a merge, mergeops only verifies them. That is right if a pipeline of yours deploys them; "
            "if mergeops should, set `delivery` and `namespace`."
        )
        yield Decision("delivery", text, apps=[entry for each in undriven if (entry := _driving(each))])


def _driving(target: Target) -> dict[str, str] | None:
    """None for values whose chart is not known."""
    charts = [each.chart for each in target.sources if isinstance(each, HelmSource)]
    if None in charts:
        return None
    environment = {} if target.environment in (NO_ENVIRONMENT, "") else {"environment": target.environment}
    delivery = {"delivery": "helm" if charts else "kubectl", "namespace": target.namespace or "NAMESPACE"}
    return {"name": target.app, **environment, **delivery}


def _clusters(targets: Sequence[Target]) -> Iterator[Decision]:
    if len(names := sorted({each.cluster for each in targets if each.cluster})) > 1:
        text = (
            f"The apps go to several clusters: {listed(names)}. Give the server's clusters these names, "
            "or set each environment's `cluster`."
        )
        yield Decision("cluster", text)


def _chart_hosts(targets: Sequence[Target], allowed: Collection[str]) -> Iterator[Decision]:
    charts = (one.chart for each in targets for one in each.sources if isinstance(one, HelmSource))
    hosts = {_host(each) for each in charts if isinstance(each, RemoteChart)}
    if refused := sorted(each for each in hosts if each and not matches(each, allowed)):
        text = (
            "Charts from these hosts are not rendered, and so not reviewed, until the server's `chart_hosts` "
            f"allows them: {', '.join(refused)}."
        )
        yield Decision("chart-hosts", text)


def _host(chart: RemoteChart) -> str:
    """With its port, and without a login."""
    return chart.repository.partition("://")[2].partition("/")[0].rpartition("@")[2]


def _opaque(targets: Sequence[Target]) -> Iterator[Decision]:
    sources = ((each.label, one) for each in targets for one in each.sources)
    if reasons := [f"{label} ({source.reason})" for label, source in sources if isinstance(source, OpaqueSource)]:
        text = f"These cannot be rendered: {listed(reasons)}. If their files are here, give each a `path` under `apps`."
        yield Decision("rendering", text)
