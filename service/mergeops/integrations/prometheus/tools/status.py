"""Shows how Prometheus itself is doing: the targets that it scrapes, and the rules that it evaluates."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from mergeops.contracts.output import table
from mergeops.core.errors import InputError, MergeopsError
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.client import LoadedRule
from mergeops.integrations.prometheus.objects import GROUP
from mergeops.integrations.prometheus.promql_text import spell_duration
from mergeops.integrations.prometheus.scoped import ScopedMetrics
from mergeops.integrations.prometheus.tools.base import PrometheusTool, Reading
from mergeops.kube.discovery import UnknownKindError

MAX_TARGETS = 40
WORST_FIRST = {"down": 0, "up": 2}

MAX_RULES = 40
NOT_OURS = "(defined outside this repository's scope)"
Row = tuple[str, str, str, str, str, str]


class ListScrapeTargets(PrometheusTool):
    """Scrape targets, the unhealthy first, with their errors."""

    name = "list_scrape_targets"
    search: str = ""
    """Part of a pool's name or of a label's value."""

    def read(self, metrics: ScopedMetrics) -> Reading:
        wanted = self.search.lower()
        found = [
            each for each in metrics.targets() if wanted in " ".join([each.scrape_pool, *each.labels.values()]).lower()
        ]
        found.sort(key=lambda each: (WORST_FIRST.get(each.health, 1), each.scrape_pool))
        counts = ", ".join(f"{count} {health}" for health, count in Counter(each.health for each in found).items())
        rows = (
            (each.health, each.scrape_pool, *map(each.labels.get, ("job", "instance", "pod")), each.last_error)
            for each in found
        )
        text = f"{counts}.\n{table(('HEALTH', 'POOL', 'JOB', 'INSTANCE', 'POD', 'ERROR'), rows, MAX_TARGETS)}"
        nothing = "No target. A monitor that Prometheus does not select, or that matches no pod, has none."
        return Reading(f"targets {self.search}".strip(), text if found else nothing)


class ListPrometheusRules(PrometheusTool):
    """Loaded alerting and recording rules: the failing first, then those with alerts."""

    name = "list_prometheus_rules"
    search: str = ""
    """Part of a group, a name or an expression."""

    def read(self, metrics: ScopedMetrics) -> Reading:
        notes, files = [], set[str]()
        try:
            files = _own_files(metrics)
        except MergeopsError as error:
            notes.append(f"Rules may be missing, as the PrometheusRule objects could not be listed: {error}")
        rows = [row for row in _rows(metrics, files) if self.search.lower() in " ".join(row).lower()]
        rows.sort(key=lambda row: (not row[2].startswith("err"), "firing" not in row[3], not row[3]))
        text = table(("RULE", "GROUP", "HEALTH", "ALERTS", "FOR", "EXPRESSION"), rows, MAX_RULES)
        return Reading(f"rules {self.search}".strip(), "\n".join([*notes, text]))


def _rows(metrics: ScopedMetrics, files: set[str]) -> Iterator[Row]:
    """Of someone else's rule, only the name is shown, and only while it has alerts in scope."""
    for group in metrics.client.rule_groups():
        for rule in group.rules:
            states = Counter(each.state for each in rule.alerts if metrics.may_see(each.labels))
            alerts = ", ".join(f"{count} {state}" for state, count in sorted(states.items()))
            if posixpath.basename(group.file) in files or _reads_only(rule, metrics.namespaces):
                waits = spell_duration(timedelta(seconds=rule.duration)) if rule.duration else ""
                yield rule.name, group.name, f"{rule.health} {metrics.error_of(rule)}", alerts, waits, rule.query
            elif alerts:
                yield rule.name, "", rule.health, alerts, "", NOT_OURS


def _own_files(metrics: ScopedMetrics) -> set[str]:
    """As the operator names them. Without the uid, `shop-a/b` and `shop/a-b` would be alike."""
    if metrics.namespaces is not None:
        with suppress(UnknownKindError):
            found = metrics.reader.list(metrics.reader.kind("PrometheusRule", f"{GROUP}/v1"), whole=False)
            return {"{namespace}-{name}-{uid}.yaml".format_map(each["metadata"]) for each in found}
    return set()


def _reads_only(rule: LoadedRule, namespaces: promql.Namespaces) -> bool:
    if namespaces is None:
        return True
    with suppress(InputError):
        named = [promql.namespaces_named(each) for each in promql.selectors(promql.parse(rule.query))]
        return bool(named) and all(each and set(each) <= set(namespaces) for each in named)
    return False
