"""A config for a repository, from its catalog, with the decisions that only the repository's team can take.

As proposed it changes no result: every suggestion is a comment.
"""

import math
import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, OpaqueSource, RemoteChart, Target, WorkflowSource
from mergeops.apps.tree import Tree
from mergeops.core.clusters import matches
from mergeops.core.environments import USUAL_NAMES, Environments
from mergeops.core.errors import InputError
from mergeops.core.settings import Settings
from mergeops.core.wording import listed
from mergeops.flows.fetching import local_fetcher
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.config import CONFIG_PATHS, load_config
from mergeops.repo.snapshot import Snapshot

Topic = Literal["apps", "environment", "no-environment", "delivery", "cluster", "chart-hosts", "rendering"]
WIDTH = 116
# Enough to show the pattern, and to keep the file far below the config's limit.
MAX_SUGGESTIONS = 200
POLICY = """\
access:
  deny: []                # logins that may not ask
approval:
  min_permission: write   # the lowest role whose merge applies a plan
  # second_person: high   # from this risk up, someone who did not ask must approve or merge
review:
  fail_on: high           # the check fails at this severity or above
"""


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
        *_chart_hosts(targets, catalog.fetcher),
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


def _chart_hosts(targets: Sequence[Target], fetcher: Fetcher) -> Iterator[Decision]:
    charts = (one.chart for each in targets for one in each.sources if isinstance(one, HelmSource))
    hosts = {_host(each) for each in charts if isinstance(each, RemoteChart)}
    allowed = (fetcher.hosts.only or {"*"}) if fetcher.is_on else set()
    if refused := sorted(each for each in hosts if each and not matches(each, allowed)):
        setting = "chart_hosts" if fetcher.is_on else "fetch"
        text = (
            f"Charts from these hosts are not rendered, and so not reviewed, until the server's `{setting}` "
            f"allows them: {', '.join(refused)}."
        )
        yield Decision("chart-hosts", text)


def _host(chart: RemoteChart) -> str:
    """With its port, and without a login."""
    return chart.repository.partition("://")[2].partition("/")[0].rpartition("@")[2]


def _opaque(targets: Sequence[Target]) -> Iterator[Decision]:
    sources = ((each.label, one) for each in targets for one in each.sources if not one.when_fetched)
    if reasons := [f"{label} ({source.reason})" for label, source in sources if isinstance(source, OpaqueSource)]:
        text = f"These cannot be rendered: {listed(reasons)}. If their files are here, give each a `path` under `apps`."
        yield Decision("rendering", text)


class ConfigProposal(BaseModel):
    summary: str
    decisions: list[Decision]
    text: str | None
    """None if the repository has a config already."""
    written_to: Path | None = None


def propose(snapshot: Snapshot, settings: Settings, *, write: bool = False) -> ConfigProposal:
    catalog = Catalog(Tree(snapshot), load_config(snapshot), local_fetcher(settings))
    targets = deployable(catalog)
    decisions = [replace(each, text=snapshot.redactor.text(each.text)) for each in open_decisions(catalog)]
    summary = _summary(targets)
    if any(path in snapshot.files for path in CONFIG_PATHS):
        return ConfigProposal(summary=summary, decisions=decisions, text=None)
    sections = (
        _comment(f"mergeops reads this file from the default branch. {summary}")
        + _comment("It is valid as it is. To take a suggestion, remove the single # before it, and before its key."),
        POLICY.splitlines(),
        _environments(targets, catalog.environments, decisions),
        _apps(decisions),
        *(_asking(each) for each in decisions if not each.apps and not each.environments),
    )
    text = "\n\n".join(filter(None, map("\n".join, sections))) + "\n"
    return ConfigProposal(
        summary=summary, decisions=decisions, text=text, written_to=_write(snapshot, text) if write else None
    )


def _write(checkout: Snapshot, text: str) -> Path:
    """Into the work tree. It never overwrites, and may be repeated."""
    path, other_spelling = (checkout.directory / each for each in CONFIG_PATHS)
    try:
        if path.is_file() and path.read_bytes() == text.encode():
            return path
        if taken := next((each for each in (path, other_spelling) if os.path.lexists(each)), None):
            raise InputError(f"{taken} exists, and is never overwritten. Leave out --write.")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def _summary(targets: Sequence[Target]) -> str:
    deliveries = Counter("Terraform" if each.is_terraform else each.delivery for each in targets)
    counts = ", ".join(f"{count} {name}" for name, count in deliveries.most_common())
    return f"Apps found: {len({each.app for each in targets})}. Targets: {counts or 'none'}."


def _environments(targets: Sequence[Target], known: Environments, decisions: Sequence[Decision]) -> Iterator[str]:
    """Only the usual names are listed. Listing any other, even `prod-eu`, would stop it counting as production."""
    found = {known.classify(each.environment) for each in targets}
    yield "environments:"
    for name in [each for each in USUAL_NAMES if each in found] or ["production"]:
        yield f"  {name}:"
        yield "    aliases: []           # your other words for it"
        yield "    # cluster: NAME       # one of the server's, if the repository is bound to several"
    for decision in (each for each in decisions if each.environments):
        yield from _asking(decision, "  ")
        yield from _suggestions({name: {}} for name in decision.environments)


def _apps(decisions: Sequence[Decision]) -> Iterator[str]:
    if about_apps := [each for each in decisions if each.apps]:
        yield "# apps:"
    for decision in about_apps:
        yield from _asking(decision, "  ")
        yield from _suggestions([entry] for entry in decision.apps)


def _asking(decision: Decision, indent: str = "") -> list[str]:
    return _comment(f"DECIDE: {decision.text}", indent)


def _suggestions(values: Iterable[object]) -> list[str]:
    lines = [yaml.safe_dump(each, default_flow_style=None, sort_keys=False, width=math.inf) for each in values]
    rest = _comment(f"And {len(lines) - MAX_SUGGESTIONS} more like these.", "  ") if lines[MAX_SUGGESTIONS:] else []
    return [f"  # {line}" for each in lines[:MAX_SUGGESTIONS] for line in each.splitlines()] + rest


def _comment(text: str, indent: str = "") -> list[str]:
    """A name from the repository may hold a line break, which would end the comment."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    prefix = f"{indent}## "
    return textwrap.wrap(printable, WIDTH, initial_indent=prefix, subsequent_indent=prefix, break_on_hyphens=False)
